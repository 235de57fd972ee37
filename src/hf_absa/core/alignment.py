"""Maps between characters, words and the encoder's subwords."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any

import numpy as np

from .parsing import Words
from .schema import Span

Pieces = list[int]
_MAX_REMEMBERED_WORDS = 100_000
_HIDDEN_SPACE = re.compile(r"\b(\w{1,40})(\u200b+)(?=(\w{1,40}))")


def covering_words(words: Words, characters: Span) -> Span | None:
    """The fewest words that cover the characters, or None if these touch no word."""
    first, stop = bisect_right(words.ends, characters[0]), bisect_left(words.starts, characters[1])
    return (first, stop) if first < stop else None


def character_span(words: Words, span: Span) -> Span:
    first, stop = span
    # spaCy splits "didn't" in two; a reader wants "didn't like", not "n't like".
    if first and words.ends[first - 1] == words.starts[first]:
        before, word = words.words[first - 1], words.words[first]
        first -= before[-1:].isalpha() and word[-1:].isalpha() and word.isascii()
    return words.starts[first], words.ends[stop - 1]


class SubwordEncoder:
    """Encodes word by word, so that each word has at least one subword and none is a control token."""

    def __init__(self, tokenizer: Any) -> None:
        if not tokenizer.is_fast:
            raise ValueError(f"Expected a tokenizer backed by `tokenizers`, not {type(tokenizer).__name__}.")
        self._tokenizer = tokenizer
        self._known: dict[str, Pieces] = {}
        self._control_ids = set(tokenizer.all_special_ids)
        self._unknown = (
            tokenizer.unk_token_id if tokenizer.unk_token_id is not None else tokenizer.pad_token_id
        )
        self._layouts = {False: self._layout("a"), True: self._layout("a", "a")}

    def split(self, words: Sequence[str]) -> list[Pieces]:
        known = self._known if len(self._known) < _MAX_REMEMBERED_WORDS else {}
        if new := list(set(words).difference(known)):
            # The leading space is how byte-level tokenizers know that a word starts.
            spaced = [f" {word}" for word in new]
            encoded = self._tokenizer(spaced, add_special_tokens=False, split_special_tokens=True)
            for word, ids in zip(new, encoded["input_ids"], strict=True):
                known[word] = [id_ for id_ in ids if id_ not in self._control_ids] or [self._unknown]
        self._known = known
        return [known[word] for word in words]

    def with_visible_spaces(self, text: str) -> str:
        """A zero-width space between letters ends a word, unless the encoder knows the two halves as one."""

        def settle(match: re.Match[str]) -> str:
            left, gap, right = match.groups()
            joined, *halves = map(len, self.split([left + right, left, right]))
            return match[0] if joined < sum(halves) else left + " " * len(gap)

        return _HIDDEN_SPACE.sub(settle, text) if "\u200b" in text else text

    def join(self, words: list[Pieces], aspect: list[Pieces] | None) -> tuple[Pieces, list[int], np.ndarray]:
        """Input ids and segment ids of `[CLS] words [SEP] (aspect [SEP])`, and where each word starts."""
        ids: Pieces = []
        segments: list[int] = []
        offset = 0
        for sequence, id_, segment in self._layouts[aspect is not None]:
            if sequence == 0:
                offset = len(ids)
            part = [[id_]] if sequence is None else (words, aspect or [])[sequence]
            ids += [piece for pieces in part for piece in pieces]
            segments += [segment] * (len(ids) - len(segments))
        return ids, segments, np.cumsum([offset, *map(len, words[:-1])])

    def _layout(self, *texts: str) -> list[tuple[int | None, int, int]]:
        """The tokenizer's template: its control tokens, and one slot for each sequence."""
        encoded = self._tokenizer(*texts, return_token_type_ids=True)
        slots = list(
            zip(encoded.sequence_ids(), encoded["input_ids"], encoded["token_type_ids"], strict=True)
        )
        return [
            slot for at, slot in enumerate(slots) if not at or slot[0] is None or slot[0] != slots[at - 1][0]
        ]
