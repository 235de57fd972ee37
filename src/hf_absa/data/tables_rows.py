"""What every table reader gives back."""

import json
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, time
from typing import Any, NamedTuple


class Row(NamedTuple):
    """`cells` has every column, as text; a missing value is "". `problem` says why a row is unusable."""

    line: int
    cells: dict[str, str]
    problem: str | None = None

    @property
    def is_empty(self) -> bool:
        return not self.problem and not any(cell.strip() for cell in self.cells.values())


@dataclass(frozen=True)
class Table:
    """Each call of `rows` streams the file from its start.

    `unit` is what `Row.line` counts from 1: "line", "row" or "record". `notes` tells what was chosen or
    passed over, such as a sheet or a title.
    """

    columns: list[str]
    rows: Callable[[], Iterator[Row]]
    unit: str = "line"
    notes: tuple[str, ...] = ()

    def find(self, name: str) -> str | None:
        """The column of that name, whatever its letter case, spaces and underscores."""
        alike = (column for column in self.columns if plain_name(column) == plain_name(name))
        return name if name in self.columns else next(alike, None)


def plain_name(name: str) -> str:
    return "".join(character for character in name.casefold() if character.isalnum())


def cell_text(value: Any) -> str:
    """A typed value as a CSV file would hold it, so that every format gives the same cells."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    text = json.dumps(value, ensure_ascii=False, default=str) if isinstance(value, list) else str(value)
    # JSON can spell half a surrogate pair, which no file can hold.
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def flat_cells(record: dict[Any, Any], prefix: str = "") -> dict[str, str]:
    """`{"review": {"text": ...}}` gives the column `review.text`."""
    cells: dict[str, str] = {}
    for key, value in record.items():
        name = prefix + cell_text(key).strip()
        cells |= flat_cells(value, f"{name}.") if isinstance(value, dict) else {name: cell_text(value)}
    return cells
