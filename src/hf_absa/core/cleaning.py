"""Removes markup and typographic noise from text, and remembers where each character came from."""

import html
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

# Longer runs without a space are broken up: they would cost spaCy quadratic time and overflow a window.
MAX_WORD_CHARACTERS = 48

_TAGS = (
    "a|article|b|blockquote|body|br|center|code|div|em|font|h[1-6]|hr|html|i|img|li|mark|ol|p|pre|section|"
    "small|span|strong|sub|sup|table|tbody|td|th|thead|tr|u|ul"
)
# Without an `=` or a closing slash, "<a bit slow>" is text.
_TAG = re.compile(
    rf"</?(?:{_TAGS})(?:\s[^<>=]{{0,60}}=[^<>]{{0,500}}|\s[^<>]{{0,60}}/|\s{{0,9}}/?)>", re.IGNORECASE
)
# Review sites put this in front of the text, and "Not Verified" would read as a complaint.
_BADGE = re.compile(r"^\W{0,8}(?:trip |not |un)?verified(?: review| purchase| buyer)? ?\|", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:amp;){0,3}(#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,31});", re.IGNORECASE)
_UNUSUAL_CHARACTER = re.compile(r"[^\s -~][\u0300-\u036f]{0,30}|[!-~][\u0300-\u036f]{1,30}|(?<=\w)`(?=\w)")
# Corpora write "don 't" and "it ' s".
_CLITIC = r"(?:t|s|m|d|re|ve|ll)(?![\w'-])"
_SPACE_IN_CONTRACTION = re.compile(rf"(?<=\w) (?=' ?{_CLITIC})|(?<=\w ') (?={_CLITIC})", re.IGNORECASE)
_DECORATION = re.compile(r"[*#_~=|]{2,}|\b_|_\b")
_MISSING_SPACE = re.compile(
    r"(?<=[^\W\d][^\W\d][.:])(?=[^\W\d]\S)|(?<=\.\.|.[,;!?)])(?=[^\W\d])|(?<=\w)(?=\()"
)
_STOP_BEFORE_ONE_LETTER = re.compile(r"(?<=[^\W\d][^\W\d]\.)(?=[^\W\d]\s)|(?<=\d\.)(?=[^\W\d])")
_LONG_RUN = re.compile(rf"\S{{{MAX_WORD_CHARACTERS + 1},}}")
_PIECE_OF_RUN = re.compile(rf".{{1,{MAX_WORD_CHARACTERS}}}(?:\b|$)|.{{{MAX_WORD_CHARACTERS}}}")
_PLAIN_MARKS = str.maketrans("‘’‚‛´`ʼ“”„‟‐‑", "'''''''\"\"\"\"--")

Edit = tuple[int, int, str]


@dataclass(frozen=True)
class CleanText:
    """`text[i]` stands for `original[starts[i]:ends[i]]`."""

    text: str
    starts: np.ndarray
    ends: np.ndarray

    def edited(self, edits: list[Edit]) -> "CleanText":
        """Applies ordered, disjoint `(start, end, replacement)` edits. Only spaces may be inserted."""
        if not edits:
            return self
        pieces, firsts, lasts = [], list[int](), list[int]()
        position = 0
        for start, end, replacement in [*edits, (len(self.text), len(self.text), "")]:
            pieces += [self.text[position:start], replacement]
            firsts += [*range(position, start), *[start] * len(replacement)]
            lasts += [*range(position, start), *[end - 1] * len(replacement)]
            position = end
        return CleanText("".join(pieces), self.starts[firsts], self.ends[lasts])

    def replaced(self, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]) -> "CleanText":
        edits = ((match, replace(match)) for match in pattern.finditer(self.text))
        return self.edited([(*match.span(), new) for match, new in edits if new != match[0]])


def clean(text: str) -> CleanText:
    positions = np.arange(len(text) + 1)
    result = CleanText(text, positions[:-1], positions[1:])
    result = result.replaced(_BADGE, _space).replaced(_TAG, _space)
    result = result.replaced(_ENTITY, _unescaped)
    result = result.replaced(_UNUSUAL_CHARACTER, _plain)
    result = result.replaced(_SPACE_IN_CONTRACTION, lambda _: "")
    for pattern in (_DECORATION, _MISSING_SPACE, _STOP_BEFORE_ONE_LETTER):
        result = result.replaced(pattern, _space)
    breaks = [
        run.start() + piece.start()
        for run in _LONG_RUN.finditer(result.text)
        for piece in _PIECE_OF_RUN.finditer(run[0])
        if piece.start()
    ]
    return result.edited([(position, position, " ") for position in breaks])


def lower_in_place(text: str) -> str:
    """Lower case of the same length, so that offsets still hold."""
    return text.replace("İ", "I").lower()


def _space(_: re.Match[str]) -> str:
    return " "


def _unescaped(match: re.Match[str]) -> str:
    for entity in (f"&{match[1]};", f"&{match[1].lower()};"):
        if len(character := html.unescape(entity)) <= 2:
            return character
    return match[0]


def _plain(match: re.Match[str]) -> str:
    category = unicodedata.category(match[0][0])
    if category == "Cf" or "\ufe00" <= match[0][0] <= "\ufe0f":
        return ""
    if category in ("Cc", "Cs"):
        return " "
    # NFKC folds full-width and styled letters, but would also turn "Echo™" into "EchoTM".
    return unicodedata.normalize("NFKC" if category[0] in "LP" else "NFC", match[0].translate(_PLAIN_MARKS))
