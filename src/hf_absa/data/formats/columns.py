"""One label a row: a plain table (`text, aspect, opinion, label`) or SetFit's columns."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from hf_absa.core.schema import NOT_MENTIONED, Span
from hf_absa.data.examples import Annotation, Example, label_of, read_label
from hf_absa.data.formats.base import Examples, Format, Records, Report
from hf_absa.data.formats.findings import NOT_MENTIONED_REASON
from hf_absa.data.offsets import only_occurrence, recounted_spans, trimmed, whole_number
from hf_absa.data.tables_rows import cell_text, plain_name

# The names that each column can have, in order of preference.
NAMES = {
    "text": ("text", "sentence", "review_text", "review"),
    "aspect": ("aspect", "aspect_term", "span", "term", "target"),
    "opinion": ("opinion", "opinion_term"),
    "label": ("label", "polarity", "sentiment"),
    "aspect_start": ("aspect_start", "start", "from"),
    "aspect_end": ("aspect_end", "end", "to"),
    "opinion_start": ("opinion_start",),
    "opinion_end": ("opinion_end",),
    "ordinal": ("ordinal",),
}
_PARTS = ("aspect", "opinion")
Cells = dict[str, str]


@lru_cache(maxsize=64)
def find_columns(keys: tuple[str, ...]) -> dict[str, str]:
    """For each column that is there, the name it has in this file."""
    present = {plain_name(key): key for key in reversed(keys)}
    matches = {
        column: [present[name] for name in map(plain_name, names) if name in present]
        for column, names in NAMES.items()
    }
    return {column: found[0] for column, found in matches.items() if found}


def _is_table(record: Mapping[str, Any]) -> bool:
    columns = find_columns(tuple(record))
    has_part = any(part in columns or f"{part}_start" in columns for part in _PARTS)
    return has_part and "label" in columns and "text" in columns and _is_cell(record[columns["text"]])


def _is_setfit(record: Mapping[str, Any]) -> bool:
    return _is_table(record) and "ordinal" in find_columns(tuple(record))


def _is_cell(value: Any) -> bool:
    return not isinstance(value, list | dict)


def _read_all(records: Records, report: Report) -> Examples:
    rows = report.each(records, _cells)
    spellings = [(number, cells["label"]) for number, cells in rows]
    zeros = [number for number, label in spellings if label_of(label) == "neutral" and "0" in label]
    if zeros and not any(label_of(label) == "negative" for _, label in spellings):
        advice = "no row is -1, so the label 0 could mean negative or neutral; write the labels as words"
        report.problems.append((zeros[0], advice))
    return report.each(rows, lambda cells: _read(cells, report))


def _cells(record: Mapping[str, Any]) -> Cells:
    cells = dict.fromkeys(NAMES, "")
    for column, name in find_columns(tuple(record)).items():
        if not _is_cell(record[name]):
            raise ValueError(f"the {name} must be one value, not {record[name]!r:.40}; give each label a row")
        cells[column] = cell_text(record[name]) if column == "text" else cell_text(record[name]).strip()
    return cells


def _read(cells: Cells, report: Report) -> Example | None:
    text, label = cells["text"], cells["label"]
    is_marked = any(cells[part] or cells[f"{part}_start"] for part in _PARTS)
    if not text.strip():
        if is_marked or label:
            raise ValueError("the row has no text; repeat the text in each of its rows")
        report.leave_out("rows with neither a text nor a label")
        return None
    if label.lower() == NOT_MENTIONED:
        report.leave_out(NOT_MENTIONED_REASON)
        return None
    if not label:
        if is_marked:
            raise ValueError("the row has no label")
        return Example(text)
    return Example(text, (Annotation(_span(cells, "aspect"), _span(cells, "opinion"), read_label(label)),))


def _span(cells: Cells, part: str) -> Span | None:
    text, term, start, end = (cells[name] for name in ("text", part, f"{part}_start", f"{part}_end"))
    if term == "NULL" and term not in text:  # SemEval's word for an implicit aspect
        return None
    if start or end:
        end = end or str(whole_number(start) + len(term))
        return trimmed(text, recounted_spans(text, [(start, end, term)])[0])
    if not term:
        return None
    if part == "aspect" and cells["ordinal"]:
        return _nth_substring(text, term, whole_number(cells["ordinal"]))
    return only_occurrence(text, term, f"give its offsets as {part}_start and {part}_end")


def _nth_substring(text: str, term: str, ordinal: int) -> Span:
    start = -1
    for count in range(ordinal + 1):
        if (start := text.find(term, start + 1)) < 0:
            raise ValueError(
                f"{term!r:.60} occurs {count} times in this letter case, so no ordinal is {ordinal}"
            )
    return start, start + len(term)


SETFIT = Format("SetFit columns", _is_setfit, _read_all, one_aspect_per_record=True)
PLAIN_TABLE = Format("plain table", _is_table, _read_all, one_aspect_per_record=True)
