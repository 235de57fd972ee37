"""Linear layers through oneDNN. PyTorch's default, MKL, leaves AVX-512 unused on AMD processors."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch.overrides import TorchFunctionMode

# oneDNN builds and keeps a kernel for each shape. Few shapes bound that memory; small inputs gain nothing.
_ROW_STEP, _FEWEST_ROWS, _NARROWEST = 32, 128, 256


class _OneDnnLinear(TorchFunctionMode):
    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if function is torch.nn.functional.linear and not kwargs and len(args) == 3:
            states, weight, bias = args
            count = states.shape[:-1].numel()
            if count >= _FEWEST_ROWS and min(weight.shape) >= _NARROWEST:
                rows = torch.nn.functional.pad(states.flatten(0, -2), (0, 0, 0, -count % _ROW_STEP))
                result = torch.ops.mkldnn._linear_pointwise(rows, weight, bias, "none", [], "")
                return result[:count].unflatten(0, states.shape[:-1])
        return function(*args, **kwargs or {})


def fast_linear_layers(model: Any) -> AbstractContextManager:
    """For inference only. The model itself is not changed."""
    available = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512"
    suits = model.device.type == "cpu" and model.dtype == torch.float32
    return _OneDnnLinear() if available and suits else nullcontext()
