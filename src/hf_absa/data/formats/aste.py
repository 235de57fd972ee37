"""ASTE-Data-V2 and DMASTE: `Crisp fries .####[([1], [0], 'POS')]`.

V2 lists every word of a span and DMASTE its first and last, so both are read as first to last.
"""

import ast
import re
from typing import Any

from hf_absa.core.schema import Span
from hf_absa.data.examples import Annotation, Example, read_label
from hf_absa.data.formats.base import Format, Report, one_by_one
from hf_absa.data.offsets import JoinedWords

_LINE = re.compile(r"(.*)####\s*(\[[^#]*\])\s*(?:####.*)?")
_START_OF_TRIPLETS = re.compile(r"####\s*\[")
_LIST = "a list such as [([1], [0], 'POS')]"


def _read(line: str, _: Report) -> Example:
    if not (match := _LINE.fullmatch(line.strip())):
        raise ValueError(f"expected words, ####, and {_LIST}")
    try:
        triplets = ast.literal_eval(" ".join(match[2].split()))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        triplets = None
    if not isinstance(triplets, list) or not all(map(_is_triplet, triplets)):
        raise ValueError(f"the part after #### is not {_LIST}")
    words = JoinedWords(match[1].split())

    def span(indices: list[int]) -> Span:
        return words.span(min(indices), max(indices) + 1)

    annotations = [
        Annotation(None if aspect == [-1] else span(aspect), span(opinion), read_label(label))
        for aspect, opinion, label in triplets
    ]
    return Example(words.text, tuple(annotations))


def _is_triplet(value: Any) -> bool:
    is_three = isinstance(value, tuple | list) and len(value) == 3
    return is_three and all(isinstance(indices, list) and indices for indices in value[:2])


ASTE = Format("ASTE", lambda line: bool(_START_OF_TRIPLETS.search(line)), one_by_one(_read))
