"""From a model's logits to candidates, and from candidates to findings."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import torch

from .alignment import character_span
from .grid import BEGIN_ASPECT, BEGIN_OPINION, FIRST_POLARITY, to_words
from .schema import LABELS, Candidate, Finding, Span, make_finding, overlap
from .windows import Window

# Anything less likely is never a finding, whatever the threshold.
MIN_PROBABILITY = 0.02


def decode(outputs: Mapping[str, Any], windows: Sequence[Window]) -> list[list[Candidate]]:
    """The candidates of each window, from whichever head the outputs hold."""
    if outputs.get("pair_logits") is not None:
        spans = (outputs[name].tolist() for name in ("aspect_spans", "opinion_spans"))
        rows = zip(softmax(outputs["pair_logits"]), *spans, strict=True)
        return [decode_pairs(*row) for row in rows]
    rows = zip(softmax(outputs["logits"]), windows, strict=True)
    if outputs["logits"].ndim == 2:
        return [[Candidate(window.aspect, None, int(row.argmax()), float(row.max()))] for row, window in rows]
    return [decode_grid(grid[: len(window.pieces) + 1, : len(window.pieces) + 1]) for grid, window in rows]


def decode_pairs(probabilities: np.ndarray, aspects: list[Span], opinions: list[Span]) -> list[Candidate]:
    """Takes `(aspects, opinions, 1 + labels)` with "no pair" first, and spans as first and last nodes."""
    best = probabilities[..., 1:].max(-1)
    return without_overlaps(
        Candidate(
            to_words(*aspects[aspect]),
            to_words(*opinions[opinion]),
            int(probabilities[aspect, opinion, 1:].argmax()),
            float(best[aspect, opinion]),
        )
        for aspect, opinion in np.argwhere(best >= MIN_PROBABILITY).tolist()
    )


def decode_grid(probabilities: np.ndarray) -> list[Candidate]:
    """The paper's decoder: spans from the diagonal, and a pair's score from the mean of its block."""
    diagonal = probabilities.diagonal().argmax(0).tolist()
    polarities = (probabilities + probabilities.transpose(1, 0, 2))[..., FIRST_POLARITY:] / 2
    candidates = []
    for aspect in [(0, 0), *_diagonal_spans(diagonal, BEGIN_ASPECT)]:
        for opinion in _diagonal_spans(diagonal, BEGIN_OPINION):
            block = polarities[aspect[0] : aspect[1] + 1, opinion[0] : opinion[1] + 1].mean((0, 1))
            if block.max() >= MIN_PROBABILITY:
                label = int(block.argmax())
                candidates.append(
                    Candidate(to_words(*aspect), to_words(*opinion), label, float(block[label]))
                )
    return without_overlaps(candidates)


def without_overlaps(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Drops a pair that overlaps a better one on both sides. An implicit aspect overlaps every aspect."""
    kept: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda candidate: -candidate.probability):
        if not any(_clash(candidate.aspect, k.aspect) and _clash(candidate.opinion, k.opinion) for k in kept):
            kept.append(candidate)
    return kept


def calibrate(probability: float, temperature: float, bias: float) -> float:
    probability = min(max(probability, 1e-7), 1 - 1e-7)
    logit = math.log(probability / (1 - probability)) / temperature + bias
    return (1 + math.tanh(logit / 2)) / 2


def to_finding(window: Window, candidate: Candidate, score: float) -> Finding:
    def characters(span: Span | None) -> Span | None:
        return span and character_span(window.source, (window.start + span[0], window.start + span[1]))

    aspect = window.aspect_characters or characters(candidate.aspect)
    return make_finding(
        window.source.text, aspect, characters(candidate.opinion), LABELS[candidate.label], score
    )


def text_order(finding: Finding) -> tuple[int, int]:
    """By aspect, then opinion. An implicit aspect stands where its opinion does."""
    opinion = finding["opinion_start"] or 0
    return opinion if finding["aspect_start"] is None else finding["aspect_start"], opinion


def _clash(first: Span | None, second: Span | None) -> bool:
    return first is None or second is None or overlap(first, second)


def _diagonal_spans(diagonal: list[int], begin: int) -> list[Span]:
    spans: list[Span] = []
    for node, label in enumerate(diagonal[1:], start=1):
        if label == begin + 1 and spans and spans[-1][1] == node - 1:
            spans[-1] = (spans[-1][0], node)
        elif label in (begin, begin + 1):
            spans.append((node, node))
    return spans


def softmax(logits: Any) -> np.ndarray:
    if isinstance(logits, torch.Tensor):
        logits = logits.detach().float().cpu().numpy()
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)
