"""Reads a file of labels in any known format, recognised by its content."""

import gzip
import re
import zlib
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet

from hf_absa.data.dataset_rows import inspect_rows
from hf_absa.data.examples import Example
from hf_absa.data.formats.aste import ASTE
from hf_absa.data.formats.base import filled_lines
from hf_absa.data.formats.dollar_t import DOLLAR_T, three_lines
from hf_absa.data.formats.json_records import json_records
from hf_absa.data.formats.semeval import SEMEVAL, elements, is_semeval
from hf_absa.data.records import LabelFile, find_layout, read_records, unknown_layout
from hf_absa.data.tables import open_table, read_text

_PARQUET_MARK, _WORKBOOK_MARKS = b"PAR1", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Also after a stray first line, which is then named as a bad record.
_JSON_START = re.compile(r'\s*+(?:.*+\n)?(?:\[\s*+)?\{\s*+"')


def read_examples(path: str | Path) -> list[Example]:
    return inspect_file(path).whole()


def inspect_file(path: str | Path) -> LabelFile:
    source = str(path)
    with Path(path).open("rb") as file:
        mark = file.read(4)
    if mark in _WORKBOOK_MARKS:
        return _inspect_table(source)
    try:
        if mark == _PARQUET_MARK:
            # Not as a table of text cells, which would lose nested findings and the names of classes.
            return inspect_rows(pyarrow.parquet.read_table(source), source)
        return _inspect_text(read_text(path) if mark else "", source) or _inspect_table(source)
    except (pyarrow.ArrowException, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"Cannot read {path}: {error}") from None


def _inspect_text(content: str, source: str) -> LabelFile | None:
    if not content.strip():
        raise ValueError(f"{source} is empty.")
    records = list(json_records(content)) if _JSON_START.match(content) else []
    if layout := find_layout(records):
        lines = {line for line, _ in records}
        if len(lines) == len(records):
            return read_records(layout, records, source)
        # Exports often put every record on one line.
        unit = f"line {min(lines)}, record" if len(lines) == 1 else "record"
        return read_records(layout, enumerate((record for _, record in records), start=1), source, unit)
    if any(isinstance(record, dict) for _, record in records):
        return None  # perhaps a table, stored by columns or inside another object
    if is_semeval(content):
        return read_records(SEMEVAL, elements(content), source)
    for label_format, split in ((ASTE, filled_lines), (DOLLAR_T, three_lines)):
        if label_format.fits(split(content)):
            return read_records(label_format, split(content), source)
    if records:
        raise ValueError(f"{source}, line {records[0][0]}: {records[0][1]}")
    return None


def _inspect_table(source: str) -> LabelFile:
    table = open_table(source)
    if not (layout := find_layout([(0, dict.fromkeys(table.columns, ""))])):
        raise unknown_layout(source, table.columns)
    rows = [row for row in table.rows() if not row.is_empty]
    if not rows:
        raise ValueError(f"{source} has a header and no rows.")
    records = [(row.line, ValueError(row.problem) if row.problem else row.cells) for row in rows]
    return replace(read_records(layout, records, source, table.unit), notes=table.notes)
