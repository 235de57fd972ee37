"""ASTE-Data-V2 and DMASTE: `Crisp fries .####[([1], [0], 'POS')]`.

V2 lists every word of a span and DMASTE its first and last, so both are read as first to last.
"""

import ast
import re

from hf_absa.core.schema import Span
from hf_absa.data.examples import Annotation, Example, read_label, words_to_characters
from hf_absa.data.formats.base import Format, filled_lines

_LINE = re.compile(r"(.*)####\s*(\[[^#]*\])\s*(?:####.*)?")


def _read(line: str) -> Example:
    if not (match := _LINE.fullmatch(line.strip())):
        raise ValueError("expected words, ####, and a list such as [([1], [0], 'POS')]")
    try:
        triplets = ast.literal_eval(match[2])
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise ValueError("the part after #### is not a list such as [([1], [0], 'POS')]") from error
    words = match[1].split()

    def span(indices: list[int]) -> Span:
        return words_to_characters(words, min(indices), max(indices) + 1)

    annotations = [
        Annotation(None if aspect == [-1] else span(aspect), span(opinion), read_label(label))
        for aspect, opinion, label in triplets
    ]
    return Example(" ".join(words), tuple(annotations))


ASTE = Format(
    "ASTE",
    lambda content: bool(re.search(r"####\s*\[(\]\s*$|\s*[(\[]\s*\[)", content, re.M)),
    filled_lines,
    _read,
)
