"""Labelled text, as every reader returns it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from hf_absa.core.schema import LABELS, Span

CONFLICT = "conflict"
_SPELLINGS = {label: label for label in (*LABELS, CONFLICT)} | {label[:3]: label for label in LABELS}
_SPELLINGS |= {"-1": "negative", "0": "neutral", "1": "positive", "+1": "positive"}


@dataclass(frozen=True)
class Annotation:
    """Character spans; no aspect means an implicit one. The last two fields come from a teacher model."""

    aspect: Span | None
    opinion: Span | None
    label: str
    confidence: float = 1.0
    probabilities: tuple[float, ...] | None = None


@dataclass(frozen=True)
class Example:
    """`labels_implicit` says whether its file marks implicit aspects at all. `source` names that file."""

    text: str
    annotations: tuple[Annotation, ...] = ()
    labels_implicit: bool = False
    source: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise ValueError(f"the text must be a string, not {self.text!r:.40}")
        for annotation in self.annotations:
            if annotation.aspect is None and annotation.opinion is None:
                continue
            for start, end in filter(None, (annotation.aspect, annotation.opinion)):
                if not 0 <= start < end <= len(self.text) or self.text[start:end].isspace():
                    raise ValueError(f"({start}, {end}) marks no word of {self.text!r:.60}")


def read_label(value: Any) -> str:
    spelling = str(value).strip().lower().replace("−", "-").removesuffix(".0")
    if spelling not in _SPELLINGS:
        raise ValueError(f"the label {value!r} is not positive, neutral or negative (or POS, 1, 0, -1, ...)")
    return _SPELLINGS[spelling]


def words_to_characters(words: Sequence[str], first: int, stop: int) -> Span:
    """The characters of `words[first:stop]` in the words joined by spaces."""
    if not 0 <= first < stop <= len(words):
        raise ValueError(f"words {first} to {stop - 1} are not among the text's {len(words)} words")
    starts = [0, *accumulate(len(word) + 1 for word in words)]
    return starts[first], starts[stop] - 1


def checked_span(text: str, start: int, end: int, term: str | None) -> Span:
    if term is not None and text[start:end] != term:
        raise ValueError(f"characters {start} to {end} are {text[start:end]!r}, not {term!r}")
    return start, end
