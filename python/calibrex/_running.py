"""What surrounds each call of the engine: its deadline, its progress and its warnings."""

import re
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from types import FrameType
from typing import NamedTuple

from . import _native
from ._errors import CalibrexWarning, InvalidError
from ._progress import Progress
from ._text import printable

_WRONG_FIELD = re.compile(r"failed to extract field \w+\.(\w+)")

Listener = Callable[[int, int], object]


class _Settings(NamedTuple):
    deadline: float = inf
    progress: bool | Listener = True


_current: ContextVar[_Settings] = ContextVar("calibrex", default=_Settings())  # noqa: B039


def _deadline(timeout: float | None) -> float:
    deadline = _current.get().deadline
    if timeout is None:
        return deadline
    if not timeout > 0:
        raise InvalidError(f"a timeout is a positive number of seconds, unlike {timeout!r}")
    return min(deadline, time.monotonic() + float(timeout))


@contextmanager
def settings(
    *, timeout: float | None = None, progress: bool | Listener | None = None
) -> Iterator[None]:
    """Sets how the calls in a `with` block run.

    `timeout` is the seconds that they may take together. `progress` is False to show none, or a
    function that is called with the steps done and their total.
    """
    shown = _current.get().progress if progress is None else progress
    token = _current.set(_Settings(_deadline(timeout), shown))
    try:
        yield
    finally:
        _current.reset(token)


def warn(message: str) -> None:
    """The warning points at the user's line."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith(("calibrex.", "contextlib")):
        frame = frame.f_back
        level += 1
    warnings.warn(printable(message), CalibrexWarning, stacklevel=level)


def _with_parameter(error: TypeError) -> BaseException:
    """pyo3 names a field that has the wrong type, where the user gave a parameter of that name."""
    cause: BaseException = error
    name = None
    while cause.__cause__ and (field := _WRONG_FIELD.fullmatch(str(cause))):
        name, cause = field[1], cause.__cause__
    return TypeError(f"`{name}`: {cause}") if name else error


@contextmanager
def running(timeout: float | None = None) -> Iterator[_native.Runner]:
    progress = _current.get().progress
    bar = Progress()

    def show(steps: tuple[int, int] | None) -> None:
        if callable(progress):
            if steps:
                progress(*steps)
        elif progress:
            bar.show(steps)

    runner = _native.Runner(_deadline(timeout) - time.monotonic(), show)
    try:
        yield runner
    except TypeError as error:
        raise _with_parameter(error) from error.__cause__
    finally:
        bar.clear()
    for message in dict.fromkeys(runner.warnings):
        warn(message)
