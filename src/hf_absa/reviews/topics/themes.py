"""The common themes of themes.yaml, and the topics that they belong to."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import yaml

from hf_absa.reviews.topics.terms import head, spelling, term

OVERALL, OTHER = "overall", "other"
# Each topic's name, with its examples.
Topics = Mapping[str, Sequence[str]]


class Theme(NamedTuple):
    names: list[str]
    kinds: list[str]
    cues: list[str]
    within: str | None


@cache
def themes() -> dict[str, Theme]:
    def theme(name: str, entry: dict[str, str]) -> Theme:
        same, kinds, cues = (
            entry[key].split(", ") if key in entry else [] for key in ("same", "kinds", "cues")
        )
        return Theme([name, *same], kinds, cues, entry.get("within"))

    listed = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
    return {name: theme(name, entry) for name, entry in listed.items()}


def owners(topics: Topics) -> dict[str, str]:
    """The topic that takes each theme. A theme that two topics claim alike goes to neither."""
    claimed: dict[str, str | None] = {OVERALL: OVERALL}
    for key, theme in themes().items():
        names = set(map(term, theme.names))
        claims = Counter({topic: _claim(topic, examples, names) for topic, examples in topics.items()})
        (topic, most), (_, second), *_ = [*claims.most_common(2), ("", 0), ("", 0)]
        if most and key != OVERALL:
            claimed[key] = topic if most > second else None
    found = {key: claimed.get(key, claimed.get(theme.within or "")) for key, theme in themes().items()}
    return {key: topic for key, topic in found.items() if topic}


def _claim(topic: str, examples: Sequence[str], names: set[str]) -> int:
    if topic == OTHER:
        return 0
    in_name = any(term(word) in names for word in spelling(topic).split())
    is_name = term(topic) in names
    return (
        1000 * is_name + 100 * (head(topic) in names) + 10 * in_name + len(names & set(map(term, examples)))
    )
