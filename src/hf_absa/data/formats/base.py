"""What a label format provides."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from hf_absa.data.examples import Example

# A record, with the number of the line on which it starts.
Records = Iterable[tuple[int, Any]]


@dataclass(frozen=True)
class Format:
    """`read` turns one record into an example, or raises `ValueError` to say what is wrong with it."""

    name: str
    recognises: Callable[[str], bool]
    records: Callable[[str], Records]
    read: Callable[[Any], Example]
    one_aspect_per_record: bool = False


def filled_lines(content: str) -> Iterator[tuple[int, str]]:
    # Not `splitlines`, which would also break at characters such as U+2028 inside a review.
    return ((number, line) for number, line in enumerate(content.split("\n"), start=1) if line.strip())


def json_records(content: str) -> Iterator[tuple[int, Any]]:
    """The items of a JSON array, or the values of JSON Lines. A broken line comes back as its error."""
    decoder = json.JSONDecoder()
    in_array = content.lstrip().startswith("[")
    position, counted, line = content.index("[") + 1 if in_array else 0, 0, 1
    while True:
        while content[position : position + 1] in (" ", "\t", "\n", ","):
            position += 1
        if position >= len(content) and in_array:
            yield line, ValueError("the file ends before its closing ]")
        if position >= len(content) or (in_array and content[position] == "]"):
            return
        line, counted = line + content.count("\n", counted, position), position
        try:
            record, position = decoder.raw_decode(content, position)
        except json.JSONDecodeError as error:
            yield (
                line,
                ValueError(f"not valid JSON: {error.msg} at line {error.lineno}, column {error.colno}"),
            )
            if in_array:
                return
            position = content.find("\n", position) + 1 or len(content)
        else:
            yield line, record


def json_with_keys(*keys: str) -> Callable[[str], bool]:
    """Recognises JSON whose first readable record has all the keys."""

    def recognises(content: str) -> bool:
        if not content.lstrip().startswith(("[", "{")):
            return False
        first = next((record for _, record in json_records(content) if isinstance(record, dict)), {})
        return all(key in first for key in keys)

    return recognises
