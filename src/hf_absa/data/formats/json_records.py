"""The records of a JSON file, nested as they are, with their line numbers."""

import json
import re
from collections.abc import Iterator
from typing import Any

from hf_absa.data.formats.base import filled_lines

_BETWEEN_RECORDS = re.compile(r"[\s,]*")
_decoder = json.JSONDecoder(strict=False)


def json_records(content: str) -> Iterator[tuple[int, Any]]:
    """From arrays, JSON Lines or a single object. A broken record comes back as its error."""
    position, counted, line, in_array = 0, 0, 1, False
    while True:
        position = _BETWEEN_RECORDS.match(content, position).end()  # type: ignore[union-attr]
        line, counted = line + content.count("\n", counted, position), position
        if position == len(content):
            if in_array:
                yield line, ValueError("the file ends before its closing ]")
            return
        if content[position] == ("]" if in_array else "["):
            position, in_array = position + 1, not in_array
            continue
        try:
            record, position = _decoder.raw_decode(content, position)
        except (ValueError, RecursionError) as error:
            if in_array or content[position:].partition("\n")[0].strip() == "{":
                reason = f"not valid JSON ({_reason(error)}), so nothing after it was read"
                yield getattr(error, "lineno", line), ValueError(reason)
            else:
                # An error costs a pass over all that precedes it, so the rest is read line by line.
                yield from ((line + at - 1, _line(text)) for at, text in filled_lines(content[position:]))
            return
        yield line, _as_record(record)


def _line(text: str) -> Any:
    try:
        return _as_record(_decoder.decode(text.strip().removesuffix(",")))
    except (ValueError, RecursionError) as error:
        return ValueError(f"not valid JSON ({_reason(error)})")


def _as_record(value: Any) -> Any:
    return value if isinstance(value, dict) else ValueError(f"expected a JSON object, not {value!r:.40}")


def _reason(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.removesuffix(' at')} at column {error.colno}"
    return "it is nested too deeply, or holds too long a number"
