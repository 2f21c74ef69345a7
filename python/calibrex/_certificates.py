"""Evidence that a separate, short program checks."""

from dataclasses import dataclass, field
from pathlib import Path

from . import _native, _text
from ._expressions import values_in
from ._given import text_or_path
from ._holding import StrPath
from ._outcomes import Outcome
from ._running import running


@dataclass(frozen=True)
class Certificate:
    """A certificate that the checker has accepted, and the statement that it establishes."""

    text: str = field(repr=False)
    statement: str

    def save(self, path: StrPath) -> None:
        _native.write_file(Path(path), self.text.encode())


class Check(Outcome):
    """It passed if the checker accepts the certificate."""

    def __init__(self, accepted: bool, words: str) -> None:
        self.verdict = "accepted" if accepted else "rejected"
        super().__init__(accepted, f"{self.verdict}: {words}")
        self.statement = words if accepted else None
        """What is established. Read it: it need not be what you hoped for."""

    def _repr_html_(self) -> str:
        words = _text.preformatted(self.report.removeprefix(f"{self.verdict}: "))
        return _text.output(_text.table([(_text.badge(self.verdict, self.passed), words)]))


def certify(call: str, /, **values: object) -> Certificate:
    """Computes a call, with evidence. `values` are those of the names in it.

    >>> certify("rank(map_loss(4))").statement
    'rank(map_loss(4)) = 9'
    """
    with running() as runner:
        return Certificate(*_native.certify(runner, call, values_in(call, values)))


def check(certificate: Certificate | StrPath) -> Check:
    """Has the checker read a certificate, its text or its file.

    What is no certificate at all raises `InvalidError`.
    """
    source = certificate.text if isinstance(certificate, Certificate) else certificate
    with running() as runner:
        return Check(*_native.check(runner, text_or_path(source, ".cert")))
