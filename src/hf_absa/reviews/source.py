"""Picks the reviews, with their ids, dates and groups, out of a table."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from hf_absa.core.schema import MAX_CHARACTERS, Finding
from hf_absa.data.tables import Row, Table
from hf_absa.reviews.dates import date_order, read_date
from hf_absa.reviews.text_column import find_text_column

ANALYSED, BLANK, OTHER_LANGUAGE, FAILED = "analysed", "blank", "other_language", "failed"
MOST_ROWS = 5_000_000
_OWN_COLUMNS = {*Finding.__annotations__, "row", "topic", "status", "reason", "date", "text"}
logger = logging.getLogger(__name__)


class Review(NamedTuple):
    """`status` is set where the row needs no model. `kept` holds its id and its groups."""

    text: str
    status: str | None
    reason: str
    date: str | None
    kept: list[str]


@dataclass(frozen=True)
class Selection:
    """Which columns and rows of a table to use."""

    text_column: str | None = None
    id_column: str | None = None
    date_column: str | None = None
    group_by: Sequence[str] = ()
    date_order: str | None = None
    limit: int | None = None

    @property
    def kept_columns(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [self.id_column, *self.group_by])))

    def settled(self, table: Table) -> "Selection":
        """With the table's own spelling of each name, and with nothing left to recognise."""
        rows = sum(1 for _ in islice(table.rows(), min(self.limit or MOST_ROWS + 1, MOST_ROWS + 1)))
        if not rows or not table.columns:
            raise ValueError("The input has no rows of reviews. Check that it is the right file.")
        if rows > MOST_ROWS:
            raise ValueError(f"A job takes up to {MOST_ROWS:,} rows. Split the file, or use --limit.")
        settled = replace(
            self,
            text_column=_column(table, self.text_column) if self.text_column else find_text_column(table),
            id_column=self.id_column and _column(table, self.id_column),
            date_column=self.date_column and _column(table, self.date_column),
            group_by=list(dict.fromkeys(_column(table, name) for name in self.group_by)),
        )
        for note in (*table.notes, f"Reading {rows:,} rows; the text is in column {settled.text_column!r}."):
            logger.info(note)
        return replace(settled, date_order=settled._checked_date_order(table))

    def reviews(self, table: Table) -> Iterator[Review]:
        return (self._review(row, table.unit) for row in islice(table.rows(), self.limit))

    def _review(self, row: Row, unit: str) -> Review:
        text = row.cells[str(self.text_column)]
        written = row.cells[self.date_column].strip() if self.date_column else ""
        day = read_date(written, self.date_order) if written else None
        status, reason = None, f"unreadable date {written[:40]!r}" if written and not day else ""
        if row.problem:
            status, reason = FAILED, f"{unit} {row.line}: {row.problem}"
        elif len(text) > MAX_CHARACTERS:
            status, reason = FAILED, f"it has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}"
        elif not text.strip():
            status = BLANK
        kept = [row.cells[name].strip() for name in self.kept_columns]
        return Review(text, status, reason, day.isoformat() if day else None, kept)

    def _checked_date_order(self, table: Table) -> str | None:
        if not (name := self.date_column):
            return None

        def values() -> Iterator[str]:
            return (row.cells[name] for row in table.rows() if row.cells[name].strip())

        order = self.date_order or date_order(values())
        sample = list(islice(values(), 1000))
        unreadable = [value for value in sample if not read_date(value, order)]
        if 2 * len(unreadable) > len(sample) or not sample:
            holds = f"values such as {unreadable[0][:40]!r}" if sample else "nothing"
            raise ValueError(f"Column {name!r} holds {holds}, not dates. Choose another --date-column.")
        return order


def output_name(column: str) -> str:
    """An input column's name in the results, where `label` or `score` is taken."""
    return f"input_{column}" if column.removeprefix("input_") in _OWN_COLUMNS else column


def _column(table: Table, name: str) -> str:
    if (found := table.find(name)) is None:
        raise ValueError(f"There is no column {name!r}. Choose from: {', '.join(map(repr, table.columns))}.")
    return found
