"""Gives each finding a topic."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from hf_absa.reviews.topics.embedding import embed
from hf_absa.reviews.topics.terms import head, spelling, term
from hf_absa.reviews.topics.themes import OTHER, OVERALL, Topics, owners, themes


class Fit(NamedTuple):
    """The least cosine to the nearest phrase: alone, and where the next ones are of the same topic."""

    alone: float
    seconded: float


ASPECT_FIT, OPINION_FIT = Fit(0.55, 0.35), Fit(0.6, 0.5)
_NEIGHBOURS, _LONGEST_CUE, _BLOCK = 3, 4, 2048


def topic_of_each(findings: pd.DataFrame, topics: Topics) -> pd.Series:
    """A listed phrase decides; then a listed word in the phrase; then the nearest listed phrase."""
    taken = [(themes()[key], topic) for key, topic in owners(topics).items()]
    listed = {example: topic for topic, examples in topics.items() for example in examples}
    listed |= {topic: topic for topic in topics if topic != OTHER}
    common = {word: topic for theme, topic in taken for word in theme.names + theme.kinds}
    cues = {cue: topic for theme, topic in taken for cue in theme.cues}

    aspects = findings["aspect"]
    opinions = findings["opinion"].where(aspects.isna())
    by_aspect = _match(aspects, [common, listed], _aspect_keys, ASPECT_FIT, OTHER)
    by_opinion = _match(opinions, [common, cues, listed], _opinion_keys, OPINION_FIT, OVERALL)
    return by_aspect.where(aspects.notna(), by_opinion).fillna(OVERALL).astype("str")


def _match(
    phrases: pd.Series,
    layers: Sequence[Mapping[str, str]],
    keys: Callable[[str], Iterable[str]],
    fit: Fit,
    otherwise: str,
) -> pd.Series:
    """Later layers overrule earlier ones."""
    anchors = {term(phrase): (spelling(phrase), topic) for layer in layers for phrase, topic in layer.items()}
    codes, distinct = pd.factorize(phrases)
    spellings = [spelling(phrase) for phrase in distinct]
    found, unlisted = {}, []
    for phrase in dict.fromkeys(spellings):
        matches = [anchors[key][1] for key in keys(phrase) if key in anchors]
        if term(phrase) not in anchors:  # "great price" is about the price
            matches = [topic for topic in matches if topic != OVERALL]
        if matches:
            found[phrase] = matches[0]
        else:
            unlisted.append(phrase)
    if unlisted:
        # A theme's longer names would attract their first words: "flight" is not "flight attendants".
        given = set(map(term, layers[-1]))
        attracting = (anchor for key, anchor in anchors.items() if key in given or " " not in anchor[0])
        anchor_phrases, anchor_topics = zip(*attracting, strict=True)
        vectors = embed(anchor_phrases)
        for start in range(0, len(unlisted), _BLOCK):
            block = unlisted[start : start + _BLOCK]
            for phrase, fits in zip(block, embed(block) @ vectors.T, strict=True):
                topic = nearest(fits, anchor_topics, fit)
                found[phrase] = otherwise if topic in (None, OVERALL) else str(topic)
    answers = np.array([*map(found.get, spellings), None], dtype=object)
    return pd.Series(answers[codes], index=phrases.index, dtype=object)


def nearest(cosines: np.ndarray, topics: Sequence[str], fit: Fit) -> str | None:
    """The topic of the nearest phrase, if it is near enough."""
    order = np.argsort(-cosines)[:_NEIGHBOURS]
    agree = len(order) == _NEIGHBOURS and len({topics[at] for at in order}) == 1
    return topics[order[0]] if cosines[order[0]] >= (fit.seconded if agree else fit.alone) else None


def _aspect_keys(phrase: str) -> list[str]:
    return [term(phrase), head(phrase)]


def _opinion_keys(phrase: str) -> list[str]:
    return [term(phrase), *runs_of_words(phrase)]


def runs_of_words(phrase: str) -> list[str]:
    """The terms within a phrase, longest first."""
    words = spelling(phrase).split()
    lengths = range(min(_LONGEST_CUE, len(words)), 0, -1)
    return [term(" ".join(words[at : at + n])) for n in lengths for at in range(len(words) - n + 1)]
