"""Every built-in function and constant under its own name, from the engine's table.

`_built_in.pyi` is made from the same table, by `python/tests/test_stubs.py`.
"""

from collections.abc import Callable
from typing import Any

from . import _native
from ._expressions import eval as _eval
from ._functions import Form, Function

__all__: list[str] = []


def _as_python_function(function: Function, form: Form, manual: str) -> Callable[..., Any]:
    def call(*arguments: object, **options: object) -> Any:
        return function(*arguments, **options)

    call.__name__ = call.__qualname__ = function.name
    call.__module__ = "calibrex"
    call.__doc__ = manual
    call.__dict__.update(__signature__=form.signature(), _calibrex_function=function)
    return call


def _define_all(names: dict[str, object]) -> None:
    for name, fields, manual in _native.built_in_functions():
        forms = [Form(*form) for form in fields]
        __all__.append(name)
        if forms:
            names[name] = _as_python_function(Function(name, forms), forms[0], manual)
        else:
            names[name] = _eval(name)


_define_all(globals())
