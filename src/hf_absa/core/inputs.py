"""Checks what a caller passes in, and finds the aspects that were asked for."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from .cleaning import CleanText, clean, lower_in_place
from .schema import MAX_CHARACTERS, Span

Aspect = str | Span
# Chinese and Japanese put no space between words, so their letters never make a match partial. The vowel
# signs of Indic scripts do, although `\w` leaves them out.
_LETTER = r"(?:[^\W_\u2e80-\u9fff]|[\u0900-\u0963\u0970-\u0dff])"


@dataclass(frozen=True)
class Request:
    """One checked input. Without `aspects` it asks for triplets. `words` is the caller's own split."""

    text: str
    aspects: tuple[Aspect, ...] | None = None
    words: Sequence[str] | None = None


def is_single(inputs: Any) -> bool:
    if isinstance(inputs, Set) or hasattr(inputs, "columns") or getattr(inputs, "ndim", 1) > 1:
        raise TypeError(f"Expected a list or one column of texts, not a {type(inputs).__name__}.")
    indexed = hasattr(inputs, "__getitem__") and hasattr(inputs, "__len__")
    return isinstance(inputs, str | bytes | Mapping) or not (isinstance(inputs, Iterable) or indexed)


def read_requests(items: Iterable[Any], aspects: Any = None, as_words: bool = False) -> Iterable[Request]:
    """`aspects` applies to every item, unless it is a list with one list of aspects for each."""
    if hasattr(aspects, "__len__") and len(aspects) and all(map(_is_aspect_list, aspects)):
        items, aspects = list(items), list(aspects)
        if len(items) != len(aspects):
            raise ValueError(f"Got {len(aspects)} lists of aspects for {len(items)} texts.")
        return [_read_request(item, at, aspects[at], as_words) for at, item in enumerate(items)]
    return (_read_request(item, at, aspects, as_words) for at, item in enumerate(items))


def locate(text: str, aspects: Sequence[Aspect]) -> tuple[list[Span], list[str]]:
    """The character spans of every occurrence, in text order, and the names that do not occur."""
    spans = {aspect for aspect in aspects if isinstance(aspect, tuple)}
    absent = []
    names = [aspect for aspect in dict.fromkeys(aspects) if isinstance(aspect, str)]
    cleaned = clean(text if names else "")
    for name in names:
        occurrences = _occurrences(cleaned, name)
        spans.update(occurrences)
        if not occurrences:
            absent.append(name)
    return sorted(spans), absent


def _occurrences(cleaned: CleanText, name: str) -> list[Span]:
    words = lower_in_place(clean(name).text).split()
    if not words:
        return []
    phrase = r"\s+".join(map(re.escape, words))
    not_inside_a_word = rf"(?:(?<!{_LETTER})|(?!{_LETTER}))"
    matches = re.finditer(not_inside_a_word + phrase + not_inside_a_word, lower_in_place(cleaned.text))
    return [(int(cleaned.starts[match.start()]), int(cleaned.ends[match.end() - 1])) for match in matches]


def _read_request(item: Any, position: int, aspects: Any, as_words: bool) -> Request:
    if isinstance(item, Mapping):
        if "text" not in item:
            raise TypeError(f"Input {position} needs a 'text' key; it has {list(item)}.")
        if not _is_missing(item.get("aspects")):
            aspects = item["aspects"]
        item = item["text"]
    if _is_missing(item):
        return Request("", None if aspects is None else ())
    words = None
    if as_words:
        if not isinstance(item, list | tuple) or not all(isinstance(word, str) for word in item):
            raise TypeError(f"Input {position} must be a list of words, not {item!r:.60}.")
        words, item = item, " ".join(item)
    if not isinstance(item, str):
        raise TypeError(f"Input {position} must be text, not {type(item).__name__}: {item!r:.60}")
    if len(item) > MAX_CHARACTERS:
        raise ValueError(f"Input {position} has {len(item):,} characters; the limit is {MAX_CHARACTERS:,}.")
    if aspects is None:
        return Request(str(item), None, words)
    listed = [aspects] if isinstance(aspects, str) or not isinstance(aspects, Iterable) else aspects
    return Request(str(item), tuple(_read_aspect(aspect, item, position) for aspect in listed), words)


def _read_aspect(aspect: Any, text: str, position: int) -> Aspect:
    if isinstance(aspect, str):
        if not aspect.strip():
            raise ValueError(f"Input {position} has a blank aspect.")
        return str(aspect)
    if not _is_offsets(aspect):
        raise TypeError(
            f"Input {position}: each aspect is a word or a (start, end) pair, as in "
            f"aspects=['pizza', (4, 9)], not {aspect!r:.60}."
        )
    start, end = map(int, aspect)
    if not 0 <= start < end <= len(text) or not clean(text[start:end]).text.strip():
        raise ValueError(f"Input {position}: ({start}, {end}) marks no word of its {len(text)} characters.")
    return start, end


def _is_offsets(value: Any) -> bool:
    is_pair = hasattr(value, "__len__") and len(value) == 2
    return is_pair and all(isinstance(offset, Integral) for offset in value)


def _is_aspect_list(value: Any) -> bool:
    return (isinstance(value, list) or getattr(value, "ndim", 0) == 1) and not _is_offsets(value)


def _is_missing(value: Any) -> bool:
    is_nan = isinstance(value, Real) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ == "NAType"
