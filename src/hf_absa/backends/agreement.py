"""Whether two ways of running a model give the same answers."""

from collections.abc import Sequence
from pathlib import Path

from hf_absa.core.inputs import Request
from hf_absa.core.processing import AspectSentimentProcessor
from hf_absa.core.schema import Candidate
from hf_absa.core.windows import Window


def sample_windows(processor: AspectSentimentProcessor) -> list[Window]:
    """Short and long reviews of several domains. Each line of the file is an aspect, a tab and a text."""
    lines = Path(__file__).with_name("sample_reviews.tsv").read_text(encoding="utf-8").splitlines()
    pairs = [line.split("\t") for line in lines]
    requests = [Request(text, (aspect,) if processor.given_aspects else None) for aspect, text in pairs]
    return [window for document in processor.read(requests) for window in document.windows]


def agreement(expected: Sequence[list[Candidate]], found: Sequence[list[Candidate]]) -> float:
    """The share of their probability that the two sides give to the same candidates: a soft F1."""
    shared = total = 0.0
    for first, second in zip(expected, found, strict=True):
        probabilities = {candidate[:3]: candidate.probability for candidate in first}
        shared += sum(min(c.probability, probabilities.get(c[:3], 0.0)) for c in second)
        total += sum(candidate.probability for candidate in (*first, *second))
    return 2 * shared / total if total else 1.0
