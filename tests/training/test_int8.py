import pytest
import torch
from torch.testing import assert_close

from hf_absa.training.int8 import int8_products


def output_and_gradients(layer, inputs, weights, bfloat16=False):
    inputs = inputs.clone().requires_grad_()
    with torch.autocast("cpu", torch.bfloat16, enabled=bfloat16):
        output = layer(inputs).float()
    return output, *torch.autograd.grad((output * weights).sum(), [inputs, layer.bias])


@pytest.mark.parametrize("bfloat16", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_every_token_stays_close_whatever_the_size_of_its_neighbours(seed, bfloat16):
    torch.manual_seed(seed)
    layer = torch.nn.Linear(48, 80)
    layer.weight.requires_grad_(False)
    sizes = 10 ** torch.empty(3, 7, 1).uniform_(-4, 2)
    sizes[0, 0] = 0  # padding has no gradient
    inputs, weights = torch.randn(3, 7, 48) * sizes, torch.randn(3, 7, 80) * sizes
    exact = output_and_gradients(layer, inputs, weights)
    with int8_products(layer):
        rounded = output_and_gradients(layer, inputs, weights, bfloat16)
    assert not torch.equal(rounded[0], exact[0])
    for ours, theirs in zip(rounded, exact, strict=True):
        assert ((ours - theirs).norm(dim=-1) <= 0.03 * theirs.norm(dim=-1)).all()


def test_evaluation_and_later_use_are_exact():
    layer, inputs = torch.nn.Linear(16, 16).requires_grad_(False), torch.randn(4, 16)
    exact = layer(inputs)
    with int8_products(layer):
        assert_close(layer.eval()(inputs), exact, atol=0, rtol=0)
    assert_close(layer.train()(inputs), exact, atol=0, rtol=0)
