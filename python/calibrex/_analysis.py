"""A report on a loss, and the paper's figures."""

import os
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from . import _native, _text
from ._containers import Record
from ._functions import Definitions, as_function, definitions_from, joined
from ._holding import Picture, StrPath
from ._operations import Reference
from ._running import running


class Analysis(Picture):
    """A report on a loss. It prints as `calibrex analyze` does, and a notebook shows it in full.

    `fields` has all that `--json` prints, with exact numbers and with curves. `save` writes `.svg`,
    `.pdf`, `.tex`, `.html`, `.csv`, `.json` or `.txt`.
    """

    _FORMS: ClassVar[dict[str, str]] = {
        **Picture._FORMS,
        ".tex": "latex",
        ".html": "html",
        ".csv": "csv",
        ".json": "json",
        ".txt": "text",
    }

    def __init__(self, held: _native.Held, fields: Record) -> None:
        super().__init__(held)
        self.fields = fields
        self.surrogates: list[Record] = fields["surrogates"]
        """For each `surrogate` and `link`: `consistent`, `level`, `worst_case`, `values`, `curve`."""
        self.trade_off: list[Record] = fields["trade_off"]
        """For a tree, the `level` and the `weight` of the bound at each `depth`."""
        self.left_out: list[Record] = fields["left_out"]
        """`what` was not computed, and the `reason`."""
        self.advice: str | None = fields["comparison"] and fields["comparison"]["advice"]
        """What to train with, if surrogates were compared."""

    def to_latex(self) -> str:
        """The tables and formulas, as a fragment to `\\input`."""
        return self._text("latex")

    def to_html(self) -> str:
        return self._text("html")

    def to_csv(self) -> str:
        return self._text("csv")

    def to_json(self) -> str:
        return self._text("json")

    def __repr__(self) -> str:
        return _text.printable(self._text())

    def _repr_html_(self) -> str:
        return self.to_html()

    def _repr_svg_(self) -> None:
        """The HTML has the plots."""


class Question(NamedTuple):
    values: _native.Arguments
    loss_source: str
    scores_source: str
    depth: int | None
    definitions: Definitions
    surrogates: list[str]
    link: str | None
    given: str | None
    compare: bool
    ties: str
    baseline: str


def _source(value: object) -> str:
    return os.fsdecode(value) if isinstance(value, str | os.PathLike) else "given"


def analyze(
    loss: object,
    scores: object = None,
    *,
    depth: int | None = None,
    surrogate: Reference | Sequence[Reference] = (),
    link: Reference | None = None,
    margin: object = None,
    given: Reference | None = None,
    definitions: StrPath | None = None,
    compare: bool = False,
    ties: str = "first",
    baseline: str = "all",
    eps: object = None,
    radius: object = None,
    q_max: object = None,
    name: str | None = None,
    timeout: float | None = None,
) -> Analysis:
    """What it can cost to train on a surrogate in place of this loss, as `calibrex analyze` says.

    loss: a matrix with a row for each prediction and a column for each label, a `Tree`, a file, or
        an expression such as "map_loss(4)". A frame's labels name the rows and the columns.
    scores: a matrix whose columns span the scores. By default each prediction has its own.
    depth: for a tree, one score for the leaves under each node of this depth.
    surrogate: a name such as "cross_entropy", a definition of `phi(f, y)`, or a list of them.
    link: "argmax", "bayes" or a definition.
    margin, given: count only distributions whose best prediction leads by this much, or that meet
        a condition such as "max(q) >= 3/5".
    definitions: a claim file, or text, that defines the names above.
    compare: set all surrogates and links that apply side by side, and recommend one.
    ties: which of several maximal scores wins: "first" or "worst".
    baseline: measure against "all" predictions, or those that the "scores" can pick.
    eps: where to tabulate.
    radius, q_max: the bounds in the sample complexity.
    name: what the report calls the loss.
    timeout: parts that do not finish in time are `left_out`.

    >>> analyze([[0, 4], [1, 0]], compare=True).advice[:24]
    'Train with cross_entropy'
    """
    all_definitions = [definitions_from(definitions)]

    def name_of(reference: Reference) -> str:
        if function := as_function(reference):
            all_definitions.append(function.definitions)
            return function.name
        if not isinstance(reference, str):
            raise TypeError(
                f"expected a name or a definition in the claim language, found {reference!r:.60}"
            )
        return reference

    several = [surrogate] if isinstance(surrogate, str) or callable(surrogate) else surrogate
    surrogates = [name_of(one) for one in several]
    link_name = None if link is None else name_of(link)
    condition = None if given is None else name_of(given)
    optional = {"scores": scores, "margin": margin, "eps": eps, "radius": radius, "q_max": q_max}
    values = {"loss": loss} | {key: it for key, it in optional.items() if it is not None}
    question = Question(
        values=_native.Arguments(values.items()),
        loss_source=name or _source(loss),
        scores_source=_source(scores),
        depth=depth,
        definitions=joined(all_definitions),
        surrogates=surrogates,
        link=link_name,
        given=condition,
        compare=compare,
        ties=ties,
        baseline=baseline,
    )
    with running(timeout) as runner:
        return Analysis(*_native.analyze(runner, question))


def figures(items: int = 5) -> dict[str, Picture]:
    """The figures of Struminsky et al. 2018 by name, from exact values, for rankings of 3 to 6 items."""
    with running() as runner:
        return {path.stem: Picture(held) for path, held in _native.figures(runner, items)}
