"""The names and shapes that every part shares."""

from typing import NamedTuple, TypedDict

TASK = "aspect-sentiment"
FORMAT_VERSION = 1
LABELS = ("negative", "neutral", "positive")
NOT_MENTIONED = "not_mentioned"
MAX_CHARACTERS = 2_000_000

# Start and end; the end is exclusive. In characters or in words, as the name beside it says.
Span = tuple[int, int]


class Finding(TypedDict):
    aspect: str | None
    aspect_start: int | None
    aspect_end: int | None
    opinion: str | None
    opinion_start: int | None
    opinion_end: int | None
    label: str
    score: float | None


class Candidate(NamedTuple):
    """A prediction in the words of one window, before calibration and the threshold."""

    aspect: Span | None
    opinion: Span | None
    label: int
    probability: float


def make_finding(
    text: str, aspect: Span | None, opinion: Span | None, label: str, score: float | None
) -> Finding:
    return {
        "aspect": text[slice(*aspect)] if aspect else None,
        "aspect_start": aspect[0] if aspect else None,
        "aspect_end": aspect[1] if aspect else None,
        "opinion": text[slice(*opinion)] if opinion else None,
        "opinion_start": opinion[0] if opinion else None,
        "opinion_end": opinion[1] if opinion else None,
        "label": label,
        "score": score,
    }


def overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def check_format(version: int) -> None:
    if version != FORMAT_VERSION:
        raise ValueError(
            f"This checkpoint has format version {version}, and this release of hf-absa reads version "
            f"{FORMAT_VERSION}. Upgrade hf-absa."
        )
