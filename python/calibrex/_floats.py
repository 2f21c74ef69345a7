"""The inputs and the results of code under audit, bit for bit."""

import cmath
import numbers
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._arrays import as_array, entry_at, first_index, is_of, packed
from ._errors import Error, InvalidError, placed
from ._given import Packed
from ._labels import order_mismatch


class Floats(NamedTuple):
    name: str
    packed: Packed
    # None for integers.
    format: str | None


def _is_same(number: Any, double: complex) -> bool:
    # Python compares its own numbers exactly, and NumPy does not.
    if isinstance(number, np.integer):
        number = int(number)
    elif isinstance(number, str):
        number = Decimal(number) if "/" not in number else Fraction(number)
    return bool(number == double or cmath.isnan(double))


def _nearest_doubles(entries: NDArray[Any]) -> NDArray[Any]:
    if entries.dtype.kind in "biufc":
        with np.errstate(over="ignore", under="ignore"):
            return entries.astype(np.complex128 if entries.dtype.kind == "c" else np.float64)

    def nearest(at: int, entry: object) -> complex:
        try:
            if isinstance(entry, numbers.Complex) and not isinstance(entry, numbers.Real):
                return complex(entry)
            return float(Fraction(entry) if isinstance(entry, str) and "/" in entry else entry)  # type: ignore[arg-type]
        except (ArithmeticError, TypeError, ValueError):
            place = entry_at([int(i) for i in np.unravel_index(at, entries.shape)])
            raise InvalidError(f"{place}expected a float, found {entry!r:.60}") from None

    doubles = [nearest(at, entry) for at, entry in enumerate(entries.flat)]
    return np.array(doubles).reshape(entries.shape)


def _require_unrounded(entries: NDArray[Any], doubles: NDArray[Any]) -> None:
    if entries.dtype.kind in "biu":
        suspects = np.abs(doubles) >= 2.0**53
    elif entries.dtype.kind in "fc":
        suspects = entries != doubles
    else:
        suspects = np.ones(entries.shape, dtype=bool)
    rounded = np.zeros(entries.shape, dtype=bool)
    rounded[suspects] = [
        not _is_same(entry, double)
        for entry, double in zip(entries[suspects], doubles[suspects].tolist(), strict=True)
    ]
    if rounded.any():
        index = first_index(rounded)
        raise InvalidError(
            f"{entry_at(index)}no double is {entries[tuple(index)]!s:.60}: an audit needs the "
            "floats that your code had. An exact argument goes by name"
        )


@contextmanager
def _about(name: str) -> Iterator[None]:
    try:
        yield
    except (Error, TypeError) as error:
        raise placed(error, name) from None


def floats(name: str, value: object, format: str | None = None, *, rounds: bool = False) -> Floats:
    """The value as floats of `format`, by default its own. Only `rounds` lets a digit be lost."""
    with _about(name):
        array = as_array(value)
        doubles = _nearest_doubles(array.entries)
        if not rounds:
            _require_unrounded(array.entries, doubles)
    is_whole = array.entries.dtype.kind in "biu"
    format = None if is_whole else format or array.format or "f64"
    return Floats(name, packed(doubles, doubles.dtype.type), format)


def result(name: str, value: object, format: str | None) -> Floats:
    """A result is judged by the precision of its format, so that must be one that audits know."""
    with _about(name):
        array = as_array(value)
    if array.entries.dtype.kind in "fc" and not (format or array.format):
        raise InvalidError(
            f"{name} is of {array.dtype}, and audits judge floats of 16, 32 or 64 bits"
        )
    return floats(name, value, format)


def _share_memory(a: Any, b: Any) -> bool:
    if is_of(a, "torch", "Tensor") and is_of(b, "torch", "Tensor"):
        return bool(not a.is_sparse and not b.is_sparse and a.data_ptr() == b.data_ptr())
    if hasattr(a, "__array__") and hasattr(b, "__array__"):
        are_tensors = is_of(a, "torch", "Tensor") or is_of(b, "torch", "Tensor")
        return not are_tensors and np.shares_memory(a, b)
    return isinstance(a, list) and a is b


def require_apart(inputs: list[tuple[str, object]], results: list[tuple[str, object]]) -> None:
    """Refuses inputs that the code may have overwritten, or has read in another order."""
    for (input_name, given), (result_name, got) in product(inputs, results):
        if _share_memory(given, got):
            raise InvalidError(
                f"{result_name} shares its memory with {input_name}, which the code may have "
                "overwritten: give a copy of the input that was made beforehand"
            )
    if mismatch := order_mismatch(inputs + results):
        raise InvalidError(mismatch)


def named_results(operation: str, names: Sequence[str], got: Any) -> list[tuple[str, object]]:
    """The parts of what code returned, for an operation whose results have these names."""
    # NumPy, SciPy and PyTorch put the solution first, before the residuals and the rank.
    if operation == "lstsq" and isinstance(got, tuple) and len(got) == 4:
        is_bundle = getattr(got[0], "ndim", 0) > 0 and np.shape(got[0]) != np.shape(got[2])
        got = got[0] if is_bundle else got
    if len(names) <= 1:
        return [("the result", got)]
    if not isinstance(got, tuple | list) or len(got) != len(names):
        raise InvalidError(
            f"`{operation}` has the results ({', '.join(names)}): give them as a tuple"
        )
    return [(f"the result {name}", part) for name, part in zip(names, got, strict=True)]
