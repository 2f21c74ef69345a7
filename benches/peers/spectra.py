"""Eigenvalues and singular values to 30 digits, beside Arb's certified eigenvalues.

Run as a script, this file times Arb alone, and prints the seconds and then the least value.
"""

import sys
import time
from fractions import Fraction
from pathlib import Path

import flint
import numpy as np
from timing import Bench, fastest, header, row

DIGITS = 30


def least_value(name: str, matrix: list[list[float]]) -> str:
    # This leaves Arb's enclosures a few digits to spare.
    flint.ctx.prec = 160
    balls = flint.acb_mat(matrix)
    is_singular = name == "singular_values"
    values = [value.real for value in (balls.transpose() * balls if is_singular else balls).eig()]
    least = min(values, key=lambda value: value.mid())
    return str((least.sqrt() if is_singular else least).str(DIGITS, radius=False))


def tables(bench: Bench) -> None:
    random = np.random.default_rng(2018)
    header("Work", "Arb", "Ours, 1 thread", "Ratio", "Ours, 2 threads")
    for name in ("eigenvalues", "singular_values"):
        # The first side gives a tenth of the entries. Arb would take many minutes on the last.
        for side in (63, 200, 500):
            matrix = random.standard_normal((side, side))
            (path,) = bench.save("a", [matrix + matrix.T if name == "eigenvalues" else matrix])
            one, two = (fastest([bench.timed_job, name, path], threads) for threads in (1, 2))
            if one.answer != two.answer:
                sys.exit(f"the answers differ on {name}")
            if side > 200:
                row(f"`{name}`, n = {side}", "", one, "", two)
                continue
            theirs = fastest([sys.executable, str(Path(__file__).resolve()), name, path], 1)
            if abs(Fraction(theirs.answer) / Fraction(one.answer) - 1) > Fraction(1, 10**28):
                sys.exit(f"Arb has another answer on {name}")
            row(f"`{name}`, n = {side}", theirs, one, f"{theirs.seconds / one.seconds:.0f}×", two)


if __name__ == "__main__":
    entries = np.load(sys.argv[2]).tolist()
    began = time.perf_counter()
    answer = least_value(sys.argv[1], entries)
    print(time.perf_counter() - began, answer, sep="\n")
