"""Audits of large matrices, beside Arb's product, the audited LAPACK call, or exact products.

Our time is that of the whole command, with reading the files and writing the report. Run as a
script, this file times one peer's call alone, and prints the seconds and then an answer.
"""

import json
import math
import sys
import time
from collections.abc import Callable
from pathlib import Path

import flint
import numpy as np
from numpy.typing import NDArray
from timing import Bench, Run, fastest, header, on_each_thread_count, row, run

Floats = NDArray[np.floating]


def least_time(job: Callable[[], float]) -> tuple[float, float]:
    """The faster of two calls, since the first warms the caches."""
    times = []
    for _ in range(2):
        start = time.perf_counter()
        answer = job()
        times.append(time.perf_counter() - start)
    return min(times), answer


def integers(matrix: Floats) -> tuple[flint.fmpz_mat, int]:
    """The numerators over a power of two, and its exponent."""
    shift = 53 - int(np.frexp(matrix)[1].min())
    rows = [[int(math.ldexp(entry, shift)) for entry in line] for line in matrix.tolist()]
    return flint.fmpz_mat(rows), shift


def peer(job: str, arrays: list[Floats]) -> tuple[float, float]:
    if job == "arb":
        left, right = (flint.arb_mat(array.tolist()) for array in arrays)
        return least_time(lambda: float((left * right)[0, 0]))
    if job == "flint":
        factors, shifts = zip(*map(integers, arrays), strict=True)
        pairs = list(zip(factors[::2], factors[1::2], strict=True))
        unit = 2 ** (shifts[-2] + shifts[-1])
        return least_time(lambda: [int((a * b)[0, 0]) for a, b in pairs].pop() / unit)
    if job == "solve":
        return least_time(lambda: float(np.linalg.solve(*arrays)[0]))
    return least_time(lambda: float(np.linalg.svd(arrays[0])[1][0]))


def audit(bench: Bench, name: str, inputs: list[Floats], got: list[Floats]) -> list[Run]:
    """The fastest of five runs on one thread, and on two. A spoilt result must fail."""
    start = [bench.calibrex, "audit", "--json", "--op", name, *bench.save("input", inputs), "--got"]
    command = start + bench.save("got", got)
    runs = on_each_thread_count(command)
    if json.loads(runs[0].answer)["verdict"] != "passed":
        sys.exit(f"the audit of {name} does not pass")
    spoilt = got[0].copy()
    spoilt.flat[0] += 1e-6
    failing = start + bench.save("got", [spoilt, *got[1:]])
    if json.loads(run(failing, 2, may_fail=True).answer)["verdict"] != "failed":
        sys.exit(f"a spoilt result of {name} does not fail")
    return runs


def compare(work: str, yardstick: str, theirs: Run, expected: float, ours: list[Run]) -> None:
    if not math.isclose(float(theirs.answer), expected, rel_tol=1e-9):
        sys.exit(f"the answers differ on {work}")
    row(work, yardstick, theirs, ours[0], f"{ours[0].seconds / theirs.seconds:.2g}", ours[1])


def tables(bench: Bench) -> None:
    random = np.random.default_rng(2018)

    def theirs(job: str, *arrays: Floats) -> Run:
        script = str(Path(__file__).resolve())
        return fastest([sys.executable, script, job, *bench.save("peer", list(arrays))], 1)

    def products(work: str, factors: list[Floats], ours: list[Run]) -> None:
        corner = factors[-2][0] @ factors[-1][:, 0]
        compare(work, "Its exact products in FLINT", theirs("flint", *factors), corner, ours)
        own = fastest([bench.timed_job, "products", *bench.save("peer", factors)], 1)
        compare(work, "The same by `Matrix::times`", own, corner, ours)

    header("Audit", "Yardstick", "Its run", "Ours, 1 thread", "Ours over it", "Ours, 2 threads")
    # A smaller side gives a tenth of the entries.
    for side in (158, 500):
        a, b = random.standard_normal((2, side, side))
        ours = audit(bench, "matmul", [a, b], [a @ b])
        compare(f"`matmul`, n = {side}", "Arb", theirs("arb", a, b), a[0] @ b[:, 0], ours)
    for side in (316, 1000):
        a, b = random.standard_normal((side, side)), random.standard_normal(side)
        x = np.linalg.solve(a, b)
        ours = audit(bench, "solve", [a, b], [x])
        compare(f"`solve`, n = {side}", "LAPACK", theirs("solve", a, b), x[0], ours)
    for side in (158, 500):
        a = random.standard_normal((side, side))
        u, values, v_t = np.linalg.svd(a)
        ours = audit(bench, "svd", [a], [u, values, v_t])
        compare(f"`svd`, n = {side}", "LAPACK", theirs("svd", a), values[0], ours)
        q, r = np.linalg.qr(a)
        products(f"`qr`, n = {side}", [q, r, q.T, q], audit(bench, "qr", [a], [q, r]))
        gram = a @ a.T + np.eye(side)
        gram = (gram + gram.T) / 2
        lower = np.linalg.cholesky(gram)
        ours = audit(bench, "cholesky", [gram], [lower])
        products(f"`cholesky`, n = {side}", [lower, lower.T], ours)


if __name__ == "__main__":
    print(*peer(sys.argv[1], [np.load(path) for path in sys.argv[2:]]), sep="\n")
