"""Entire-space ASOTE: one JSON line for each aspect, or for a sentence that has none."""

from typing import Any

from hf_absa.core.schema import Span
from hf_absa.data.examples import Annotation, Example, read_label
from hf_absa.data.formats.base import Format, Report, has_keys, one_by_one
from hf_absa.data.offsets import JoinedWords


def _read(record: dict[str, Any], report: Report) -> Example:
    words = JoinedWords(record["words"])

    def span(term: dict[str, Any]) -> Span:
        return words.span(term["start"], term["end"])

    pairs = record.get("opinions") or ()
    annotations = [
        Annotation(span(pair["aspect_term"]), span(pair["opinion_term"]), read_label(pair["polarity"]))
        for pair in pairs
        if pair.get("opinion_term")
    ]
    if not annotations and record.get("aspect_term"):
        annotations = [Annotation(span(record["aspect_term"]), None, read_label(record["polarity"]))]
    else:
        report.leave_out("entries of `opinions` that name no opinion", len(pairs) - len(annotations))
    return Example(words.text, tuple(annotations))


def _recognises(record: dict[str, Any]) -> bool:
    is_word_indices = "triplets" in record or "aspect" in record
    return has_keys("sentence", "words")(record) and not is_word_indices


ASOTE = Format("ASOTE", _recognises, one_by_one(_read), one_aspect_per_record=True)
