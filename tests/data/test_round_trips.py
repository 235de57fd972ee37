"""Random labels on awkward text, written in each format and read back."""

import csv
import io
import json
from xml.sax.saxutils import escape, quoteattr

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hf_absa.core.schema import LABELS, make_finding
from hf_absa.data.examples import Annotation, Example
from hf_absa.data.formats.label_studio import to_task
from hf_absa.data.hub_datasets import to_dataset
from hf_absa.data.splits import cut_dev, text_key, without_overlap

WORDS = [
    "tea",
    "Tea",
    "teapot",
    "café",
    "cafe\u0301",
    "🙂",
    "👩\u200d🔬",
    "İ",
    "茶",
    "شاي",
    "a\u200bb",
    "\\n",
]
WORDS += ['"', "don't", "a,b;c", "<b>", "&amp;", "####", "[1]", "{", "None", "=1+1", "\\"]
GAPS = [" ", "  ", "\n", "\t", "\xa0", "\u2028"]
quick = settings(max_examples=20, derandomize=True, suppress_health_check=list(HealthCheck))


@st.composite
def examples(draw, gaps=GAPS, opinions=True, implicit=True):
    text, starts, ends = "", [], []
    for word in draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6)):
        text += draw(st.sampled_from(gaps)) if text else ""
        starts.append(len(text))
        text += word
        ends.append(len(text))
    position = st.integers(0, len(starts) - 1)
    span = st.tuples(position, position).map(lambda pair: (starts[min(pair)], ends[max(pair)]))
    aspect = span | st.none() if implicit and opinions else span
    annotation = st.builds(Annotation, aspect, span if opinions else st.none(), st.sampled_from(LABELS))
    return Example(text, tuple(draw(st.lists(annotation, max_size=3, unique=True))))


def findings(example):
    return [make_finding(example.text, a.aspect, a.opinion, a.label, None) for a in example.annotations]


def words(example, span):
    return example.text.count(" ", 0, span[0]), example.text.count(" ", 0, span[1]) + 1


def lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def as_findings(items):
    return lines({"text": e.text, "findings": findings(e)} for e in items)


def as_parquet(items):
    content = io.BytesIO()
    to_dataset(items).to_parquet(content)
    return content.getvalue()


def as_csv(items):
    content = io.StringIO()
    writer = csv.DictWriter(content, ["text", *make_finding("", None, None, "", None)])
    writer.writeheader()
    writer.writerows({"text": e.text} | finding for e in items for finding in findings(e) or [{}])
    return content.getvalue()


def as_setfit(items):
    def row(text, a):
        term = text[slice(*a.aspect)]
        ordinal = sum(text.startswith(term, at) for at in range(a.aspect[0]))
        return {"span": term, "label": a.label, "ordinal": ordinal}

    empty = {"span": None, "label": None, "ordinal": None}
    return lines(
        {"text": e.text} | r for e in items for r in [row(e.text, a) for a in e.annotations] or [empty]
    )


def as_label_studio(items, utf16=False):
    tasks = [to_task(e.text, findings(e)) for e in items]
    for task in tasks:
        task["annotations"] = task["predictions"]
        for value in (
            item["value"] for item in task["annotations"][0]["result"] if utf16 and "value" in item
        ):
            for end in ("start", "end"):
                value[end] = len(task["data"]["text"][: value[end]].encode("utf-16-le")) // 2
    return json.dumps(tasks)


def as_doccano(items):
    def record(example):
        entities, relations = [], []
        for at, a in enumerate(example.annotations):
            for role, span in (("aspect", a.aspect), ("opinion", a.opinion)):
                entities.append(
                    {"id": f"{role}{at}", "label": role, "start_offset": span[0], "end_offset": span[1]}
                )
            relations.append({"from_id": f"aspect{at}", "to_id": f"opinion{at}", "type": a.label})
        return {"text": example.text, "entities": entities, "relations": relations}

    return lines(map(record, items))


def as_semeval(items):
    def term(f):
        word, offsets = quoteattr(f["aspect"]), f'from="{f["aspect_start"]}" to="{f["aspect_end"]}"'
        return f'<aspectTerm term={word} polarity="{f["label"]}" {offsets}/>'

    each = (
        f"<sentence><text>{escape(e.text)}</text>{''.join(map(term, findings(e)))}</sentence>" for e in items
    )
    return f"<sentences>{''.join(each)}</sentences>"


