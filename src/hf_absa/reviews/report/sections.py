"""What each part of the page says."""

import re
from collections.abc import Callable
from typing import Any

from hf_absa.reviews.report.excerpts import pieces, readable
from hf_absa.reviews.report.tally import NEGATIVE, NEUTRAL, OFFSETS, POSITIVE, VERDICTS, Figure, Tally
from hf_absa.reviews.topics.themes import OTHER, OVERALL

SIDES = {POSITIVE: "Praise", NEUTRAL: "Neutral", NEGATIVE: "Complaints"}
_LEADERS, _WORDS, _MOST_TOPICS, _TOPICS_COMPARED = 5, 6, 60, 7
_QUOTES_TRIED, _BEST_QUOTE_LENGTH = 60, 55
_TIDY_SENTENCE = re.compile(r"[A-Z](?:[\w'’ -]|, )*\w[.!]")


def ranked_topics(tally: Tally) -> list[int]:
    """The most mentioned first, and the two that name no subject last."""
    topics = tally.commonest("topic", len(tally.names["topic"]))
    general = [topic for topic in topics if not _is_subject(tally, topic)]
    return [topic for topic in topics if topic not in general][:_MOST_TOPICS] + general


def side(tally: Tally, label: int, topic: int | None, place: str = "", **query: int) -> Figure:
    """The reviews with that label, on one topic or on any."""
    if topic is None:
        return tally.figure(" · ".join(filter(None, [SIDES[label], place])), label=label, **query)
    title = " · ".join(filter(None, [f"{SIDES[label]}: {tally.names['topic'][topic]}", place]))
    return tally.figure(title, label=label, topic=topic, **query)


def verdicts(tally: Tally) -> dict[str, Figure]:
    styles = {"positive": 2, "mixed": 3, "negative": 1, "neutral": 0}
    return {style: tally.figure(VERDICTS[code], verdict=code) for style, code in styles.items()}


def leaders(tally: Tally, label: int, text_of: Callable[[int], str]) -> list[dict[str, Any]]:
    topics = [
        topic for topic in tally.commonest("topic", _LEADERS + 2, label=label) if _is_subject(tally, topic)
    ]
    quoted: set[str] = set()
    return [
        {
            "name": tally.names["topic"][topic],
            "figure": side(tally, label, topic),
            "quote": _quote(tally, label, topic, text_of, quoted),
        }
        for topic in topics[:_LEADERS] or tally.commonest("topic", _LEADERS, label=label)
    ]


def topic_card(tally: Tally, topic: int) -> dict[str, Any]:
    name = tally.names["topic"][topic]
    aspects = ((code, tally.names["aspect"][code]) for code in tally.commonest("aspect", _WORDS, topic=topic))
    return {
        "name": name,
        "all": tally.figure(f"Topic: {name}", topic=topic),
        "sides": {label: side(tally, label, topic) for label in SIDES},
        "aspects": [(word, tally.figure(f"“{word}”", topic=topic, aspect=code)) for code, word in aspects],
        "words": {label: _words(tally, label, topic) for label in (POSITIVE, NEGATIVE)},
    }


def comparison(tally: Tally, key: str, column: str) -> dict[str, Any]:
    topics = [None, *ranked_topics(tally)[:_TOPICS_COMPARED]]
    groups = []
    for code, name in enumerate(tally.names[key]):
        place, query = f"{column}: {name}", {key: code}
        cells = [
            [side(tally, label, topic, place, **query) for label in (POSITIVE, NEGATIVE)] for topic in topics
        ]
        groups.append({"name": name, "all": tally.figure(place, **query), "cells": cells})
    headings = ["any topic" if topic is None else tally.names["topic"][topic] for topic in topics]
    return {"column": column, "headings": headings, "groups": groups}


def _is_subject(tally: Tally, topic: int) -> bool:
    return tally.names["topic"][topic] not in (OVERALL, OTHER)


def _words(tally: Tally, label: int, topic: int) -> list[tuple[str, Figure]]:
    words = (
        (code, tally.names["word"][code])
        for code in tally.commonest("word", _WORDS, label=label, topic=topic)
    )
    return [(word, side(tally, label, topic, f"“{word}”", word=code)) for code, word in words]


def _quote(
    tally: Tally, label: int, topic: int, text_of: Callable[[int], str], quoted: set[str]
) -> list[tuple[str, str]]:
    """Of the surest findings, the one that reads best alone: a whole, typical, one-sided sentence."""
    mentions = tally.mentions
    own = mentions[(mentions["label"] == label) & (mentions["topic"] == topic)]
    surest = own.nlargest(min(_QUOTES_TRIED, len(own) // 2 + 1), "score")
    candidates = []
    typical = tally.commonest("aspect", 2, topic=topic)
    for row, aspect, verdict, *offsets in surest[["row", "aspect", "verdict", *OFFSETS]].to_numpy().tolist():
        text, (offsets,) = readable(text_of(row), [offsets])
        quote = pieces(text, offsets)
        sentence = "".join(piece for piece, _ in quote)
        is_whole = bool(_TIDY_SENTENCE.fullmatch(sentence)) and not sentence.isupper()
        is_mixed = VERDICTS[verdict] == "Praise and complaints"
        flaws = (
            4 * (sentence in quoted)
            + 2 * (not is_whole)
            + 2 * (aspect not in typical)
            + is_mixed
            + (" but " in sentence)
        )
        candidates.append((flaws + abs(len(sentence) - _BEST_QUOTE_LENGTH) / 40, sentence, quote))
    _, sentence, quote = min(candidates)
    quoted.add(sentence)
    return quote
