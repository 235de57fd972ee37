"""Chooses the threshold, and makes `score` the chance that a finding is exactly right."""

from collections.abc import Sequence

import numpy as np

from hf_absa.core.decoding import calibrate
from hf_absa.core.processing import AspectSentimentProcessor
from hf_absa.training.scoring import Comparison, headline

_THRESHOLDS = [step / 40 for step in range(2, 37)]
_USUAL_THRESHOLD = 0.35
_NEWTON_STEPS = 25


def best_threshold(comparisons: Sequence[Comparison], given_aspects: bool) -> float:
    """The fewer the labels, the larger the gain that it takes to move away from the usual threshold."""
    if given_aspects:
        return 0.0
    doubt = 0.5 / max(1, sum(len(comparison.gold) for comparison in comparisons)) ** 0.5
    return max(_THRESHOLDS, key=lambda t: headline(comparisons, False, t) - doubt * abs(t - _USUAL_THRESHOLD))


def calibrate_processor(processor: AspectSentimentProcessor, dev: Sequence[Comparison]) -> None:
    """`dev` holds the model's own probabilities. Which findings pass the threshold does not change."""
    threshold = best_threshold(dev, processor.given_aspects)
    unchanged = np.array([1 / processor.temperature, processor.score_bias])
    processor.temperature, processor.score_bias = _platt_scaling(*_outcomes(dev, threshold), unchanged)
    processor.threshold = round(calibrate(threshold, processor.temperature, processor.score_bias), 4)


def calibration_error(comparisons: Sequence[Comparison], bins: int = 10) -> float:
    """The mean gap between score and share of right findings, over equally wide bins of scores."""
    scores, right = _outcomes(comparisons, 0.0)
    gaps = np.bincount(np.minimum((scores * bins).astype(int), bins - 1), weights=scores - right)
    return float(np.abs(gaps).sum() / max(1, len(scores)))


def _outcomes(comparisons: Sequence[Comparison], threshold: float) -> tuple[np.ndarray, np.ndarray]:
    pairs = [
        (c.scores[triplet], triplet in c.gold) for c in comparisons for triplet in c.predicted(threshold)
    ]
    scores, right = np.array(pairs, dtype=float).reshape(-1, 2).T
    return scores, right


def _platt_scaling(scores: np.ndarray, right: np.ndarray, unchanged: np.ndarray) -> tuple[float, float]:
    """Logistic regression on the logit, pulled towards `unchanged` in case the dev split is small."""
    scores = scores.clip(1e-5, 1 - 1e-5)
    features = np.stack([np.log(scores / (1 - scores)), np.ones_like(scores)], 1)
    weights = np.zeros(2)
    for _ in range(_NEWTON_STEPS):
        fitted = (1 + np.tanh(features @ weights / 2)) / 2
        gradient = features.T @ (fitted - right) + weights - unchanged
        weights = weights - np.linalg.solve(
            (features.T * fitted * (1 - fitted)) @ features + np.eye(2), gradient
        )
    return round(1 / max(float(weights[0]), 0.1), 4), round(float(weights[1]), 4)
