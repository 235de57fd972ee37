"""JSON Lines, a JSON array, or an object that holds the records or the columns."""

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TextIO

from hf_absa.data.tables_rows import Row, Table, flat_cells

# Values with their line numbers. A broken line comes as its error.
Records = Iterator[tuple[int, Any]]
MOST_COLUMNS = 16_384
_BLOCK, _LONGEST_RECORD, _LARGEST_OBJECT = 1 << 16, 20_000_000, 500_000_000
_BETWEEN_ITEMS = re.compile(r"[\s,]*")
_decoder = json.JSONDecoder(strict=False)


def json_table(open_file: Callable[[], TextIO], named_as_lines: bool) -> Table:
    with open_file() as file:
        head = file.read(_BLOCK).lstrip()
    if head.startswith("["):
        return _table(partial(_array_items, open_file), "line")
    if named_as_lines or re.search(r"}[ \t]*\n\s*{", head):
        return _table(partial(_lines, open_file), "line")
    with open_file() as file:
        content = file.read(_LARGEST_OBJECT + 1)
    if len(content) > _LARGEST_OBJECT:
        raise ValueError("a single JSON object is read up to 500 MB. Save it as JSON Lines")
    try:
        records = _held_records(_decoder.decode(content))
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            return _table(partial(_lines, open_file), "line")
        raise ValueError(f"line {error.lineno} is not valid JSON ({error.msg})") from None
    return _table(lambda: enumerate(records, start=1), "record")


def _table(records: Callable[[], Records], unit: str) -> Table:
    empty: dict[str, str] = {}
    for _, record in records():
        empty |= dict.fromkeys(_cells(record), "")
        if len(empty) > MOST_COLUMNS:
            raise ValueError(f"it has over {MOST_COLUMNS:,} different keys. Save it as a list of records")

    def rows() -> Iterator[Row]:
        for line, record in records():
            yield Row(line, empty | _cells(record), str(record) if isinstance(record, ValueError) else None)

    return Table(list(empty), rows, unit)


def _cells(record: Any) -> dict[str, str]:
    if record is None or isinstance(record, ValueError):
        return {}
    return flat_cells(record if isinstance(record, dict) else {"text": record})


def _lines(open_file: Callable[[], TextIO]) -> Records:
    with open_file() as file:
        for number, line in enumerate(file, start=1):
            try:
                if line.strip():
                    yield number, _decoder.decode(line.strip().removesuffix(","))
            except (ValueError, RecursionError) as error:
                yield number, ValueError(f"not valid JSON ({getattr(error, 'msg', error)})")


def _array_items(open_file: Callable[[], TextIO]) -> Records:
    with open_file() as file:
        before, _, buffer = file.read(_BLOCK).partition("[")
        line, at = before.count("\n") + 1, 0
        while True:
            start = _BETWEEN_ITEMS.match(buffer, at).end()  # type: ignore[union-attr]
            line, at = line + buffer.count("\n", at, start), start
            if buffer.startswith("]", at):
                if (buffer[at + 1 :] + file.read(_BLOCK)).strip():
                    raise ValueError(f"more follows the closing ] on line {line}. Save one list of records")
                return
            try:
                item, end = _decoder.raw_decode(buffer, at)
            except json.JSONDecodeError:
                end = len(buffer)
            if end < len(buffer):
                yield line, item
                line, at = line + buffer.count("\n", at, end), end
                continue
            more = file.read(max(_BLOCK, len(buffer) - at))
            if not more or len(buffer) - at > _LONGEST_RECORD:
                raise ValueError(f"the JSON is broken or cut short from line {line} on")
            buffer, at = buffer[at:] + more, 0


def _held_records(document: Any) -> list[Any]:
    """From `{"reviews": [...]}`, from the layouts of `DataFrame.to_json`, or from one record."""
    if not isinstance(document, dict) or not document:
        return []
    if lists := list(_record_lists(document)):
        return max(lists, key=len) if "schema" not in document else document.get("data", [])
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [dict(zip(document["columns"], cells, strict=False)) for cells in document["data"]]
    values = list(document.values())
    if all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        return [dict(zip(document, cells, strict=True)) for cells in zip(*values, strict=True)]
    if not all(isinstance(value, dict) for value in values):
        return [document]
    if all(key.isdigit() for key in values[0]):
        return [{name: column.get(key) for name, column in document.items()} for key in values[0]]
    return values


def _record_lists(document: dict[str, Any]) -> Iterator[list[Any]]:
    for value in document.values():
        if isinstance(value, dict):
            yield from _record_lists(value)
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            yield value
