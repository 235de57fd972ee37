"""Scores spans as aspects and as opinions, then classifies the pairs of the best ones.

In shapes, B is the batch, N the nodes, W the span widths, K the kept spans, T the gold triplets and D a
width. Span `first * W + width` covers nodes `first` to `first + width`; span 0 is the implicit aspect.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from .layers import MASKED, gather_rows
from .schema import LABELS

_WORDS_PER_KEPT_SPAN = 4
_MAX_GAP = 24


class GoldTriplets(NamedTuple):
    triplets: Tensor  # (B, T, 5): the aspect's first and last node, the opinion's, the label; -1 pads
    confidences: Tensor  # (B, T): below 1 for a model-labelled triplet
    labels_implicit: Tensor  # (B,)


class SpanPairs(NamedTuple):
    logits: Tensor  # (B, K, K, 1 + labels), "no pair" first
    aspects: Tensor  # (B, K, 2): first and last node
    opinions: Tensor
    loss: Tensor | None


class SpanEncoder(nn.Module):
    """A vector for every span, from its ends, mean and width."""

    def __init__(self, input_size: int, size: int, max_words: int) -> None:
        super().__init__()
        self.first_last_mean = nn.Linear(input_size, 3 * size)
        self.width = nn.Embedding(max_words, size)

    def forward(self, states: Tensor) -> Tensor:
        """(B, N, input) gives (B, N * W, D). Spans that run past a row's end hold nothing of use."""
        first, last, inner = self.first_last_mean(states).chunk(3, -1)
        nodes = torch.arange(states.size(1), device=states.device)
        widths = torch.arange(self.width.num_embeddings, device=states.device)
        starts = (nodes[:, None] + 0 * widths).reshape(-1, 1)
        ends = (nodes[:, None] + widths).reshape(-1, 1)
        inside = (nodes >= starts) & (nodes <= ends)
        # One product picks the first node, the last node and the mean: far cheaper than three gathers.
        pooling = torch.cat([nodes == starts, nodes == ends, inside / (ends - starts + 1)], 1).to(first.dtype)
        spans = pooling @ torch.cat([first, last, inner], 1)
        return torch.relu(spans + self.width.weight.to(spans.dtype).repeat(states.size(1), 1))


class PairClassifier(nn.Module):
    """No pair or a polarity, from both vectors, their product, the gap and the block's grid corners."""

    def __init__(self, size: int, grid_labels: int, dropout: float) -> None:
        super().__init__()
        self.aspect, self.opinion = nn.Linear(size, size), nn.Linear(size, size)
        self.product = nn.Linear(size, size, bias=False)
        self.gap = nn.Embedding(2 * _MAX_GAP + 2, size)
        self.corners = nn.Linear(4 * grid_labels, size, bias=False)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(size, 1 + len(LABELS))

    def forward(
        self, aspects: Tensor, opinions: Tensor, aspect_ends: Tensor, opinion_ends: Tensor, grid: Tensor
    ) -> Tensor:
        """Vectors (B, K, D), first and last nodes (B, K, 2) and a grid (B, N, N, C) give (B, K, K, 4)."""
        aspect = self.aspect(self.dropout(aspects))[:, :, None]
        opinion = self.opinion(self.dropout(opinions))[:, None]
        rows, columns = aspect_ends[:, :, None], opinion_ends[:, None]
        after = (columns[..., 0] - rows[..., 1]).clamp(0, _MAX_GAP)
        before = (rows[..., 0] - columns[..., 1]).clamp(0, _MAX_GAP)
        gap = (after - before + _MAX_GAP).masked_fill(rows[..., 0] == 0, 2 * _MAX_GAP + 1)
        cells = rows[..., :, None] * grid.size(1) + columns[..., None, :]
        corners = gather_rows(grid.flatten(1, 2), cells.flatten(1))
        corners = corners.reshape(gap.size(0), gap.size(1), gap.size(2), self.corners.in_features)
        hidden = self.product(aspect * opinion) + aspect + opinion + self.corners(corners)
        return self.output(torch.relu(hidden + self.gap(gap).to(hidden.dtype)))


