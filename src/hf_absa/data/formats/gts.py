r"""The JSON of the Grid Tagging Scheme (ASTE D1), whose spans are tags such as `Crisp\O fries\B`."""

from typing import Any

from hf_absa.core.schema import Span
from hf_absa.data.examples import Annotation, Example, read_label
from hf_absa.data.formats.base import Format, Report, has_keys, one_by_one
from hf_absa.data.offsets import JoinedWords


def _read(record: dict[str, Any], _: Report) -> Example:
    words = record["sentence"].split()
    joined = JoinedWords(words)
    annotations = [
        Annotation(joined.span(*aspect), joined.span(*opinion), read_label(triple["sentiment"]))
        for triple in record["triples"]
        for aspect in _word_spans(words, triple["target_tags"])
        for opinion in _word_spans(words, triple["opinion_tags"])
    ]
    return Example(joined.text, tuple(annotations))


def _word_spans(words: list[str], tagged: str) -> list[Span]:
    tags = [word[-1] for word in tagged.split()]
    if len(tags) != len(words) or "B" not in tags:
        raise ValueError(
            f"expected a tag for each of {len(words)} words, at least one of them B: {tagged!r:.60}"
        )
    spans: list[Span] = []
    for at, tag in enumerate(tags):
        if tag == "I" and spans and spans[-1][1] == at:
            spans[-1] = (spans[-1][0], at + 1)
        elif tag in "BI":
            spans.append((at, at + 1))
    return spans


GTS = Format("GTS JSON", has_keys("sentence", "triples"), one_by_one(_read))
