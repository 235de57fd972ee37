"""Labelled text, as every reader returns it."""

import re
from dataclasses import dataclass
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
            for start, end in filter(None, (annotation.aspect, annotation.opinion)):
                if not 0 <= start < end <= len(self.text) or self.text[start:end].isspace():
                    raise ValueError(f"({start}, {end}) marks no word of {self.text!r:.60}")


def label_of(value: Any) -> str | None:
    """The label that a value spells, if any."""
    return _SPELLINGS.get(re.sub(r"[.,]0+$", "", str(value).strip().lower().replace("−", "-")))


def read_label(value: Any) -> str:
    if label := label_of(value):
        return label
    raise ValueError(f"the label {value!r:.40} is not positive, neutral or negative (or POS, 1, 0, -1, ...)")
