r"""The JSON of the Grid Tagging Scheme (ASTE D1), whose spans are tags such as `Crisp\O fries\B`."""

from typing import Any

from hf_absa.core.schema import Span
from hf_absa.data.examples import Annotation, Example, read_label, words_to_characters
from hf_absa.data.formats.base import Format, json_records, json_with_keys


def _read(record: dict[str, Any]) -> Example:
    words = record["sentence"].split()
    annotations = [
        Annotation(aspect, opinion, read_label(triple["sentiment"]))
        for triple in record["triples"]
        for aspect in _spans(words, triple["target_tags"])
        for opinion in _spans(words, triple["opinion_tags"])
    ]
    return Example(" ".join(words), tuple(annotations))


def _spans(words: list[str], tagged: str) -> list[Span]:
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
    return [words_to_characters(words, *span) for span in spans]


GTS = Format("GTS JSON", json_with_keys("sentence", "triples"), json_records, _read)
