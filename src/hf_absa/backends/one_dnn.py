"""Linear layers through oneDNN. PyTorch's default, MKL, leaves AVX-512 unused on AMD processors."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch.overrides import TorchFunctionMode


class _OneDnnLinear(TorchFunctionMode):
    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if function is torch.nn.functional.linear and not kwargs and len(args) == 3:
            return torch.ops.mkldnn._linear_pointwise(*args, "none", [], "")
        return function(*args, **kwargs or {})


def fast_linear_layers(model: Any) -> AbstractContextManager:
    """For inference only. The model itself is not changed."""
    available = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512"
    suits = model.device.type == "cpu" and model.dtype == torch.float32
    return _OneDnnLinear() if available and suits else nullcontext()
