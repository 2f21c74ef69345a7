"""The peers' side of benches/compare: times one job, and prints the seconds and then the answer.

Only the peers' own calls are timed. Building their input, in Python, is not.
"""

import itertools
import math
import sys
import time
from collections.abc import Callable
from typing import TypeAlias

import clarabel
import flint
import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

Floats: TypeAlias = NDArray[np.float64]
Answer = tuple[float, object]


def timed(job: Callable[[], object]) -> Answer:
    start = time.perf_counter()
    answer = job()
    return time.perf_counter() - start, answer


def map_matrices(items: int) -> tuple[Floats, Floats, Floats]:
    """The mAP loss, the mAP scores and the sort scores."""
    positions = np.array(list(itertools.permutations(range(1, items + 1))))
    labels = np.array(list(itertools.product([0, 1], repeat=items))[1:])
    p, q = np.tril_indices(items)
    scores = 1 / np.maximum(positions[:, p], positions[:, q])
    loss = 1 - scores @ (labels[:, p] * labels[:, q] / labels.sum(axis=1, keepdims=True)).T
    return loss, scores, 1 / positions


def rank(items: str) -> Answer:
    denominator = math.lcm(*range(1, int(items) + 1)) ** 2
    numerators = np.rint(map_matrices(int(items))[0] * denominator).astype(np.int64)
    return timed(flint.fmpz_mat(numerators.tolist()).rank)


def solve(path: str) -> Answer:
    both = np.load(path)
    matrix, rhs = flint.fmpq_mat(both[:, :-1].tolist()), flint.fmpq_mat(both[:, -1:].tolist())
    return timed(lambda: matrix.solve(rhs)[0, 0])


def lstsq(path: str) -> Answer:
    """The normal equations. Denominators are cleared beforehand, which suits FLINT best."""
    both = np.load(path)
    shift = 53 - int(np.frexp(both)[1].min())
    rows = [[int(math.ldexp(entry, shift)) for entry in row] for row in both.tolist()]
    matrix = flint.fmpz_mat([row[:-1] for row in rows])
    rhs = flint.fmpz_mat([row[-1:] for row in rows])
    transposed = matrix.transpose()
    return timed(lambda: (transposed * matrix).solve(transposed * rhs)[0, 0])


def calibration(loss: Floats, basis: Floats, cone: Floats) -> Answer:
    """H(1/4) as the least QP over the pairs (i, 0), where ranking 0 wins when cone·θ ≥ 0.

    The variables are θ, q, and the residual z = R θ + Qᵀ L q, with basis = QR.
    """
    (k, m), d = loss.shape, basis.shape[1]
    orthonormal, triangle = np.linalg.qr(basis)
    form = sparse.block_diag([sparse.csc_matrix((d + m, d + m)), sparse.eye(d)], format="csc")
    fixed = sparse.bmat(
        [
            [triangle, orthonormal.T @ loss, -sparse.eye(d)],
            [None, np.ones((1, m)), None],
            [-cone, None, None],
            [None, -sparse.eye(m), None],
        ]
    )
    bounds = np.concatenate([np.zeros(d), [1], np.zeros(len(cone) + m), [-1 / 4]])
    cones = [clarabel.ZeroConeT(d + 1), clarabel.NonnegativeConeT(len(cone) + m + 1)]
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    seconds, least = 0.0, math.inf
    for better in range(1, k):
        gap = np.concatenate([np.zeros(d), loss[better] - loss[0], np.zeros(d)])
        rows = sparse.vstack([fixed, gap], format="csc")
        start = time.perf_counter()
        solver = clarabel.DefaultSolver(form, np.zeros(len(gap)), rows, bounds, cones, settings)
        solution = solver.solve()
        seconds += time.perf_counter() - start
        if str(solution.status) in ("Solved", "AlmostSolved"):
            least = min(least, solution.obj_val / k)
    return seconds, least


def with_sort_scores(items: str) -> Answer:
    loss, _, scores = map_matrices(int(items))
    return calibration(loss, scores, -np.diff(np.eye(int(items)), axis=0))


def with_map_scores(items: str) -> Answer:
    loss, scores, _ = map_matrices(int(items))
    pivots = linalg.qr(scores, mode="r", pivoting=True)[1]
    basis = scores[:, pivots[: np.linalg.matrix_rank(scores)]]
    return calibration(loss, basis, basis[0] - basis[1:])


JOBS: dict[str, Callable[[str], Answer]] = {
    "rank": rank,
    "solve": solve,
    "lstsq": lstsq,
    "sort": with_sort_scores,
    "map": with_map_scores,
}

if __name__ == "__main__":
    print(*JOBS[sys.argv[1]](sys.argv[2]), sep="\n")
