"""Trying code on every float of a format."""

from collections.abc import Callable
from typing import Any

from . import _native
from ._errors import InvalidError, ShapeError
from ._given import Packed
from ._operations import judging, operation
from ._running import running
from ._search import Search


def sweep(
    code: Callable[[Any], Any],
    exact: str,
    /,
    *,
    dtype: object = "float32",
    shard: tuple[int, int] = (0, 1),
    ulps: object = None,
    rel: object = None,
    abs: object = None,
    correctly_rounded: bool = False,
    timeout: float | None = None,
) -> Search:
    """Runs `code` on every float of up to 32 bits, and audits each result. Every one must pass.

    `exact` is exp, expm1, log, log1p, log2, sinh, cosh, tanh, sigmoid or softplus, and the
    tolerances are as in `audit`. The code gets long arrays of the `dtype`, and treats each entry
    alone. Its result is rounded to that format, and an exception in it is passed on.

    shard: `(index, count)` keeps to one of `count` parts, which are numbered from 0.

    >>> import numpy as np
    >>> sweep(np.tanh, "tanh", dtype="float16").cases.passed
    65536
    """
    import numpy as np

    from ._arrays import as_array, packed
    from ._calling import Arguments, quietly

    if not callable(code):
        raise TypeError(
            f"the code under test comes first, and must be a function, unlike {code!r:.60}"
        )
    arguments = Arguments(code, dtype)
    if arguments.is_complex:
        raise InvalidError("a sweep takes real floats")
    if min(shard) < 0:
        raise InvalidError(f"`shard` must be (index, count), with neither negative, unlike {shard}")
    how = judging(
        ulps=ulps,
        rel=rel,
        normwise=None,
        abs=abs,
        correctly_rounded=correctly_rounded,
        strict=False,
    )

    def on_patterns(start: int, end: int) -> Packed:
        got = as_array(code(arguments.of_patterns(start, end))).entries
        if got.shape != (end - start,) or got.dtype.kind != "f" or got.itemsize > 8:
            raise ShapeError(
                f"the code must give {end - start} real floats for as many inputs, "
                f"and gave {got.dtype} of the shape {got.shape}"
            )
        return packed(got, np.float64)

    wanted = operation(exact, None, {}, how, False)
    with running(timeout) as runner, quietly():
        found = _native.sweep(runner, wanted, arguments.format, tuple(shard), on_patterns)
    return Search(found, arguments.shown)
