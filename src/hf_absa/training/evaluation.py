"""A model's metrics for each label and each part of a triplet, and the errors behind them."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from hf_absa.core.schema import LABELS, make_finding
from hf_absa.training.calibration import calibration_error
from hf_absa.training.metrics import exact_match
from hf_absa.training.scoring import Comparison, Triplet, measure

_PARTS: dict[str, Callable[[Triplet], Hashable]] = {
    "aspect": lambda triplet: triplet[0],
    "opinion": lambda triplet: triplet[1],
    "pair": lambda triplet: triplet[:2],
    "triplet": lambda triplet: triplet,
}


def evaluation_report(comparisons: Sequence[Comparison], given_aspects: bool) -> dict[str, Any]:
    def match(key: Callable[[Triplet], Hashable]) -> dict[str, float]:
        predicted = [set(map(key, comparison.predicted())) - {None} for comparison in comparisons]
        gold = [set(map(key, comparison.gold)) - {None} for comparison in comparisons]
        return exact_match(predicted, gold) | {"support": sum(map(len, gold))}

    def with_label(label: str) -> Callable[[Triplet], Hashable]:
        return lambda triplet: triplet if triplet[2] == label else None

    overall = {
        name: value for name, value in measure(comparisons, given_aspects).items() if "recall_" not in name
    }
    return {
        "texts": len(comparisons),
        **overall,
        "calibration_error": calibration_error(comparisons),
        "labels": {label: match(with_label(label)) for label in LABELS},
        "parts": {} if given_aspects else {part: match(key) for part, key in _PARTS.items()},
        "errors": [_error(c) for c in comparisons if set(c.gold) != set(c.predicted())],
    }


def _error(comparison: Comparison) -> dict[str, Any]:
    text, scores = comparison.example.text, comparison.scores
    return {
        "text": text,
        "missed": [
            make_finding(text, *triplet, None) for triplet in comparison.gold if triplet not in scores
        ],
        "wrong": [make_finding(text, *t, score) for t, score in scores.items() if t not in comparison.gold],
    }
