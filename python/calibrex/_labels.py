"""pandas matches entries by their labels, and calibrex by their places. The two must not differ unseen."""

import sys
from collections.abc import Iterable
from typing import Any


def _axes(value: Any) -> list[list[object]]:
    pandas = sys.modules.get("pandas")
    is_labelled = pandas and isinstance(value, pandas.Series | pandas.DataFrame)
    return [list(axis) for axis in value.axes] if is_labelled else []


def order_mismatch(values: Iterable[tuple[str, object]]) -> str | None:
    """Which two of the named values have the same labels in different orders, if any do."""
    seen: list[tuple[str, list[object]]] = []
    for name, value in values:
        axes = _axes(value)
        for other, earlier in seen:
            if earlier not in axes and any(set(axis) == set(earlier) for axis in axes):
                return (
                    f"{other} and {name} have the same labels, but not in the same order. Entries "
                    "are matched by place: `reindex` one of them, or use `to_numpy()`"
                )
        seen += [(name, axis) for axis in axes]
    return None
