"""Three lines a record: the sentence with `$T$` in place of the aspect, the aspect, and the label."""

import re
from collections.abc import Iterator

from hf_absa.data.examples import Annotation, Example, read_label
from hf_absa.data.formats.base import Format, filled_lines

_BRACKETS = {"LRB": "(", "RRB": ")", "LSB": "[", "RSB": "]", "LCB": "{", "RCB": "}"}
_BRACKET = re.compile(f"-({'|'.join(_BRACKETS)})-", re.IGNORECASE)


def _records(content: str) -> Iterator[tuple[int, list[str]]]:
    record: list[tuple[int, str]] = []
    for number, line in filled_lines(content):
        # A sentence always starts a record, so that one missing line does not spoil all that follow.
        if len(record) == 3 or (record and "$T$" in line):
            yield record[0][0], [text for _, text in record]
            record = []
        record.append(
            (number, _BRACKET.sub(lambda match: _BRACKETS[match[1].upper()], " ".join(line.split())))
        )
    if record:
        yield record[0][0], [text for _, text in record]


def _read(lines: list[str]) -> Example:
    if len(lines) != 3:
        raise ValueError("expected three lines: the sentence, the aspect and the label")
    sentence, aspect, label = lines
    if "$T$" in sentence:
        start = sentence.index("$T$")  # where there are several, the label is about all of them
    elif len(matches := list(re.finditer(rf"(?<!\w){re.escape(aspect)}(?!\w)", sentence))) == 1:
        start = matches[0].start()
    else:
        raise ValueError(f"the sentence has no $T$, and {aspect!r} occurs in it {len(matches)} times")
    annotation = Annotation((start, start + len(aspect)), None, read_label(label))
    return Example(sentence.replace("$T$", aspect), (annotation,))


def _recognises(content: str) -> bool:
    return bool(re.search(r"\$T\$.*\n+.+\n+[ \t]*[-+]?\w{1,8}[ \t]*$", content, re.M))


DOLLAR_T = Format("$T$", _recognises, _records, _read, one_aspect_per_record=True)
