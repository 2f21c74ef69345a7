"""Large trees, hinges on many classes, and tall losses. No peer computes these."""

import json
import random
import sys
from collections.abc import Callable
from fractions import Fraction

from timing import Bench, Run, header, row, run

SORTING = "calibration(map_loss(8), sort_scores(8), 1/4)"


def on_both(command: list[str]) -> list[Run]:
    """One run on one thread, and one on two."""
    runs = [run(command, threads) for threads in (1, 2)]
    if runs[0].answer != runs[1].answer:
        sys.exit(f"the answers of {command} depend on the threads")
    return runs


def random_tree(leaves: int, length: Callable[[random.Random], int]) -> str:
    """Lines of edges. Each step splits a random leaf into two to five."""
    chance = random.Random(2018)
    tips, lines = ["n0"], ["parent,child,length"]
    while len(tips) < leaves:
        parent = tips.pop(chance.randrange(len(tips)))
        for _ in range(min(chance.randint(2, 5), leaves - len(tips))):
            tips.append(f"n{len(lines)}")
            lines.append(f"{parent},{tips[-1]},{length(chance)}")
    return "\n".join(lines)


def trees(bench: Bench) -> None:
    header("Report", "1 thread", "2 threads", "Over H(1/4) on `sort_scores(8)`")
    yardstick = run([bench.calibrex, "eval", SORTING], 2)
    for path in bench.trees:
        for flags in ([], ["--compare"]):
            one, two = on_both([bench.calibrex, "analyze", "--loss", str(path), *flags])
            if not flags and "Left out" in two.answer:
                sys.exit(f"the report on {path} is not whole")
            row(" ".join([path.name, *flags]), one, two, f"{two.seconds / yardstick.seconds:.2f}")

    header("Lengths", "Leaves", "Depths", "`analyze`, 1 thread", "2 threads", "`tree_level` at 3")
    path = bench.folder / "tree.csv"
    lengths: dict[str, Callable[[random.Random], int]] = {
        "All 1": lambda _: 1,
        "1 to 10⁶": lambda chance: chance.randint(1, 10**6),
    }
    for name, length in lengths.items():
        for leaves in (1000, 10000):
            path.write_text(random_tree(leaves, length))
            one, two = on_both([bench.calibrex, "analyze", "--tree", str(path), "--json"])
            rows = json.loads(two.answer)["trade_off"]
            level = run([bench.calibrex, "eval", f'tree_level(load_tree("{path}"), 3)'], 2)
            if rows[2]["level"] != level.answer or rows[-1]["blocks"] != leaves:
                sys.exit(f"the trade-off on {leaves} leaves is not whole")
            row(name, leaves, len(rows), one, two, level)


def hinges(bench: Bench) -> None:
    header("Hinge", "Loss", "Level", "1 thread", "2 threads")
    for hinge, family, sizes in [
        ("weston_watkins", "zero_one_loss", (7, 20)),
        ("crammer_singer", "zero_one_loss", (32, 100)),
        ("lee_lin_wahba", "zero_one_loss", (32, 100)),
        ("weston_watkins", "ordinal_loss", (7, 10)),
        ("crammer_singer", "ordinal_loss", (9, 10)),
    ]:
        for k in sizes:
            job = f'level({family}({k}), identity({k}), surrogate="{hinge}")'
            one, two = on_both([bench.calibrex, "eval", job])
            row(f"`{hinge}`", f"`{family}({k})`", Fraction(two.answer), one, two)


def ties(bench: Bench) -> None:
    header("Loss", "Default", '`ties="worst"`', "Ratio")
    for rows in (63, 200, 630):
        loss = f"random_matrix({rows}, 2, 1, low=0, high=999)"
        setting = f"{loss}, random_matrix({rows}, 2, 2)"
        jobs = [f'level({setting}, ties="{rule}")' for rule in ("first", "worst")]
        first, worst = (run([bench.calibrex, "eval", job], 2) for job in jobs)
        row(f"{rows}×2", first, worst, f"{worst.seconds / first.seconds:.1f}×")


def tables(bench: Bench) -> None:
    trees(bench)
    hinges(bench)
    ties(bench)
    header("Work", "1 thread", "2 threads")
    row("`calibrex verify`", *(run([bench.calibrex, "verify"], threads) for threads in (1, 2)))
