"""What all results that pass or fail have in common."""

import re

from . import _text

# A line of an audit's report: a label in a column of its own, and a text.
_LABELLED = re.compile(r"  (?P<label>.{10}) (?P<text>.*)")


class Outcome:
    """It is true only if it passed, so `assert outcome` is a test. It prints as its report."""

    passed: bool
    """Whether it passed. Undecided is no pass."""
    report: str
    """The whole report, as the command or Rust prints it."""

    def __init__(self, passed: bool, report: str) -> None:
        self.passed = passed
        self.report = _text.printable(report)

    def check(self) -> None:
        """Raises `AssertionError` with the report, unless it passed."""
        __tracebackhide__ = True
        if not self.passed:
            raise AssertionError(self.report)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.report

    def _repr_html_(self) -> str:
        rows = []
        for line in self.report.splitlines():
            if labelled := _LABELLED.fullmatch(line):
                rows.append((labelled["label"].strip(), _text.preformatted(labelled["text"])))
                continue
            subject, _, rest = line.rpartition(": ")
            verdict, space, counts = rest.partition(" ")
            badge = _text.badge(verdict, verdict in ("passed", "accepted"))
            rows.append((subject, _text.Html(badge + _text.escaped(space + counts))))
        return _text.output(_text.table(rows))
