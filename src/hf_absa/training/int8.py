"""Int8 products for the frozen layers of a LoRA run, which take most of its time on a CPU."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

_LARGEST = 126  # one under int8's, so that bfloat16 rounding cannot overflow


@contextmanager
def int8_products(encoder: nn.Module) -> Iterator[None]:
    """Changes training steps only: the weights, and what the model computes in evaluation, stay exact."""
    layers = [m for m in encoder.modules() if isinstance(m, nn.Linear) and not m.weight.requires_grad]
    if not layers:
        raise ValueError("--int8_encoder needs a frozen encoder: add --lora_rank.")
    for layer in layers:
        layer.forward = _Int8Forward(layer)  # type: ignore[assignment]
    try:
        yield
    finally:
        for layer in layers:
            del layer.forward


class _Int8Matrix:
    def __init__(self, weight: Tensor) -> None:
        values, scales = _quantise_rows(weight)
        self._values, self._scales = values.T.contiguous(), scales.flatten()

    def times(self, rows: Tensor) -> Tensor:
        """`rows @ weight.T`, with a scale for each token."""
        values, scales = _quantise_rows(rows.flatten(0, -2))
        product = torch._int_mm(values, self._values).to(rows.dtype)
        return product.mul_(scales).mul_(self._scales.to(rows.dtype)).unflatten(0, rows.shape[:-1])


class _Int8Forward:
    def __init__(self, layer: nn.Linear) -> None:
        self._layer, self._matrices = layer, (_Int8Matrix(layer.weight), _Int8Matrix(layer.weight.T))

    def __call__(self, inputs: Tensor) -> Tensor:
        if not self._layer.training:
            return nn.Linear.forward(self._layer, inputs)
        if torch.is_autocast_enabled("cpu"):
            inputs = inputs.to(torch.get_autocast_dtype("cpu"))
        product: Tensor = _Product.apply(inputs, *self._matrices)
        return product if self._layer.bias is None else product + self._layer.bias.to(product.dtype)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: _Int8Matrix, transposed: _Int8Matrix) -> Tensor:
        context.transposed = transposed
        return weight.times(inputs)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return context.transposed.times(gradient), None, None


def _quantise_rows(matrix: Tensor) -> tuple[Tensor, Tensor]:
    scales = matrix.abs().amax(-1, keepdim=True).clamp_min_(1e-20) / _LARGEST
    return (matrix / scales).round_().to(torch.int8), scales
