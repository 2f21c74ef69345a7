"""The stubs of the built-in functions are made from the engine's table.

`CALIBREX_UPDATE=1 pytest python/tests/test_stubs.py` rewrites them.
"""

import ast
import os
import textwrap

import calibrex as cx
from calibrex import _native

HEADER = '''"""Made from the engine's table by `python/tests/test_stubs.py`. Do not edit."""

from typing import Any, overload

from ._numbers import Real
'''


def parameters(required, optional, repeats):
    words = [f"{name}: object" for name in required]
    if repeats or optional:
        words.append("*more: object" if repeats else "*")
    return ", ".join(words + [f"{name}: object = None" for name in optional])


def stubs():
    parts = [HEADER]
    for name, forms, manual in _native.built_in_functions():
        docstring = f'r"""{manual}\n"""\n'
        if not forms:
            parts.append(f"{name}: Real\n{docstring}")
        for form in forms:
            overload = "@overload\n" * (len(forms) > 1)
            body = textwrap.indent(docstring, "    ")
            parts.append(f"{overload}def {name}({parameters(*form)}) -> Any:\n{body}")
    return "\n".join(parts)


def test_the_stubs_are_current(root):
    file = root / "python/calibrex/_built_in.pyi"
    if "CALIBREX_UPDATE" in os.environ:
        file.write_text(stubs(), encoding="utf-8")
    assert file.read_text(encoding="utf-8") == stubs(), __doc__


def test_no_built_in_is_hidden_by_another_name():
    for name, forms, _ in _native.built_in_functions():
        assert not forms or getattr(cx, name)._calibrex_function.name == name


def test_the_stubs_of_the_native_module_name_what_it_has(root):
    tree = ast.parse((root / "python/calibrex/_native.pyi").read_text(encoding="utf-8"))
    defined = {node.name for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    assert defined == {name for name in _native.__all__ if callable(getattr(_native, name))}
