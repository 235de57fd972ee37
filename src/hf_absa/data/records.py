"""Turns the records of a file or a dataset into examples, and accounts for the rest."""

import logging
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from hf_absa.core.schema import Span
from hf_absa.data.examples import Annotation, Example
from hf_absa.data.formats.asote import ASOTE
from hf_absa.data.formats.base import Format, Records, Report
from hf_absa.data.formats.columns import PLAIN_TABLE, SETFIT
from hf_absa.data.formats.doccano import DOCCANO
from hf_absa.data.formats.findings import FINDINGS, WORD_INDICES
from hf_absa.data.formats.gts import GTS
from hf_absa.data.formats.label_studio import JSON_MIN, LABEL_STUDIO

logger = logging.getLogger(__name__)
# The formats whose records have named fields, whatever kind of file holds them. The first that fits is used.
_LAYOUTS = (FINDINGS, GTS, ASOTE, WORD_INDICES, LABEL_STUDIO, SETFIT, PLAIN_TABLE, JSON_MIN, DOCCANO)
_PROBLEMS_SHOWN, _NAMES_SHOWN = 5, 12


@dataclass(frozen=True)
class LabelFile:
    """The good records of a file, a message for each bad one, and counts of what a rule leaves out."""

    format_name: str
    examples: list[Example]
    problems: list[str]
    source: str = ""
    left_out: Counter[str] = field(default_factory=Counter)
    notes: tuple[str, ...] = ()

    def whole(self) -> list[Example]:
        """The examples, or an error if any record is bad. Logs what was left out."""
        if self.problems:
            hidden = len(self.problems) - _PROBLEMS_SHOWN
            more = [f"and {hidden} more, which `hf-absa check` lists"] * (hidden > 0)
            raise ValueError(";\n".join(self.problems[:_PROBLEMS_SHOWN] + more))
        for note in self.notes:
            logger.warning("%s: %s", self.source, note)
        for reason, count in self.left_out.items():
            logger.warning("%s: left out %d %s.", self.source, count, reason)
        return self.examples


def find_layout(records: list[tuple[int, Any]]) -> Format | None:
    readable = [(number, record) for number, record in records if isinstance(record, dict)]
    return next((layout for layout in _LAYOUTS if layout.fits(readable)), None)


def unknown_layout(source: str, columns: list[str]) -> ValueError:
    names = ", ".join(f"{name!r:.40}" for name in columns[:_NAMES_SHOWN]) or "none"
    return ValueError(
        f"{source} holds no labels in a known format. As a table it needs a header that names text, label, "
        f"and aspect or opinion; its columns are: {names}. See docs/data.md for the other formats."
    )


def read_records(label_format: Format, records: Records, source: str, unit: str = "line") -> LabelFile:
    report, records = Report(), list(records)
    examples = [example for _, example in label_format.read(records, report)]
    if label_format.one_aspect_per_record:
        examples = _merged_by_text(examples)
    implicit = any(a.opinion and not a.aspect for example in examples for a in example.annotations)
    examples = [replace(example, labels_implicit=implicit, source=source) for example in examples]
    # An annotation tool finds a record by its id.
    ids = {number: f" (id {r['id']!s:.40})" for number, r in records if isinstance(r, dict) and r.get("id")}
    problems = [f"{source}, {unit} {at}{ids.get(at, '')}: {fault}" for at, fault in sorted(report.problems)]
    return LabelFile(label_format.name, examples, problems, source, report.left_out)


def _merged_by_text(examples: Iterable[Example]) -> list[Example]:
    """A stray space around one copy of a text, or a no-break space in it, does not make it another text."""
    merged: dict[str, tuple[str, list[Annotation]]] = {}
    for example in examples:
        text, annotations = merged.setdefault(re.sub(r"\s", " ", example.text.strip()), (example.text, []))
        shift = len(example.text.lstrip()) - len(example.text) + len(text) - len(text.lstrip())
        annotations += [
            replace(a, aspect=_moved(a.aspect, shift), opinion=_moved(a.opinion, shift))
            for a in example.annotations
        ]
    return [Example(text, tuple(annotations)) for text, annotations in merged.values()]


def _moved(span: Span | None, shift: int) -> Span | None:
    return (span[0] + shift, span[1] + shift) if span else None
