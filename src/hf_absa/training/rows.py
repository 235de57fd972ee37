"""Labelled examples as the rows that a model trains on."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from hf_absa.core.alignment import covering_words
from hf_absa.core.grid import TripletTargets, triplet_labels
from hf_absa.core.inputs import Request
from hf_absa.core.processing import AspectSentimentProcessor
from hf_absa.core.schema import LABELS, Candidate, Span
from hf_absa.core.windows import Document, Window
from hf_absa.data.examples import Annotation, Example


@dataclass(frozen=True)
class Row:
    """A window with its triplets, or with the probability of each label for its aspect."""

    window: Window
    target: Any


def usable(example: Example, given_aspects: bool, left_out: Counter[str] | None = None) -> list[Annotation]:
    """The annotations that this kind of model can learn or be scored on. Counts the rest."""
    left_out = Counter() if left_out is None else left_out
    labels: dict[Span | None, set[str]] = {}
    for annotation in example.annotations:
        labels.setdefault(annotation.aspect, set()).add(annotation.label)
    kept = []
    for annotation in example.annotations:
        if annotation.label not in LABELS:
            left_out[f"labels that are {annotation.label!r}"] += 1
        elif not given_aspects and not annotation.opinion:
            left_out["labels without an opinion"] += 1
        elif given_aspects and not annotation.aspect:
            left_out["labels with an implicit aspect"] += 1
        elif given_aspects and len(labels[annotation.aspect]) > 1:
            left_out["labels of an aspect that has several polarities"] += 1
        else:
            kept.append(annotation)
    return kept


def check_scorable(name: str, examples: Sequence[Example], given_aspects: bool) -> Counter[str]:
    """Refuses data on which any score would mislead. Returns how many labels scoring leaves out, and why."""
    left_out = Counter[str]()
    labels = sum(len(usable(example, given_aspects, left_out)) for example in examples)
    if not examples:
        raise ValueError(f"{name} has no labelled texts.")
    # Texts without any triplet are scored by their false alarms.
    if not labels and (given_aspects or left_out) and not name.endswith("-no-triplet"):
        held = "; ".join(f"{count} {reason}" for reason, count in left_out.items()) or "no labels"
        raise ValueError(
            f"{name} has no label that this kind of model predicts: it holds {held}. "
            "BGAT-GCN models need opinions, and SAGCN models need aspects."
        )
    return left_out


def to_request(example: Example, given_aspects: bool) -> Request:
    if not given_aspects:
        return Request(example.text)
    return Request(example.text, tuple(a.aspect for a in usable(example, given_aspects) if a.aspect))


def make_rows(
    examples: Sequence[Example], processor: AspectSentimentProcessor, max_span_words: int | None = None
) -> tuple[list[Row], Counter[str]]:
    """The rows, and how many labels were left out for each reason."""
    given_aspects = processor.given_aspects
    documents = processor.read(to_request(example, given_aspects) for example in examples)
    rows: list[Row] = []
    left_out: Counter[str] = Counter()
    for example, document in zip(examples, documents, strict=True):
        annotations = usable(example, given_aspects, left_out)
        if given_aspects:
            by_aspect = {annotation.aspect: annotation for annotation in annotations}
            rows += [Row(w, _probabilities(by_aspect[w.aspect_characters])) for w in document.windows]
        else:
            rows += _triplet_rows(document, annotations, example.labels_implicit, max_span_words, left_out)
    return rows, left_out


def collate_rows(processor: AspectSentimentProcessor, rows: Sequence[Row]) -> dict[str, torch.Tensor]:
    arrays = processor.collate([row.window for row in rows])
    targets = [row.target for row in rows]
    arrays |= (
        {"labels": np.array(targets, np.float32)} if processor.given_aspects else triplet_labels(targets)
    )
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


def _probabilities(annotation: Annotation) -> tuple[float, ...]:
    return annotation.probabilities or tuple(float(label == annotation.label) for label in LABELS)


def _triplet_rows(
    document: Document,
    annotations: list[Annotation],
    labels_implicit: bool,
    max_span_words: int | None,
    left_out: Counter[str],
) -> Iterator[Row]:
    triplets: list[list[Candidate]] = [[] for _ in document.windows]
    for annotation in annotations:
        # A span that misses a word boundary grows to the whole word.
        spans = [
            covering_words(document.words, span) for span in (annotation.opinion, annotation.aspect) if span
        ]
        found = [span for span in spans if span]
        if len(found) < len(spans):
            left_out["triplets on markup or symbols that cleaning removes"] += 1
            continue
        at = bisect_right(document.windows, found[0][0], key=lambda window: window.start) - 1
        window = document.windows[at]
        if any(first < window.start or stop > window.stop for first, stop in found):
            left_out["triplets that reach across two windows"] += 1
            continue
        if max_span_words and any(stop - first > max_span_words for first, stop in found):
            left_out[f"triplets with a span of over {max_span_words} words (from the span head only)"] += 1
        opinion, *aspect = [(first - window.start, stop - window.start) for first, stop in found]
        label = LABELS.index(annotation.label)
        triplets[at].append(Candidate(aspect[0] if aspect else None, opinion, label, annotation.confidence))
    for window, found_here in zip(document.windows, triplets, strict=True):
        yield Row(
            window, TripletTargets(len(window.pieces), list(dict.fromkeys(found_here)), labels_implicit)
        )
