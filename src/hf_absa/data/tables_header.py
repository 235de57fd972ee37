"""Finds the header in a grid of cells, as CSV files and sheets have them."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import dropwhile, islice

from hf_absa.data.tables_rows import Row, Table

# Rows of cells, each with the number of the line on which it starts.
Grid = Iterator[tuple[int, list[str]]]
SAMPLE_ROWS = 200
_MOST_TITLE_ROWS, _MOST_TITLES_OF_ONE_COLUMN, _MOST_NAME_WORDS = 20, 5, 8
_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d\s.,:/TZ+-]*")
_NAME_OF_TEXTS = r"(review|text|comment|feedback|sentence|response|answer|opinion|content|body|message)s?"


def grid_table(grid: Callable[[], Grid], unit: str, notes: tuple[str, ...] = ()) -> Table:
    sample = list(islice(((line, cells) for line, cells in grid() if extent(cells)), SAMPLE_ROWS))
    if not sample:
        return Table([], lambda: iter(()), unit, notes)
    top = [cells for _, cells in sample]
    if max(map(extent, top)) == 1:
        titles, has_header = _single_header([cells[0].strip() for cells in top])
    else:
        titles = count_titles(top)
        has_header = is_header(top[titles])
    first_line, first = sample[titles]
    width = max(extent(first), _usual_extent(top[titles:]))
    columns = _column_names(first if has_header else [], width)
    if titles:
        notes += (f"The table starts at {unit} {first_line}; what stands above it is taken as a title.",)
    if not has_header:
        notes += (f"{unit.capitalize()} {first_line} looks like data, so the columns are named by number.",)

    def rows() -> Iterator[Row]:
        for line, cells in dropwhile(lambda row: row[0] < first_line + has_header, grid()):
            problem = None
            if extent(cells) > max(width, len(first)):
                problem = f"it has {extent(cells)} cells and the table has {width} columns"
            yield Row(line, dict(zip(columns, cells + [""] * width, strict=False)), problem)

    return Table(columns, rows, unit, notes)


def count_titles(rows: Sequence[list[str]]) -> int:
    """How many rows stand above the table: narrow ones, and lines such as `Exported:,May`."""
    usual = _usual_extent(rows)
    for position, cells in enumerate(rows[:_MOST_TITLE_ROWS]):
        filled = [cell.strip() for cell in cells if cell.strip()]
        is_remark = len(filled) <= 2 and filled[0].endswith(":") and not filled[-1].endswith(":")
        is_narrow = extent(cells) < usual and (len(filled) <= 2 or 2 * len(filled) <= usual)
        if not is_remark and not is_narrow:
            # Where no header follows, a narrow first row is the header, with its last names left out.
            return position if is_header(cells) or len(rows[0]) < 2 else 0
    return 0


def is_header(cells: list[str]) -> bool:
    """Names, or a survey's questions, and not values."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    sentences = sum(
        not re.search(r"[?:]", cell[-3:])
        and (len(cell.split()) > _MOST_NAME_WORDS or (len(cell.split()) > 2 and cell.endswith((".", "!"))))
        for cell in filled
    )
    numbers = sum(bool(_NUMBER_OR_DATE.fullmatch(cell)) for cell in filled)
    return 2 * (sentences + numbers) < len(filled) and not (sentences and numbers)


def extent(cells: list[str]) -> int:
    """The number of cells up to the last filled one."""
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1].strip()), 0)


def _single_header(cells: list[str]) -> tuple[int, bool]:
    """The title rows of a single column, and whether it has a header. No shape tells, so the words must."""
    for position, cell in enumerate(cells[:_MOST_TITLES_OF_ONE_COLUMN]):
        if re.fullmatch(rf"{_NAME_OF_TEXTS}([ _]?text)?", cell, re.IGNORECASE):
            return position, True
    is_name = re.search(rf"\b{_NAME_OF_TEXTS}\b|\w_\w|[?:]$", cells[0], re.IGNORECASE)
    return 0, bool(is_name) and is_header(cells[:1])


def _usual_extent(rows: Sequence[list[str]]) -> int:
    counts = Counter(map(extent, rows))
    return max(counts, key=lambda width: (counts[width], width))


def _column_names(header: list[str], width: int) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate((header + [""] * width)[:width], start=1):
        name = " ".join(cell.split()) or f"column {number}"
        while name in names:
            name += f" ({number})"
        names[name] = None
    return list(names)
