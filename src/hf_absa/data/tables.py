"""Streams the rows of a table: CSV, TSV, a workbook, JSON, JSON Lines, Parquet or plain lines."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pyarrow
import pyarrow.parquet
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from hf_absa.data.tables_csv import delimited_table
from hf_absa.data.tables_header import Grid, grid_table
from hf_absa.data.tables_json import json_table
from hf_absa.data.tables_rows import Row, Table, cell_text, flat_cells
from hf_absa.data.tables_text import detect_encoding, open_text, read_text

__all__ = ["Row", "Table", "open_table", "read_text"]

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_LARGEST_WORKBOOK = 2_000_000_000
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[{"\]])')


def open_table(path: str | Path, encoding: str | None = None, sheet: str | None = None) -> Table:
    """The format is recognised from the content; the name only settles what the content leaves open."""
    path = Path(path)
    with path.open("rb") as file:
        mark = file.read(4)
    is_text = mark != b"PAR1" and mark not in _WORKBOOK_MARKS
    encoding = encoding or (detect_encoding(path) if is_text else "")
    try:
        if is_text:
            return _text_table(path, encoding)
        return _parquet_table(path) if mark == b"PAR1" else _workbook_table(path, sheet)
    except (ValueError, RecursionError, CalamineError, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise ValueError(f"Cannot read {path}: {str(error).rstrip('.')}.") from None


def _text_table(path: Path, encoding: str) -> Table:
    open_file = partial(open_text, path, encoding)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    with open_file() as file:
        head = file.read(1000)
    named_as_lines = suffix in (".jsonl", ".ndjson")
    if suffix == ".json" or named_as_lines or _JSON_START.match(head):
        return json_table(open_file, named_as_lines)
    return delimited_table(open_file, named_as_table=suffix in (".csv", ".tsv", ".tab"))


def _parquet_table(path: Path) -> Table:
    flat = pyarrow.parquet.read_schema(path).empty_table()
    while any(pyarrow.types.is_struct(kind) for kind in flat.schema.types):
        flat = flat.flatten()
    empty = dict.fromkeys((name.strip() for name in flat.column_names), "")

    def rows() -> Iterator[Row]:
        with pyarrow.parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            records = (record for batch in file.iter_batches(1024) for record in batch.to_pylist())
            for number, record in enumerate(records, start=1):
                yield Row(number, empty | flat_cells(record))

    return Table(list(empty), rows, "row")


def _workbook_table(path: Path, name: str | None) -> Table:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _LARGEST_WORKBOOK:
                raise ValueError("a workbook is read up to 2 GB unpacked. Save the sheet as CSV")
    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    if name is not None and name not in book.sheet_names:
        raise ValueError(f"it has no sheet {name!r}. Choose from: {', '.join(book.sheet_names)}")
    shown = [
        about.name
        for about in book.sheets_metadata
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet
    ]
    sheets = (book.get_sheet_by_name(each, load_merged_cells=False) for each in ([name] if name else shown))
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)

    def grid() -> Grid:
        for number, cells in enumerate(sheet.iter_rows() if sheet.height else (), start=1):
            yield number, [cell_text(cell) for cell in cells]

    note = f"Reading the largest sheet, {sheet.name!r}, of: {', '.join(shown)}."
    return grid_table(grid, "row", (note,) if len(shown) > 1 and not name else ())