def as_aste(items):
    def indices(example, span):
        return list(range(*words(example, span))) if span else [-1]

    return "".join(
        f"{e.text}####{[(indices(e, a.aspect), indices(e, a.opinion), a.label[:3]) for a in e.annotations]}\n"
        for e in items
    )


def as_dollar_t(items):
    return "".join(
        f"{e.text[: f['aspect_start']]}$T${e.text[f['aspect_end'] :]}\n{f['aspect']}\n{f['label']}\n"
        for e in items
        for f in findings(e)
    )


def as_gts(items):
    def tags(example, span):
        first, stop = words(example, span)
        tag = dict.fromkeys(range(first, stop), "I") | {first: "B"}
        return " ".join(f"{word}\\{tag.get(at, 'O')}" for at, word in enumerate(example.text.split(" ")))

    def triple(e, a):
        return {"target_tags": tags(e, a.aspect), "opinion_tags": tags(e, a.opinion), "sentiment": a.label}

    return json.dumps([{"sentence": e.text, "triples": [triple(e, a) for a in e.annotations]} for e in items])


def as_asote(items):
    def pair(e, a):
        spans = {"aspect_term": words(e, a.aspect), "opinion_term": words(e, a.opinion)}
        return {name: {"start": s[0], "end": s[1]} for name, s in spans.items()} | {"polarity": a.label}

    return lines(
        {"sentence": e.text, "words": e.text.split(" "), "opinions": [pair(e, a) for a in e.annotations]}
        for e in items
    )


def as_word_indices(items):
    def triplet(e, a):
        return {"aspect": a.aspect and words(e, a.aspect), "opinion": words(e, a.opinion), "label": a.label}

    return lines(
        {"words": e.text.split(" "), "triplets": [triplet(e, a) for a in e.annotations]} for e in items
    )


CASES = {
    "findings": (as_findings, examples()),
    "parquet": (as_parquet, examples()),
    "csv": (as_csv, examples()),
    "setfit": (as_setfit, examples(opinions=False)),
    "label studio": (as_label_studio, examples()),
    "label studio, aspects": (as_label_studio, examples(opinions=False)),
    "label studio, utf-16": (lambda items: as_label_studio(items, utf16=True), examples()),
    "doccano": (as_doccano, examples(implicit=False)),
    "semeval": (as_semeval, examples(opinions=False)),
    "aste": (as_aste, examples([" "])),
    "$T$": (as_dollar_t, examples([" "], opinions=False).filter(lambda example: example.annotations)),
    "gts": (as_gts, examples([" "], implicit=False)),
    "asote": (as_asote, examples([" "], implicit=False)),
    "word indices": (as_word_indices, examples([" "])),
}


def files(strategy):
    return st.lists(strategy, min_size=1, max_size=4, unique_by=lambda example: tuple(example.text.split()))


@pytest.mark.parametrize("case", CASES)
@quick
@given(data=st.data())
def test_what_is_written_is_read(inspect, case, data):
    write, strategy = CASES[case]
    written = data.draw(files(strategy))
    read = inspect(write(written)).whole()
    assert [(e.text, set(e.annotations)) for e in read] == [(e.text, set(e.annotations)) for e in written]


@pytest.mark.parametrize("case", ["findings", "setfit", "label studio", "doccano", "gts", "asote"])
@quick
@given(data=st.data(), junk=st.sampled_from([None, -1, 1e99, True, "x", [], [[]], {}, {"a": None}]))
def test_junk_in_any_field_is_an_error_that_names_the_file_and_never_a_crash(inspect, case, data, junk):
    write, strategy = CASES[case]
    content = write([data.draw(strategy.filter(lambda example: example.annotations))])
    record = json.loads(content.split("\n")[0])
    places, holders = [], [record]
    for holder in holders:
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            places.append((holder, key))
            holders += [holder[key]] * isinstance(holder[key], dict | list)
    holder, key = data.draw(st.sampled_from(places))
    holder[key] = junk
    try:
        found = inspect([record], "junk")
    except ValueError as error:
        assert "junk" in str(error)
    else:
        assert found.examples or found.left_out or "junk, " in found.problems[0]


@quick
@given(st.lists(examples(), min_size=2, max_size=12), st.floats(0, 1), st.integers(0, 9))
def test_a_dev_cut_loses_nothing_and_shares_no_text(items, share, seed):
    items += [Example("One more."), Example("one  MORE"), Example("Another")]
    train, dev = cut_dev(items, share, seed)
    assert train and dev and len(train) + len(dev) == len(items)
    assert not {text_key(e.text) for e in train} & {text_key(e.text) for e in dev}
    assert without_overlap(items, train) == dev
