"""BiLSTM-BGAT-GCN: aspect, opinion and polarity triplets.

In shapes, B is the batch, L the subwords, C the ten grid labels and N the nodes: one for an implicit
aspect, then the words.
"""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from transformers.utils import ModelOutput

from .configuration_bgat_gcn import BgatGcnConfig
from .graphs import TREE_DISTANCE_IDS, WORD_DISTANCE_IDS
from .grid import FIRST_POLARITY, GRID_LABELS, IGNORED
from .layers import MASKED, BiLstm, gather_rows
from .layers_bgat_gcn import Biaffine, GraphAttention, LinguisticChannel, MultiBranchGcn, Refining
from .modeling_base import AspectSentimentModel
from .span_head import GoldTriplets, SpanPairHead

CHANNELS = len(GRID_LABELS)


@dataclass
class TripletOutput(ModelOutput):
    """`logits` is the grid, (B, N, N, C). The other three are the span head's; see `SpanPairs`."""

    loss: Tensor | None = None
    logits: Tensor | None = None
    pair_logits: Tensor | None = None
    aspect_spans: Tensor | None = None
    opinion_spans: Tensor | None = None


class BgatGcnForTripletExtraction(AspectSentimentModel):
    config_class = BgatGcnConfig

    def __init__(self, config: BgatGcnConfig) -> None:
        super().__init__(config)
        encoder_size, size = config.encoder_config.hidden_size, config.graph_size
        self.dropout = nn.Dropout(config.dropout)
        if config.use_bilstm:
            self.bilstm = BiLstm(encoder_size, size // 2)
        self.biaffine = Biaffine(size // 2 * 2 if config.use_bilstm else encoder_size, size, CHANNELS)
        self.channels = nn.ModuleDict({"word_distances": LinguisticChannel(WORD_DISTANCE_IDS, CHANNELS)})
        if config.use_parse:
            self.channels["relation_ids"] = LinguisticChannel(config.relation_count + 1, CHANNELS)
            self.channels["tag_pair_ids"] = LinguisticChannel(config.tag_count**2, CHANNELS)
            self.channels["tree_distances"] = LinguisticChannel(TREE_DISTANCE_IDS, CHANNELS)
        self.projection = nn.Linear(encoder_size, size)
        self.gat = GraphAttention(size, CHANNELS)
        self.gcn = MultiBranchGcn(size, CHANNELS)
        self.norm = nn.LayerNorm(size)
        self.refining = Refining(size, CHANNELS * (1 + len(self.channels)), CHANNELS)
        if config.use_span_head:
            kept = (config.min_kept_spans, config.max_kept_spans)
            self.span_head = SpanPairHead(
                encoder_size + size, config.span_size, config.max_span_words, kept, CHANNELS, config.dropout
            )
        self.post_init()

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_starts: Tensor,
        word_mask: Tensor,
        relation_ids: Tensor,
        tag_pair_ids: Tensor,
        tree_distances: Tensor,
        word_distances: Tensor,
        labels: Tensor | None = None,
        triplets: Tensor | None = None,
        triplet_confidences: Tensor | None = None,
        labels_implicit: Tensor | None = None,
    ) -> TripletOutput:
        """
        Args:
            input_ids, attention_mask: (B, L).
            word_starts, word_mask: (B, N - 1), the position of each word's first subword, and 1 at the words.
            relation_ids, tag_pair_ids, tree_distances, word_distances: (B, N, N), the linguistic channels.
            labels, triplets, triplet_confidences, labels_implicit: From `grid.triplet_labels`.
        """
        subwords = self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        nodes = self.dropout(torch.cat([subwords[:, :1], gather_rows(subwords, word_starts)], 1))
        mask = torch.cat([word_mask[:, :1], word_mask], 1) > 0
        ids = {
            "relation_ids": relation_ids,
            "tag_pair_ids": tag_pair_ids,
            "tree_distances": tree_distances,
            "word_distances": word_distances,
        }

        biaffine = self.biaffine(self.bilstm(nodes, mask) if self.config.use_bilstm else nodes)
        linguistic = [channel(ids[name]).to(biaffine.dtype) for name, channel in self.channels.items()]
        states = self._convolve(self.projection(nodes), mask, biaffine, ids)
        logits = self.refining(states, torch.cat([biaffine, *linguistic], 1))  # Eq. 38-40

        loss = None if labels is None else self._grid_loss(logits, biaffine, linguistic, labels)
        if not self.config.implicit_aspects:
            implicit = torch.arange(mask.size(1), device=mask.device) == 0
            is_relation = torch.arange(CHANNELS, device=mask.device) > 0
            logits = logits.masked_fill((implicit[:, None] | implicit)[..., None] & is_relation, MASKED)
        if not self.config.use_span_head:
            return TripletOutput(loss=loss, logits=logits)

        gold = None
        if triplets is not None and triplet_confidences is not None and labels_implicit is not None:
            gold = GoldTriplets(triplets, triplet_confidences, labels_implicit)
        grid = logits.clamp(min=-30)
        pairs = self.span_head(torch.cat([nodes, states], -1), mask, grid, self.config.implicit_aspects, gold)
        if loss is not None and pairs.loss is not None:
            loss = loss + pairs.loss
        return TripletOutput(loss, logits, pairs.logits, pairs.aspects, pairs.opinions)

    def _convolve(self, states: Tensor, mask: Tensor, biaffine: Tensor, ids: dict[str, Tensor]) -> Tensor:
        """Eq. 23 and 25-37, then a residual and a LayerNorm."""
        positions = torch.arange(mask.size(1), device=mask.device)
        self_loops = positions[:, None] == positions
        edges = mask[:, None, :] & (ids["relation_ids"] > 0 if self.config.use_parse else mask[:, :, None])
        probabilities = [biaffine.softmax(1)]
        channels: Any = self.channels
        probabilities += [channel.probabilities(ids[name]) for name, channel in channels.items()]
        # Each channel then sums to about 1 over a row, whatever the window's length.
        scale = (mask * (CHANNELS / mask.sum(1, keepdim=True)))[:, None, None, :].to(states.dtype)
        loops = self_loops.to(states.dtype)
        branches = [torch.addcmul(loops, branch.to(states.dtype), scale) for branch in probabilities]
        return self.norm(states + self.gcn(states, [self.gat(states, edges | self_loops), *branches]))

    def _grid_loss(
        self, logits: Tensor, biaffine: Tensor, linguistic: list[Tensor], labels: Tensor
    ) -> Tensor:
        """Eq. 41-47, as means over the cells."""

        def cross_entropy(scores: Tensor, weight: Tensor | None = None) -> Tensor:
            return nn.functional.cross_entropy(
                scores.float(), labels, weight, ignore_index=IGNORED, reduction="sum"
            )

        weight = torch.ones(CHANNELS, device=labels.device)
        weight[FIRST_POLARITY:] = self.config.polarity_cell_weight
        total = (
            cross_entropy(logits.permute(0, 3, 1, 2), weight)
            + self.config.biaffine_loss_weight * cross_entropy(biaffine)
            + self.config.linguistic_loss_weight * sum(map(cross_entropy, linguistic))
        )
        return total / (labels != IGNORED).sum().clamp(min=1)
