"""One sentence as a model sees it: its words, its edges and a row of weights for each channel."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import torch

from hf_absa.core.layers_sagcn import enhanced_graph

_CHANNEL_NAMES = {
    "tag_pair_ids": "Part-of-speech pairs",
    "relation_ids": "Dependency types",
    "tree_distances": "Tree distance",
    "word_distances": "Word distance",
}


class Edge(NamedTuple):
    head: int
    word: int
    label: str


@dataclass(frozen=True)
class SentenceView:
    """Each of `rows` has one value for each word."""

    words: list[str]
    tags: list[str]
    edges: list[Edge]
    rows: dict[str, list[float]]


@torch.inference_mode()
def view_sentence(model: Any, processor: Any, text: str, aspect: Any = None) -> SentenceView:
    """`aspect` is SAGCN's, as a word or offsets. Of several occurrences, the first is shown."""
    inputs = processor([text], aspects=None if aspect is None else [aspect])
    (document,) = inputs.documents
    if not document.windows:
        raise ValueError(f"The text does not mention {aspect!r}." if aspect else "The text has no words.")
    window = document.windows[0]
    if len(window.words) < len(document.words.words):
        raise ValueError(
            f"A plot shows one window, here {len(window.words)} words, but the text has "
            f"{len(document.words.words)}. Pass a sentence or two."
        )
    tensors = {name: tensor[:1].to(model.device) for name, tensor in inputs.items()}
    parse, parser = window.parse, processor.parser
    edges = [
        Edge(head, word, parser.relations[parse.relations[word]])
        for word, head in enumerate(parse.heads.tolist())
        if head != word
    ]
    if processor.given_aspects:
        sentiment = tensors["word_sentiment"] * float(model.config.use_sentic)
        graph = enhanced_graph(tensors["dependency_graph"], sentiment, tensors["aspect_mask"])[0]
        edges = [edge._replace(label=f"{edge.label} {graph[edge.head, edge.word]:.1f}") for edge in edges]
        rows = {"Lexicon score": sentiment[0].tolist(), "Aspect": tensors["aspect_mask"][0].tolist()}
    else:
        rows = _channel_weights(model, tensors)
    return SentenceView(list(window.words), [parser.tags[tag] for tag in parse.tags], edges, rows)


def _channel_weights(model: Any, tensors: dict[str, torch.Tensor]) -> dict[str, list[float]]:
    """Each word's share of the links that a channel draws between words.

    A link's strength is the channel's probability of any grid label but the first, "no relation".
    """
    rows = {}
    for channel, name in _CHANNEL_NAMES.items():
        if channel in model.channels:
            links = 1 - model.channels[channel].probabilities(tensors[channel])[0, 0, 1:, 1:].float()
            rows[name] = (links.sum(0) / links.sum()).tolist()
    return rows
