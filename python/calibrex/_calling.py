"""Running the user's code on one input of a search."""

import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, TypedDict

import numpy as np

from ._arrays import format_of, is_of
from ._errors import CalibrexWarning, Error, InvalidError
from ._floats import floats, named_results

_TYPES = {"f16": "float16", "bf16": "bfloat16", "f32": "float32", "f64": "float64"}
_COMPLEX_TYPES = {"f32": "complex64", "f64": "complex128"}


class Drawn(TypedDict):
    """One argument, as the engine gives it."""

    shape: list[int]
    real: list[float]
    imag: list[float] | None
    is_whole: bool


def _takes_tensors(code: object, dtype: object) -> bool:
    while isinstance(code, partial):
        code = code.func
    module = getattr(getattr(code, "__objclass__", code), "__module__", None) or ""
    is_of_torch = module.partition(".")[0] == "torch" or is_of(code, "torch.nn", "Module")
    return is_of_torch or is_of(dtype, "torch", "dtype")


class Arguments:
    """Makes NumPy's arrays of a format, or PyTorch's for its own functions and types."""

    def __init__(self, code: object, dtype: object) -> None:
        self.format, self.is_complex = format_of(dtype)
        name = (_COMPLEX_TYPES if self.is_complex else _TYPES).get(self.format)
        if name is None:
            raise InvalidError(
                "a search takes complex64 or complex128, and no shorter complex type"
            )
        self._torch = sys.modules["torch"] if _takes_tensors(code, dtype) else None
        if self._torch:
            self._dtype = getattr(self._torch, name)
        elif name == "bfloat16":
            try:
                from ml_dtypes import bfloat16
            except ImportError:
                raise InvalidError(
                    "NumPy has no bfloat16: install ml_dtypes, or give dtype=torch.bfloat16"
                ) from None
            self._dtype = bfloat16
        else:
            self._dtype = np.dtype(name)

    def _argument(self, drawn: Drawn) -> Any:
        entries = np.array(drawn["real"], dtype=np.int64 if drawn["is_whole"] else np.float64)
        if drawn["imag"] is not None:
            entries = entries.astype(np.complex128)
            entries.imag = drawn["imag"]
        entries = entries.reshape(drawn["shape"])
        if self._torch:
            return self._torch.as_tensor(entries, dtype=None if drawn["is_whole"] else self._dtype)
        return (entries if drawn["is_whole"] else entries.astype(self._dtype))[()]

    def of(self, drawn: list[Drawn]) -> tuple[Any, ...]:
        return tuple(map(self._argument, drawn))

    def of_patterns(self, start: int, end: int) -> Any:
        """The floats that are stored as the whole numbers from `start` up to `end`."""
        width = 4 if self.format == "f32" else 2
        patterns = np.arange(start, end, dtype=np.int64).astype(f"i{width}")
        return (self._torch.from_numpy(patterns) if self._torch else patterns).view(self._dtype)

    def shown(self, drawn: list[Drawn]) -> Any:
        """One input stands alone, and several are a tuple."""
        arguments = self.of(drawn)
        return arguments[0] if len(arguments) == 1 else arguments


class _Silence:
    """The filters of warnings belong to the process, so searches that overlap share one change."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._searches = 0
        self._filters = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if self._searches == 0:
                self._filters.enter_context(warnings.catch_warnings())
                warnings.simplefilter("ignore")
                warnings.simplefilter("always", CalibrexWarning)
            self._searches += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._searches -= 1
            if self._searches == 0:
                self._filters.close()


_SILENCE = _Silence()


@contextmanager
def quietly() -> Iterator[None]:
    """A search seeks overflows and singular matrices, so warnings of them are no news."""
    with np.errstate(all="ignore"), _SILENCE:
        yield


def _kind_of(error: Exception) -> str:
    if isinstance(error, OverflowError):
        return "overflow"
    # PyTorch's LinAlgError is no ValueError.
    says_no_value = isinstance(error, ArithmeticError | ValueError)
    return "refusal" if says_no_value or type(error).__name__.endswith("LinAlgError") else "crash"


class Code:
    """The engine calls it with an input, and gets a kind of response with its floats or words."""

    def __init__(
        self, code: Callable[..., Any], arguments: Arguments, operation: str, results: Sequence[str]
    ) -> None:
        self._code = code
        self._arguments = arguments
        self._operation = operation
        self._results = results

    def __call__(self, drawn: list[Drawn]) -> tuple[str, object]:
        arguments = self._arguments.of(drawn)
        try:
            got = self._code(*arguments)
        except Exception as error:  # noqa: BLE001
            kind = _kind_of(error)
            words = f"{type(error).__name__}: {' '.join(str(error).split()):.300}"
            if "Tensor" in words and not is_of(arguments[0], "torch", "Tensor"):
                words += ". To be given tensors, name a dtype such as torch.float32"
            return kind, f"it raised {words}" if kind == "crash" else words
        except KeyboardInterrupt as interrupt:
            # Code that hangs is found only so.
            note = f"the code under test had the input {self._arguments.shown(drawn)!r}"
            interrupt.args = (note,)
            raise
        if got is None:
            return "declined", None
        try:
            parts = named_results(self._operation, self._results, got)
            return "results", [floats(name, part, rounds=True) for name, part in parts]
        except (Error, TypeError) as error:
            return "crash", str(error)
