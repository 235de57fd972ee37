"""This project's own formats: a text with findings as the pipeline gives them, or with word indices."""

import json
from collections.abc import Mapping
from typing import Any

from hf_absa.core.schema import LABELS, NOT_MENTIONED, Span
from hf_absa.data.examples import Annotation, Example, read_label
from hf_absa.data.formats.base import Format, Report, has_keys, one_by_one
from hf_absa.data.offsets import JoinedWords, checked_span

NOT_MENTIONED_REASON = f"findings that are {NOT_MENTIONED!r}"


def _read_findings(record: Mapping[str, Any], report: Report) -> Example:
    text, findings = Example(record["text"]).text, record["findings"]
    if isinstance(findings, str) and findings.lstrip().startswith("["):  # as a table's cell holds a list
        findings = json.loads(findings)
    if not isinstance(findings, list):
        raise ValueError(f"the findings must be a list, not {findings!r:.40}")

    def span(finding: Mapping[str, Any], part: str) -> Span | None:
        if finding.get(f"{part}_start") is not None:
            return checked_span(text, finding[f"{part}_start"], finding[f"{part}_end"], finding.get(part))
        if finding.get(part):
            raise ValueError(f"the {part} {finding[part]!r} needs {part}_start and {part}_end")
        return None

    mentioned = [found for found in findings if found.get("label") != NOT_MENTIONED]
    report.leave_out(NOT_MENTIONED_REASON, len(findings) - len(mentioned))
    annotations = [_annotation(span(found, "aspect"), span(found, "opinion"), found) for found in mentioned]
    return Example(text, tuple(annotations))


def _read_words(record: Mapping[str, Any], _: Report) -> Example:
    words = JoinedWords(record["words"])

    def span(indices: list[int] | None) -> Span | None:
        if indices and (isinstance(indices, str) or len(indices) != 2):
            raise ValueError(f"expected word indices such as [2, 4], not {indices!r:.40}")
        return words.span(*indices) if indices else None

    labelled = record.get("triplets", [record])
    annotations = [_annotation(span(item["aspect"]), span(item.get("opinion")), item) for item in labelled]
    return Example(words.text, tuple(annotations))


def _annotation(aspect: Span | None, opinion: Span | None, item: Mapping[str, Any]) -> Annotation:
    if soft := item.get("probabilities"):
        probabilities = tuple(float(soft[label]) for label in LABELS)
        if min(probabilities) < 0 or not abs(sum(probabilities) - 1) < 0.02:
            raise ValueError(f"the probabilities {soft} do not sum to 1")
        label = LABELS[probabilities.index(max(probabilities))]
        return Annotation(aspect, opinion, label, probabilities=probabilities)
    confidence = 1.0 if item.get("score") is None else float(item["score"])
    if not 0 <= confidence <= 1:
        raise ValueError(f"the score {confidence} is not between 0 and 1")
    return Annotation(aspect, opinion, read_label(item["label"]), confidence)


FINDINGS = Format("findings", has_keys("text", "findings"), one_by_one(_read_findings))
WORD_INDICES = Format(
    "word indices", lambda record: isinstance(record.get("words"), list), one_by_one(_read_words)
)
