"""Arrays of NumPy, pandas, PyTorch and their kin, with nothing rounded on the way.

This module is imported when the first array is met, so that the command starts without NumPy.
"""

import math
import sys
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._errors import InvalidError, ShapeError
from ._given import NOT_A_NUMBER, Labelled, Packed, check_size

_WORDS = {"b": np.int64, "i": np.int64, "u": np.uint64, "f": np.float64, "c": np.complex128}
_FORMATS = {
    "float16": "f16",
    "bfloat16": "bf16",
    "float32": "f32",
    "float64": "f64",
    "complex32": "f16",
    "complex64": "f32",
    "complex128": "f64",
}


class Array(NamedTuple):
    entries: NDArray[Any]
    # The name of the type that the user held, which NumPy may lack.
    dtype: str

    @property
    def format(self) -> str | None:
        """Such as `f32`, if it is one that audits know."""
        return _FORMATS.get(self.dtype)


def format_of(dtype: object) -> tuple[str, bool]:
    """The format that a name or a type stands for, and whether it is complex."""
    name = str(dtype).removeprefix("torch.")
    if name in _FORMATS.values():
        return name, False
    try:
        name = name if name in _FORMATS else np.dtype(dtype).name  # type: ignore[call-overload]
        return _FORMATS[name], name.startswith("complex")
    except (KeyError, TypeError):
        raise InvalidError(f"the dtype {dtype!r} is none of {', '.join(_FORMATS)}") from None


def is_of(value: object, module: str, name: str) -> bool:
    """Whether it is of a class, without importing a module that the user has not."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def first_index(condition: NDArray[np.bool_]) -> list[int]:
    return [int(at) for at in np.unravel_index(condition.argmax(), condition.shape)]


def entry_at(index: list[int]) -> str:
    return f"entry {index}: " if index else ""


def _check_shape(shape: tuple[int, ...]) -> None:
    # An empty array may still stand for very many empty lists.
    check_size(math.prod(max(side, 1) for side in shape))


def _of_tensor(tensor: Any) -> Array:
    _check_shape(tensor.shape)
    dtype = str(tensor.dtype).removeprefix("torch.")
    tensor = tensor.detach().cpu().to_dense()
    if tensor.is_complex():
        tensor = tensor.cdouble()
    elif tensor.is_floating_point():
        tensor = tensor.double()
    return Array(tensor.numpy(force=True), dtype)


def _of_list(items: list[Any] | tuple[Any, ...]) -> Array:
    if all(type(item) is float for item in items):
        return Array(np.array(items, dtype=np.float64), "float64")
    # NumPy would round a long integer beside a float, and drop the masks of rows.
    parts = [as_array(item) for item in items]
    if len({part.entries.shape for part in parts}) > 1:
        raise ShapeError("the rows have different shapes")
    check_size(len(parts) * parts[0].entries.size)
    dtypes = {part.dtype for part in parts}
    if len(dtypes) == 1:
        return Array(np.stack([part.entries for part in parts]), dtypes.pop())
    return Array(np.stack([part.entries.astype(object) for part in parts]), "object")


def as_array(value: Any) -> Array:
    if is_of(value, "torch", "Tensor"):
        return _of_tensor(value)
    if isinstance(value, list | tuple):
        return _of_list(value)
    if is_of(value, "numpy.ma", "MaskedArray") and np.ma.is_masked(value):
        raise InvalidError(f"{entry_at(first_index(value.mask))}a masked entry has no value")
    if is_of(value, "pandas", "DataFrame") and value.dtypes.nunique() > 1:
        # A common type would round long integers.
        value = value.astype(object)
    elif is_of(value, "pandas", "DataFrame") and value.size and value.notna().all(axis=None):
        # A nullable type would come out as Python's numbers.
        value = value.to_numpy(getattr(value.dtypes.iloc[0], "numpy_dtype", None))
    if hasattr(value, "toarray") and not hasattr(value, "__array__"):
        _check_shape(value.shape)
        value = value.toarray()
    entries = np.asarray(value)
    _check_shape(entries.shape)
    if entries.dtype == object and len(types := set(map(type, entries.flat))) == 1:
        (only,) = types
        entries = entries.astype(only) if issubclass(only, np.inexact) else entries
    dtype = entries.dtype
    # The types of ml_dtypes are of no kind that NumPy knows.
    if dtype.kind == "V" and np.can_cast(dtype, np.float64):
        entries = entries.astype(np.float64)
    if entries.dtype.kind not in "biufcOUT":
        raise TypeError(f"expected an array of numbers, found one of {dtype}")
    return Array(entries, dtype.name)


def packed(entries: NDArray[Any], word: type[np.generic]) -> Packed:
    words = entries.astype(word, copy=False)
    return Packed(entries.shape, words.dtype.kind, words.tobytes())


def _long_number(number: Any) -> object:
    """Of a type with more digits than a double."""
    if isinstance(number, np.complexfloating):
        from ._numbers import Complex

        return Complex(_long_number(number.real), _long_number(number.imag))  # type: ignore[arg-type]
    return Fraction(*number.as_integer_ratio()) if np.isfinite(number) else float(number)


def _exact_entries(entries: NDArray[Any]) -> object:
    word = _WORDS.get(entries.dtype.kind)
    if word is None or entries.dtype == bool and entries.ndim == 0:
        return entries.tolist()
    if entries.dtype.kind in "fc" and (missing := np.isnan(entries)).any():
        raise InvalidError(entry_at(first_index(missing)) + NOT_A_NUMBER)
    if np.can_cast(entries.dtype, word):
        return packed(entries, word)
    exact = np.array([_long_number(entry) for entry in entries.flat], dtype=object)
    return exact.reshape(entries.shape).tolist()


def _names(labels: Any) -> list[str] | None:
    if list(labels) == list(range(len(labels))):
        return None
    return ["/".join(map(str, it)) if isinstance(it, tuple) else str(it) for it in labels]


def exact_form(value: Any) -> object:
    entries = _exact_entries(as_array(value).entries)
    if is_of(value, "pandas", "DataFrame"):
        return Labelled(entries, _names(value.index), _names(value.columns))
    return entries
