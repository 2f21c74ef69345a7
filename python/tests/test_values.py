"""Values go in as users hold them, and come out exact."""

import array
import copy
import math
import pickle
from decimal import Decimal
from fractions import Fraction
from itertools import permutations

import calibrex as cx
import ml_dtypes
import mpmath
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

TENTH = Fraction(0.1)


def same(a, b):
    """Equal, and of the same types, all the way down."""
    if isinstance(b, list):
        return isinstance(a, list) and len(a) == len(b) and all(map(same, a, b))
    return type(a) is type(b) and a == b


@pytest.mark.parametrize(
    ("given", "exact"),
    [
        (-3, -3),
        (2**63, 2**63),
        (-(7**900), -(7**900)),
        (True, True),
        (np.True_, True),
        (Fraction(-2, 6), Fraction(-1, 3)),
        (Fraction(4, 2), 2),
        (Decimal("0.1"), Fraction(1, 10)),
        (Decimal("-1E+3"), -1000),
        (Decimal("Infinity"), math.inf),
        ("0.1", Fraction(1, 10)),
        (" -2/6 ", Fraction(-1, 3)),
        ("-inf", -math.inf),
        ("worst", "worst"),
        (0.1, TENTH),
        (-0.0, 0),
        (5e-324, Fraction(1, 2**1074)),
        (-math.inf, -math.inf),
        (np.float32(0.1), Fraction(13421773, 2**27)),
        (np.float16(0.1), Fraction(819, 2**13)),
        (np.uint64(2**64 - 1), 2**64 - 1),
        (np.array(0.1), TENTH),
        ((1, [0.1, "1/3"]), [1, [TENTH, Fraction(1, 3)]]),
        ([2**53 + 1, 0.5], [2**53 + 1, Fraction(1, 2)]),
        (range(3), [0, 1, 2]),
        (iter([1, 2]), [1, 2]),
        (array.array("f", [0.5]), [Fraction(1, 2)]),
        ([np.array([1, 2]), np.array([0.5, 3])], [[1, 2], [Fraction(1, 2), 3]]),
        (
            np.array([Fraction(1, 3), 2**70, Decimal("0.1")]),
            [Fraction(1, 3), 2**70, Fraction(1, 10)],
        ),
        (np.array(["1/3", "2"]), [Fraction(1, 3), 2]),
        (np.array([[1, np.inf]]), [[1, math.inf]]),
        (np.array([True, False]), [1, 0]),
        (np.zeros((2, 0)), [[], []]),
        (np.ma.array([1, 2], mask=False), [1, 2]),
        (scipy.sparse.csr_array([[0, 2]]), [[0, 2]]),
        (pd.Series([0.5, 2]), [Fraction(1, 2), 2]),
        (pd.DataFrame({"a": [2**53 + 1], "b": [0.5]}), [[2**53 + 1, Fraction(1, 2)]]),
        (pd.DataFrame({"a": [2**53 + 1]}, dtype="Int64"), [[2**53 + 1]]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_is_read_exactly(given, exact):
    assert same(cx.eval("x", x=given), exact)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("code", np.typecodes["AllInteger"] + np.typecodes["AllFloat"])
def test_every_type_and_layout_of_array_is_read_exactly(code, order):
    dtype = np.dtype(code).newbyteorder(order)
    whole = np.arange(1, 25).reshape(2, 3, 4).astype(dtype)
    if dtype.kind in "iu":
        whole[0, 0, :2] = np.iinfo(dtype).min, np.iinfo(dtype).max
    else:
        whole /= 7
        whole *= 1 - 3j if dtype.kind == "c" else -1

    def ratio(part):
        return Fraction(*part.as_integer_ratio()) if dtype.kind in "fc" else int(part)

    for view in [
        whole,
        whole.T,
        whole[1],
        np.asfortranarray(whole[0]),
        whole[0, ::-1, ::2],
        whole[0, 0],
    ]:
        read = np.array(cx.exact(view, snap=0), dtype=object)
        assert read.shape == view.shape
        for index, entry in np.ndenumerate(view):
            assert (read[index].real, read[index].imag) == (ratio(entry.real), ratio(entry.imag))


def test_anything_with_an_array_method_is_an_array():
    class Tensor:
        def __array__(self, dtype=None, copy=None):
            return np.array([0.1], dtype=np.float32)

    assert cx.exact(Tensor()) == [Fraction(13421773, 2**27)]
    assert cx.exact(np.array([0.1], dtype=ml_dtypes.bfloat16)) == [Fraction(205, 2**11)]


@pytest.mark.parametrize(
    ("given", "error", "message"),
    [
        (math.nan, cx.InvalidError, "x: NaN has no exact value"),
        ([[1], [2, math.nan]], cx.InvalidError, r"x\[1\]\[1\]: NaN"),
        (np.array([[1, 2], [np.nan, 3]]), cx.InvalidError, r"x: entry \[1, 0\]: NaN"),
        (Decimal("NaN"), cx.InvalidError, "NaN"),
        (np.ma.array([1, 2], mask=[False, True]), cx.InvalidError, r"entry \[1\]: a masked"),
        ([1, None], TypeError, r"x\[1\]: .* found NoneType"),
        (pd.DataFrame({"a": [1, pd.NA]}), TypeError, r"x\[1\]\[0\]: .* found NAType"),
        ({1, 2}, TypeError, "found set"),
        (b"12", TypeError, "found bytes"),
        (np.timedelta64(1, "s"), TypeError, "timedelta64"),
        (np.zeros(1, dtype="i4,i4"), TypeError, "expected an array of numbers"),
        (math.exp, TypeError, "claim language"),
        ("1/0", cx.DivisionByZeroError, "x: division by zero"),
        ("1e999999", cx.LimitError, "decimal exponent"),
        (1 << 9_000_000, cx.LimitError, "bits of a number"),
        (np.broadcast_to(1.0, (10**6, 10**6)), cx.LimitError, "entries"),
        (np.empty((10**12, 0)), cx.LimitError, "entries"),
        (range(10**12), cx.LimitError, "entries"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_bad_value_is_an_error_with_its_place(given, error, message):
    with pytest.raises(error, match=message):
        cx.eval("x", x=given)


def test_a_value_that_holds_itself_is_refused():
    rows = []
    rows.append(rows)
    box = np.empty(1, dtype=object)
    box[0] = box
    for given in [rows, box]:
        with pytest.raises(cx.LimitError, match="nesting"):
            cx.exact(given)


def test_a_fraction_that_comes_out_is_an_ordinary_one():
    third = cx.eval("-2/6")
    assert (type(third), hash(third), third * 3) == (Fraction, hash(Fraction(-1, 3)), -1)
    assert pickle.loads(pickle.dumps(third)) == third


def test_a_real_gives_any_number_of_digits():
    with mpmath.workdps(1100):
        assert cx.erf(1).digits(1000) == mpmath.nstr(mpmath.erf(1), 1000, strip_zeros=False)
    assert (float(cx.pi), float(cx.sqrt(2)), float(cx.exp(1000))) == (math.pi, 2**0.5, math.inf)
    assert cx.pi.bounds(3) == (Fraction("3.14"), Fraction("3.15"))
    with pytest.raises(cx.InvalidError, match="at least one digit"):
        cx.pi.digits(0)


def test_reals_compute_and_compare_exactly():
    root = cx.sqrt(2)
    assert (
        same(root * root, 2) and same(Fraction(1, 2) * root * root, 1) and same(2 / root - root, 0)
    )
    assert root != 2**0.5 and root < 2**0.5 and Decimal("1.41") < root and root != "sqrt(2)"
    assert root == pytest.approx(1.41421356)
    assert [int(-root), math.floor(-root), math.ceil(root), round(root), round(-cx.exp(1))] == [
        -1,
        -2,
        2,
        1,
        -3,
    ]
    assert round(cx.pi, 3) == Fraction("3.142")
    assert copy.deepcopy([root])[0] == root
    with pytest.raises(cx.UndecidedError):
        assert cx.sin(3) ** 2 + cx.cos(3) ** 2 + cx.gamma("1/3") * cx.gamma(
            "2/3"
        ) != 1 + 2 * cx.pi / cx.sqrt(3)


def test_a_real_is_formatted_with_proved_digits():
    assert f"{cx.pi:.30f}" == "3.141592653589793238462643383280"
    assert f"{-cx.exp(10):>12,.1f}|{cx.exp(-50):.2e}|{cx.pi:.3g}|{1 / cx.pi:.1%}" == (
        "   -22,026.5|1.93e-22|3.14|31.8%"
    )


def test_a_complex_number_has_exact_parts():
    z = cx.eval("z^2", z=0.5 + 1j)
    assert (z.real, z.imag, complex(z)) == (Fraction(-3, 4), 1, -0.75 + 1j)
    assert same(z * z.conjugate(), Fraction(25, 16)) and z == -0.75 + 1j


def test_a_frame_keeps_its_labels():
    costs = pd.DataFrame([[0, 9], [1, 0]], index=["wait", "treat"], columns=["well", "ill"])
    read = cx.exact(costs)
    assert (read.row_names, read.column_names) == (["wait", "treat"], ["well", "ill"])
    assert read.to_frame().equals(costs.astype(object))
    assert pickle.loads(pickle.dumps(read)).row_names == ["wait", "treat"]
    assert cx.exact(costs.map(Fraction)).column_names == ["well", "ill"]
    assert cx.exact(costs.reset_index(drop=True)).row_names is None


def test_rows_in_another_order_get_a_warning():
    costs = pd.DataFrame([[0, 9], [1, 0]], index=["a", "b"], columns=["a", "b"])
    with pytest.warns(cx.CalibrexWarning, match="same order") as caught:
        cx.level(costs, pd.DataFrame([[0], [1]], index=["b", "a"]))
    assert caught[0].filename == __file__
    with pytest.warns(cx.CalibrexWarning, match="different orders"):
        cx.rank(costs[["b", "a"]])


def test_rounded_fractions_get_a_warning_and_can_be_snapped():
    tenths = np.arange(1, 10).reshape(3, 3) / 10
    with pytest.warns(cx.CalibrexWarning, match="the rank is 3, but 2.*calibrex.exact"):
        assert cx.rank(tenths) == 3
    assert cx.rank(cx.exact(tenths, snap=1e-15)) == 2


def test_a_changed_matrix_is_read_anew():
    loss = cx.zero_one_loss(2)
    assert isinstance(loss, list) and cx.det(loss) == -1
    loss[0][1] = 5
    assert cx.det(loss) == -5
    loss.append([2, 2])
    assert cx.rows(loss) == 3


def test_the_rankings_of_a_loss_are_named_in_order():
    names = [f"({','.join(map(str, ranking))})" for ranking in permutations(range(1, 5))]
    assert cx.map_loss(4).row_names == names


def test_a_record_has_attributes_and_goes_back_in():
    found = cx.bounds(cx.pi, 2)
    assert found == {"lower": Fraction("3.1"), "upper": Fraction("3.2")}
    assert cx.eval("b.upper", b=found) == found.upper


def test_a_tree_is_made_from_edges():
    edges = [("all", "pet", "1/2"), ("pet", "cat", 1), ("pet", "dog", 1), ("all", "oak", 0.25)]
    for given in [edges, pd.DataFrame(edges)]:
        loss = cx.tree_loss(cx.tree(given))
        assert (loss.row_names, loss[0]) == (["cat", "dog", "oak"], [0, 2, Fraction(7, 4)])
    with pytest.raises(cx.InvalidError, match="edge 1"):
        cx.tree([("a", "b"), "ac"])
    with pytest.raises(cx.InvalidError, match="must be a list"):
        cx.tree({"pet": "cat"})


def test_a_fraction_to_a_real_power_is_not_rounded():
    assert (Fraction(1, 3) ** cx.sqrt(2)).digits(30) == "0.211469944193932229935911543523"
    assert (0.5**cx.pi).digits(20) == cx.eval("2^(-pi)").digits(20)


def test_rounding_needs_no_comparison_away_from_a_tie():
    assert round(cx.sqrt(2), np.int32(12)) == Fraction("1.414213562373")
    one = cx.sin(1) ** 2 + cx.cos(1) ** 2
    assert (round(one), f"{one:.3f}", f"{cx.sqrt(2):>8}") == (1, "1.000", " sqrt(2)")


def test_a_name_that_the_expression_lacks_is_an_error():
    with pytest.raises(cx.InvalidError, match="`ddof` is no option"):
        cx.eval("variance(x)", x=[1, 2, 6], ddof=1)


def test_series_in_another_order_get_a_warning():
    p = pd.Series({"a": 0.25, "b": 0.75})
    assert cx.kl(p, p) == 0
    for call in [lambda: cx.kl(p, p[::-1]), lambda: cx.eval("p - q", p=p, q=p[::-1])]:
        with pytest.warns(cx.CalibrexWarning, match="same order"):
            call()
