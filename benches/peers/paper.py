"""The paper's own problems, beside FLINT and Clarabel."""

import sys
from fractions import Fraction
from pathlib import Path

import numpy as np
from timing import Bench, fastest, header, row, run

THEIRS = [sys.executable, str(Path(__file__).with_name("theirs.py"))]


def ratios(bench: Bench) -> None:
    ours, folder = bench.timed_job, bench.folder
    random = np.random.default_rng(2018)
    np.save(folder / "solve.npy", random.integers(-100, 101, (500, 501)))
    np.save(folder / "lstsq.npy", random.standard_normal((2000, 51)))
    header("Work", "Peer", "Peer's run", "Ours, 1 thread", "Ratio", "Ours, 2 threads", "Ratio")
    for work, peer, job in [
        ("`rank(map_loss(8))`", "FLINT", ["rank", "8"]),
        ("`solve`, 500×500", "FLINT", ["solve", str(folder / "solve.npy")]),
        ("`lstsq`, 2000×50", "FLINT", ["lstsq", str(folder / "lstsq.npy")]),
        ("H(1/4), `sort_scores(7)`", "Clarabel", ["sort", "7"]),
        ("H(1/4), `map_scores(6)`", "Clarabel", ["map", "6"]),
    ]:
        theirs = fastest(THEIRS + job, 1)
        one, two = (fastest([ours, *job], threads) for threads in (1, 2))
        tolerance = 0 if peer == "FLINT" else Fraction(1, 10**5)
        error = abs(Fraction(theirs.answer) / Fraction(one.answer) - 1)
        if error > tolerance or one.answer != two.answer:
            sys.exit(f"the answers differ on {work}")
        gains = [f"{theirs.seconds / own.seconds:.1f}×" for own in (one, two)]
        row(work, peer, theirs, one, gains[0], two, gains[1])

    header("Work", "1 thread", "2 threads", "Ratio")
    for work, job in [
        ("H(1/4), `sort_scores(8)`", ["sort", "8"]),
        ("H(1/4), `map_scores(7)`", ["map", "7"]),
    ]:
        one, two = (fastest([ours, *job], threads) for threads in (1, 2))
        if one.answer != two.answer:
            sys.exit(f"the answers differ on {work}")
        row(work, one, two, f"{one.seconds / two.seconds:.2f}×")


def growth(calibrex: str) -> None:
    header("r", "`lower_bound`, sort", "H(1/4), sort", "`level`, sort", "H(1/4), mAP", "Level")
    for r in range(5, 10):
        sort = f"map_loss({r}), sort_scores({r})"
        jobs = [f"lower_bound({sort}, 1/4)", f"calibration({sort}, 1/4)", f"level({sort})"]
        if r <= 8:
            jobs.append(f"calibration(map_loss({r}), map_scores({r}), 1/4)")
        runs = [run([calibrex, "eval", job], 2) for job in jobs]
        row(r, *runs, *[""] * (4 - len(runs)), f"{float(Fraction(runs[2].answer)):.6f}")

    header("`curve`", "sort", "mAP")
    for r in (5, 6):
        jobs = [f"len(pieces(curve(map_loss({r}), {name}_scores({r}))))" for name in ("sort", "map")]
        runs = [run([calibrex, "eval", job], 2) for job in jobs]
        row(f"r = {r}", *(f"{one}, {one.answer} pieces" for one in runs))


def tables(bench: Bench) -> None:
    ratios(bench)
    growth(bench.calibrex)
