"""Recognises the column that holds the reviews."""

import re
from itertools import islice

from hf_absa.data.tables import Table

_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 2000, 1000
# Whole words only, which leaves out codes and addresses. Chinese and Japanese have no spaces between words.
_WORD = re.compile(r"[\u2e80-\u9fff]{1,2}|(?<![^\s(\"“,])[^\W\d_][^\s\d_@/,]*+(?![^\s,])")
_NAME_WEIGHT, _WORDS_OF_NAMES = 0.25, 0.75
_CLEAR_LEAD = 2.5
_WORDS_OF_PROSE = 10


def find_text_column(table: Table) -> str:
    """The column with by far the most different words, if no other column holds prose too."""
    if len(table.columns) == 1:
        return table.columns[0]
    sample = [row.cells for row in islice((row for row in table.rows() if not row.is_empty), _SAMPLE_ROWS)]
    # Each value counts once: a product's long name is repeated, and reviews are not.
    values = {name: {cells[name][:_SAMPLE_CHARACTERS] for cells in sample} - {""} for name in table.columns}
    words = {name: sum(map(_word_count, values[name])) for name in table.columns}
    worded = [name for name in table.columns if words[name] > _WORDS_OF_NAMES * len(values[name])]
    # Single words, such as user names, count only where no column has more.
    worded = [
        name for name in worded if any(" " in value or not value.isascii() for value in values[name])
    ] or worded
    if not worded:
        raise ValueError(
            f"No column holds text. Name one with --text-column: {', '.join(map(repr, table.columns))}."
        )
    most = max(words[name] for name in worded)

    def is_candidate(name: str) -> bool:
        is_prose = words[name] >= _WORDS_OF_PROSE * len(values[name]) and 10 * len(values[name]) > len(sample)
        return is_prose or _CLEAR_LEAD * words[name] > most

    candidates = sorted(filter(is_candidate, worded), key=lambda name: -words[name])
    if len(candidates) > 1:
        raise ValueError(
            f"Several columns could hold the reviews: {', '.join(map(repr, candidates))}. "
            "Choose one with --text-column."
        )
    return candidates[0]


def _word_count(text: str) -> float:
    return sum(_NAME_WEIGHT if word.istitle() else 1 for word in _WORD.findall(text))
