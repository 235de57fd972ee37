"""The layers of BiLSTM-BGAT-GCN. In shapes, B is the batch, N the nodes, C the channels and D a width."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .layers import MASKED


class Biaffine(nn.Module):
    """Eq. 20-22: a score for each channel and pair of nodes."""

    def __init__(self, input_size: int, size: int, channels: int) -> None:
        super().__init__()
        self.channels, self.size = channels, size
        self.aspect = nn.Sequential(nn.Linear(input_size, size), nn.ReLU())
        self.opinion = nn.Sequential(nn.Linear(input_size, size), nn.ReLU())
        self.bilinear = nn.Linear(size, channels * size, bias=False)
        self.aspect_term = nn.Linear(size, channels)
        self.opinion_term = nn.Linear(size, channels, bias=False)

    def forward(self, states: Tensor) -> Tensor:
        """(B, N, input) gives (B, C, N, N)."""
        batch, nodes = states.size(0), states.size(1)
        aspect, opinion = self.aspect(states), self.opinion(states)
        products = self.bilinear(aspect).reshape(batch, -1, self.size) @ opinion.transpose(1, 2)
        return (
            products.reshape(batch, nodes, self.channels, nodes).transpose(1, 2)
            + self.aspect_term(aspect).transpose(1, 2)[..., :, None]
            + self.opinion_term(opinion).transpose(1, 2)[..., None, :]
        )


class GraphAttention(nn.Module):
    """Eq. 3-5, with one head for each channel of the adjacency tensor in Eq. 35."""

    def __init__(self, size: int, heads: int) -> None:
        super().__init__()
        self.heads, self.head_size = heads, max(1, size // heads)
        self.projection = nn.Linear(size, heads * self.head_size, bias=False)
        # The two halves of the vector `a`, for each head.
        self.source = nn.Linear(self.head_size, heads, bias=False)
        self.neighbour = nn.Linear(self.head_size, heads, bias=False)

    def forward(self, states: Tensor, edges: Tensor) -> Tensor:
        """(B, N, D) and boolean (B, N, N) give weights (B, C, N, N) that sum to 1 over a node's edges."""
        projected = self.projection(states).reshape(states.size(0), -1, self.heads, self.head_size)
        source = (projected * self.source.weight).sum(-1).transpose(1, 2)
        neighbour = (projected * self.neighbour.weight).sum(-1).transpose(1, 2)
        scores = nn.functional.leaky_relu(source[..., :, None] + neighbour[..., None, :], 0.2)
        return (scores + (~edges[:, None]).to(scores.dtype) * MASKED).softmax(-1)


class LinguisticChannel(nn.Embedding):
    """Section 3.4: an embedding of a pair's feature, read as its scores for the channels."""

    def forward(self, ids: Tensor) -> Tensor:
        """(B, N, N) gives (B, C, N, N)."""
        return self._look_up(self.weight, ids)

    def probabilities(self, ids: Tensor) -> Tensor:
        """The softmax over channels, taken on the small table rather than on every pair."""
        return self._look_up(self.weight.softmax(-1), ids)

    def _look_up(self, table: Tensor, ids: Tensor) -> Tensor:
        cells = table.t().contiguous().index_select(1, ids.flatten().long())
        return cells.reshape(-1, ids.size(0), ids.size(1), ids.size(2)).transpose(0, 1)


class MultiBranchGcn(nn.Module):
    """Eq. 25-37: a graph convolution for each branch and channel, averaged. Branches share `W_k`."""

    def __init__(self, size: int, channels: int) -> None:
        super().__init__()
        self.channels, self.size = channels, size
        self.linear = nn.Linear(size, channels * size, bias=False)
        self.bias = nn.Parameter(torch.zeros(channels, 1, size))

    def forward(self, states: Tensor, branches: Sequence[Tensor]) -> Tensor:
        """(B, N, D) and adjacency tensors (B, C, N, N) give (B, N, D)."""
        projected = self.linear(states).reshape(states.size(0), -1, self.channels, self.size)
        projected = projected.transpose(1, 2).contiguous()
        total = sum(
            torch.relu(adjacency @ projected + self.bias.to(projected.dtype)).sum(1) for adjacency in branches
        )
        return total / (len(branches) * self.channels)  # type: ignore[return-value]


class Refining(nn.Module):
    """Eq. 39-40. They are linear, so each part is projected alone and the N x N x D tensor never exists."""

    def __init__(self, size: int, edge_size: int, labels: int) -> None:
        super().__init__()
        self.row = nn.Linear(size + edge_size, labels)
        self.column = nn.Linear(size + edge_size, labels, bias=False)
        self.edge = nn.Linear(edge_size, labels, bias=False)

    def forward(self, states: Tensor, edges: Tensor) -> Tensor:
        """(B, N, D) and (B, edge, N, N) give logits (B, N, N, labels)."""
        count = states.size(1)
        cells = edges.flatten(2)
        self_edges = cells.index_select(2, torch.arange(count, device=states.device) * (count + 1))
        nodes = torch.cat([states, self_edges.transpose(1, 2)], -1)
        pairs = self.edge(cells.transpose(1, 2)).reshape(states.size(0), count, count, -1)
        return pairs + self.row(nodes)[:, :, None] + self.column(nodes)[:, None]
