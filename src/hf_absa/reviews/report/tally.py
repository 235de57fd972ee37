"""Counts reviews. Every number in the report is a `Figure`, which knows the quotes behind it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from hf_absa.core.schema import LABELS
from hf_absa.reviews.report.periods import periods
from hf_absa.reviews.source import ANALYSED
from hf_absa.reviews.topics.terms import folded

NEGATIVE, NEUTRAL, POSITIVE = range(len(LABELS))
VERDICTS = ("Neither", "Complaints only", "Praise only", "Praise and complaints")
FINDING_KEYS = ("topic", "label", "aspect", "word")
OFFSETS = ("aspect_start", "aspect_end", "opinion_start", "opinion_end")
_MOST_GROUPS = 20
_INTENSIFIERS = r"(?i)^(?:(?:very|really|so|quite|super|extremely|absolutely|pretty|totally|just) +)+"


class Figure(NamedTuple):
    """`reviews` is the number of reviews that match `query`."""

    reviews: int
    title: str
    query: dict[str, int]


class Tally:
    """Holds each key as a column of codes into `names[key]`, with -1 for none.

    `reviews` has a line for each analysed row, with `verdict`, `period` and `group0`, `group1`...
    `mentions` has a line for each finding, with those and `FINDING_KEYS`, the offsets and the score.
    """

    def __init__(self, findings: pd.DataFrame, rows: pd.DataFrame, group_by: Sequence[str]) -> None:
        self.names: dict[str, list[str]] = {"verdict": list(VERDICTS)}
        self.shown: dict[tuple[str, ...], set[tuple[int, ...]]] = defaultdict(set)
        self._counts: dict[tuple[str, ...], pd.Series] = {}
        self.period_unit = None
        rows = rows[rows["status"] == ANALYSED].set_index("row")
        said = findings[findings["label"].isin(LABELS) & findings["row"].isin(rows.index)]
        mentions = pd.DataFrame(
            {
                "row": said["row"],
                "topic": self._coded("topic", said["topic"]),
                "label": self._coded("label", pd.Categorical(said["label"], LABELS)),
                "aspect": self._coded("aspect", folded(said["aspect"])),
                "word": self._coded("word", folded(_without_intensifiers(said["opinion"]))),
                **{name: said[name].astype("Int32").fillna(-1).astype("int32") for name in OFFSETS},
                "score": said["score"].astype("float32"),
            }
        )
        complains, praises = (
            rows.index.isin(mentions["row"][mentions["label"] == label]) for label in (NEGATIVE, POSITIVE)
        )
        self.reviews = pd.DataFrame({"verdict": (complains + 2 * praises).astype("int8")}, index=rows.index)
        if "date" in rows and rows["date"].notna().any():
            self.period_unit, self.names["period"], codes = periods(pd.to_datetime(rows["date"]))
            self.reviews["period"] = codes.astype("int16")
        for number, column in enumerate(group_by):
            self.reviews[f"group{number}"] = self._coded(f"group{number}", _groups(rows[column]))
        self.mentions = mentions.join(self.reviews, on="row").sort_values("row", kind="stable")

    def figure(self, title: str, **query: int) -> Figure:
        keys = tuple(query)
        values = tuple(map(int, query.values()))
        self.shown[keys].add(values)
        reviews = (
            self.counts(*keys).get(values if len(keys) > 1 else values[0], 0) if keys else len(self.reviews)
        )
        return Figure(int(reviews), title, dict(zip(keys, values, strict=True)))

    def counts(self, *keys: str) -> pd.Series:
        """The number of reviews for each combination of codes."""
        if keys not in self._counts:
            self._counts[keys] = self.distinct(keys).groupby(list(keys)).size()
        return self._counts[keys]

    def commonest(self, key: str, most: int, **within: int) -> list[int]:
        counts = self.counts(*within, key)
        for name, code in within.items():
            counts = counts[counts.index.get_level_values(name) == code]
        ranked = counts.sort_values(ascending=False, kind="stable").index.get_level_values(key)
        return ranked[ranked >= 0][:most].tolist()

    def distinct(self, keys: Sequence[str]) -> pd.DataFrame:
        """A review counts once, however often it says a thing."""
        if set(keys).isdisjoint(FINDING_KEYS):
            return self.reviews[list(keys)].reset_index()
        return self.mentions[["row", *keys]].drop_duplicates()

    def _coded(self, key: str, values: pd.Series | pd.Categorical) -> np.ndarray:
        categories = pd.Categorical(values)
        self.names[key] = list(categories.categories)
        return categories.codes


def _without_intensifiers(opinions: pd.Series) -> pd.Series:
    """So that "very good" is counted with "good". "So far so good" keeps its start."""
    opinions = opinions.astype("str")
    return opinions.where(
        opinions.str.match("(?i)so far"), opinions.str.replace(_INTENSIFIERS, "", regex=True)
    )


def _groups(values: pd.Series) -> pd.Categorical:
    """The largest first, or numbers in order. Values that differ only in letter case are one group."""
    values = values.astype("str").fillna("").str.strip().replace("", "(blank)")
    counts = values.value_counts()
    spellings = {value.casefold(): value for value in reversed(counts.index)}
    values = values.map({value: spellings[value.casefold()] for value in counts.index})
    names = list(values.value_counts().index)
    if len(names) > _MOST_GROUPS:
        names = [*names[: _MOST_GROUPS - 1], f"({len(names) - _MOST_GROUPS + 1:,} smaller groups)"]
        values = values.where(values.isin(names), names[-1])
    elif all(re.fullmatch(r"-?\d+(\.\d+)?|\(blank\)", name) for name in names):
        names.sort(key=lambda name: -float(name.replace("(blank)", "-inf")))
    return pd.Categorical(values, names)
