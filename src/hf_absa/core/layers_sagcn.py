"""The layers of SAGCN. In shapes, B is the batch, N the words and D a width."""

import torch
from torch import Tensor, nn

from .layers import MASKED


def enhanced_graph(dependency_graph: Tensor, word_sentiment: Tensor, aspect_mask: Tensor) -> Tensor:
    """Eq. 8-9: (B, N, N), (B, N) and (B, N) give the weighted graph (B, N, N)."""
    sentiment = word_sentiment[:, :, None] + word_sentiment[:, None, :]
    touches_aspect = torch.maximum(aspect_mask[:, :, None], aspect_mask[:, None, :])
    return dependency_graph * (sentiment + touches_aspect + 1)


class GraphConvolution(nn.Module):
    """Eq. 10-11. The degree sums absolute weights: signed ones can make the divisor zero."""

    def __init__(self, input_size: int, output_size: int) -> None:
        super().__init__()
        self.linear = nn.Linear(input_size, output_size, bias=False)
        self.bias = nn.Parameter(torch.zeros(output_size))

    def forward(self, states: Tensor, graph: Tensor) -> Tensor:
        """(B, N, input) and (B, N, N) give (B, N, output)."""
        degree = graph.abs().sum(-1, keepdim=True)
        return torch.relu((graph / (degree + 1)) @ self.linear(states) + self.bias)


class SelfAttention(nn.Module):
    """Eq. 12-13."""

    def __init__(self, input_size: int, output_size: int, heads: int) -> None:
        super().__init__()
        self.heads, self.head_size = heads, output_size // heads
        self.query_key_value = nn.Linear(input_size, 3 * heads * self.head_size)
        self.output = nn.Linear(heads * self.head_size, output_size)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        """(B, N, input) and (B, N) give (B, N, output)."""
        projected = self.query_key_value(states).reshape(states.size(0), -1, 3, self.heads, self.head_size)
        query, key, value = projected.permute(2, 0, 3, 1, 4).unbind()
        scores = query @ key.transpose(-1, -2) / self.head_size**0.5
        attention = scores.masked_fill(mask[:, None, None, :] == 0, MASKED).softmax(-1)
        return self.output((attention @ value).transpose(1, 2).flatten(2))


class PointwiseConvolution(nn.Sequential):
    """Eq. 14. A convolution of kernel size 1 is a linear layer applied to each word."""

    def __init__(self, size: int) -> None:
        super().__init__(nn.Linear(size, size), nn.ELU(), nn.Linear(size, size))
