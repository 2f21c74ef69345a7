"""Values as users hold them, in forms that the engine reads.

The engine itself reads ints, floats, complex numbers, fractions, strings, lists and tuples.
"""

import numbers
import operator
import os
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from . import _native
from ._errors import InvalidError, LimitError
from ._holding import StrPath

NOT_A_NUMBER = "NaN has no exact value"


class Packed(NamedTuple):
    """An array as words of eight bytes, with the last index running fastest."""

    shape: tuple[int, ...]
    kind: str
    data: bytes


class Labelled(NamedTuple):
    entries: object
    row_names: list[str] | None
    column_names: list[str] | None


class Fields(NamedTuple):
    fields: list[tuple[str, object]]


def check_size(entries: int) -> None:
    if entries > _native.MOST_ENTRIES:
        most = _native.MOST_ENTRIES
        raise LimitError(f"too large: the limit on the entries of an argument is {most}")


def is_array(value: object) -> bool:
    return any(hasattr(value, name) for name in ("__array__", "__array_interface__", "toarray"))


def _decimal(value: Decimal) -> object:
    if value.is_nan():
        raise InvalidError(NOT_A_NUMBER)
    return str(value) if value.is_finite() else float(value)


def plain(value: object) -> object:
    """The engine calls this on what it cannot read, and tries again with the result."""
    if isinstance(value, Labelled | Packed):
        return value
    if hasattr(type(value), "_given"):
        return value._given()  # type: ignore[attr-defined]
    if isinstance(value, Decimal):
        return _decimal(value)
    if isinstance(value, os.PathLike):
        return _native.Held.text(os.fsdecode(value))
    if is_array(value):
        from ._arrays import exact_form

        return exact_form(value)
    if isinstance(value, numbers.Rational):
        return Fraction(operator.index(value.numerator), operator.index(value.denominator))
    if isinstance(value, Iterator | Sequence) and not isinstance(value, bytes | bytearray):
        check_size(operator.length_hint(value))
        return list(islice(value, _native.MOST_ENTRIES + 1))
    if hasattr(value, "as_integer_ratio"):
        return Fraction(*map(int, value.as_integer_ratio()))
    if callable(value):
        raise TypeError(
            "expected a value, found a function. Where one is wanted, write it in the claim "
            'language, as in "fn phi(f, y) = logsumexp(f) - f[y]": Python code is not exact'
        )
    raise TypeError(
        f"expected a number, a string, a list or an array, found {type(value).__name__}"
    )


def text_or_path(source: StrPath, endings: str | tuple[str, ...]) -> str | Path:
    """A string names a file if that exists, has one of the endings, or is a single word."""
    if not isinstance(source, str):
        return Path(source)
    is_name = source.lower().endswith(endings) or len(source.split()) == 1
    return Path(source) if "\n" not in source and (is_name or os.path.exists(source)) else source
