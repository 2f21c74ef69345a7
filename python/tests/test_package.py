"""What the wheel holds, and that its manual is true."""

import doctest
import hashlib
import importlib
import pkgutil
import re
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

import calibrex as cx
import pytest

MODULES = [cx.__name__] + [it.name for it in pkgutil.iter_modules(cx.__path__, "calibrex.")]


def test_the_command_is_installed_and_keeps_its_exit_status():
    command = Path(sysconfig.get_path("scripts"), "calibrex")
    assert subprocess.check_output([command, "eval", "rank(map_loss(4))"], text=True) == "9\n"
    assert subprocess.call([command, "eval", "1/0"]) == 2
    version = subprocess.check_output([command, "--version"], text=True)
    assert version == f"calibrex {cx.__version__}\n"


def test_importing_it_does_not_import_numpy():
    code = "import calibrex, sys; sys.exit('numpy' in sys.modules)"
    assert subprocess.call([sys.executable, "-c", code]) == 0


def test_it_declares_and_carries_its_licences():
    assert (
        metadata.metadata("calibrex")["License-Expression"]
        == "(MIT OR Apache-2.0) AND LGPL-3.0-only"
    )
    files = {file.name: file for file in metadata.files("calibrex") if "licenses" in file.parts}
    assert {"LICENSE-MIT", "LICENSE-APACHE", "NOTICE.txt"} <= set(files)
    verbatim = {
        "GPL-3.0.txt": "3972dc9744f6499f0f9b2dbf76696f2ae7ad8af9b23dde66d6af86c9dfb36986",
        "LGPL-3.0.txt": "e3a994d82e644b03a792a930f574002658412f62407f5fee083f2555c5f23118",
    }
    for name, digest in verbatim.items():
        assert hashlib.sha256(files[name].read_text().encode()).hexdigest() == digest


def test_the_examples_in_the_docstrings_are_true():
    runs = [doctest.testmod(importlib.import_module(name), verbose=False) for name in MODULES]
    assert sum(run.failed for run in runs) == 0 and sum(run.attempted for run in runs) > 20


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/python-audits.md"])
def test_the_examples_of_the_manual_are_true(root, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```pycon\n(.*?)```", (root / page).read_text("utf-8"), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page, page, 0)
    run = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(examples)
    assert run.failed == 0 and run.attempted > 3
