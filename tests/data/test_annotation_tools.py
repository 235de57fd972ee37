import json
from pathlib import Path

import pytest

from hf_absa.core.schema import make_finding
from hf_absa.data.formats.label_studio import LABELLING_CONFIG, to_task

TEXT = "soft towels, cold pool"
SOFT, TOWELS, COLD, POOL = (0, 4), (5, 11), (13, 17), (18, 22)
TRIPLET = ("towels", "soft", "positive")


def span(id_, offsets, *labels, text=None):
    value = {"start": offsets[0], "end": offsets[1], "text": text or TEXT[slice(*offsets)], "labels": labels}
    return {"id": id_, "type": "labels", "value": value}


def relation(first, second, **more):
    return {"type": "relation", "from_id": first, "to_id": second, "direction": "right", **more}


def choice(id_, chosen):
    return {"id": id_, "type": "choices", "value": {"choices": [chosen]}}


def task(*results, text=TEXT):
    return {"data": {"body": text}, "annotations": [{"was_cancelled": False, "result": results}]}


def answer(label, **more):
    return {"result": [span("a", TOWELS, label)], **more}


PAIR = span("a", TOWELS, "Aspect"), span("o", SOFT, "Opinion")


@pytest.mark.parametrize(
    "results",
    [
        (*PAIR, relation("a", "o", labels=["POS"])),
        (*PAIR, relation("o", "a", labels=[]), choice("a", "Positive")),
        (*PAIR, relation("a", "o"), choice("whole", "Positive")),
        (*PAIR, span("o", SOFT, "positive"), relation("a", "o")),
        (*PAIR, choice("whole", "Positive")),
        (span("a", TOWELS, "Target"), span("o", SOFT, "OpinionPositive"), relation("a", "o")),
        (span("a", TOWELS, "ASP-NEG"), span("o", SOFT, "op_pos"), relation("a", "o")),
        (span("a", TOWELS, "LINEN"), span("o", SOFT, "POS"), relation("o", "a", direction="left")),
        (span("a", (4, 11), "aspect"), span("o", (0, 5), "positive"), relation("a", "o")),
    ],
)
def test_label_studio_finds_the_polarity_wherever_it_sits(inspect, terms, results):
    found = inspect(json.dumps([task(*results)]))
    assert (found.format_name, terms(found.whole())) == ("Label Studio JSON", [[TRIPLET]])


@pytest.mark.parametrize(
    ("text", "offsets", "term", "expected"),
    [
        ("🙂 soft towels", (8, 14), "towels", (7, 13)),
        ("🙂 soft towels", (7, 13), "towels", (7, 13)),
        ("🙂 🙂 🙂", (3, 5), "🙂", (2, 3)),
        ("soft\r\ntowels", (5, 11), "towels", (6, 12)),
        ("bath\ntowels", (0, 11), "bath\\ntowels", (0, 11)),
    ],
)
def test_label_studio_offsets_are_checked_against_the_words(inspect, text, offsets, term, expected):
    (found,) = inspect([task(span("a", offsets, "positive", text=term), text=text)]).whole()
    assert found.annotations[0].aspect == expected


def test_the_shown_field_is_the_one_that_was_marked(inspect):
    tasks = [task(span("a", TOWELS, "positive")), task(text="Hi")]
    for each in tasks:
        each["data"] |= {"text": "a much longer field that nobody marked", "stars": 4}
    assert [example.text for example in inspect(tasks).whole()] == [TEXT, "Hi"]


def test_unsubmitted_tasks_are_left_out_and_logged(inspect, caplog):
    cancelled = {"data": {"text": TEXT}, "annotations": [{"was_cancelled": True, "result": []}]}
    untouched = {"data": {"text": TEXT}, "annotations": []}
    found = inspect(json.dumps([cancelled, cancelled, untouched, to_task(TEXT, []), task()]))
    assert [example.annotations for example in found.whole()] == [()]
    for message in ("2 cancelled tasks", "1 tasks with no annotation", "1 tasks with only predictions"):
        assert f"labels: left out {message}." in caplog.text


@pytest.mark.parametrize(
    "answers",
    [
        [answer("neg"), answer("pos", ground_truth=True), answer("neg")],
        [answer("pos"), answer("pos"), answer("neg")],
        [answer("pos", updated_at="2024-05-02T08:00:00Z"), answer("neg", updated_at="2024-05-01T09:00:00Z")],
        [answer("pos"), answer("neg", was_cancelled=True)],
    ],
    ids=["ground truth", "majority", "latest", "not cancelled"],
)
def test_one_of_several_annotations_is_chosen(inspect, terms, answers):
    found = inspect([{"data": {"text": TEXT}, "annotations": answers}])
    assert terms(found.whole()) == [[("towels", None, "positive")]]
    assert found.left_out.total() == len(answers) - 1


