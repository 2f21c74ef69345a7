"""Calibration functions, whole."""

from fractions import Fraction
from html import escape
from typing import TYPE_CHECKING, Any, ClassVar

from ._containers import Record
from ._expressions import eval
from ._holding import Picture
from ._running import running

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Curve(Picture):
    """A function of ε, from `curve` or `bound_curve`. Call it for its exact value.

    A notebook shows its formula and its plot. `save` writes `.svg`, `.pdf` or `.tex`.
    """

    _FORMS: ClassVar[dict[str, str]] = {**Picture._FORMS, ".tex": "latex"}

    def _given(self) -> object:
        return self._held

    def __call__(self, eps: object) -> Any:
        """The value at a number, or a list of those at the entries of a list or an array."""
        at_each = "[at(curve, x) for x in eps]"
        is_list = isinstance(eps, list | tuple | range) or getattr(eps, "ndim", 0) > 0
        return eval(at_each if is_list else "at(curve, eps)", curve=self, eps=eps)

    @property
    def end(self) -> int | Fraction:
        """It is infinite after this."""
        return self._held.curve_end()

    @property
    def pieces(self) -> list[Record]:
        """On (`start`, `end`] it is c₀ + c₁ε + c₂ε², with the `coefficients` c.

        The curve of a smooth surrogate has none, and raises `InvalidError`.
        """
        return list(eval("pieces(curve)", curve=self))

    def arrays(self) -> "tuple[NDArray[np.float64], NDArray[np.float64]]":
        """Values of ε up to `end`, and the curve's there, as in `plt.plot(*curve.arrays())`.

        The ends of all pieces are among them, so a jump is a vertical line. A smooth surrogate's
        curve gives a dozen proved lower bounds.
        """
        import numpy as np

        with running() as runner:
            eps, values = np.array(self._held.plotted_points(runner)).reshape(-1, 2).T
        return eps, values

    def to_latex(self, digits: int | None = None) -> str:
        """The formula, for math mode."""
        return self._text("latex", digits)

    def __str__(self) -> str:
        return self._text()

    def __repr__(self) -> str:
        return f"<Curve up to {self.end}>" if self._held.is_smooth_curve() else str(self)

    def _repr_latex_(self) -> str | None:
        formula = self._shown("latex")
        return formula and f"$${formula}$$"

    def _repr_html_(self) -> str | None:
        # A notebook shows one form, and typesets the formulas in HTML. A curve has no user's text.
        parts = [escape(self._repr_latex_() or str(self)), self._repr_svg_() or ""]
        return "".join(f"<div>{part}</div>" for part in parts)
