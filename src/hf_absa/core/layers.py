"""Layers that both models use. In shapes, B is the batch, N the words and D a width."""

import torch
from torch import Tensor, nn

# Far below any logit, and still finite in half precision.
MASKED = -1e4


def gather_rows(states: Tensor, positions: Tensor) -> Tensor:
    """`states[b, positions[b, n]]`: (B, L, D) and (B, N) give (B, N, D)."""
    offsets = torch.arange(states.size(0), device=states.device)[:, None] * states.size(1)
    return nn.functional.embedding(positions + offsets, states.flatten(0, 1))


def masked_mean(states: Tensor, mask: Tensor) -> Tensor:
    """(B, N, D) and (B, N) give (B, D)."""
    weights = mask.to(states.dtype)[..., None]
    return (states * weights).sum(1) / weights.sum(1).clamp(min=1)


class BiLstm(nn.Module):
    """SAGCN Eq. 3-6 and BGAT-GCN Eq. 13-19, as two one-way LSTMs.

    Reversing each row by its own length keeps padding out of the result, as packing would, but is
    faster on a CPU and exports to ONNX.
    """

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(input_size, hidden_size, batch_first=True)
        self.backwards = nn.LSTM(input_size, hidden_size, batch_first=True)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """(B, N, input) and (B, N) give (B, N, 2 * hidden)."""
        positions = torch.arange(states.size(1), device=states.device)
        mirrored = (mask.long().sum(1, keepdim=True) - 1 - positions).clamp(min=0)
        # Autocast would run cuDNN's LSTM in float16, where unscaled gradients round to zero.
        with torch.autocast("cuda", enabled=False):
            backwards = gather_rows(self.backwards(gather_rows(states, mirrored))[0], mirrored)
            return torch.cat([self.forwards(states)[0], backwards], -1)
