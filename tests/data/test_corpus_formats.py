import gzip
import json

import pytest

from hf_absa.training.rows import make_rows

ASTE = "Crisp café fries .####[([1, 2], [0], 'POS')]\nWe left .####[]\n"


def xml(*sentences):
    return '<?xml version="1.0" encoding="UTF-8"?>\n<sentences>\n' + "\n".join(sentences) + "\n</sentences>"


def sentence(text, *labels):
    return f"<sentence><text>{text}</text>{''.join(labels)}</sentence>"


def term(word, polarity, start, end):
    return f'<aspectTerm term="{word}" polarity="{polarity}" from="{start}" to="{end}"/>'


def opinion(target, polarity, start=0, end=0):
    return f'<Opinion target="{target}" category="A#B" polarity="{polarity}" from="{start}" to="{end}"/>'


def test_semeval_2014_counts_unescaped_unstripped_characters(inspect):
    category = '<aspectCategory category="food" polarity="positive"/>'
    found = inspect(
        xml(sentence(" Tea &amp; more tea", term("tea", "conflict", 12, 15), category), sentence("Hello"))
    )
    first, second = found.whole()
    assert first.text == " Tea & more tea"
    assert [(a.aspect, a.label) for a in first.annotations] == [((12, 15), "conflict")]
    assert second.annotations == ()
    assert found.left_out == {"aspect categories, which mark no words": 1}


def test_semeval_2016_has_implicit_absent_and_repeated_targets(inspect, terms, processors):
    repeated = [opinion("tea", "positive", 0, 3)] * 2
    differing = [opinion("pot", "positive", 4, 7), opinion("pot", "negative", 4, 7)]
    no_target = '<Opinion category="LAPTOP#GENERAL" polarity="negative"/>'
    found = inspect(
        "<Reviews><Review><sentences>"
        + sentence("tea pot", "<Opinions>", *repeated, *differing, "</Opinions>")
        + sentence("Awful", "<Opinions>", opinion("NULL", "negative"), no_target, "</Opinions>")
        + '<sentence OutOfScope="TRUE"><text>The place next door is great</text></sentence>'
        + f"</sentences><Opinions>{no_target}</Opinions></Review></Reviews>"
    )
    assert terms(found.whole())[1:] == [[(None, None, "negative")] * 2]
    assert list(found.left_out.values()) == [1, 1]
    rows, left_out = make_rows(found.examples, processors["sagcn"])
    assert [row.window.aspect_characters for row in rows] == [(0, 3)]
    assert sum(left_out.values()) == 4


def test_dollar_t(inspect, terms):
    found = inspect(
        "$T$ -LRB- small -RRB- but the tea is fine\ncup\n-1\n\n"
        "cup -LRB- small -RRB- but the $T$ is fine\ntea\nPositive\n"
        "$T$ oh $T$\nkettle\n0\n"
        "the tart is art\nart\n1"
    ).whole()
    assert [e.text for e in found] == [
        "cup ( small ) but the tea is fine",
        "kettle oh kettle",
        "the tart is art",
    ]
    assert terms(found)[0] == [("cup", None, "negative"), ("tea", None, "positive")]
    assert [e.annotations[0].aspect for e in found[1:]] == [(0, 6), (12, 15)]


def test_aste_and_dmaste(inspect, terms):
    v2 = inspect("Fine #### tea pot lid####[([2, 3, 4], [0], 'POS'), ([4], [0], 'NEU')]").whole()
    assert terms(v2) == [[("tea pot lid", "Fine", "positive"), ("lid", "Fine", "neutral")]]
    dmaste = inspect("I don 't like it####[([-1], [1, 3], 'NEG')]####home\nOk####[]####home").whole()
    assert terms(dmaste) == [[(None, "don 't like", "negative")], []]
    assert [e.labels_implicit for e in v2 + dmaste] == [False, True, True]


def test_aste_runs_no_code(inspect, tmp_path):
    found = inspect(f"a b####[([0], [1], open({str(tmp_path / 'made')!r}, 'w'))]")
    assert len(found.problems) == 1 and not (tmp_path / "made").exists()


def test_gts_expands_several_opinions(inspect, terms):
    triple = {
        "target_tags": r"tea\B pot\I hot\O and\O cheap\O",
        "opinion_tags": r"tea\O pot\O hot\B and\O cheap\B",
        "sentiment": "positive",
    }
    found = inspect(json.dumps([{"sentence": "tea pot hot and cheap", "triples": [triple]}], indent=2))
    assert terms(found.whole()) == [[("tea pot", "hot", "positive"), ("tea pot", "cheap", "positive")]]


def test_asote_merges_lines_and_keeps_sentences_without_a_triplet(inspect, terms):
    tea = {"sentence": "hot tea cup", "words": ["hot", "tea", "cup"], "polarity": "neutral"}
    pair = {"aspect_term": {"start": 1, "end": 2}, "opinion_term": {"start": 0, "end": 1}, "polarity": "pos"}
    records = [tea | {"opinions": [pair]}, tea | {"aspect_term": {"start": 2, "end": 3}, "opinions": []}]
    found = inspect([*records, {"sentence": "Hello", "words": ["Hello"]}]).whole()
    assert terms(found) == [[("tea", "hot", "positive"), ("cup", None, "neutral")], []]


