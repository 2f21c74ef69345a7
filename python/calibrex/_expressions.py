"""Expressions of the claim language, and values on their own."""

import re
from typing import Any

from . import _native
from ._errors import InvalidError
from ._holding import Holding, written
from ._labels import order_mismatch
from ._running import running, warn


def values_in(expression: str, values: dict[str, object]) -> _native.Arguments:
    """A name that the expression lacks is most likely an option, which must not be ignored."""
    words = set(re.findall(r"\w+", expression))
    if unused := next((name for name in values if name not in words), None):
        raise InvalidError(f"`{unused}` is no option here, and the expression does not use it")
    if mismatch := order_mismatch(values.items()):
        warn(mismatch)
    return _native.Arguments(values.items())


def eval(expression: str, /, **values: object) -> Any:
    """The exact value of an expression of the claim language, with values for some names.

    Definitions may come first, each ended by `;`.

    >>> eval("fn twice(x) = 2 * x; twice(a) + 1/3", a="0.1")
    Fraction(8, 15)
    """
    named = values_in(expression, values)
    with running() as runner:
        return _native.evaluate(runner, expression, named)


def exact(value: object, snap: object = None) -> Any:
    """A value as calibrex reads it. A float is its exact bits.

    With `snap`, each number becomes the simplest fraction that is at most so far away.

    >>> exact(0.1)
    Fraction(3602879701896397, 36028797018963968)
    >>> exact([0.1, 1 / 3], snap=1e-12)
    [Fraction(1, 10), Fraction(1, 3)]
    """
    with running() as runner:
        return _native.exact(runner, value, snap)


def latex(value: object, digits: int | None = None) -> str:
    r"""LaTeX for a value, a curve, a report or verdicts. With `digits`, numbers are rounded to so many.

    A value or a curve is for math mode, and has no dollar signs.

    >>> print(latex("2/3"))
    \frac{2}{3}
    """
    return getattr(value, "_latex", None) or _written(value, "latex", digits)


def rounded(value: object, digits: int) -> str:
    return _written(value, "text", digits)


def _written(value: object, form: str, digits: int | None) -> str:
    with running() as runner:
        held = value._held if isinstance(value, Holding) else _native.hold(runner, value)
    return written(held, form, digits).decode()
