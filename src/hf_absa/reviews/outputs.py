"""Writes results, each file wholly or not at all."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

FORMATS = ("csv", "jsonl", "parquet")
_EXCEL_ROWS, _EXCEL_CELL = 1_048_575, 32_767
_CUT_MARK = " [cut here: Excel holds no more in a cell]"
_FORMULA_START = r"\s*[=+\-@＝＋－＠]"
_NUMBER = r"[+-]?\d+(\.\d+)?"
_PAGE_ROWS = 20_000
logger = logging.getLogger(__name__)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` once it is whole."""
    unfinished = path.with_name(f".{path.name}.unfinished")
    try:
        yield unfinished
        try:
            unfinished.replace(path)
        except PermissionError as error:
            raise OSError(
                f"Cannot replace {path}. If it is open in Excel, close it and run again."
            ) from error
    finally:
        unfinished.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as unfinished:
        unfinished.write_text(text, encoding="utf-8", newline="")


def write_frame(path: Path, frame: pd.DataFrame) -> None:
    """In the format that the name says. Only CSV alters any text."""
    pages = (frame[start : start + _PAGE_ROWS] for start in range(0, len(frame) or 1, _PAGE_ROWS))
    if path.suffix == ".csv":
        return write_csv(path, pages)
    with replacing(path) as unfinished:
        if path.suffix == ".parquet":
            return frame.to_parquet(unfinished, index=False)
        with unfinished.open("w", encoding="utf-8", newline="") as file:
            file.writelines(page.to_json(orient="records", lines=True) for page in pages if len(page))


def write_csv(path: Path, pages: Iterable[pd.DataFrame]) -> None:
    """For Excel: UTF-8 with its mark, and no cell that would run as a formula."""
    rows = 0
    with replacing(path) as unfinished, unfinished.open("w", encoding="utf-8-sig", newline="") as file:
        for number, page in enumerate(pages):
            texts = {name: _as_text(page[name]) for name in page.select_dtypes(["str", "object"])}
            safe = pd.DataFrame({name: texts.get(name, page[name]) for name in page})
            header = number == 0 and list(_as_text(page.columns.to_series()))
            safe.to_csv(file, header=header, index=False, lineterminator="\r\n")
            rows += len(page)
    if rows > _EXCEL_ROWS:
        logger.warning(
            f"{path} has {rows:,} rows, and an Excel sheet shows {_EXCEL_ROWS:,}. Use --format parquet."
        )


def _as_text(cells: pd.Series) -> pd.Series:
    cells = cells.astype("str").str.replace("\0", " ")
    cells = cells.mask(cells.str.match(_FORMULA_START) & ~cells.str.fullmatch(_NUMBER), "'" + cells)
    return cells.mask(cells.str.len() > _EXCEL_CELL, cells.str[: _EXCEL_CELL - 1000] + _CUT_MARK)
