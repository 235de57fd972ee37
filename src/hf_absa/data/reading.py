"""Reads a file of labels in any known format, recognised by its content."""

import gzip
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import charset_normalizer

from hf_absa.data.examples import Example
from hf_absa.data.formats.asote import ASOTE
from hf_absa.data.formats.aste import ASTE
from hf_absa.data.formats.base import Format, Records
from hf_absa.data.formats.dollar_t import DOLLAR_T
from hf_absa.data.formats.findings import FINDINGS, WORD_INDICES
from hf_absa.data.formats.gts import GTS
from hf_absa.data.formats.semeval import SEMEVAL

FORMATS = (FINDINGS, GTS, ASOTE, WORD_INDICES, ASTE, DOLLAR_T, SEMEVAL)
_PROBLEMS_SHOWN = 5


@dataclass(frozen=True)
class LabelFile:
    """The good records of a file, and a message for each bad one."""

    format_name: str
    examples: list[Example]
    problems: list[str]

    def whole(self) -> list[Example]:
        """The examples, or an error if any record is bad."""
        if self.problems:
            hidden = len(self.problems) - _PROBLEMS_SHOWN
            raise ValueError(
                "\n".join(self.problems[:_PROBLEMS_SHOWN] + [f"and {hidden} more"] * (hidden > 0))
            )
        return self.examples


def read_examples(path: str | Path) -> list[Example]:
    return inspect_file(path).whole()


def inspect_file(path: str | Path) -> LabelFile:
    content = _text_of(Path(path))
    for label_format in FORMATS:
        if label_format.recognises(content):
            return read_records(label_format, label_format.records(content), str(path))
    names = ", ".join(label_format.name for label_format in FORMATS)
    raise ValueError(f"{path} holds no labels in a known format ({names}). See docs/data.md.")


def read_records(label_format: Format, records: Records, source: str, unit: str = "line") -> LabelFile:
    examples, problems = [], []
    for number, record in records:
        try:
            if isinstance(record, ValueError):
                raise record
            examples.append(label_format.read(record))
        except KeyError as error:
            problems.append(f"{source}, {unit} {number}: the record has no {error}")
        except (ValueError, TypeError, AttributeError) as error:
            problems.append(f"{source}, {unit} {number}: {error}")
    if label_format.one_aspect_per_record:
        examples = _merged_by_text(examples)
    implicit = any(a.opinion and not a.aspect for example in examples for a in example.annotations)
    examples = [replace(example, labels_implicit=implicit, source=source) for example in examples]
    return LabelFile(label_format.name, examples, problems)


def _text_of(path: Path) -> str:
    raw = path.read_bytes()
    decoded = charset_normalizer.from_bytes(gzip.decompress(raw) if path.suffix == ".gz" else raw).best()
    if decoded is None:
        raise ValueError(f"{path} is not a text file.")
    return str(decoded).replace("\r\n", "\n").replace("\r", "\n")


def _merged_by_text(examples: Iterable[Example]) -> list[Example]:
    annotations: dict[str, list] = {}
    for example in examples:
        annotations.setdefault(example.text, []).extend(example.annotations)
    return [Example(text, tuple(found)) for text, found in annotations.items()]
