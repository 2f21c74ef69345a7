"""Right results pass an audit, and spoilt ones fail."""

import json
import subprocess
import sys
from fractions import Fraction

import calibrex as cx
import ml_dtypes
import numpy as np
import pandas as pd
import pytest
import scipy.linalg
import scipy.special

RANDOM = np.random.default_rng(1)
X = RANDOM.normal(size=(3, 5))
A = RANDOM.normal(size=(4, 4))
B = RANDOM.normal(size=4)
S = A @ A.T + np.eye(4)
S = (S + S.T) / 2


def spoilt(got):
    if isinstance(got, tuple):
        return (*got[:-1], spoilt(got[-1]))
    return got * (1 + 2**-6)


@pytest.mark.parametrize(
    ("exact", "inputs", "got", "options"),
    [
        ("exp", [X], np.exp(X), {}),
        (cx.exp, [X.T], np.exp(X).T, {}),
        ("exp", [X.astype(">f4")], np.exp(X.astype("f4")), {}),
        ("exp", [X + 1j], np.exp(X + 1j), {}),
        ("exp", [pd.DataFrame(X)], pd.DataFrame(np.exp(X)), {}),
        ("sqrt", [2], np.sqrt(2), {"correctly_rounded": True}),
        ("softmax", [X], scipy.special.softmax(X, axis=1), {"strict": True}),
        ("variance", [X], X.var(axis=1, ddof=1), {"ddof": 1}),
        ("norm", [X], np.linalg.norm(X), {"axes": [2]}),
        (
            "cross_entropy",
            [X, [0, 4, 2]],
            -scipy.special.log_softmax(X, 1)[range(3), [0, 4, 2]],
            {},
        ),
        ("logsumexp", [X], scipy.special.softmax(X, axis=1), {"gradient": True}),
        ("fn gelu(x) = x * normal_cdf(x)", [X], X * scipy.special.ndtr(X), {}),
        ("cube", [X], X**3, {"definitions": "fn cube(x) = x^3"}),
        ("auc", [[0, 1, 1], [0.5, 0.9, 0.5]], 0.75, {}),
        ("solve", [A, B], np.linalg.solve(A, B), {}),
        ("cholesky", [S], np.linalg.cholesky(S), {}),
        ("svd", [A], tuple(np.linalg.svd(A)), {}),
        ("lu", [A], scipy.linalg.lu(A), {}),
        ("eig", [A], tuple(np.linalg.eig(A)), {}),
        ("fft", [B], np.fft.fft(B), {}),
        ("sum(x) / 3", [], B.sum() / 3, {"x": B, "rel": "1e-12"}),
        ("x", [], 1 / 3, {"x": Fraction(1, 3)}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_right_result_passes_and_a_spoilt_one_fails(exact, inputs, got, options):
    cx.audit(exact, *inputs, got=got, **options).check()
    # An eigenvector may have any length.
    wrong = (spoilt(got[0]), got[1]) if exact == "eig" else spoilt(got)
    failed = cx.audit(exact, *inputs, got=wrong, **options)
    assert (failed.verdict, failed.passed, bool(failed)) == ("failed", False, False)
    with pytest.raises(AssertionError) as caught:
        failed.check()
    assert str(caught.value) == failed.report


def test_the_report_is_that_of_the_command(tmp_path):
    x = np.array([[1, 2, 3], [88, 89, 90]], dtype=np.float32)
    with np.errstate(all="ignore"):
        y = np.exp(x) / np.exp(x).sum(axis=1, keepdims=True)
    np.save(tmp_path / "x.npy", x)
    np.save(tmp_path / "y.npy", y)
    words = ["audit", "--op", "softmax", "x.npy", "--got", "y.npy", "--json"]
    run = subprocess.run(
        [sys.executable, "-m", "calibrex", *words], cwd=tmp_path, capture_output=True, check=False
    )
    audit = cx.audit("softmax", x, got=y)
    assert (run.returncode, json.loads(run.stdout)["report"]) == (1, audit.report)
    assert audit.cases == {"passed": 1, "failed": 1, "undecided": 0}
    assert audit.worst.index == [1, 1] and audit.worst.exact == pytest.approx(0.2447284710548)


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16, np.float32])
def test_a_result_is_judged_in_its_own_format(dtype):
    got = np.exp(X).astype(dtype)
    assert cx.audit("exp", X, got=got).passed
    assert cx.audit("exp", X, got=list(got)).passed
    widened = got.astype(float).tolist()
    assert not cx.audit("exp", X, got=widened).passed
    assert cx.audit("exp", X, got=widened, dtype=dtype).passed
    with pytest.raises(cx.InvalidError, match=r"the result: no \w+ is .* at \[0, 0\]"):
        cx.audit("exp", X, got=np.exp(X), dtype=dtype)


def test_the_bundle_of_lstsq_is_its_solution():
    assert cx.audit("lstsq", X.T, X[0] + 1, got=np.linalg.lstsq(X.T, X[0] + 1)).passed
    assert cx.audit("lstsq", A, B, got=tuple(np.linalg.solve(A, B))).passed


def test_a_wrong_shape_or_a_nan_fails():
    for got in [
        np.exp(X).T,
        np.exp(X)[0],
        np.exp(X).ravel(),
        np.exp(X)[None],
        np.full_like(X, np.nan),
    ]:
        assert cx.audit("exp", X, got=got).verdict == "failed"


@pytest.mark.parametrize(
    ("inputs", "options", "error", "message"),
    [
        ([[]], {"got": []}, cx.InvalidError, "empty"),
        ([Fraction(1, 3)], {"got": 1.0}, cx.InvalidError, "input 1: no double is 1/3"),
        ([[0.5, 2**53 + 1]], {"got": [1.0, 1.0]}, cx.InvalidError, r"entry \[1\]: no double"),
        ([np.array([2**53 + 1])], {"got": [1.0]}, cx.InvalidError, "no double"),
        ([10**400], {"got": 1.0}, cx.InvalidError, "input 1"),
        ([1.0], {"got": None}, cx.InvalidError, "the result: expected a float, found None"),
        ([[1.0]], {"got": [np.ma.masked]}, cx.InvalidError, "masked"),
        ([[[1.0], [1.0, 2.0]]], {"got": 1.0}, cx.ShapeError, "different shapes"),
        ([1.0], {"got": 1.0, "ulps": 1, "rel": 1}, cx.InvalidError, "exclude each other"),
        ([1.0], {"got": 1.0, "abs": -1}, cx.InvalidError, "not negative"),
        ([1.0], {"got": 1.0, "rtol": 1}, cx.InvalidError, "no argument `rtol`"),
        ([1.0], {"got": 1.0, "dtype": "int8"}, cx.InvalidError, "none of float16"),
    ],
)
def test_what_cannot_be_audited_is_an_error(inputs, options, error, message):
    with pytest.raises(error, match=message):
        cx.audit("exp", *inputs, **options)


@pytest.mark.skipif(np.finfo(np.longdouble).bits == 64, reason="long doubles are doubles here")
def test_a_long_double_is_not_judged_as_a_double():
    for got in [np.longdouble(np.e), [np.longdouble(np.e)]]:
        with pytest.raises(cx.InvalidError, match="16, 32 or 64 bits"):
            cx.audit("exp", np.ones(np.shape(got)), got=got)


def test_several_results_come_as_a_tuple():
    with pytest.raises(cx.InvalidError, match=r"\(U, s, Vh\)"):
        cx.audit("svd", A, got=np.linalg.svdvals(A))


def test_a_misspelt_tolerance_is_not_ignored():
    with pytest.raises(cx.InvalidError, match="`rtol` is no option"):
        cx.audit("x / 3", x=1, got=1 / 3, rtol=1e-20)
    with pytest.raises(TypeError, match="^`strict`: "):
        cx.audit("exp", 1.0, got=np.e, strict="no")


def test_integers_must_be_exact():
    for error, passes in [(0, True), (1, False)]:
        assert cx.audit("sum", [10**15, 1, -(10**15)], got=1 + error).passed == passes
        assert cx.audit("factorial(18)", got=6402373705728000 + error).passed == passes
        x = np.eye(400, dtype=np.float16)[300]
        assert cx.audit("argmax", x, got=300 + error, dtype="float16").passed == passes


def test_an_input_that_was_overwritten_is_refused():
    x = np.array([-1.0, 2.0, 3.0])
    with pytest.raises(cx.InvalidError, match="shares its memory with input 1"):
        cx.audit("fn relu(x) = max(x, 0)", x, got=np.clip(x, 0, 1, out=x))
    columns = np.array([[4.0, 2.0], [9.0, 3.0]])
    assert cx.audit("sqrt", columns[:, 0], got=columns[:, 1]).passed


def test_a_result_under_other_labels_is_refused():
    x = pd.Series({"a": 1.0, "b": 4.0})
    assert cx.audit("sqrt", x, got=np.sqrt(x)).passed
    with pytest.raises(cx.InvalidError, match="same order"):
        cx.audit("sqrt", x, got=pd.Series({"b": 1.0, "a": 2.0}))


def test_a_nullable_frame_and_an_array_of_objects_keep_their_format():
    e = np.float32(np.e)
    for got in [pd.DataFrame([[e, e]], dtype="Float32"), np.array([[e, e]], dtype=object)]:
        assert cx.audit("exp", np.ones((1, 2)), got=got).fields.precision == "f32"
