"""Label Studio's JSON export, and tasks with pre-annotations to import into it."""

from collections import Counter
from typing import Any

from hf_absa.core.schema import LABELS, Finding, Span
from hf_absa.data.examples import Example
from hf_absa.data.formats.base import Examples, Format, Records, Report
from hf_absa.data.formats.columns import NAMES
from hf_absa.data.formats.marks import ASPECT, OPINION, MarkedText, Scheme, label_in, marked_text, to_example
from hf_absa.data.offsets import recounted_spans, trimmed

Json = dict[str, Any]
_COLOURS = {"positive": "#2e7d32", "neutral": "#757575", "negative": "#c62828"}
_TAGS = {ASPECT: "#1565c0"} | {
    f"{label} {role}": colour for role in (OPINION, ASPECT) for label, colour in _COLOURS.items()
}
# The labelling interface that a project needs in order to show the tasks of `to_task`.
LABELLING_CONFIG = "\n".join(
    [
        "<View>",
        '  <Labels name="label" toName="text">',
        *(f'    <Label value="{tag}" background="{colour}"/>' for tag, colour in _TAGS.items()),
        "  </Labels>",
        '  <Text name="text" value="$text"/>',
        "</View>\n",
    ]
)


def to_task(text: str, findings: list[Finding]) -> Json:
    """The findings as a prediction. They count as labels only once someone has submitted the task."""
    regions: dict[tuple[Any, ...], Json] = {}
    relations = []

    def region(finding: Any, part: str, tag: str, is_linked: bool) -> str:
        start, end = finding[f"{part}_start"], finding[f"{part}_end"]
        value = {"start": start, "end": end, "text": text[start:end], "labels": [tag]}
        new = {"id": f"span{len(regions)}", "from_name": "label", "to_name": "text", "type": "labels"}
        return regions.setdefault((start, end, tag, is_linked), new | {"value": value})["id"]

    mentioned = [finding for finding in findings if finding["label"] in LABELS]
    for finding in mentioned:
        parts = [part for part in (ASPECT, OPINION) if finding.get(f"{part}_start") is not None]
        if len(parts) == 2:
            aspect = region(finding, ASPECT, ASPECT, True)
            opinion = region(finding, OPINION, f"{finding['label']} {OPINION}", True)
            relations.append({"type": "relation", "from_id": aspect, "to_id": opinion, "direction": "right"})
        elif parts:
            region(finding, parts[0], f"{finding['label']} {parts[0]}", False)
    prediction: Json = {"model_version": "hf-absa", "result": [*regions.values(), *relations]}
    if scores := [finding["score"] for finding in mentioned if finding.get("score") is not None]:
        prediction["score"] = min(scores)  # type: ignore[type-var]
    return {"data": {"text": text}, "predictions": [prediction]}


def _read_all(records: Records, report: Report) -> Examples:
    tasks = report.each(records, lambda task: _submitted(task, report))
    # The export does not say which field was shown, so the marked words have to.
    votes = Counter(name for _, (data, answers) in tasks for name in _fields_marked(data, answers))

    def marked(task: tuple[Json, list[Json]]) -> list[MarkedText]:
        data, answers = task
        fields = [name for name, value in data.items() if isinstance(value, str)]
        if not fields:
            raise ValueError("the task's data holds no text")
        name = max(fields, key=lambda name: (votes[name], name.lower() in NAMES["text"], len(data[name])))
        return [_marked(data[name], answer["result"], report) for answer in answers]

    texts = report.each(tasks, marked)
    scheme = Scheme.of([text for _, answers in texts for text in answers])
    return report.each(texts, lambda answers: _commonest([to_example(a, scheme) for a in answers], report))


def _submitted(task: Json, report: Report) -> tuple[Json, list[Json]] | None:
    """The task's data and the annotations that count, latest first."""
    annotations = task.get("annotations") or task.get("completions") or []
    answers = [answer for answer in annotations if not answer.get("was_cancelled")]
    if not answers:
        if annotations or task.get("cancelled_annotations"):
            report.leave_out("cancelled tasks")
        else:
            report.leave_out(
                f"tasks with {'only predictions' if task.get('predictions') else 'no annotation'}"
            )
        return None
    report.leave_out("cancelled annotations of tasks that have another", len(annotations) - len(answers))
    if truths := [answer for answer in answers if answer.get("ground_truth")]:
        report.leave_out("annotations of tasks that have a ground truth", len(answers) - len(truths))
    answers = sorted(truths or answers, key=lambda a: str(a.get("updated_at") or a.get("created_at") or ""))
    for answer in answers:
        if not all(isinstance(item.get("value", {}), dict) for item in answer["result"]):
            raise ValueError("the value of each result must be an object")
    return dict(task["data"]), answers[::-1]


def _fields_marked(data: Json, answers: list[Json]) -> list[str]:
    terms = (item.get("value", {}).get("text") for answer in answers for item in answer["result"])
    term = next((term for term in terms if term and isinstance(term, str)), None)
    return [name for name, value in data.items() if term and isinstance(value, str) and term in value]


def _marked(text: str, results: list[Json], report: Report) -> MarkedText:
    regions = [item for item in results if item["type"] == "labels"]
    values = [item["value"] for item in regions]
    offsets = recounted_spans(text, [(value["start"], value["end"], value.get("text")) for value in values])
    spans: dict[object, tuple[Span, list[str]]] = {}
    for at, (item, span) in enumerate(zip(regions, offsets, strict=True)):
        # A region comes once for each set of labels that it has, always under the same id.
        known, tags = spans.setdefault(item.get("id", at), (trimmed(text, span), []))
        if known != trimmed(text, span):
            raise ValueError(f"two spans have the id {item['id']!r:.40}")
        tags += item["value"]["labels"]
    links, whole_text = [], list[str]()
    for item in results:
        if item["type"] == "relation":
            first, second = item["from_id"], item["to_id"]
            ends = (second, first) if item.get("direction") == "left" else (first, second)
            links.append((*ends, item.get("labels") or []))
        elif item["type"] == "choices" and label_in(item["value"]["choices"]):
            (spans[item["id"]][1] if item.get("id") in spans else whole_text).extend(item["value"]["choices"])
        elif item["type"] != "labels":
            if "start" in item.get("value", {}) and item.get("id") not in spans:
                raise ValueError(f"spans must be of type 'labels', on a <Text>, not {item['type']!r:.40}")
            report.leave_out(f"results of type {item['type']!r} that give no polarity")
    return marked_text(text, spans, links, label_in(whole_text))


def _commonest(answers: list[Example], report: Report) -> Example:
    chosen, votes = Counter(answers).most_common(1)[0]
    report.leave_out("annotations that repeat their task's chosen one", votes - 1)
    report.leave_out("annotations that differ from their task's chosen one", len(answers) - votes)
    return chosen


def _refuse(records: Records, report: Report) -> Examples:
    advice = "Label Studio's JSON-MIN and CSV exports drop relations. Export again, and choose JSON"
    report.problems.append((next(iter(records))[0], advice))
    return []


def _is_task(record: Json) -> bool:
    has_answers = any(key in record for key in ("annotations", "completions", "predictions"))
    return has_answers and isinstance(record.get("data"), dict)


LABEL_STUDIO = Format("Label Studio JSON", _is_task, _read_all)
JSON_MIN = Format(
    "Label Studio JSON-MIN", lambda record: "annotation_id" in record and "annotator" in record, _refuse
)
