"""Cuts a range of dates into days, weeks, months, quarters or years."""

from typing import NamedTuple

import pandas as pd

_UNITS = {
    "day": ("D", "{0.day} {0:%b %Y}"),
    "week": ("W", "{0.day} {0:%b %Y}"),
    "month": ("M", "{0:%b %Y}"),
    "quarter": ("Q", "Q{0.quarter} {0.year}"),
    "year": ("Y", "{0.year}"),
}
_MOST_PERIODS, _FEWEST_PERIODS, _ENOUGH_REVIEWS = 36, 4, 15


class Periods(NamedTuple):
    """`codes` gives each date's position in `names`, or -1. Periods without a review are named too."""

    unit: str
    names: list[str]
    codes: pd.Series


def periods(dates: pd.Series) -> Periods:
    """The shortest unit that is not too many points, nor too few reviews a point, to read."""
    spans = {
        unit: pd.period_range(dates.min(), dates.max(), freq=frequency)
        for unit, (frequency, _) in _UNITS.items()
    }
    unit = "year"
    for shorter in ("quarter", "month", "week", "day"):
        is_thin = dates.count() < _ENOUGH_REVIEWS * len(spans[shorter])
        if len(spans[shorter]) > _MOST_PERIODS or (is_thin and len(spans[unit]) >= _FEWEST_PERIODS):
            break
        unit = shorter
    frequency, spelling = _UNITS[unit]
    codes = pd.Series(spans[unit].get_indexer(dates.dt.to_period(frequency)), index=dates.index)
    return Periods(unit, [spelling.format(period.start_time) for period in spans[unit]], codes)
