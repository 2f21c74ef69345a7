"""PyTorch is too large for CI to install, so these run only where it is."""

from fractions import Fraction
from functools import partial

import calibrex as cx
import pytest

torch = pytest.importorskip("torch")


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32])
def test_a_tensor_is_judged_in_its_format_even_if_it_has_a_gradient(dtype):
    x = torch.tensor([0.5, 1.0, -2.0], dtype=dtype, requires_grad=True)
    assert cx.exact(x) == [Fraction(1, 2), 1, -2]
    assert cx.audit("softmax", x, got=x.softmax(0)).passed
    assert not cx.audit("softmax", x, got=x.softmax(0).flip(0)).passed
    assert not cx.audit("softmax", x, got=x.softmax(0).double()).passed


def test_a_search_gives_tensors_to_torch():
    assert cx.search(torch.expm1, "expm1", dtype="float32", cases=50).passed
    assert cx.search(torch.linalg.solve, "solve", cases=50).passed
    assert cx.search(torch.nn.Softmax(0), "softmax", cases=50).passed
    found = cx.search(lambda x: x.exp() / x.exp().sum(), "softmax", dtype=torch.bfloat16)
    assert not found.passed and found.counterexample.dtype == torch.bfloat16


def test_methods_and_partial_functions_of_torch_get_tensors():
    assert cx.search(torch.Tensor.exp, "exp", dtype="float32", cases=20).passed
    assert cx.search(partial(torch.softmax, dim=0), "softmax", cases=20).passed
    assert "dtype such as torch.float32" in cx.search(lambda x: torch.exp(x) + 0, "exp").report


def test_a_tensor_that_was_overwritten_is_refused():
    x = torch.tensor([-1.0, 2.0])
    with pytest.raises(cx.InvalidError, match="shares its memory"):
        cx.audit("abs", x, got=x.relu_())


def test_a_sweep_gives_tensors_to_torch():
    assert cx.sweep(torch.tanh, "tanh", dtype=torch.bfloat16).cases.passed == 2**16
    assert not cx.sweep(lambda x: x.exp() - 1, "expm1", dtype=torch.float16).passed
