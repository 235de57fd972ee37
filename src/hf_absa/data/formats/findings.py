"""This project's own formats: a text with findings as the pipeline gives them, or with word indices."""

from collections.abc import Mapping
from typing import Any

from hf_absa.core.schema import LABELS, Span
from hf_absa.data.examples import Annotation, Example, checked_span, read_label, words_to_characters
from hf_absa.data.formats.base import Format, json_records, json_with_keys


def read_findings(record: Mapping[str, Any]) -> Example:
    text = record["text"]

    def span(finding: Mapping[str, Any], part: str) -> Span | None:
        if finding.get(f"{part}_start") is not None:
            return checked_span(text, finding[f"{part}_start"], finding[f"{part}_end"], finding.get(part))
        if finding.get(part):
            raise ValueError(f"the {part} {finding[part]!r} needs {part}_start and {part}_end")
        return None

    annotations = [
        _annotation(span(found, "aspect"), span(found, "opinion"), found) for found in record["findings"]
    ]
    return Example(text, tuple(annotations))


def _read_words(record: Mapping[str, Any]) -> Example:
    words = record["words"]

    def span(indices: list[int] | None) -> Span | None:
        return words_to_characters(words, *indices) if indices else None

    labelled = record.get("triplets", [record])
    annotations = [_annotation(span(item["aspect"]), span(item.get("opinion")), item) for item in labelled]
    return Example(" ".join(words), tuple(annotations))


def _annotation(aspect: Span | None, opinion: Span | None, item: Mapping[str, Any]) -> Annotation:
    if soft := item.get("probabilities"):
        probabilities = tuple(float(soft[label]) for label in LABELS)
        if min(probabilities) < 0 or not abs(sum(probabilities) - 1) < 0.02:
            raise ValueError(f"the probabilities {soft} do not sum to 1")
        return Annotation(aspect, opinion, max(LABELS, key=soft.get), probabilities=probabilities)
    confidence = 1.0 if item.get("score") is None else float(item["score"])
    if not 0 < confidence <= 1:
        raise ValueError(f"the score {confidence} is not between 0 and 1")
    return Annotation(aspect, opinion, read_label(item["label"]), confidence)


FINDINGS = Format("findings", json_with_keys("text", "findings"), json_records, read_findings)
WORD_INDICES = Format("word indices", json_with_keys("words"), json_records, _read_words)
