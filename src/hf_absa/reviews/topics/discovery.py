"""Proposes topics for a set of findings."""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from hf_absa.core.schema import NOT_MENTIONED
from hf_absa.reviews.topics.assignment import Fit, nearest, runs_of_words
from hf_absa.reviews.topics.embedding import embed
from hf_absa.reviews.topics.terms import folded, head, term
from hf_absa.reviews.topics.themes import OVERALL, themes

# How near a phrase must be to a commoner one to start no topic of its own.
SAME_TOPIC = Fit(0.6, 0.4)
_COMMONEST_PHRASES, _MOST_TOPICS, _MOST_EXAMPLES = 600, 25, 30
_LEAST_SHARE, _DETAIL_SHARE, _FEW_MENTIONS = 0.003, 0.1, 100


def discover(findings: pd.DataFrame) -> dict[str, list[str]]:
    """Topics, the most mentioned first, each named by its commonest aspect and listing the next ones."""
    said = findings.loc[findings["label"] != NOT_MENTIONED, ["row", "aspect", "opinion"]]
    mentions = pd.DataFrame({"row": said["row"], "phrase": folded(said["aspect"])}).drop_duplicates()
    counts = mentions["phrase"].value_counts(sort=False).sort_values(ascending=False, kind="stable")
    groups = _groups(counts[:_COMMONEST_PHRASES].to_dict())
    sizes = _cued_themes(said.loc[said["aspect"].isna(), "opinion"])
    sizes.update({key: int(counts[phrases].sum()) for key, phrases in groups.items()})
    del sizes[OVERALL]
    least = max(1 + (sizes.total() > _FEW_MENTIONS), _LEAST_SHARE * sizes.total())
    kept = [key for key, size in sizes.most_common(_MOST_TOPICS) if size >= least]
    return {_name(key, groups[key]): groups[key][:_MOST_EXAMPLES] for key in kept}


def _groups(phrases: dict[str, int]) -> dict[str, list[str]]:
    """From the commonest down, a phrase joins a theme or an earlier leader, or becomes a leader."""
    words = {word: key for key, theme in themes().items() for word in theme.names + theme.kinds}
    group_of = {term(word): key for word, key in words.items()}
    vectors = dict(zip([*phrases, *words], embed([*phrases, *words]), strict=True))
    leaders = {"thing": OVERALL}
    groups: dict[str, list[str]] = defaultdict(list)
    sizes: Counter[str] = Counter()
    for phrase, count in phrases.items():
        key = group_of.get(term(phrase))
        if not key and group_of.get(head(phrase)) != OVERALL:
            key = group_of.get(head(phrase))
        if not key:
            cosines = np.array([vectors[leader] for leader in leaders]) @ vectors[phrase]
            key = nearest(cosines, list(leaders.values()), SAME_TOPIC)
            # A loose fit is enough for a detail of a topic, but "flight" is no detail of "crew".
            if not key or (cosines.max() < SAME_TOPIC.alone and count > _DETAIL_SHARE * sizes[key]):
                key = leaders[phrase] = phrase
        # A theme attracts others only once these reviews use it: "bass" must not draw fish into "sound".
        if key not in groups and key != OVERALL:
            leaders |= {word: key for word in words if words[word] == key and " " not in word}
        group_of[term(phrase)] = key
        groups[key].append(phrase)
        sizes[key] += count
    return groups


def _cued_themes(opinions: pd.Series) -> Counter[str]:
    """So that "too expensive" has a topic even where nobody writes "price"."""
    cues = {term(cue): key for key, theme in themes().items() for cue in theme.cues if key != OVERALL}
    sizes: Counter[str] = Counter()
    for opinion, count in opinions.value_counts().items():
        sizes[next((cues[run] for run in runs_of_words(str(opinion)) if run in cues), OVERALL)] += count
    return sizes


def _name(key: str, phrases: list[str]) -> str:
    """A theme keeps its own name, unless the reviews mostly call it something else."""
    names = set(map(term, themes()[key].names)) if key in themes() else set()
    if not phrases or term(key) in map(term, phrases[:4]):
        return key
    return phrases[0] if term(phrases[0]) in names else key
