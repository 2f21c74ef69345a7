"""Claims, and their verdicts."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from . import _native, _text
from ._certificates import Certificate
from ._containers import Record
from ._given import text_or_path
from ._holding import StrPath
from ._outcomes import Outcome
from ._running import running


class Counterexample(Mapping[str, Any]):
    """Where a claim is false. It maps each `for` and `forall` variable to its exact value."""

    def __init__(self, fields: Record) -> None:
        self.case: Record = fields["case"]
        """The same values. If the point is `irrational`, the `forall` variables are missing."""
        self.irrational: str | None = fields["irrational"]
        """The point in words, if it has no rational form."""
        self.check: str = fields["check"]
        """The part of the check that is false."""
        self.line: int = fields["line"]
        self.inner: Record = fields["with"]
        """The variables that are bound inside the check."""
        self.left: Any = fields["left"]
        """The left side, if that part is a comparison."""
        self.right: Any = fields["right"]

    def __getitem__(self, name: str) -> Any:
        return self.case[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.case)

    def __len__(self) -> int:
        return len(self.case)

    def __bool__(self) -> bool:
        # A claim with no variables has one too.
        return True

    def __repr__(self) -> str:
        return f"<Counterexample {self.irrational or self.case}>"


class ClaimResult(Outcome):
    """One claim. It passed if it holds, or if it is refuted and says `expect refuted`."""

    def __init__(self, fields: Record) -> None:
        super().__init__(fields["passed"], f"{fields['name']}: {fields['report']}")
        self.name: str = fields["name"]
        self.verdict: str = fields["verdict"]
        """`proved`, `verified` (in the listed cases only), `refuted`, `undecided` or `error`."""
        self.title: str | None = fields["title"]
        self.file: str = fields["file"]
        self.cases: int = fields["cases"]
        found = fields.get("counterexample")
        self.counterexample = Counterexample(found) if found else None
        error = fields.get("error")
        self.reason: str | None = error["message"] if error else fields.get("reason")
        """Why it is undecided, or in error."""
        self.certificates = [Certificate(*parts) for parts in fields.get("certificates", [])]
        """That of the proof and those of computed values, if `verify` was asked for them."""
        self.smt: str | None = fields.get("smt")
        """An SMT-LIB script that is `unsat` if the claim holds, if `verify` was asked for it."""

    def _row(self) -> Sequence[str]:
        grounds = self.report.removeprefix(f"{self.name}: {self.verdict}").lstrip(": ")
        badge = _text.badge(self.verdict, self.passed)
        return self.name, badge, self.title or "", _text.preformatted(grounds)

    def _repr_html_(self) -> str:
        return _text.output(_text.table([self._row()]))


class Verification(Outcome):
    """It passed if each of its `claims` did. `verification["name"]` gives one of them."""

    def __init__(self, report: str, latex: str, claims: list[ClaimResult]) -> None:
        super().__init__(bool(claims) and all(claims), report)
        self.claims = claims
        self._latex = latex

    def __len__(self) -> int:
        return len(self.claims)

    def __contains__(self, item: object) -> bool:
        return any(item in (claim, claim.name) for claim in self.claims)

    def __getitem__(self, name: str) -> ClaimResult:
        named = [claim for claim in self.claims if claim.name == name]
        if len(named) != 1:
            raise KeyError(f"{len(named)} claims are called {name!r}")
        return named[0]

    def __iter__(self) -> Iterator[ClaimResult]:
        return iter(self.claims)

    def _repr_html_(self) -> str:
        rows = (claim._row() for claim in self.claims)
        return _text.output(_text.table(rows, ["claim", "verdict", "title", "grounds"]))


def verify_claims(
    runner: _native.Runner,
    claims: list[_native.Claim],
    *,
    floats: bool = False,
    certificates: bool = False,
    smt: bool = False,
) -> Verification:
    report, latex, records = _native.verify(runner, claims, floats, certificates, smt)
    return Verification(report, latex, [ClaimResult(fields) for fields in records])


def verify(
    source: StrPath | None = None,
    *,
    timeout: float | None = None,
    floats: bool = True,
    certificates: bool = False,
    smt: bool = False,
) -> Verification:
    """Decides the claims in a text, a file or a folder, or else the built-in ones.

    A claim that runs out of its share of the `timeout` is undecided. `floats` also shows how
    floats would have fared, which has no part in a verdict. `certificates` and `smt` keep the
    evidence of each proof.

    >>> claim = verify("claim small  for n in 1..9  check n^2 < 20").claims[0]
    >>> claim.verdict, claim.counterexample["n"]
    ('refuted', 5)
    """
    with running(timeout) as runner:
        found = None if source is None else text_or_path(source, ".claim")
        claims = _native.find_claims(runner, found)
        return verify_claims(runner, claims, floats=floats, certificates=certificates, smt=smt)