def test_findings_leave_out_what_is_not_mentioned(inspect, terms, caplog):
    tea = {"aspect": "tea", "aspect_start": 4, "aspect_end": 7, "label": "positive", "score": 0.5}
    absent = {"aspect": "cup", "aspect_start": None, "aspect_end": None, "label": "not_mentioned"}
    found = inspect([{"text": "hot tea", "findings": [tea, absent]}]).whole()
    assert terms(found) == [[("tea", None, "positive")]]
    assert found[0].annotations[0].confidence == 0.5
    assert "left out 1 findings that are 'not_mentioned'" in caplog.text


def test_word_indices_take_soft_labels(inspect):
    soft = {"negative": 0.1, "neutral": 0.2, "positive": 0.7}
    (found,) = inspect([{"words": ["hot", "tea"], "aspect": [1, 2], "probabilities": soft}]).whole()
    assert (found.annotations[0].label, found.annotations[0].probabilities) == ("positive", (0.1, 0.2, 0.7))


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (ASTE.replace("\n", "\r\n").encode("utf-8-sig"), "a.csv"),
        (ASTE.encode("utf-16"), "a.json"),
        (("\n\n" + ASTE).encode("cp1252"), "a.xml"),
        (gzip.compress(ASTE.encode(), mtime=0), "a.txt.gz"),
    ],
    ids=["windows", "utf-16", "cp1252", "gzip"],
)
def test_neither_encoding_nor_name_matters(inspect, terms, content, name):
    assert terms(inspect(content, name).whole()) == [[("café fries", "Crisp", "positive")], []]


@pytest.mark.parametrize("start", ["<3", "[wow]", "{so}", "$T$"])
def test_a_text_may_start_like_another_format(inspect, start):
    assert inspect(f"{start} tea####[([1], [0], 'POS')]").format_name == "ASTE"


GOOD = '{"text": "tea", "findings": []}'


@pytest.mark.parametrize(
    ("content", "good", "message"),
    [
        (ASTE + "a b####[([5], [0], 'POS')]", 2, "line 3: words 5 to 5 are not among"),
        (ASTE + "a b####[([1], 'POS')]", 2, "line 3: the part after #### is not a list"),
        ("a title\n" + ASTE, 2, "line 1: expected words, ####"),
        ("a $T$\nb\n1\nc $T$\nd\ne $T$\nf\n0", 2, "line 4: expected three lines"),
        ("a $T$\nb\n1\nc c\nc\n1", 1, "line 4: 'c' is ambiguous"),
        ("a $T$\nb\ngreat", 0, "line 1: the label 'great'"),
        (xml(sentence("a"), sentence("a b", term("b", "neutral", 0, 1))), 1, "line 4: characters 0 to 1"),
        (xml(sentence("a", '<aspectTerm term="a" from="0" to="1"/>')), 0, "line 3: the record has no 'pol"),
        (xml(sentence("a & b")), 0, "line 3: not valid XML"),
        (f'{GOOD}\n{{"text": \n{GOOD}', 2, "line 2: not valid JSON"),
        (f"// exported\n{GOOD}", 1, "line 1: not valid JSON"),
        (f"{GOOD}\n7", 1, "line 2: expected a JSON object"),
        (f'{GOOD}\n{{"text": {"[" * 100_000}', 1, "line 2: not valid JSON"),
        (f"[\n{GOOD},\n{GOOD}\n", 2, "line 4: the file ends before its closing ]"),
        (f'[{GOOD}, {{"id": 9, "text": 1, "findings": []}}]', 1, "line 1, record 2 (id 9): the text must"),
        (f'{GOOD}\n{{"text": "a", "findings": [3]}}', 1, "line 2: a part of the record has the wrong shape"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_record_is_named_and_spoils_no_other(inspect, content, good, message):
    found = inspect(content)
    assert len(found.examples) == good
    assert len(found.problems) == 1 and f"labels, {message}" in found.problems[0]
    with pytest.raises(ValueError, match="labels, line"):
        found.whole()


def test_joined_arrays_are_all_read(inspect):
    assert len(inspect(f"[{GOOD}]\n[{GOOD}, {GOOD}]").whole()) == 3


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (b"", "a", "is empty"),
        ("Just a few\nlines of prose\n", "a", "no labels in a known format"),
        ('[{"text": "cut sho', "a", "line 1: not valid JSON"),
        (b"PAR1 and no more", "a", "Cannot read"),
        (b"PK\x03\x04 and no more", "a", "Cannot read"),
        (ASTE, "a.gz", "Cannot read"),
    ],
)
def test_an_unusable_file_is_named(inspect, content, name, message):
    with pytest.raises(ValueError, match=message) as error:
        inspect(content, name)
    assert f"/{name}" in str(error.value).replace("\\", "/")
