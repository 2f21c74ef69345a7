"""The exact numbers that Python lacks."""

import math
import numbers
import operator
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from . import _native
from ._expressions import eval, latex
from ._holding import Holding

_FORMAT = re.compile(r"(?P<layout>.*?)(\.(?P<precision>\d+))?(?P<kind>[eEfFgG%])")


def _operator(formula: str) -> Callable[[Any, object], Any]:
    def method(a: Any, b: object) -> Any:
        return (
            eval(formula, a=a, b=b) if isinstance(b, numbers.Complex | Decimal) else NotImplemented
        )

    return method


class _Exact:
    """Arithmetic is exact, and a float in it stands for its bits."""

    __slots__ = ()
    __add__ = _operator("a + b")
    __radd__ = _operator("b + a")
    __sub__ = _operator("a - b")
    __rsub__ = _operator("b - a")
    __mul__ = _operator("a * b")
    __rmul__ = _operator("b * a")
    __truediv__ = _operator("a / b")
    __rtruediv__ = _operator("b / a")
    __pow__ = _operator("a^b")
    __eq__ = _operator("a == b")

    def __rpow__(self, base: object) -> Any:
        # In older Pythons, a Fraction rounds itself to a float on its way here.
        caller = sys._getframe(1)
        if caller.f_code is Fraction.__pow__.__code__:
            base = caller.f_locals[caller.f_code.co_varnames[0]]
        return _operator("b^a")(self, base)

    def __neg__(self) -> Any:
        return eval("-a", a=self)

    def __pos__(self) -> Any:
        return self

    def __abs__(self) -> Any:
        return eval("abs(a)", a=self)

    def __bool__(self) -> bool:
        return self != 0

    def conjugate(self) -> Any:
        return eval("conj(a)", a=self)

    def _repr_latex_(self) -> str:
        return f"${latex(self)}$"


@numbers.Real.register
class Real(_Exact, Holding):
    """A real number that is not known to be rational. It gives any number of proved digits.

    A comparison that cannot be settled, as of two equal numbers with different formulas, raises
    `UndecidedError`.

    >>> e = eval("exp(1)")
    >>> e.digits(30)
    '2.71828182845904523536028747135'
    >>> float(e), e < 3
    (2.718281828459045, True)
    """

    __slots__ = ("_held",)
    __lt__ = _operator("a < b")
    __le__ = _operator("a <= b")
    __gt__ = _operator("a > b")
    __ge__ = _operator("a >= b")
    imag = 0

    def __init__(self, held: _native.Held) -> None:
        self._held = held

    def _given(self) -> object:
        return self._held

    @property
    def real(self) -> "Real":
        return self

    def digits(self, n: int) -> str:
        """The nearest decimal with n significant digits."""
        return self._text("text", n)

    def bounds(self, digits: int = 6) -> tuple[int | Fraction, int | Fraction]:
        """Decimals of so many digits below and above it, or wider apart if that is all that is proved."""
        found = eval("bounds(a, digits)", a=self, digits=digits)
        return found.lower, found.upper

    def __float__(self) -> float:
        """The nearest double."""
        return float(self._text("double"))

    def __complex__(self) -> complex:
        return complex(float(self))

    def __floor__(self) -> int:
        return int(eval("floor(a)", a=self))

    def __ceil__(self) -> int:
        return int(eval("ceil(a)", a=self))

    def __int__(self) -> int:
        return math.floor(self) if self > 0 else math.ceil(self)

    __trunc__ = __int__

    def __round__(self, places: int | None = None) -> int | Fraction:
        unit: Fraction = Fraction(10) ** -operator.index(places or 0)
        raised = self / unit + Fraction(1, 2)
        nearest: int = math.floor(raised)
        # A tie goes to the even neighbour.
        nearest -= nearest % 2 == 1 and raised == nearest
        return nearest if places is None else nearest * unit

    def __format__(self, spec: str) -> str:
        """As for a `Decimal`, with a type of `e`, `f`, `g` or `%`. Every digit is proved."""
        if not spec or spec[-1].isdigit() and "." not in spec:
            return format(str(self), spec)
        found = _FORMAT.fullmatch(spec)
        if not found:
            raise ValueError(f"the format {spec!r} of a Real must end in e, f, g or %")
        kind = found["kind"].lower()
        precision = int(found["precision"] or 6)
        if kind in "eg":
            rounded = self.digits(precision + 1 if kind == "e" else max(precision, 1))
        else:
            places = precision + 2 * (kind == "%")
            sign, digits, _ = Decimal(round(self * 10**places)).as_tuple()
            rounded = str(Decimal((sign, digits, -places)))
        return format(Decimal(rounded), f"{found['layout']}.{precision}{found['kind']}")

    def __str__(self) -> str:
        return self._text()

    def __repr__(self) -> str:
        return f"<Real {self}>"

    def __copy__(self) -> "Real":
        return self

    def __deepcopy__(self, memo: object) -> "Real":
        return self


@numbers.Complex.register
@dataclass(frozen=True, eq=False)
class Complex(_Exact):
    """A complex number with exact parts. `complex()` rounds each to the nearest double."""

    real: int | Fraction | Real | float
    imag: int | Fraction | Real | float

    def _given(self) -> object:
        return _native.Held.complex(self.real, self.imag)

    def __complex__(self) -> complex:
        return complex(float(self.real), float(self.imag))
