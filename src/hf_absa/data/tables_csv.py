"""Delimited text, and plain lines."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any, TextIO

import clevercsv

from hf_absa.data.tables_header import SAMPLE_ROWS, Grid, count_titles, extent, grid_table, is_header
from hf_absa.data.tables_rows import Row, Table

_SAMPLE_CHARACTERS = 50_000
_LONGEST_CELL = 20_000_000
_NO_SEPARATOR = "\x1f"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n')


def delimited_table(open_file: Callable[[], TextIO], named_as_table: bool) -> Table:
    """Unless its name says that it is a table, a file is one only if it clearly looks like one."""
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    with open_file() as file:
        dialect = _dialect("".join(file.readlines(_SAMPLE_CHARACTERS))[: 4 * _SAMPLE_CHARACTERS])
    sample = [cells for _, cells in islice(_grid(open_file, dialect), SAMPLE_ROWS) if extent(cells)]
    if _has_columns(sample, dialect["delimiter"], named_as_table):
        dialect["skipinitialspace"] = all(cell[:1] == " " for cell in sample[count_titles(sample)][1:])
        return grid_table(lambda: (row for row in _grid(open_file, dialect) if row[1]), "line")
    if named_as_table:
        return grid_table(partial(_grid, open_file, dialect | {"delimiter": _NO_SEPARATOR}), "line")
    return Table(["text"], partial(_plain_lines, open_file))


def _dialect(sample: str) -> dict[str, Any]:
    if hint := _EXCEL_HINT.match(sample):
        return {"delimiter": hint[1]}
    found = clevercsv.Sniffer().sniff(sample.replace("\0", " "), delimiters=[",", ";", "\t", "|"])
    delimiter = found.delimiter if found else None
    escapechar = "\\" if found and found.escapechar == "\\" else None
    return {"delimiter": delimiter or ",", "escapechar": escapechar}


def _has_columns(rows: list[list[str]], delimiter: str, named_as_table: bool) -> bool:
    """False where the separators are only the commas of sentences."""
    if not rows or (named_as_table and len(rows[0]) > 1):
        return bool(rows)
    body = rows[count_titles(rows) :]
    width, agreeing = Counter(map(len, body)).most_common(1)[0]
    is_prose = delimiter != "\t" and any(cell[:1] == " " for cell in body[0][1:])
    is_regular = width > 1 and len(body[0]) == width and len(body) > 1 and agreeing >= 0.8 * len(body)
    return is_regular and not is_prose and (is_header(body[0]) or delimiter == "\t")


def _grid(open_file: Callable[[], TextIO], dialect: dict[str, Any]) -> Grid:
    """A quotation mark that does not close its cell is plain text, and swallows no later row."""
    with open_file() as file:
        waiting: deque[str] = deque()
        taken: list[str] = []

        def next_line() -> str:
            if line := waiting.popleft() if waiting else file.readline():
                taken.append(line)
            return line

        number, empty_lines = 1, 0
        while True:
            taken.clear()
            try:
                cells = next(csv.reader(iter(next_line, ""), strict=True, **dialect), None)
            except csv.Error:
                waiting.extendleft(reversed(taken[1:]))
                del taken[1:]
                cells = _loose_cells(taken[0].rstrip("\n"), dialect["delimiter"])
            if cells is None:
                return
            if len(taken) == 1 and not taken[0].strip(" \n"):
                empty_lines += 1  # those that end the file are no rows
            elif number > 1 or not _EXCEL_HINT.match(taken[0]):
                yield from ((line, []) for line in range(number - empty_lines, number))
                yield number, cells
                empty_lines = 0
            number += len(taken)


def _loose_cells(line: str, delimiter: str) -> list[str]:
    """Marks around a whole cell still quote it; all others are kept."""
    mark = re.escape(delimiter)
    cells = re.findall(rf'(?:"((?:[^"]|"")*+)" *|([^{mark}]*)){mark}', line + delimiter)
    return [quoted.replace('""', '"') or bare for quoted, bare in cells]


def _plain_lines(open_file: Callable[[], TextIO]) -> Iterator[Row]:
    with open_file() as file:
        for number, line in enumerate(file, start=1):
            yield Row(number, {"text": line.removesuffix("\n")})
