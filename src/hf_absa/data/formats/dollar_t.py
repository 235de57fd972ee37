"""Three lines a record: the sentence with `$T$` in place of the aspect, the aspect, and the label."""

import re
from collections.abc import Iterator

from hf_absa.data.examples import Annotation, Example, label_of, read_label
from hf_absa.data.formats.base import Format, Report, filled_lines, one_by_one
from hf_absa.data.offsets import only_occurrence

_BRACKETS = {"LRB": "(", "RRB": ")", "LSB": "[", "RSB": "]", "LCB": "{", "RCB": "}"}
_BRACKET = re.compile(f"-({'|'.join(_BRACKETS)})-", re.IGNORECASE)


def three_lines(content: str) -> Iterator[tuple[int, list[str]]]:
    first = 0
    lines: list[str] = []
    for number, line in filled_lines(content):
        # A sentence always starts a record, so that one missing line does not spoil all that follow.
        if len(lines) == 3 or (lines and "$T$" in line):
            yield first, lines
            lines = []
        first = first if lines else number
        lines.append(_BRACKET.sub(lambda match: _BRACKETS[match[1].upper()], " ".join(line.split())))
    if lines:
        yield first, lines


def _read(lines: list[str], _: Report) -> Example:
    if len(lines) != 3:
        raise ValueError("expected three lines: the sentence, the aspect and the label")
    sentence, aspect, label = lines
    if (start := sentence.find("$T$")) >= 0:  # where there are several, the label is about all of them
        span = start, start + len(aspect)
    else:
        span = only_occurrence(sentence, aspect, "write $T$ in its place")
    return Example(sentence.replace("$T$", aspect), (Annotation(span, None, read_label(label)),))


def _recognises(lines: list[str]) -> bool:
    return len(lines) == 3 and ("$T$" in lines[0] or label_of(lines[2]) is not None)


DOLLAR_T = Format("$T$", _recognises, one_by_one(_read), one_aspect_per_record=True)