@pytest.mark.parametrize(
    ("results", "message"),
    [
        ([span("a", TOWELS, "pos", text="sheets")], "characters 5 to 11 are 'towels', not 'sheets'"),
        ([span("a", TOWELS, "aspect")], "'towels' has no polarity"),
        ([span("a", TOWELS, "pos", "neg")], "one item is tagged both negative and positive"),
        ([*PAIR, relation("a", "gone")], "a relation names the span 'gone'"),
        ([PAIR[0], span("b", POOL, "aspect"), relation("a", "b")], "a relation joins two aspects"),
        ([*PAIR, span("b", POOL, "aspect"), choice("whole", "pos")], "it is unclear which opinion"),
        ([PAIR[0] | {"type": "hypertextlabels"}], "spans must be of type 'labels'"),
    ],
)
def test_a_bad_task_is_named_within_a_one_line_export(inspect, results, message):
    found = inspect(json.dumps([task(), task(*results) | {"id": 41}]))
    assert len(found.examples) == 1
    assert f"labels, line 1, record 2 (id 41): {message}" in found.problems[0]


def test_other_results_are_counted(inspect):
    remark = {"type": "textarea", "value": {"text": ["unsure"]}}
    found = inspect([task(remark, span("a", TOWELS, "pos"), choice("a", "Linen"))])
    assert len(found.whole()[0].annotations) == 1 and found.left_out.total() == 2


def test_json_min_says_how_to_export_again(inspect):
    record = {"text": TEXT, "id": 1, "label": [span("a", TOWELS, "pos")["value"]], "annotator": 1}
    with pytest.raises(ValueError, match=r"JSON-MIN .* Export again, and choose JSON"):
        inspect(json.dumps([record | {"annotation_id": 1}])).whole()


def test_a_task_fits_the_documented_interface():
    findings = [
        make_finding(TEXT, TOWELS, SOFT, "positive", 0.9),
        make_finding(TEXT, None, COLD, "negative", 0.6),
        make_finding(TEXT, POOL, None, "neutral", 0.7),
        make_finding(TEXT, None, None, "not_mentioned", None),
    ]
    (prediction,) = to_task(TEXT, findings)["predictions"]
    tags = [item["value"]["labels"][0] for item in prediction["result"] if item["type"] == "labels"]
    assert prediction["score"] == 0.6
    assert len(tags) == 4 and all(f'<Label value="{tag}"' in LABELLING_CONFIG for tag in tags)
    assert LABELLING_CONFIG in (Path(__file__).parents[2] / "docs/data.md").read_text(encoding="utf-8")


def test_doccano_spans(inspect, terms):
    records = [{"text": "Hi", "label": []}, {"text": TEXT, "label": [[*POOL, "NEG"], [*TOWELS, "ROOM#pos"]]}]
    found = inspect(records)
    assert found.format_name == "doccano"
    assert terms(found.whole()) == [[], [("towels", None, "positive"), ("pool", None, "negative")]]


def test_doccano_joins_two_tags_on_the_same_words(inspect, terms):
    found = inspect([{"text": TEXT, "label": [[*POOL, "aspect"], [*POOL, "negative"]]}]).whole()
    assert terms(found) == [[("pool", None, "negative")]]


def test_doccano_ids_are_keys_and_tags_mean_the_same_in_every_record(inspect, terms):
    def entity(id_, offsets, label):
        return {"id": id_, "label": label, "start_offset": offsets[0], "end_offset": offsets[1]}

    linked = {"entities": [entity(1, SOFT, "positive"), entity(0, TOWELS, "aspect")]}
    linked["relations"] = [{"from_id": 0, "to_id": 1, "type": "described by"}]
    alone = {"entities": [entity(70, COLD, "negative")], "relations": []}
    found = inspect([{"text": TEXT} | linked, {"text": TEXT} | alone]).whole()
    assert terms(found) == [[TRIPLET], [(None, "cold", "negative")]]


def test_doccano_classes_are_not_taken_for_spans(inspect):
    assert "line 1: expected a span" in inspect([{"text": TEXT, "label": ["pos"]}]).problems[0]
