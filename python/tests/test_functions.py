"""Built-in functions and the user's own, called from Python."""

import inspect
import pickle
import re
from fractions import Fraction

import calibrex as cx
import pytest
from calibrex import _native

BUILT_IN = _native.built_in_functions()


def test_every_function_of_the_manual_is_there_with_its_docs(root):
    page = (root / "docs/functions.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)\(.*\| `(.*)` \|$", page, re.MULTILINE)
    assert len(rows) == len(BUILT_IN) - 1 > 150
    for name, example in rows:
        function = getattr(cx, name)
        assert function.__name__ == name and example.replace("\\|", "|") in function.__doc__


@pytest.mark.usefixtures("at_root")
@pytest.mark.parametrize(
    ("name", "manual"), [(it[0], it[2]) for it in BUILT_IN], ids=lambda it: it[:24]
)
def test_a_call_from_python_gives_what_the_language_gives(name, manual):
    """The arguments of the manual's example come out to Python, and go back in."""
    *definitions, example = manual.rpartition("\n    ")[2].split(";")
    definitions = "".join(part + ";" for part in definitions)
    start = re.search(rf"\b{name}\(", example)
    if not start:
        assert cx.eval(f"{name} == x", x=getattr(cx, name))
        return
    arguments = [""]
    depth = 0
    for letter in example[start.end() :]:
        depth += (letter in "([") - (letter in ")]")
        if depth < 0:
            break
        if (letter, depth) == (",", 0):
            arguments.append("")
        else:
            arguments[-1] += letter
    scope = definitions + "".join(re.findall(r"^\s*let .*? in ", example))

    def value(text):
        if f"fn {text}(" in definitions:
            return cx.function(definitions, text)
        if callable(getattr(cx, text, None)):
            return getattr(cx, text)
        return cx.eval(f"{scope}({text})")

    named = [re.fullmatch(r"(?:(\w+)=(?!=))?(.*)", it.strip()).groups() for it in arguments]
    options = {key: value(text) for key, text in named if key}
    got = getattr(cx, name)(*(value(text) for key, text in named if not key), **options)
    assert repr(got) == repr(cx.eval(f"{scope}{name}({','.join(arguments)})"))


def test_a_built_in_is_an_ordinary_function():
    assert str(inspect.signature(cx.lower_bound)) == "(L, F, eps, *, v=None)"
    assert pickle.loads(pickle.dumps(cx.rank)) is cx.rank
    assert cx.variance(x=[1, 2, 6], ddof=None) == Fraction(14, 3)
    assert cx.max(1, 3, 2) == 3


def test_options_reach_the_engine():
    loss = [[0, 1, 2], [1, 0, 1], [2, 1, 0]]
    scores = [[1], [1], [0]]
    assert cx.level(loss, scores) == cx.eval("level(L, F)", L=loss, F=scores)
    assert cx.level(loss, scores, ties="worst") == cx.eval(
        'level(L, F, ties="worst")', L=loss, F=scores
    )
    assert cx.level(cx.zero_one_loss(4), cx.identity(4), surrogate="crammer_singer") == Fraction(
        1, 2
    )


def test_a_function_is_given_as_an_object_as_text_or_by_name(tmp_path):
    file = tmp_path / "my functions.claim"
    file.write_text("fn cube(x) = x^3\nfn twice(x) = 2 * x")
    for cube in [cx.function("fn cube(x) = x^3"), "fn cube(x) = x^3", cx.function(file, "cube")]:
        assert cx.gradient(cube, 2) == 12
    assert cx.function(file)(4) == 8
    assert cx.gradient(cx.log, 4) == cx.gradient("log", 4) == Fraction(1, 4)
    assert cx.function("fn apply(f, x) = f(x)")(cx.function(file, "cube"), 3) == 27


def test_a_surrogate_and_a_condition_may_come_from_different_texts():
    setting = (cx.zero_one_loss(3), cx.identity(3))
    hinge = "fn phi(f, y) = max(indicator(c != y) + f[c] - f[y] for c in 0..len(f))"
    assert cx.level(*setting, surrogate=hinge) == Fraction(1, 2)
    assert cx.level(*setting, surrogate=hinge, given="max(q) >= 3/5") == 0


def test_a_path_stays_text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "2024").write_text("0.1,2\n3,4\n")
    assert cx.load("2024") == cx.load(tmp_path / "2024") == [[Fraction(1, 10), 2], [3, 4]]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: cx.eval("1 +"), cx.InvalidError, "expression:1:4"),
        (lambda: cx.eval("1 / x", x=0), ZeroDivisionError, "division by zero"),
        (lambda: cx.det([[1, 2]]), cx.ShapeError, "square"),
        (lambda: cx.level([[0]], [[1]], tie="worst"), ValueError, "did you mean `ties`"),
        (lambda: cx.level([[0]], [[None]]), TypeError, r"F\[0\]\[0\]"),
        (lambda: cx.level([[0]], [[1]], surrogate=lambda f, y: 0), TypeError, "claim language"),
        (lambda: cx.rank(), cx.InvalidError, "needs the argument `A`"),
        (lambda: cx.map_loss(99), cx.LimitError, "the limit on"),
        (lambda: cx.gradient("exq", 1), cx.InvalidError, "did you mean `exp`"),
        (lambda: cx.function("fn f(x) = y"), cx.InvalidError, "`y`"),
        (lambda: cx.function("fn f(x) = x", "g"), cx.InvalidError, "there are f"),
        (lambda: cx.function("missing.claim"), cx.InvalidError, "cannot read"),
        (lambda: cx.map(cx.sum, [[cx.exp]]), TypeError, "found a function"),
    ],
)
def test_an_error_names_its_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_an_error_has_its_position_and_survives_pickling():
    with pytest.raises(cx.Error) as caught:
        cx.eval("1 +\n  log(-1)")
    assert pickle.loads(pickle.dumps(caught.value)).position == (2, 3)
