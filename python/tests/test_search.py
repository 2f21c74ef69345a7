"""A search passes sound code, and finds a small input for faulty code."""

import math
import warnings
from concurrent.futures import ThreadPoolExecutor

import calibrex as cx
import numpy as np
import pytest
import scipy.linalg
import scipy.special
import sklearn.metrics

FEW = {"cases": 60}


def softmax(x):
    shifted = np.exp(x - x.max())
    return shifted / shifted.sum()


def unshifted_softmax(x):
    return np.exp(x) / np.exp(x).sum()


def auc_without_ties(y, scores):
    return float((scores[y == 1, None] > scores[y == 0]).mean())


def cramer(a, b):
    columns = np.arange(len(b))
    return np.array(
        [np.linalg.det(np.where(columns == i, b[:, None], a)) for i in columns]
    ) / np.linalg.det(a)


def gram_schmidt(a):
    q = a[:, : min(a.shape)].copy()
    for j in range(q.shape[1]):
        q[:, j] -= q[:, :j] @ (q[:, :j].T @ q[:, j])
        q[:, j] /= np.linalg.norm(q[:, j])
    return q, np.triu(q.T @ a)


def cross_entropy(x, label):
    x = x - x[label]
    top = x.argmax()
    return x[top] + np.log1p(np.exp(np.delete(x, top) - x[top]).sum())


