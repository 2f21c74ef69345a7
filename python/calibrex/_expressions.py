"""Expressions of the claim language, and values on their own."""

from typing import Any

from . import _native
from ._holding import Holding, written
from ._running import running


def eval(expression: str, /, **values: object) -> Any:
    """The exact value of an expression of the claim language, with values for some names.

    Definitions may come first, each ended by `;`.

    >>> eval("fn twice(x) = 2 * x; twice(a) + 1/3", a="0.1")
    Fraction(8, 15)
    """
    with running() as runner:
        return _native.evaluate(runner, expression, _native.Arguments(values.items()))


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
    r"""LaTeX for a value, a curve or a report. With `digits`, numbers are rounded to so many.

    A value or a curve is for math mode, and has no dollar signs.

    >>> print(latex("2/3"))
    \frac{2}{3}
    """
    return _written(value, "latex", digits)


def rounded(value: object, digits: int) -> str:
    return _written(value, "text", digits)


def _written(value: object, form: str, digits: int | None) -> str:
    with running() as runner:
        held = value._held if isinstance(value, Holding) else _native.hold(runner, value)
    return written(held, form, digits).decode()
