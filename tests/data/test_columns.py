import csv
import io
import json

import pandas
import pytest

from hf_absa.data.reading import inspect_file

HEADER = ["text", "aspect", "opinion", "label"]
ROWS = [
    ["Crisp fries, soggy bun.", "fries", "crisp", "positive"],
    ["Zip broke fast", "zip", "broke", "NEG"],
    ["Crisp fries, soggy bun.", "bun", "soggy", "-1"],
    ["None", "", "", ""],
    ["Love it!", "", "Love", "1"],
]
EXPECTED = [
    [("fries", "Crisp", "positive"), ("bun", "soggy", "negative")],
    [("Zip", "broke", "negative")],
    [],
    [(None, "Love", "positive")],
]
WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "semicolons": lambda frame, path: frame.to_csv(path, sep=";", encoding="utf-8-sig"),
    "tsv": lambda frame, path: frame.to_csv(path, sep="\t", index=False),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False, startrow=2),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "json": lambda frame, path: frame.to_json(path, orient="records"),
    "columns": lambda frame, path: frame.to_json(path),
}


def table(*rows):
    content = io.StringIO()
    csv.writer(content).writerows(rows)
    return content.getvalue()


@pytest.mark.parametrize("container", WRITERS)
def test_every_kind_of_table_gives_the_same(tmp_path, terms, container):
    path = tmp_path / f"written.{container}"
    WRITERS[container](pandas.DataFrame(ROWS, columns=HEADER).replace("", None), path)
    found = inspect_file(path.rename(tmp_path / "labels"))
    assert (found.format_name, terms(found.whole())) == ("plain table", EXPECTED)


def test_other_column_names_and_a_title(inspect, terms, caplog):
    found = inspect(table(["My labels"], [], ["Sentence", "Aspect Term", "OPINION", "Polarity"], *ROWS, []))
    assert terms(found.whole()) == EXPECTED
    assert "title" in caplog.text


def test_records_may_lack_keys(inspect, terms):
    records = [{"text": "Hello"}, {"text": "Hi"}, {"text": "hot tea", "aspect": "tea", "label": 1}]
    assert terms(inspect(records).whole()) == [[], [], [("tea", None, "positive")]]


def test_offsets_choose_the_occurrence_and_may_cut_a_word(inspect):
    rows = [["tea, more tea", "tea", "10.0", 13, "pos"], ["teapots", "", 3, 6, "neg"]]
    rows.append(["hot\r\ntea", "Tea", 5, 8, "neu"])
    found = inspect(table(["text", "aspect", "from", "to", "label"], *rows)).whole()
    assert [example.annotations[0].aspect for example in found] == [(10, 13), (3, 6), (4, 7)]


def test_a_stray_space_does_not_split_a_text(inspect, terms):
    found = inspect(table(HEADER, ["tea cup", "tea", "", "pos"], ["  tea\xa0cup ", "cup", "NULL", "neg"]))
    assert terms(found.whole()) == [[("tea", None, "positive"), ("cup", None, "negative")]]


def test_setfit_counts_substrings_in_their_case(inspect):
    found = inspect([{"text": "Art, a tart, art", "span": "art", "label": "neutral", "ordinal": 1}])
    assert (found.format_name, found.whole()[0].annotations[0].aspect) == ("SetFit columns", (13, 16))
    found = inspect([{"text": "Art", "span": "art", "label": "neutral", "ordinal": 0}])
    assert "line 1: 'art' occurs 0 times" in found.problems[0]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["Tea, more tea", "tea", "", "pos"], "'tea' is ambiguous: it occurs 2 times"),
        (["The tart", "art", "", "pos"], "'art' does not occur as whole words"),
        (["hot tea", "tea", "hot", ""], "the row has no label"),
        (["hot tea", "tea", "hot", "2"], "the label '2' is not"),
        (["", "tea", "hot", "pos"], "the row has no text"),
        (["hot", "sweet tea", "tea", "hot", "pos"], "it has 5 cells"),
    ],
)
def test_a_bad_row_is_named_by_its_line(inspect, row, message):
    found = inspect(table(HEADER, ["two\nlines", "lines", "two", "neg"], row, *ROWS))
    assert len(found.examples) == 5
    assert len(found.problems) == 1 and f"labels, line 4: {message}" in found.problems[0]


def test_zero_is_not_guessed_in_a_table_of_zeros_and_ones(inspect, terms):
    rows = [["hot tea", "tea", "", 1], ["cold tea", "tea", "", 0]]
    assert "line 3: no row is -1" in inspect(table(HEADER, *rows)).problems[0]
    found = inspect(table(HEADER, *rows, ["bad tea", "tea", "", -1])).whole()
    assert [labels[0][2] for labels in terms(found)] == ["positive", "neutral", "negative"]


def test_rows_left_out_are_counted(inspect):
    rows = [["hot tea", "cup", "", "not_mentioned", ""], ["", "", "", "", "a remark"]]
    found = inspect(table([*HEADER, "note"], *rows, [*ROWS[1], ""]))
    assert len(found.whole()) == 1 and list(found.left_out.values()) == [1, 1]


def test_a_column_of_findings(inspect, terms):
    findings = json.dumps([{"aspect_start": 4, "aspect_end": 7, "label": "neutral"}])
    assert terms(inspect(table(["text", "findings"], ["hot tea", findings])).whole()) == [
        [("tea", None, "neutral")]
    ]


@pytest.mark.parametrize("rows", [ROWS, [["text", "label"], ["hot tea", "pos"]]])
def test_a_table_without_the_columns_says_what_it_needs(inspect, rows):
    with pytest.raises(ValueError, match="needs a header that names text, label, and aspect or opinion"):
        inspect(table(*rows), "labels.csv")
