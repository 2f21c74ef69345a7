"""Audits of elementary functions beside a loop over Arb, and sweeps of every `f32`.

Our time for an audit is that of the whole command, with reading the files. Run as a script, this
file times Arb's loop alone, and prints the seconds and then the largest error in ULPs.
"""

import json
import math
import sys
import time
from pathlib import Path

import flint
import numpy as np
from timing import Bench, fastest, header, on_each_thread_count, row, run


def largest_error(name: str, inputs: list[float], results: list[float]) -> float:
    flint.ctx.prec = 80
    exact = getattr(flint.arb, name)
    errors = (
        abs(float(exact(flint.arb(x)) - got)) / math.ulp(got)
        for x, got in zip(inputs, results, strict=True)
    )
    return max(errors)


def audits(bench: Bench) -> None:
    random = np.random.default_rng(2018)
    header("Audit", "Arb", "Ours, 1 thread", "Ratio", "Ours, 2 threads", "Ratio", "A tenth")
    for name in ("exp", "log", "tanh"):
        x = random.standard_normal(10**6)
        x = np.exp(x) if name == "log" else x
        got = getattr(np, name)(x)
        tenth, whole = (bench.save(f"{size}", [x[:size], got[:size]]) for size in (10**5, 10**6))
        start = [bench.calibrex, "audit", "--json", "--op", name]
        ours = on_each_thread_count([*start, whole[0], "--got", whole[1]])
        theirs = fastest([sys.executable, str(Path(__file__).resolve()), name, *whole], 1)
        # A tolerance on either side of Arb's largest error must give each verdict.
        for share, verdict in ((1.001, "passed"), (0.999, "failed")):
            limit = ["--ulps", f"{float(theirs.answer) * share:.6f}"]
            judged = run([*start, whole[0], "--got", whole[1], *limit], 2, may_fail=True)
            if json.loads(judged.answer)["verdict"] != verdict:
                sys.exit(f"the answers differ on {name}")
        gains = [f"{theirs.seconds / own.seconds:.1f}×" for own in ours]
        small = on_each_thread_count([*start, tenth[0], "--got", tenth[1]])[1]
        row(f"`{name}`", theirs, ours[0], gains[0], ours[1], gains[1], small)


def sweeps(bench: Bench) -> None:
    header("Sweep", "All 2³² inputs", "One shard of ten", "Largest error")
    for name in ("exp", "log"):
        whole, tenth = (run([bench.timed_job, "sweep", name, shards], 2) for shards in ("1", "10"))
        row(f"`{name}`", whole, tenth, f"{float(whole.answer.split()[1]):.6f} ULPs")


def tables(bench: Bench) -> None:
    audits(bench)
    sweeps(bench)


if __name__ == "__main__":
    arrays = [np.load(path).tolist() for path in sys.argv[2:]]
    began = time.perf_counter()
    error = largest_error(sys.argv[1], *arrays)
    print(time.perf_counter() - began, error, sep="\n")
