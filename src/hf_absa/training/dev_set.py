"""The dev split as `Trainer` evaluates it: rows of like length in, fixed-width arrays out."""

import copy
from collections.abc import Sequence

import numpy as np
import torch

from hf_absa.core.processing import AspectSentimentProcessor
from hf_absa.core.schema import Candidate
from hf_absa.data.examples import Example
from hf_absa.training.calibration import best_threshold
from hf_absa.training.rows import to_request
from hf_absa.training.scoring import Comparison, by_source, compare, epoch_score, measure
from hf_absa.training.summary import public_name

_PADDING = -100  # what `Trainer` pads with when it gathers batches and ranks


class DevSet:
    """A sequence of windows, shortest first."""

    def __init__(self, examples: Sequence[Example], processor: AspectSentimentProcessor) -> None:
        self._examples, self._processor = examples, copy.copy(processor)
        self._processor.temperature, self._processor.score_bias = 1.0, 0.0
        self._documents = processor.read(to_request(example, processor.given_aspects) for example in examples)
        windows = [window for document in self._documents for window in document.windows]
        self._order = np.argsort([window.subword_count for window in windows], kind="stable")
        self.windows = [windows[at] for at in self._order]

    def compare(self, packed: np.ndarray) -> list[Comparison]:
        """Every candidate, with the model's own probability."""
        candidates = map(_unpack, packed[np.argsort(self._order)])
        findings = self._processor.findings(self._documents, candidates, threshold=0.0)
        return compare(self._examples, findings, self._processor.given_aspects)

    def metrics(self, packed: np.ndarray) -> dict[str, float]:
        comparisons, given_aspects = self.compare(packed), self._processor.given_aspects
        threshold = best_threshold(comparisons, given_aspects)
        metrics = {"score": epoch_score(comparisons, given_aspects, threshold)}
        metrics |= {} if given_aspects else {"threshold": threshold}
        for source, group in by_source(comparisons).items():
            measured = measure(group, given_aspects, threshold)
            names = measured.keys() & {"accuracy", "f1", "false_alarm_rate"}
            metrics |= {f"{public_name(source)}_{name}": measured[name] for name in names}
        return metrics


def pack(candidates: list[list[Candidate]]) -> torch.Tensor:
    """`(batch, candidates, 6)`. Ranks cannot exchange the n x n logits, whose sizes differ."""
    packed = torch.full((len(candidates), max(1, *map(len, candidates)), 6), float(_PADDING))
    for row, found in enumerate(candidates):
        values = [[*(c.aspect or (0, 0)), *(c.opinion or (0, 0)), c.label, c.probability] for c in found]
        packed[row, : len(found)] = torch.tensor(values).reshape(-1, 6)
    return packed


def _unpack(row: np.ndarray) -> list[Candidate]:
    row = row[row[:, 0] != _PADDING]
    return [
        Candidate((a0, a1) if a1 else None, (o0, o1) if o1 else None, label, probability)
        for (a0, a1, o0, o1, label), probability in zip(
            row[:, :5].astype(int).tolist(), row[:, 5].tolist(), strict=True
        )
    ]
