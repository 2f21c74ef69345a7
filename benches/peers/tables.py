"""Prints the tables of docs/performance.md. Each section checks the answers that it times."""

import argparse
import importlib
import sys
import tempfile
from pathlib import Path

from timing import Bench

SECTIONS = ["paper", "functions", "matrices", "spectra", "losses"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/compare")
    parser.add_argument("--calibrex", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--timed-job", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--only", action="append", choices=SECTIONS, help="one section")
    parser.add_argument("trees", nargs="*", type=Path, help="files of label hierarchies")
    options = parser.parse_args()
    sys.set_int_max_str_digits(0)
    for section in options.only or SECTIONS:
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(options.calibrex, options.timed_job, Path(folder), options.trees)
            importlib.import_module(section).tables(bench)


if __name__ == "__main__":
    main()