class SpanPairHead(nn.Module):
    def __init__(
        self,
        input_size: int,
        size: int,
        max_words: int,
        kept: tuple[int, int],
        grid_labels: int,
        dropout: float,
    ) -> None:
        super().__init__()
        self.max_words, self.kept = max_words, kept
        self.spans = SpanEncoder(input_size, size, max_words)
        self.roles = nn.Linear(size, 2)
        self.pairs = PairClassifier(size, grid_labels, dropout)

    def forward(
        self, states: Tensor, mask: Tensor, grid: Tensor, implicit: bool, gold: GoldTriplets | None
    ) -> SpanPairs:
        """Takes node states (B, N, input), their mask (B, N) and grid logits (B, N, N, C)."""
        vectors = self.spans(states)
        role_logits = self.roles(vectors).float()
        word_counts = mask.long().sum(1, keepdim=True) - 1
        index = torch.arange(vectors.size(1), device=states.device)
        real = (index >= self.max_words) & (self._ends(index)[..., 1] <= word_counts)
        priority = role_logits.detach().masked_fill(~real[..., None], MASKED)
        targets = None if gold is None else self._role_targets(gold, vectors.size(1))
        if targets is not None and self.training:
            priority = priority + 1000 * (targets > 0)

        # The quota depends on the row's own length alone, so that batch neighbours change nothing.
        quota = (word_counts // _WORDS_PER_KEPT_SPAN).clamp(*self.kept)
        aspect_priority = priority[..., 0].masked_fill(index == 0, -MASKED if implicit else MASKED)
        aspects, aspect_kept = self._best(aspect_priority, quota)
        opinions, opinion_kept = self._best(priority[..., 1], quota)
        aspect_ends, opinion_ends = (
            self._ends(aspects) * aspect_kept[..., None],
            self._ends(opinions) * opinion_kept[..., None],
        )
        logits = self.pairs(
            gather_rows(vectors, aspects), gather_rows(vectors, opinions), aspect_ends, opinion_ends, grid
        )
        kept = aspect_kept[:, :, None] & opinion_kept[:, None, :]
        is_polarity = torch.arange(logits.size(-1), device=states.device) > 0
        logits = logits.float().masked_fill(~kept[..., None] & is_polarity, MASKED)

        loss = None
        if gold is not None and targets is not None:
            total = self._role_loss(role_logits, targets, real, gold)
            loss = (total + self._pair_loss(logits, aspects, opinions, kept, gold)) / word_counts.sum()
        return SpanPairs(logits, aspect_ends, opinion_ends, loss)

    def _ends(self, spans: Tensor) -> Tensor:
        first = spans // self.max_words
        return torch.stack([first, first + spans % self.max_words], -1)

    def _best(self, priority: Tensor, quota: Tensor) -> tuple[Tensor, Tensor]:
        scores, spans = priority.topk(quota.max().clamp(max=priority.size(1)))  # type: ignore[arg-type]
        return spans, (torch.arange(spans.size(1), device=spans.device) < quota) & (scores > MASKED / 2)

    def _gold_spans(self, gold: GoldTriplets) -> Tensor:
        """(B, T, 2): the span of each aspect and opinion; -1 for padding and for spans that are too wide."""
        first, last = gold.triplets[..., 0:4:2], gold.triplets[..., 1:4:2]
        spans = first * self.max_words + last - first
        return spans.masked_fill((first < 0) | (last - first >= self.max_words), -1)

    def _role_targets(self, gold: GoldTriplets, span_count: int) -> Tensor:
        spans = self._gold_spans(gold)
        confidences = gold.confidences[..., None] * (spans >= 0)
        targets = confidences.new_zeros(len(spans), span_count, 2)
        return targets.scatter_reduce(1, spans.clamp(min=0), confidences, "amax")

    def _role_loss(self, logits: Tensor, targets: Tensor, real: Tensor, gold: GoldTriplets) -> Tensor:
        losses = nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="none")
        # Where implicit aspects go unmarked, a sentence without triplets may still hold an opinion.
        opinions_marked = gold.labels_implicit | (gold.triplets[:, 0, 0] >= 0)
        return ((losses[..., 0] + losses[..., 1] * opinions_marked[:, None]) * real).sum()

    def _pair_loss(
        self, logits: Tensor, aspects: Tensor, opinions: Tensor, kept: Tensor, gold: GoldTriplets
    ) -> Tensor:
        spans = self._gold_spans(gold)
        matches = (aspects[:, :, None, None] == spans[:, None, None, :, 0]) & (
            opinions[:, None, :, None] == spans[:, None, None, :, 1]
        )
        labels = nn.functional.one_hot(gold.triplets[..., 4].clamp(min=0), len(LABELS))
        polarity = (matches[..., None] * (labels * gold.confidences[..., None])[:, None, None]).sum(3)
        polarity = polarity / polarity.sum(-1, keepdim=True).clamp(min=1)
        targets = torch.cat([1 - polarity.sum(-1, keepdim=True), polarity], -1)
        counted = kept & ((aspects > 0) | gold.labels_implicit[:, None])[:, :, None]
        return -((targets * logits.log_softmax(-1)).sum(-1) * counted).sum()
