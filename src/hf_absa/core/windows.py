"""Cuts text of any length into windows of whole sentences that fit the model."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from .alignment import Pieces
from .parsing import Parse, Words
from .schema import Span

_SENTENCE_END = re.compile(r".*[.!?。؟।]")
_CLOSING = re.compile(r"[.!?)\]»]+")
_CLAUSE_ENDS = frozenset((",", ";", ":", "-", "--", "–", "—", "、"))


@dataclass
class Window:
    """Words `start` to `stop` of a text: one row of a batch."""

    source: Words
    start: int
    stop: int
    pieces: list[Pieces]
    parse: Parse = field(init=False)  # set once a whole batch is parsed
    aspect: Span | None = None  # words, counted from the window's start
    aspect_characters: Span | None = None

    @property
    def words(self) -> list[str]:
        return self.source.words[self.start : self.stop]

    @property
    def subword_count(self) -> int:
        aspect_pieces = self.pieces[slice(*self.aspect)] if self.aspect else []
        return sum(map(len, self.pieces)) + sum(map(len, aspect_pieces))


@dataclass
class Document:
    """The windows of one input, and the aspects that were asked for but do not occur in it."""

    words: Words
    windows: list[Window] = field(default_factory=list)
    absent_aspects: list[str] = field(default_factory=list)


def batches_by_length(
    windows: Sequence[Window], max_subwords: int, max_rows: int | None = None
) -> list[tuple[list[int], list[Window]]]:
    """Batches of like length that hold at most `max_subwords` when padded, with each window's position."""
    lengths = [window.subword_count + 2 for window in windows]
    batches: list[list[int]] = []
    for row in sorted(range(len(windows)), key=lengths.__getitem__):
        if (
            not batches
            or len(batches[-1]) == max_rows
            or (len(batches[-1]) + 1) * lengths[row] > max_subwords
        ):
            batches.append([])
        batches[-1].append(row)
    return [(rows, [windows[row] for row in rows]) for rows in batches]


def sentence_starts(words: Sequence[str]) -> list[int]:
    """The first word of every sentence but the first."""
    return [
        at
        for at in range(1, len(words))
        if not _CLOSING.fullmatch(words[at]) and _ends_sentence(words, at - 1)
    ]


def _ends_sentence(words: Sequence[str], at: int) -> bool:
    if words[at] in (")", "]", "»") and at:
        at -= 1
    # spaCy leaves the stop on an abbreviation ("e.g."), so only bare punctuation counts.
    return bool(_SENTENCE_END.fullmatch(words[at])) and not words[at][0].isalnum()


class WindowCutter:
    """Cuts between sentences where it can, else after a clause, else between any two words."""

    def __init__(self, words: Sequence[str], pieces: Sequence[Pieces], max_words: int, max_subwords: int):
        self._words, self._max_words, self._max_subwords = words, max_words, max_subwords
        self._subwords_before = [0, *accumulate(map(len, pieces))]
        self.windows: list[Span] = []
        start = 0
        while start < len(words):
            self.windows.append((start, self._cut(start)))
            start = self.windows[-1][1]

    def window_holding(self, span: Span) -> Span | None:
        """The window in which the span lies whole; None if the span is longer than any window."""
        window = self.windows[bisect_right(self.windows, span[0], key=lambda window: window[0]) - 1]
        if span[1] <= window[1]:
            return window
        for start in (max(0, span[0] - self._max_words // 2), span[0]):
            if span[1] <= (stop := self._furthest_stop(start)):
                return start, stop
        return None

    def _furthest_stop(self, start: int) -> int:
        fitting = bisect_right(self._subwords_before, self._subwords_before[start] + self._max_subwords) - 1
        if fitting == start:
            raise ValueError(f"The word {self._words[start]!r:.60} has over {self._max_subwords} subwords.")
        return min(fitting, start + self._max_words)

    def _cut(self, start: int) -> int:
        stop = self._furthest_stop(start)
        if stop == len(self._words):
            return stop
        words = self._words[start : stop + 1]
        clauses = [at for at in range(len(words) // 2, len(words)) if words[at - 1] in _CLAUSE_ENDS]
        return start + (sentence_starts(words) or clauses or [stop - start])[-1]
