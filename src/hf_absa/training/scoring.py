"""Compares findings with labelled examples, on character offsets."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hf_absa.core.schema import LABELS, Finding, Span
from hf_absa.data.examples import Example
from hf_absa.training.metrics import accuracy_and_macro_f1, exact_match, weighted_f1
from hf_absa.training.rows import to_request, usable

Triplet = tuple[Span | None, Span | None, str]
_RESAMPLES = 400


@dataclass(frozen=True)
class Comparison:
    """One text's gold and predictions, with the score of each prediction."""

    example: Example
    gold: list[Triplet]
    scores: dict[Triplet, float]

    def predicted(self, threshold: float = 0.0) -> list[Triplet]:
        return [triplet for triplet, score in self.scores.items() if score >= threshold]


def as_triplet(finding: Mapping[str, Any]) -> Triplet:
    aspect, opinion = (
        None if finding.get(f"{part}_start") is None else (finding[f"{part}_start"], finding[f"{part}_end"])
        for part in ("aspect", "opinion")
    )
    return aspect, opinion, finding["label"]


def compare(
    examples: Sequence[Example], findings: Sequence[list[Finding]], given_aspects: bool
) -> list[Comparison]:
    """Implicit findings are not held against a model where the corpus labels none."""
    comparisons = []
    for example, found in zip(examples, findings, strict=True):
        annotations = usable(example, given_aspects)
        gold = [(a.aspect, None if given_aspects else a.opinion, a.label) for a in annotations]
        # Aspect corpora count a repeated record twice; triplet corpora repeat an aspect for each opinion.
        gold = list(dict.fromkeys(gold)) if any(a.opinion for a in annotations) else gold
        scored = [finding for finding in found if finding["aspect"] is not None or example.labels_implicit]
        comparisons.append(Comparison(example, gold, {as_triplet(f): f["score"] or 0.0 for f in scored}))
    return comparisons


def run_and_compare(pipe: Any, examples: Sequence[Example]) -> list[Comparison]:
    """From raw text, through the pipeline."""
    given_aspects = pipe.processor.given_aspects
    requests = [to_request(example, given_aspects) for example in examples]
    findings = pipe([{"text": request.text, "aspects": request.aspects} for request in requests])
    return compare(examples, findings, given_aspects)


def measure(
    comparisons: Sequence[Comparison], given_aspects: bool, threshold: float = 0.0
) -> dict[str, float]:
    if given_aspects:
        return accuracy_and_macro_f1(*_found_and_gold_labels(comparisons))
    predictions = [comparison.predicted(threshold) for comparison in comparisons]
    if not any(comparison.gold for comparison in comparisons):
        alarms = sum(any(aspect for aspect, _, _ in found) for found in predictions)
        return {"false_alarm_rate": alarms / max(1, len(predictions))}
    metrics = exact_match(predictions, [comparison.gold for comparison in comparisons])
    for label in LABELS:
        gold = [[triplet for triplet in comparison.gold if triplet[2] == label] for comparison in comparisons]
        if any(gold):
            metrics[f"recall_{label}"] = exact_match(predictions, gold)["recall"]
    return metrics


def by_source(comparisons: Sequence[Comparison]) -> dict[str, list[Comparison]]:
    groups: dict[str, list[Comparison]] = {}
    for comparison in comparisons:
        groups.setdefault(comparison.example.source, []).append(comparison)
    return groups


def headline(comparisons: Sequence[Comparison], given_aspects: bool, threshold: float = 0.0) -> float:
    """Accuracy or F1, as a mean over the sources that have labels, so that a large one cannot dominate."""
    groups = _labelled_sources(comparisons)
    if given_aspects:
        scores = [measure(group, given_aspects)["accuracy"] for group in groups]
    else:
        scores = [exact_match([c.predicted(threshold) for c in g], [c.gold for c in g])["f1"] for g in groups]
    return sum(scores) / max(1, len(scores))


def epoch_score(comparisons: Sequence[Comparison], given_aspects: bool, threshold: float = 0.0) -> float:
    """What chooses the epoch. On a small dev set, accuracy can favour a model that never says neutral."""
    if not given_aspects:
        return headline(comparisons, given_aspects, threshold)
    scores = [weighted_f1(*_found_and_gold_labels(group)) for group in _labelled_sources(comparisons)]
    return sum(scores) / max(1, len(scores))


def bootstrap_interval(
    comparisons: Sequence[Comparison], given_aspects: bool, baseline: Sequence[Comparison] | None = None
) -> tuple[float, float]:
    """The 95% interval of the headline, or of its gain over a `baseline` on the same texts."""
    rng, scores = random.Random(0), []
    for _ in range(_RESAMPLES):
        sample = rng.choices(range(len(comparisons)), k=len(comparisons))
        before = headline([baseline[at] for at in sample], given_aspects) if baseline else 0.0
        scores.append(headline([comparisons[at] for at in sample], given_aspects) - before)
    scores.sort()
    return scores[_RESAMPLES // 40], scores[-1 - _RESAMPLES // 40]


def _labelled_sources(comparisons: Sequence[Comparison]) -> list[list[Comparison]]:
    return [group for group in by_source(comparisons).values() if any(c.gold for c in group)]


def _found_and_gold_labels(comparisons: Sequence[Comparison]) -> tuple[list[str], list[str]]:
    labels = [{aspect: label for aspect, _, label in comparison.scores} for comparison in comparisons]
    found = [
        by_aspect[aspect] for by_aspect, c in zip(labels, comparisons, strict=True) for aspect, _, _ in c.gold
    ]
    return found, [label for comparison in comparisons for _, _, label in comparison.gold]
