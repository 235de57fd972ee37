"""Reads a column of dates, however they are spelled."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import lru_cache

from dateutil import parser

DATE_ORDERS = ("day-first", "month-first")
_DAY_AND_MONTH = re.compile(r"(?<![\d./:-])(\d{1,2})([./-])(\d{1,2})\2(?:\d{4}|\d{2})(?!\d)")
_YEAR_FIRST = re.compile(r"(\d{4})[./-](\d{1,2})[./-](\d{1,2})(?!\d)")
_NUMBER = re.compile(r"\d{5,19}(\.\d*)?")
_EXCEL_DAY_ZERO, _UNIX_DAY_ZERO = datetime(1899, 12, 30), datetime(1970, 1, 1)
_YEARS = range(1971, 2100)


def date_order(values: Iterable[str]) -> str | None:
    """Decided for the whole column, since 03/04/2024 alone can be either. None where it does not matter."""
    proof: dict[str, str] = {}
    doubtful = None
    for value in values:
        if match := _DAY_AND_MONTH.search(value):
            first, second = int(match[1]), int(match[3])
            if min(first, second) > 12 or max(first, second) > 31:
                continue
            if max(first, second) > 12:
                proof.setdefault(DATE_ORDERS[second > 12], value)
            elif first != second:
                doubtful = doubtful or match
    remedy = "Add --date-order day-first or --date-order month-first."
    if len(proof) > 1:
        raise ValueError(
            f"The dates mix two orders, as in {' and '.join(map(repr, proof.values()))}. {remedy}"
        )
    if doubtful and not proof:
        if doubtful[2] == ".":
            return "day-first"
        raise ValueError(f"Dates such as {doubtful.string!r} can be read in two ways. {remedy}")
    return next(iter(proof), None)


@lru_cache(maxsize=4096)
def read_date(value: str, order: str | None = None) -> date | None:
    """The day as it is written, in its own time zone. None unless the value names a year and a month."""
    try:
        day = _parse(value.strip()[:200], order)
    except (ValueError, OverflowError):
        return None
    return day if day and day.year in _YEARS else None


def _parse(value: str, order: str | None) -> date | None:
    if match := _YEAR_FIRST.match(value):
        return date(*map(int, match.groups()))
    if _NUMBER.fullmatch(value) and len(value) not in (8, 14):
        return _counted_date(float(value))
    options = {"dayfirst": order == "day-first" and bool(_DAY_AND_MONTH.search(value)), "fuzzy": True}
    # What the value leaves out is taken from the default, so two defaults show it.
    first, second = (
        parser.parse(value, default=default, ignoretz=True, **options)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 1))
    )
    return first.date() if first == second else None


def _counted_date(number: float) -> date:
    """A spreadsheet's count of days, or Unix time in seconds or any thousandth of them."""
    if number < 100_000:
        return (_EXCEL_DAY_ZERO + timedelta(days=number)).date()
    while number > 1e11:
        number /= 1000
    return (_UNIX_DAY_ZERO + timedelta(seconds=number)).date()
