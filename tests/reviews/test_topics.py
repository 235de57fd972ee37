import pandas as pd
import pytest

from hf_absa import reviews
from hf_absa.reviews.topics.file import read_topics_file, topics_text
from hf_absa.reviews.topics.terms import term


def findings(aspects=(), opinions=()):
    pairs = [(aspect, "good") for aspect in aspects] + [(None, opinion) for opinion in opinions]
    table = pd.DataFrame(pairs, columns=["aspect", "opinion"])
    return table.assign(row=range(len(table)), label="positive")


def topics_of(aspects=(), opinions=(), topics=None):
    return list(reviews.assign_topics(findings(aspects, opinions), topics)["topic"])


@pytest.mark.parametrize(
    "spellings",
    [
        ("Battery", "the batteries"),
        ("cookie", "COOKIES"),
        ("glass", "glasses"),
        ("menu", "menus"),
        ("quiche", "quiches"),
        ("Wi-Fi", "wifi"),
        ("fish & chips", "fish &amp; chips"),
    ],
)
def test_spellings_are_one_term(spellings):
    assert len(set(map(term, spellings))) == 1


def test_near_synonyms_merge_and_other_things_do_not():
    staff = ["crew", "Crew", "cabin staff", "flight attendants"]
    aspects = [*staff, "flight", "flights", "aircraft", "sofa", "sofas", "couch"]
    assert topics_of(aspects) == ["crew"] * 4 + ["flight"] * 3 + ["sofa"] * 3
    found = reviews.find_topics(findings(aspects))
    assert found.set_index("topic")["examples"]["sofa"] == ["sofa", "couch"]
    assert topics_of(aspects, topics=found) == topics_of(aspects)


def test_implicit_findings_take_a_topic_only_where_one_fits():
    opinions = ["way too expensive", "Love it", "really great", "delicious"]
    assert topics_of(["pizza"], opinions)[1:] == ["price", "overall", "overall", "taste"]
    assert topics_of([], opinions, ["Food", "Value for money"]) == [
        "Value for money",
        "overall",
        "overall",
        "Food",
    ]
    assert topics_of([], opinions, ["Delivery"]) == ["overall"] * 4


def test_names_alone_are_enough():
    aspects = ["waiters", "lasagna", "decor", "wine list", "carburettor"]
    names = ["Service", "Food", "Ambience", "Drinks"]
    assert topics_of(aspects, topics=names) == [*names, "other"]


def test_examples_overrule_everything_else():
    topics = {"Food": [], "Pizza oven": ["pizzas"], "Other": ["menu"], "Speed": ["took ages"]}
    assert topics_of(["Pizza", "pasta", "menu"], ["took ages"], topics) == [
        "Pizza oven",
        "Food",
        "other",
        "Speed",
    ]


def test_no_findings_have_no_topics():
    assert reviews.find_topics(findings()).empty
    assert topics_of() == []


def test_a_review_counts_once():
    table = pd.DataFrame({"row": [0, 0, 0, 1], "topic": "bed", "label": ["positive"] * 2 + ["negative"] * 2})
    expected = {"topic": "bed", "reviews": 2, "positive": 1, "neutral": 0, "negative": 2}
    assert reviews.summarize(table).to_dict("records") == [expected]


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "topics.yaml").write_text(content, encoding="utf-8-sig")
        return read_topics_file(tmp_path / "topics.yaml")

    return read


@pytest.mark.parametrize(
    "content",
    [
        topics_text({"staff": ["crew", "no"], "4.0": []}),
        "version: 1\ntopics:\n  staff: [crew, 'no']\n  '4.0': []\n",
        "staff: crew, no\n4.0:\n",
        "- staff:\n\t- crew\n\t- no\n- 4.0\n",
        "topics:\n- name: staff\n  examples: [crew, no]\n- name: 4.0\n",
        "staff: [crew]\nstaff: [no]\n4.0: null\n",
        '{"staff": {"examples": ["crew", "no"]}, "4.0": []}',
    ],
)
def test_forms_of_a_topics_file(read, content):
    assert read(content) == {"staff": ["crew", "no"], "4.0": []}


def test_bare_names(read):
    assert read("staff\n\nvalue for money\n") == {"staff": [], "value for money": []}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "names no topics"),
        ("staff: [crew\nfood: []", "line 2"),
        ("staff: [waiter]\nservice: [Waiters]", "both 'staff' and 'service'"),
        ("version: 2\ntopics: {}", "Upgrade"),
        ("topics:\n  staff: []\nfood: []", "Indent"),
        ("staff: [[crew]]", "nested"),
    ],
)
def test_a_bad_topics_file_says_what_is_wrong(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)