@pytest.mark.parametrize(
    ("exact", "sound", "faulty", "options"),
    [
        ("softmax", softmax, unshifted_softmax, {"dtype": "float32"}),
        ("expm1", np.expm1, lambda x: np.exp(x) - 1, {}),
        ("exp", math.exp, lambda x: math.exp(min(x, 700)), {}),
        ("sinh", math.sinh, lambda x: (math.exp(x) - math.exp(-x)) / 2, {}),
        ("log", math.log, lambda x: math.log(abs(x)), {}),
        ("softplus", lambda x: np.logaddexp(0, x), lambda x: math.log1p(math.exp(x)), {}),
        ("sqrt", np.sqrt, lambda z: np.sqrt(z).conjugate(), {"dtype": np.complex64}),
        ("cross_entropy", cross_entropy, lambda x, y: -np.log(softmax(x)[y]), {}),
        (
            "fn loss(x, y) = logsumexp(x) - x[y]",
            cross_entropy,
            lambda x, y: cross_entropy(x, 0),
            {},
        ),
        ("entropy", lambda p: scipy.special.entr(p).sum(), lambda p: -(p * np.log(p)).sum(), {}),
        ("logsumexp", softmax, unshifted_softmax, {"gradient": True}),
        ("auc", sklearn.metrics.roc_auc_score, auc_without_ties, {"inputs": cx.Rankings((2, 3))}),
        ("solve", np.linalg.solve, cramer, {}),
        ("qr", np.linalg.qr, gram_schmidt, {}),
        ("cholesky", np.linalg.cholesky, scipy.linalg.cholesky, {}),
        (
            "variance",
            lambda x: np.var(x, ddof=1),
            lambda x: ((x * x).sum() - x.sum() ** 2 / len(x)) / (len(x) - 1),
            {"ddof": 1, "inputs": cx.Vectors((2, 8), within=(-1e9, 1e9))},
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_sound_code_passes_and_faulty_code_fails(exact, sound, faulty, options):
    cx.search(sound, exact, **options, **FEW).check()
    found = cx.search(faulty, exact, **options, **FEW)
    assert (found.verdict, found.passed, bool(found)) == ("failed", False, False)
    assert found.counterexample is not None


def test_the_report_and_the_shrunken_input_are_those_of_rust(root):
    found = cx.search(lambda x, y: np.sqrt(x * x + y * y), "fn stable(x, y) = sqrt(x * x + y * y)")
    assert found.report + "\n" == (root / "tests/suite/audit/search-for-hypot.txt").read_text(
        "utf-8"
    )
    assert found.counterexample == (3e300, 0.0)


def test_the_counterexample_has_the_dtype_and_fails_an_audit():
    x = cx.search(unshifted_softmax, "softmax", dtype=np.float32).counterexample
    assert x.dtype == np.float32 and len(x) == 1
    with np.errstate(all="ignore"):
        assert not cx.audit("softmax", x, got=unshifted_softmax(x)).passed


@pytest.mark.parametrize(
    ("exact", "code"),
    [
        ("lstsq", np.linalg.lstsq),
        ("inv", np.linalg.inv),
        ("pinv", np.linalg.pinv),
        ("projector", lambda a: a @ np.linalg.pinv(a)),
        ("det", np.linalg.det),
        ("cond", np.linalg.cond),
        ("rank", np.linalg.matrix_rank),
        ("matmul", np.matmul),
        ("lu", scipy.linalg.lu),
        ("svdvals", np.linalg.svdvals),
        ("svd", np.linalg.svd),
        ("eigvals", np.linalg.eigvals),
        ("eig", np.linalg.eig),
        ("eigh", np.linalg.eigh),
        ("roots", np.roots),
        ("fft", np.fft.fft),
        ("kl", lambda p, q: scipy.special.rel_entr(p, q).sum()),
        ("quantile", np.quantile),
        ("dot", np.dot),
        ("norm", np.linalg.norm),
    ],
)
@pytest.mark.filterwarnings("ignore::calibrex.CalibrexWarning")
def test_the_usual_inputs_suit_the_operation(exact, code):
    found = cx.search(code, exact, cases=5)
    assert found.cases.passed > found.cases.skipped


def test_a_short_format_is_searched_exhaustively():
    inputs = cx.Scalars(within=(1, 2))
    for dtype, count in [("float16", 1025), ("bf16", 129)]:
        found = cx.search(np.sqrt, "sqrt", inputs, dtype=dtype, correctly_rounded=True)
        assert (found.passed, found.is_exhaustive, found.cases.passed) == (True, True, count)
        assert 0.4 < found.least_accurate.ulps <= 0.5


def test_a_narrower_result_does_not_lower_the_bar():
    inputs = cx.Scalars(within=(-5, 5))
    assert not cx.search(lambda x: np.float32(np.exp(x)), "exp", inputs, **FEW).passed
    assert cx.search(math.exp, "exp", inputs, dtype="float32", **FEW).passed


def raising(error):
    def code(*_):
        raise error("no")

    return code


@pytest.mark.parametrize(
    "exact", ["exp", "softmax", "solve", "svd", "lu", "det", "rank", "fft", "auc", "roots"]
)
@pytest.mark.parametrize("error", [ValueError, OverflowError, np.linalg.LinAlgError, KeyError])
def test_code_cannot_pass_by_raising(exact, error):
    assert cx.search(raising(error), exact, cases=5).verdict == "failed"


@pytest.mark.parametrize("result", ["text", [], [[1.0], [1.0, 2.0]], object(), np.ones((1, 1))])
def test_code_cannot_pass_with_a_malformed_result(result):
    for exact in ["exp", "solve", "svd"]:
        assert cx.search(lambda *_: result, exact, cases=5).verdict == "failed"


def test_code_cannot_pass_by_declining():
    with pytest.raises(cx.InvalidError, match="declined every input"):
        cx.search(lambda x: None, "exp")

    def only_at_zero(x):
        return 1.0 if x == 0 else None

    with pytest.warns(cx.CalibrexWarning, match="says little; `required_share`"):
        assert cx.search(only_at_zero, "exp").passed
    assert cx.search(only_at_zero, "exp", required_share=0.5).verdict == "undecided"


def test_code_cannot_pass_by_changing_its_input():
    def zeroing(x):
        x[:] = 0
        return 0.0

    assert not cx.search(zeroing, "sum").passed


def test_an_interrupt_names_the_input():
    with pytest.raises(KeyboardInterrupt, match=r"had the input np.float64\(0.0\)"):
        cx.search(raising(KeyboardInterrupt), "exp")


@pytest.mark.parametrize(
    ("exact", "options", "error", "message"),
    [
        ("sofmax", {}, cx.InvalidError, "did you mean `softmax`"),
        ("sofmax", {"inputs": cx.Vectors()}, cx.InvalidError, "did you mean `softmax`"),
        (np.exp, {}, TypeError, "a name such as"),
        ("precision_at", {}, cx.InvalidError, "give it by name"),
        ("exp", {"inputs": cx.Scalars(within=(2, 1))}, cx.InvalidError, "no"),
        ("exp", {"inputs": cx.Vectors((0, 3))}, cx.InvalidError, "must start at 1"),
        ("det", {"inputs": cx.Matrices(form="round")}, cx.InvalidError, "no form of matrix"),
        ("exp", {"inputs": [1.0]}, TypeError, "must be Scalars"),
        ("fn f(x) = x[0][0][0]", {}, cx.InvalidError, "was tried on numbers"),
    ],
)
def test_a_search_that_cannot_start_is_an_error(exact, options, error, message):
    with pytest.raises(error, match=message):
        cx.search(np.exp, exact, **options)


def test_searches_that_overlap_leave_the_filters_of_warnings_as_they_were():
    before = list(warnings.filters)
    with ThreadPoolExecutor(2) as pool:
        assert all(pool.map(lambda cases: cx.search(np.exp, "exp", cases=cases), [50, 300]))
    assert warnings.filters == before
