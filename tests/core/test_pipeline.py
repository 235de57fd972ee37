"""What the pipeline takes and gives, and its answers with the ready models."""

import itertools
import json

import datasets
import numpy as np
import pandas as pd
import pytest
import tiny
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoModel, AutoProcessor, pipeline
from transformers.pipelines.pt_utils import KeyDataset

import hf_absa
from hf_absa.core.schema import MAX_CHARACTERS

PIZZA = "The pizza was delicious but the service was slow."
VERDICTS = [("pizza", "delicious", "positive"), ("service", "slow", "negative")]
SCREEN = "The screen is sharp, but the screen scratches easily."


def triplets(findings):
    return [(found["aspect"], found["opinion"], found["label"]) for found in findings]


def places(findings):
    return [(found["aspect_start"], found["aspect_end"], found["label"]) for found in findings]


def test_the_shape_of_a_finding(absa):
    first = json.loads(json.dumps(absa(PIZZA)))[0]
    assert 0.5 < first.pop("score") <= 1
    assert first == {
        **{"aspect": "pizza", "aspect_start": 4, "aspect_end": 9, "label": "positive"},
        **{"opinion": "delicious", "opinion_start": 14, "opinion_end": 23},
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("👍 Sturdy  hinge,flimsy lid", [(10, 15, "positive"), (23, 26, "negative")]),
        (SCREEN, [(4, 10, "positive"), (29, 35, "negative")]),
        ("We arrived on Monday. " * 150 + "The shower was filthy.", [(3304, 3310, "negative")]),
        ("Love it!", [(None, None, "positive")]),
        *((text, []) for text in ("We arrived on Monday.", "", "   ", None, float("nan"), pd.NA)),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_offsets_and_labels(absa, text, expected):
    assert places(absa(text)) == expected


def test_each_aspect_pairs_with_its_own_opinion(absa):
    assert triplets(absa("Crisp fries, soggy bun.")) == [
        ("fries", "Crisp", "positive"),
        ("bun", "soggy", "negative"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "   " + PIZZA,
        "***" + PIZZA,
        "Not Verified |  " + PIZZA,
        PIZZA.replace(" ", "\t"),
        PIZZA.replace(" ", "\r\n"),
        PIZZA.replace(" ", "\u00a0"),
        PIZZA.replace(" ", " \u200b "),
        PIZZA.replace(" ", "\u200b"),
        f"<td><span  style='x'>{PIZZA}</span><br clear/></td>",
        PIZZA.replace("pizza", "piz\u00adza").replace("slow", "sl\u200bow"),
        PIZZA.replace(" but", "<br />but"),
        PIZZA.replace(" was", "&nbsp;was"),
        PIZZA.upper(),
    ],
    ids=ascii,
)
def test_noise_changes_no_finding(absa, text):
    def plain(word):
        return word.replace("\u00ad", "").replace("\u200b", "").lower()

    findings = absa(text)
    assert [
        (plain(aspect), plain(opinion), label) for aspect, opinion, label in triplets(findings)
    ] == VERDICTS
    assert [found["score"] for found in findings] == [found["score"] for found in absa(PIZZA)]


@pytest.mark.parametrize(
    ("clean", "messy"),
    [
        ("The café was lovely.", "The cafe\u0301 was lovely."),
        ('The "fresh" fish was awful.', "The &#34;fresh&#34; fish was awful."),
        ("I didn't like the soup.", "I didn’t like the soup."),
        ("Great food. the staff were rude. Nice view.", "Great food.the staff were rude.Nice view."),
    ],
)
def test_other_spellings_get_the_same_labels_and_scores(absa, clean, messy):
    ours, theirs = ([(found["label"], found["score"]) for found in absa(text)] for text in (messy, clean))
    assert ours == theirs != []


def test_a_span_never_starts_inside_a_contraction(absa):
    assert triplets(absa("I didn't like the soup.")) == [("soup", "didn't like", "negative")]


@pytest.mark.parametrize("marker", ["####", "$T$", "[SEP]", "</s>", "[B-ASP]"])
def test_other_tools_markers_are_plain_text(absa, marker):
    assert triplets(absa(f"The pizza was delicious. {marker} The service was slow.")) == VERDICTS


@pytest.mark.parametrize(
    "filler", ["and then we walked on " * 400, "x" * 5000, "!?" * 2500], ids=lambda f: f[:5]
)
def test_text_without_sentences_is_read_to_its_end(absa, filler):
    text = f"{filler}. The shower was filthy."
    assert ("shower", "filthy", "negative") in triplets(absa(text))
    assert places(absa(text, aspects=["shower"])) == [(len(filler) + 6, len(filler) + 12, "negative")]


def test_given_aspects(absa):
    assert places(absa(SCREEN, aspects=["SCREEN"])) == [(4, 10, "positive"), (29, 35, "negative")]
    assert places(absa(SCREEN, aspects=[(29, 35)])) == [(29, 35, "negative")]
    assert triplets(absa(PIZZA, aspects=[(32, 39), "pizza", (4, 9)])) == [
        (a, None, label) for a, _, label in VERDICTS
    ]
    assert absa(PIZZA, aspects=[]) == absa(None, aspects=["pizza"]) == []


@pytest.mark.parametrize(
    ("text", "aspect", "start"),
    [
        ("Poor Wi\u2011Fi", "wi-fi", 5),
        ("Poor _battery_", "battery", 6),
        ("Poor\u200bseat", "seat", 5),
        ("किताबें", "किताब", None),
    ],
)
def test_what_counts_as_a_whole_word(absa, text, aspect, start):
    assert [found["aspect_start"] for found in absa(pd.Series([text]), aspects=pd.Series([[aspect]]))[0]] == [
        start
    ]


def test_an_absent_aspect_gets_no_polarity(absa):
    (found,) = absa("The tart was fine.", aspects=["art"])
    assert found == dict.fromkeys(found) | {"aspect": "art", "label": "not_mentioned"}


def test_inputs_with_and_without_aspects_mix(absa):
    results = absa([{"text": PIZZA, "aspects": ["service"]}, PIZZA, {"text": PIZZA, "id": 3}])
    assert list(map(triplets, results)) == [[("service", None, "negative")], VERDICTS, VERDICTS]
    assert list(map(len, absa([PIZZA, SCREEN], aspects=[["pizza"], ["screen"]]))) == [1, 2]


def test_every_kind_of_sequence_gives_one_result_for_each_input(absa):
    texts = [PIZZA, PIZZA, None, "Love it!"]
    table = datasets.Dataset.from_dict({"text": texts})
    expected = [absa(text) for text in texts]
    series = pd.Series(texts, index=[9, 3, 3, 0])
    for inputs in (
        texts,
        tuple(texts),
        series,
        np.array(texts),
        table,
        table["text"],
        KeyDataset(table, "text"),
    ):
        tiny.assert_same_findings(absa(inputs), expected)
    assert absa([]) == []


def test_a_generator_stays_lazy_and_loses_nothing_before_a_bad_input(absa):
    assert triplets(next(absa(itertools.repeat(PIZZA)))) == VERDICTS
    stream = absa(iter([PIZZA, 7]))
    assert triplets(next(stream)) == VERDICTS
    with pytest.raises(TypeError, match="Input 1"):
        next(stream)


@pytest.mark.parametrize(
    ("inputs", "options", "error", "message"),
    [
        ([PIZZA, 5], {}, TypeError, "Input 1 must be text, not int"),
        ([PIZZA, [PIZZA]], {}, TypeError, "Input 1 must be text, not list"),
        (b"bytes", {}, TypeError, "Input 0 must be text, not bytes"),
        ([{"review": PIZZA}], {}, TypeError, "Input 0 needs a 'text' key"),
        (pd.DataFrame({"text": [PIZZA]}), {}, TypeError, "one column"),
        (["", "a" * (MAX_CHARACTERS + 1)], {}, ValueError, "Input 1 has 2,000,001 characters"),
        (PIZZA, {"aspects": (4, 9)}, TypeError, r"\(start, end\) pair"),
        (PIZZA, {"aspects": [(40, 90)]}, ValueError, "marks no word"),
        (PIZZA, {"aspects": [" "]}, ValueError, "blank aspect"),
        (PIZZA, {"threshold": 50}, ValueError, "from 0 to 1"),
        (PIZZA, {"aspect": "pizza"}, TypeError, "aspect"),
    ],
    ids=lambda value: "",
)
def test_bad_input(absa, inputs, options, error, message):
    with pytest.raises(error, match=message):
        absa(inputs, **options)


@pytest.mark.parametrize(
    ("name", "aspects", "other"),
    [("bgat-gcn-small", None, "sagcn-small"), ("sagcn-small", ["pizza"], "bgat-gcn")],
)
def test_the_auto_classes_agree_with_the_pipeline_and_name_the_other_kind(absa, name, aspects, other):
    path, texts = hf_absa.pretrained(name), [PIZZA, "", "Fine. " * 90 + PIZZA]
    model, processor = AutoModel.from_pretrained(path), AutoProcessor.from_pretrained(path)
    for batch in (texts, [""]):
        inputs = processor(batch, aspects=aspects, return_tensors="pt").to("cpu")
        tiny.assert_same_findings(
            processor.post_process(model(**inputs), inputs), absa(batch, aspects=aspects)
        )
    with pytest.raises(ValueError, match=other):
        pipeline("aspect-sentiment", model=path)(PIZZA, aspects=None if aspects else ["pizza"])


@settings(max_examples=25)
@given(
    st.lists(st.sampled_from([*PIZZA.split(), "👍", "&amp;", "<br>", "e\u0301", "isn’t", "\n"]), max_size=130)
)
def test_offsets_hold_and_neighbours_change_nothing(absa, words):
    text = " ".join(words)
    findings = absa(text)
    for found, part in itertools.product(findings, ("aspect", "opinion")):
        assert found[part] is None or text[found[f"{part}_start"] : found[f"{part}_end"]] == found[part]
    tiny.assert_same_findings([absa([SCREEN, text, "ok"])[1]], [findings])
