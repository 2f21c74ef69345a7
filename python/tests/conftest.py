from pathlib import Path

import pytest

pytest_plugins = ["pytester"]


@pytest.fixture
def root():
    return Path(__file__).parents[2]


@pytest.fixture
def at_root(root, monkeypatch):
    """The examples of the manual load files from there."""
    monkeypatch.chdir(root)
