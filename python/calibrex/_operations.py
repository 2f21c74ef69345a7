"""What results are held to, as `audit` and `search` both take it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ._errors import InvalidError
from ._functions import Definitions, as_function, definitions_from, joined
from ._holding import StrPath
from ._native import Arguments

Reference = str | Callable[..., Any]


class Judging(NamedTuple):
    limits: Arguments
    correctly_rounded: bool
    strict: bool


class Operation(NamedTuple):
    name: str
    definitions: Definitions
    options: Arguments
    judging: Judging
    gradient: bool
    axes: Sequence[int] | None = None


def judging(*, correctly_rounded: bool, strict: bool, **limits: object) -> Judging:
    """With the command's rules on what goes together."""
    given = [(name, limit) for name, limit in limits.items() if limit is not None]
    scaled = [name for name, _ in given if name != "abs"]
    if correctly_rounded:
        scaled.append("correctly_rounded")
    if len(scaled) > 1:
        raise InvalidError(f"`{scaled[0]}` and `{scaled[1]}` exclude each other")
    if strict and "normwise" in scaled:
        raise InvalidError("`strict` and `normwise` exclude each other")
    return Judging(Arguments(given), correctly_rounded, strict)


def operation(
    reference: Reference,
    definitions: StrPath | None,
    options: dict[str, object],
    how: Judging,
    gradient: bool,
) -> Operation:
    own = definitions_from(definitions)
    if function := as_function(reference):
        reference = function.name
        own = joined([own, function.definitions])
    if not isinstance(reference, str):
        raise TypeError(
            'the exact operation is a name such as "softmax", or a definition such as '
            f'"fn gelu(x) = x * normal_cdf(x)", and not {reference!r:.60}'
        )
    given = Arguments((name, value) for name, value in options.items() if value is not None)
    return Operation(reference, own, given, how, gradient)
