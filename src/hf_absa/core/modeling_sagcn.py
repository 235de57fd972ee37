"""SAGCN: the polarity of a given aspect. In shapes, B is the batch, L the subwords and N the words."""

import torch
from torch import Tensor, nn
from transformers.modeling_outputs import SequenceClassifierOutput

from .configuration_sagcn import SagcnConfig
from .layers import BiLstm, gather_rows, masked_mean
from .layers_sagcn import GraphConvolution, PointwiseConvolution, SelfAttention, enhanced_graph
from .modeling_base import AspectSentimentModel


class SagcnForAspectClassification(AspectSentimentModel):
    config_class = SagcnConfig

    def __init__(self, config: SagcnConfig) -> None:
        super().__init__(config)
        if config.gcn_layers < 1:
            raise ValueError(f"SAGCN needs at least one GCN layer, not {config.gcn_layers}.")
        encoder_size, size = config.encoder_config.hidden_size, 2 * config.lstm_size
        aspect_size = encoder_size if config.use_aspect else 0
        if config.mark_aspect:
            self.aspect_marker = nn.Parameter(torch.zeros(self.get_input_embeddings().embedding_dim))
        self.dropout = nn.Dropout(config.dropout)
        self.bilstm = BiLstm(encoder_size, config.lstm_size)
        input_sizes = [size + aspect_size] + [size] * (config.gcn_layers - 1)
        self.gcn = nn.ModuleList(GraphConvolution(input_size, size) for input_size in input_sizes)
        if config.use_semantic_module:
            self.attention = SelfAttention(encoder_size + aspect_size, size, config.attention_heads)
            self.pointwise = PointwiseConvolution(size)
        self.classifier = nn.Linear(size * (2 if config.use_semantic_module else 1), config.num_labels)
        self.post_init()

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        word_starts: Tensor,
        word_mask: Tensor,
        aspect_mask: Tensor,
        dependency_graph: Tensor,
        word_sentiment: Tensor,
        token_type_ids: Tensor | None = None,
        labels: Tensor | None = None,
    ) -> SequenceClassifierOutput:
        """
        Args:
            input_ids, attention_mask, token_type_ids: (B, L), for `[CLS] sentence [SEP] aspect [SEP]`.
            word_starts: (B, N), the position of each word's first subword.
            word_mask, aspect_mask: (B, N), 1 at the words and at the aspect's words.
            dependency_graph: (B, N, N), Eq. 7.
            word_sentiment: (B, N), each word's score in the lexicon.
            labels: (B,) label ids, or (B, 3) probabilities.
        """
        subwords = self._encode(input_ids, attention_mask, token_type_ids, word_starts, aspect_mask)
        words = self.dropout(gather_rows(subwords, word_starts))  # Eq. 1
        aspect = [masked_mean(words, aspect_mask)[:, None].expand_as(words)] if self.config.use_aspect else []

        sentiment = word_sentiment * float(self.config.use_sentic)
        graph = enhanced_graph(dependency_graph, sentiment, aspect_mask.to(sentiment.dtype)).to(words.dtype)
        states = torch.cat([self.bilstm(words, word_mask), *aspect], -1)
        for layer in self.gcn:
            states = layer(states, graph)
        features = [masked_mean(states, aspect_mask)]

        if self.config.use_semantic_module:
            attended = self.attention(torch.cat([words, *aspect], -1), word_mask)
            features.append(masked_mean(self.pointwise(attended), word_mask))  # Eq. 15

        logits = self.classifier(self.dropout(torch.cat(features, -1)))  # Eq. 16-17
        loss = None if labels is None else nn.functional.cross_entropy(logits.float(), labels)  # Eq. 18-19
        return SequenceClassifierOutput(loss=loss, logits=logits)

    def _encode(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        segments: Tensor | None,
        word_starts: Tensor,
        aspect_mask: Tensor,
    ) -> Tensor:
        inputs = {} if segments is None else {"token_type_ids": segments}
        if self.config.mark_aspect:
            positions = torch.arange(input_ids.size(1), device=input_ids.device)
            marked = ((word_starts[:, :, None] == positions) * aspect_mask[:, :, None]).sum(1)
            inputs["inputs_embeds"] = (
                self.get_input_embeddings()(input_ids) + marked[..., None] * self.aspect_marker
            )
        else:
            inputs["input_ids"] = input_ids
        return self.encoder(attention_mask=attention_mask, **inputs).last_hidden_state
