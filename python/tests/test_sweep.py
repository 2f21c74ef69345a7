"""A sweep tries every float of a format."""

import calibrex as cx
import ml_dtypes
import numpy as np
import pytest


def in_doubles(function):
    return lambda x: function(x.astype(np.float64))


@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_rounded_doubles_are_correctly_rounded_everywhere(dtype):
    found = cx.sweep(in_doubles(np.log), "log", dtype=dtype, correctly_rounded=True)
    assert found.passed and found.is_exhaustive and found.cases.passed == 2**16
    assert 0.49 < found.least_accurate.ulps <= 0.5


def test_one_wrong_result_is_found_in_a_shard_of_singles():
    at = np.uint32(4071 << 18 | 12345).view(np.float32)
    right = in_doubles(np.exp)
    assert cx.sweep(right, "exp", shard=(4071, 8192), ulps=1).passed
    found = cx.sweep(lambda x: right(x) * (1 + 3e-7 * (x == at)), "exp", shard=(4071, 8192), ulps=1)
    assert (found.counterexample, found.cases.failed) == (at, 1)
    assert found.counterexample.dtype == np.float32 and not found.is_exhaustive


@pytest.mark.parametrize(
    ("code", "name", "options", "message"),
    [
        (np.sin, "sin", {}, "a sweep takes one of exp"),
        (np.exp, "exp", {"dtype": "float64"}, "up to 32 bits"),
        (np.exp, "exp", {"shard": (2, 2)}, "there is no shard 2 of 2"),
        (np.sum, "exp", {}, "must give 262144 real floats"),
    ],
)
def test_what_it_cannot_do_is_an_error(code, name, options, message):
    with pytest.raises(cx.Error, match=message):
        cx.sweep(code, name, **options)


def test_an_exception_of_the_code_is_passed_on():
    with pytest.raises(ZeroDivisionError):
        cx.sweep(lambda x: 1 / 0, "exp")
