"""Matrices and records: Python's lists and dicts, with a little more."""

from collections.abc import Iterable
from operator import is_
from typing import Any

from . import _native, _text
from ._expressions import exact, rounded
from ._given import Fields, Labelled

# A notebook shows no more rows or columns, and rounds an entry with more bits.
_SHOWN_SIDE = 20
_SHOWN_BITS = 128


def cell(value: object) -> str:
    """An entry of a table. A long fraction is rounded, and says so."""
    parts = (getattr(value, part, 0) for part in ("numerator", "denominator"))
    if sum(part.bit_length() for part in parts) > _SHOWN_BITS:
        return f"≈ {rounded(value, 17)}"
    if isinstance(value, list):
        more = ", …" * (len(value) > _SHOWN_SIDE)
        return f"[{', '.join(map(cell, value[:_SHOWN_SIDE]))}{more}]"
    return str(value)


class Record(dict[str, Any]):
    """A dict whose fields are attributes too.

    >>> Record(lower=1).lower
    1
    """

    def __getattribute__(self, name: str) -> Any:
        # A field comes before a method, since one of a report's is called `values`.
        return self[name] if name in self else super().__getattribute__(name)

    def __dir__(self) -> Iterable[str]:
        return [*self, *super().__dir__()]

    def _given(self) -> object:
        return Fields(list(dict.items(self)))

    def _repr_html_(self) -> str:
        return _text.output(_text.table((name, cell(self[name])) for name in self))


class Matrix(list[list[Any]]):
    """A list of rows of ints and fractions.

    Until it is changed, it keeps the names of its rows and columns, and the symmetries of a loss,
    which make calibration much faster.
    """

    def __init__(self, rows: list[list[Any]], held: _native.Held) -> None:
        super().__init__(row.copy() for row in rows)
        self._original = rows
        self._held = held

    def _names(self, axis: int) -> list[str] | None:
        # After a change, a name might stand beside another's entries.
        return self._held.names(axis) if self._is_unchanged() else None

    @property
    def row_names(self) -> list[str] | None:
        return self._names(0)

    @property
    def column_names(self) -> list[str] | None:
        return self._names(1)

    def to_frame(self) -> Any:
        """A pandas frame with these labels, and exact entries."""
        import pandas

        return pandas.DataFrame(list(self), self.row_names, self.column_names, dtype=object)

    def _is_unchanged(self) -> bool:
        # By identity, since NumPy would find 1/3 equal to its nearest float.
        def is_same(row: object, original: list[Any]) -> bool:
            return type(row) is list and len(row) == len(original) and all(map(is_, row, original))

        return len(self) == len(self._original) and all(map(is_same, self, self._original))

    def _given(self) -> object:
        return self._held if self._is_unchanged() else list(self)

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return exact, (Labelled(list(self), self.row_names, self.column_names),)

    def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
        """IPython would give each entry a line."""
        rows = [*map(cell, self[:_SHOWN_SIDE]), *["…"] * (len(self) > _SHOWN_SIDE)]
        printer.text("[" + ",\n ".join(rows) + "]")

    def _repr_html_(self) -> str:
        width = max(map(len, self), default=0)
        rows = self.row_names or range(len(self))
        columns = self.column_names or range(width)
        shown = (
            [str(name), *map(cell, row[:_SHOWN_SIDE])]
            for name, row in zip(rows, self[:_SHOWN_SIDE], strict=False)
        )
        table = _text.table(shown, ["", *map(str, columns[:_SHOWN_SIDE])], align="right")
        if max(len(self), width) <= _SHOWN_SIDE:
            return _text.output(table)
        return _text.output(table, _text.paragraph(f"The top left of {len(self)} × {width}"))
