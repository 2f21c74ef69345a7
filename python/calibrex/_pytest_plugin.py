"""Has pytest collect each claim of each `*.claim` file as a test."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from . import _native
from ._claims import verify_claims
from ._errors import Error
from ._running import running, settings

_TIMEOUT = "Seconds after which a claim is undecided, and fails"
_SECONDS = pytest.StashKey[float]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("calibrex").addoption(
        "--claim-timeout", metavar="SECONDS", type=float, help=_TIMEOUT
    )
    # An older pytest has no type for numbers, and reads them as strings.
    kind: Any = "float" if pytest.version_tuple >= (8, 4) else None
    parser.addini("claim_timeout", _TIMEOUT, type=kind, default="inf")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "claim: a claim of a *.claim file")
    try:
        given = config.getoption("claim_timeout")
        seconds = float(config.getini("claim_timeout") if given is None else given)
    except (TypeError, ValueError):
        seconds = 0
    if not seconds > 0:
        raise pytest.UsageError("the timeout of a claim must be a positive number of seconds")
    config.stash[_SECONDS] = seconds


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    # As in the command, hidden files are passed over: editors leave copies under such names.
    if file_path.suffix.lower() != ".claim" or file_path.name.startswith("."):
        return None
    return ClaimFile.from_parent(parent, path=file_path)


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            with running() as runner:
                claims = _native.claims_in_file(runner, self.path)
        except Error as error:
            raise self.CollectError(str(error)) from None
        for claim in claims:
            yield ClaimItem.from_parent(self, name=claim.name, claim=claim)


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: _native.Claim, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._claim = claim
        self.add_marker("claim")

    def runtest(self) -> None:
        with settings(progress=False), running(self.config.stash[_SECONDS]) as runner:
            (result,) = verify_claims(runner, [self._claim]).claims
        self.user_properties.append(("verdict", result.verdict))
        if not result.passed:
            pytest.fail(result.report, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._claim.line - 1, f"claim {self.name}"
