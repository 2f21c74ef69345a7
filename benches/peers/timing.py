"""Runs a job in a process of its own, and prints rows of a table."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


@dataclass
class Bench:
    """What a section of the benchmark works with."""

    calibrex: str
    # The program `ours.rs`, whose jobs time themselves.
    timed_job: str
    # For the inputs. It is removed afterwards.
    folder: Path
    trees: list[Path]

    def save(self, prefix: str, arrays: list[NDArray[np.floating]]) -> list[str]:
        paths = [str(self.folder / f"{prefix}-{at}.npy") for at in range(len(arrays))]
        for path, array in zip(paths, arrays, strict=True):
            np.save(path, np.ascontiguousarray(array))
        return paths


@dataclass
class Run:
    seconds: float
    megabytes: int
    answer: str

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.megabytes} MB"


def run(command: list[str], threads: int, may_fail: bool = False) -> Run:
    """The wall time, the peak resident memory and the output of a process."""
    limits = {"RAYON_NUM_THREADS": str(threads), "OPENBLAS_NUM_THREADS": "1"}
    start = time.perf_counter()
    # A child inherits its parent's peak memory, so GNU time stands between the two.
    done = subprocess.run(
        ["time", "-f", "%M", *command],
        env=os.environ | limits,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode != 0 and not may_fail:
        sys.exit(f"{command} failed:\n{done.stderr}")
    kilobytes = int(done.stderr.split()[-1])
    return Run(time.perf_counter() - start, round(kilobytes / 1024), done.stdout.strip())


def fastest(command: list[str], threads: int) -> Run:
    """The fastest of up to five runs of a job that times itself, within about ten seconds."""
    runs: list[Run] = []
    deadline = time.perf_counter() + 10
    while len(runs) < 5 and time.perf_counter() < deadline:
        whole = run(command, threads)
        seconds, answer = whole.answer.splitlines()
        runs.append(Run(float(seconds), whole.megabytes, answer))
    return min(runs, key=lambda one: one.seconds)


def on_each_thread_count(command: list[str]) -> list[Run]:
    """The fastest of five whole runs on one thread, and on two."""
    runs = [min((run(command, n) for _ in range(5)), key=lambda one: one.seconds) for n in (1, 2)]
    if runs[0].answer != runs[1].answer:
        sys.exit(f"the answers of {command} depend on the threads")
    return runs


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
