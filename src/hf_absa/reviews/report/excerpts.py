"""A review as the report shows it, and the part of it around a finding."""

import html
import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from hf_absa.core.cleaning import CleanText

_MARKUP = re.compile(r"<br\s?/?>|&#?\w{1,8};", re.IGNORECASE)
_UP_TO_LAST_STOP = re.compile(r".*(?:[.!?|]\s+|\n\s*)", re.DOTALL)
_STOP = re.compile(r"[.!?]+(?=\s|$)|(?=\n)")
_CONTEXT = 110


def readable(text: str, offsets: list[list[int]]) -> tuple[str, list[list[int]]]:
    """With `<br />` and `&#34;` as their writer saw them, and the offsets moved to match. -1 stays."""
    if not _MARKUP.search(text):
        return text, offsets
    positions = np.arange(len(text) + 1)
    shown = CleanText(text, positions[:-1], positions[1:]).replaced(
        _MARKUP, lambda match: "\n" if match[0][0] == "<" else html.unescape(match[0])
    )
    return shown.text, np.where(np.array(offsets) < 0, -1, np.searchsorted(shown.starts, offsets)).tolist()


def excerpt(text: str, offsets: Sequence[int]) -> tuple[int, int]:
    """The sentences that hold the offsets, cut at a space where they run on."""
    marked = [offset for offset in offsets if offset >= 0] or [0]
    first, last = min(marked), max(marked)
    start, end = max(0, first - _CONTEXT), last + _CONTEXT
    if stop := _UP_TO_LAST_STOP.match(text, start, first):
        start = stop.end()
    elif start:
        start = text.find(" ", start, first) + 1 or start
    if stop := _STOP.search(text, last, end):
        return start, stop.end()
    return start, len(text) if end >= len(text) else max(last, text.rfind(" ", last, end))


def pieces(text: str, offsets: Sequence[int]) -> list[tuple[str, str]]:
    """The excerpt in pieces, each marked "aspect", "opinion" or ""."""
    start, end = excerpt(text, offsets)
    spans = {"aspect": range(*offsets[:2]), "opinion": range(*offsets[2:])}
    cuts = sorted({start, end, *(offset for offset in offsets if offset >= 0)})
    return [
        (text[left:right], next((kind for kind, span in spans.items() if left in span), ""))
        for left, right in pairwise(cuts)
    ]
