"""Entire-space ASOTE: one JSON line for each aspect, or for a sentence that has none."""

from typing import Any

from hf_absa.core.schema import Span
from hf_absa.data.examples import Annotation, Example, read_label, words_to_characters
from hf_absa.data.formats.base import Format, json_records, json_with_keys


def _read(record: dict[str, Any]) -> Example:
    words = record["words"]

    def span(term: dict[str, Any]) -> Span:
        return words_to_characters(words, term["start"], term["end"])

    annotations = [
        Annotation(span(pair["aspect_term"]), span(pair["opinion_term"]), read_label(pair["polarity"]))
        for pair in record.get("opinions", ())
        if pair.get("opinion_term")
    ]
    if not annotations and record.get("aspect_term"):
        annotations = [Annotation(span(record["aspect_term"]), None, read_label(record["polarity"]))]
    return Example(" ".join(words), tuple(annotations))


ASOTE = Format("ASOTE", json_with_keys("sentence", "words"), json_records, _read, one_aspect_per_record=True)
