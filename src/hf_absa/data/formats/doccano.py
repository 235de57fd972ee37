"""doccano's JSON Lines: spans under `label`, or `entities` with `relations`."""

from typing import Any

from hf_absa.core.schema import Span
from hf_absa.data.examples import Example
from hf_absa.data.formats.base import Examples, Format, Records, Report
from hf_absa.data.formats.marks import MarkedText, Scheme, marked_text, to_example
from hf_absa.data.offsets import checked_span, trimmed

_SPAN_KEYS = ("entities", "label", "labels")


def _recognises(record: dict[str, Any]) -> bool:
    return "text" in record and any(isinstance(record.get(key), list) for key in _SPAN_KEYS)


def _read_all(records: Records, report: Report) -> Examples:
    texts = report.each(records, _marked)
    scheme = Scheme.of([text for _, text in texts])
    return report.each(texts, lambda text: to_example(text, scheme))


def _marked(record: dict[str, Any]) -> MarkedText:
    text = Example(record["text"]).text
    spans: dict[object, tuple[Span, list[str]]] = {}
    for at, item in enumerate(record[next((key for key in _SPAN_KEYS if key in record), "label")]):
        key: object = ("position", at)
        if isinstance(item, dict):
            key, item = item.get("id", key), [item["start_offset"], item["end_offset"], item["label"]]
        if not isinstance(item, list) or len(item) != 3:
            raise ValueError(f'expected a span such as [0, 5, "positive"], not {item!r:.40}')
        if key in spans:
            raise ValueError(f"two spans have the id {key!r:.40}")
        spans[key] = trimmed(text, checked_span(text, item[0], item[1], None)), [str(item[2])]
    links = [(r["from_id"], r["to_id"], [str(r.get("type"))]) for r in record.get("relations") or ()]
    return marked_text(text, spans, links)


DOCCANO = Format("doccano", _recognises, _read_all)
