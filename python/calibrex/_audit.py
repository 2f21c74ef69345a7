"""Floats that are at hand, against the exact answer."""

import re
from collections.abc import Sequence

from . import _native
from ._containers import Record
from ._errors import InvalidError
from ._expressions import values_in
from ._functions import is_definition
from ._holding import StrPath
from ._operations import Reference, judging, operation
from ._outcomes import Outcome
from ._running import running


class Audit(Outcome):
    """What an audit found. `fields` has all that `calibrex audit --json` prints."""

    def __init__(self, fields: Record) -> None:
        super().__init__(fields["verdict"] == "passed", fields["report"])
        self.fields = fields
        self.verdict: str = fields["verdict"]
        """`passed`, `failed` or `undecided`."""
        self.cases: Record | None = fields.get("cases")
        """How many numbers, rows or matrices `passed`, `failed` or were `undecided`."""
        self.worst: Record | None = fields["worst"]
        """The entry that is furthest from passing: its `index`, what it `got`, and the `exact` value."""


def audit(
    exact: Reference,
    /,
    *inputs: object,
    got: object,
    dtype: object = None,
    definitions: StrPath | None = None,
    gradient: bool = False,
    axes: Sequence[int] | None = None,
    strict: bool = False,
    ulps: object = None,
    rel: object = None,
    normwise: object = None,
    abs: object = None,
    correctly_rounded: bool = False,
    timeout: float | None = None,
    **options: object,
) -> Audit:
    """Judges what your code `got` on these inputs, as `calibrex audit --op` does.

    `exact` names a ready audit such as "solve", or any function such as "softmax"; or it defines
    one, as "fn gelu(x) = x * normal_cdf(x)" does. No tolerance is needed: a result passes if it is
    about as good as the problem allows in its own format. Several results come as a tuple.

    With no inputs, `exact` is an expression, and each entry must be within 4 ULPs of it.
    Integers that were computed from integers, or from an expression, must be exact.

    dtype: the format of a result that was widened since, as by `tolist()`.
    definitions: the claim file, or text, that defines the name.
    gradient: the result is the gradient in the first input.
    axes: how many of its last axes each input gives to one case.
    strict: each entry is judged alone, and not beside the largest.
    ulps, rel, normwise, abs, correctly_rounded: a tolerance, in place of the audit's own judgement.
    options: exact arguments by name, such as `ddof=1`, or the values in an expression.

    >>> audit("variance", [1.0, 2.0, 6.0], got=7.0, ddof=1).verdict
    'passed'
    >>> audit("x / 3", x=1, got=0.333).verdict
    'failed'
    """
    from ._arrays import format_of
    from ._floats import floats, named_results, require_apart, result

    format = None if dtype is None else format_of(dtype)[0]
    how = judging(
        ulps=ulps,
        rel=rel,
        normwise=normwise,
        abs=abs,
        correctly_rounded=correctly_rounded,
        strict=strict,
    )
    with running(timeout) as runner:
        if not inputs and isinstance(exact, str):
            if definitions or gradient or axes:
                raise InvalidError("`definitions`, `gradient` and `axes` need inputs")
            if is_definition(exact) and ";" not in exact:
                raise InvalidError("a function takes its inputs in order, before `got`")
            require_apart(list(options.items()), [("the result", got)])
            saved = result("the result", got, format)
            values = values_in(exact, options)
            return Audit(_native.audit_expression(runner, exact, values, saved, how))
        wanted = operation(exact, definitions, options, how, gradient)._replace(axes=axes)
        if re.search(r"\W", wanted.name):
            raise InvalidError(
                f"{wanted.name!r:.60} is no name: an expression takes its values by name"
            )
        parts = named_results(wanted.name, _native.results_of(runner, wanted), got)
        named = [(f"input {at + 1}", value) for at, value in enumerate(inputs)]
        require_apart([*named, *options.items()], parts)
        given = [floats(name, value) for name, value in named]
        results = [result(name, part, format) for name, part in parts]
        return Audit(_native.audit_operation(runner, wanted, given, results))
