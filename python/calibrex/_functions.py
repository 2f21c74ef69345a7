"""Functions of the claim language, built in or the user's own, as Python calls them."""

import inspect
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from . import _native
from ._errors import InvalidError
from ._given import text_or_path
from ._holding import StrPath
from ._labels import order_mismatch
from ._running import running, warn

# Their text, which may be empty, or their file.
Definitions = str | Path

_STARTS_A_DEFINITION = re.compile(r"\s*(#.*\n\s*)*(fn|const|import)\s")


class Form(NamedTuple):
    """One way to call a function."""

    required: list[str]
    optional: list[str]
    # Whether the last required parameter may repeat.
    repeats: bool

    def signature(self) -> inspect.Signature:
        kind = inspect.Parameter
        parameters = [kind(name, kind.POSITIONAL_OR_KEYWORD) for name in self.required]
        if self.repeats:
            parameters.append(kind("more", kind.VAR_POSITIONAL))
        parameters += [kind(name, kind.KEYWORD_ONLY, default=None) for name in self.optional]
        return inspect.Signature(parameters)


class Function:
    """A function of the claim language. Call it, or give it where a function is wanted."""

    def __init__(self, name: str, forms: list[Form], definitions: Definitions = "") -> None:
        self.name = name
        self.definitions = definitions
        self._forms = forms

    def _parameters(self, count: int) -> list[str]:
        """What errors call so many arguments in order."""
        fitting = (form for form in self._forms if len(form.required) == count)
        names = next(fitting, self._forms[0]).required
        return [*names, *(f"argument {at + 1}" for at in range(len(names), count))][:count]

    def __call__(self, /, *arguments: object, **options: object) -> Any:
        in_order = list(zip(self._parameters(len(arguments)), arguments, strict=True))
        by_name = [(name, value) for name, value in options.items() if value is not None]
        given = [(name, _argument(name, value)) for name, value in in_order + by_name]
        functions = [value for _, value in given if isinstance(value, Function)]
        definitions = joined(function.definitions for function in [self, *functions])
        given = [
            (name, _native.Held.function(value.name) if isinstance(value, Function) else value)
            for name, value in given
        ]
        if mismatch := order_mismatch(given):
            warn(mismatch)
        first = _native.Arguments(given[: len(in_order)])
        named = _native.Arguments(given[len(in_order) :])
        with running() as runner:
            return _native.call(runner, definitions, self.name, first, named)

    def __repr__(self) -> str:
        return f"<Function {self.name}({', '.join(self._forms[0].required)})>"


def function(definitions: StrPath, name: str | None = None) -> Function:
    """A function of your own, from text in the claim language or from a claim file.

    Of several, it is the one called `name`, or else the last.

    >>> function("fn half(x) = x / 2")(3)
    Fraction(3, 2)
    """
    source = definitions_from(definitions)
    with running() as runner:
        found = {own: forms for own, forms, _ in _native.own_functions(runner, source)}
    chosen = next(reversed(found), None) if name is None else name
    if chosen not in found:
        known = f": there are {', '.join(found)}" if found else ""
        raise InvalidError(f"no function {f'`{name}` ' if name else ''}is defined there{known}")
    return Function(chosen, [Form(*form) for form in found[chosen]], source)


def definitions_from(source: StrPath | None) -> Definitions:
    found = "" if source is None else text_or_path(source, ".claim")
    return found.absolute() if isinstance(found, Path) else found


def is_definition(text: str) -> bool:
    return bool(_STARTS_A_DEFINITION.match(text))


def as_function(value: object) -> Function | None:
    """The function that a value is, or that its text defines."""
    if isinstance(value, str):
        return function(value) if is_definition(value) else None
    built_in = getattr(value, "_calibrex_function", value) if inspect.isfunction(value) else value
    return built_in if isinstance(built_in, Function) else None


def joined(all_definitions: Iterable[Definitions]) -> Definitions:
    """One text for them all. The engine refuses a name that two of them define."""
    parts = [part for part in dict.fromkeys(all_definitions) if part]
    if len(parts) == 1:
        return parts[0]

    def text(part: Definitions) -> str:
        quoted = str(part).replace("\\", "\\\\").replace('"', '\\"')
        return part if isinstance(part, str) else f'import "{quoted}"'

    return "\n".join(map(text, parts))


def _argument(parameter: str, value: object) -> object:
    """What a string means depends on the parameter."""
    if function_given := as_function(value):
        return function_given
    if not isinstance(value, str):
        return value
    if parameter == "path":
        return _native.Held.text(value)
    if parameter == "given":
        return function(f"fn given(q) = {value}")
    if parameter in ("f", "m") and value.isidentifier() and value != "inf":
        return _native.Held.function(value)
    return value
