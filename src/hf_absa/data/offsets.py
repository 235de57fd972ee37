"""Turns the ways in which files point at words into character spans."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import accumulate, product
from typing import Any

from hf_absa.core.inputs import locate
from hf_absa.core.schema import Span

# How much each character counts in other programs' offsets.
_OTHER_WIDTHS: tuple[Callable[[str], int], ...] = (
    lambda character: 1 + (character > "\uffff"),  # UTF-16 units, as in JavaScript
    lambda character: character != "\r",  # a browser shows CRLF as one line break
    lambda character: 1 + (character == "\n"),  # a table's CRLF was read as LF
)


class JoinedWords:
    """Words as one text, with a space between them."""

    def __init__(self, words: Sequence[str]) -> None:
        if isinstance(words, str):
            raise ValueError("the words must be a list")
        self.text = " ".join(words)
        self._starts = [0, *accumulate(len(word) + 1 for word in words)]

    def span(self, first: Any, stop: Any) -> Span:
        """The characters of `words[first:stop]`."""
        first, stop, count = whole_number(first), whole_number(stop), len(self._starts) - 1
        if not first < stop <= count:
            raise ValueError(f"words {first} to {stop - 1} are not among the text's {count} words")
        return self._starts[first], self._starts[stop] - 1


def whole_number(value: Any) -> int:
    """Also from `"3"` and `3.0`, as tables hold them."""
    digits = str(value).strip().removesuffix(".0")
    if not digits.isdecimal():
        raise ValueError(f"expected a position, a whole number from 0, not {value!r:.40}")
    return int(digits)


def checked_span(text: str, start: Any, end: Any, term: str | None) -> Span:
    start, end = whole_number(start), whole_number(end)
    if term is not None and text[start:end] != term:
        raise _mismatch(text, start, end, term)
    return start, end


def recounted_spans(text: str, marks: Sequence[tuple[Any, Any, str | None]]) -> list[Span]:
    """Each `(start, end, term)` in code points, by the first way of counting that fits all the terms."""
    spans = [(whole_number(start), whole_number(end)) for start, end, _ in marks]
    terms = [term for _, _, term in marks]

    def misfit(spans: list[Span], plain: Callable[[str], str]) -> int | None:
        for at, ((start, end), term) in enumerate(zip(spans, terms, strict=True)):
            if term and (end > len(text) or plain(text[start:end]) != plain(term)):
                return at
        return None

    if misfit(spans, str) is None:
        return spans
    readings = [spans]
    for width in _OTHER_WIDTHS:
        units = [0, *accumulate(map(width, text))]
        readings.append([(bisect_left(units, start), bisect_left(units, end)) for start, end in spans])
    exact_then_loose: list[Callable[[str], str]] = [str, _bare]
    for plain, reading in product(exact_then_loose, readings):
        if misfit(reading, plain) is None:
            return reading
    wrong = misfit(spans, _bare) or 0
    raise _mismatch(text, *spans[wrong], str(terms[wrong]))


def trimmed(text: str, span: Span) -> Span:
    """Without the spaces that a mouse selects along with a word."""
    start, end = span
    if end > len(text) or not (term := text[start:end]).strip():
        raise ValueError(f"({start}, {end}) marks no word of {text!r:.60}")
    return end - len(term.lstrip()), start + len(term.rstrip())


def only_occurrence(text: str, term: str, advice: str) -> Span:
    """By whole words and in any letter case, as the pipeline finds a given aspect."""
    spans, _ = locate(text, [term])
    if len(spans) != 1:
        fault = f"is ambiguous: it occurs {len(spans)} times" if spans else "does not occur as whole words"
        raise ValueError(f"{term!r:.60} {fault} in {text!r:.60}; {advice}")
    return spans[0]


def _bare(term: str) -> str:
    # Label Studio writes a line break inside a term as a backslash and an n.
    return "".join(term.replace("\\n", " ").casefold().split())


def _mismatch(text: str, start: int, end: int, term: str) -> ValueError:
    if end > len(text):
        return ValueError(f"{term!r:.60} ends at {end}, and the text has {len(text)} characters")
    return ValueError(f"characters {start} to {end} are {text[start:end]!r:.60}, not {term!r:.60}")
