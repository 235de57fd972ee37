import csv
import gzip
import io
import json
from datetime import date

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hf_absa.data.tables import open_table, read_text

HEADER = ["id", "text", "stars"]
ROWS = [
    ["1", "The café was “lovely”, but slow; we left.", "4"],
    ["2", 'Two lines,\nand a 5" crack', "1"],
    ["3", "None", ""],
    ["4", "It’s £5 too much", "2"],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def delimited(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(open_table(tmp_path / name, **options).rows())

    return read


def cells(rows):
    return [row.cells for row in rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_encodings_and_separators(read, encoding, delimiter):
    rows = read(delimited(delimiter=delimiter).encode(encoding))
    assert cells(rows) == RECORDS
    assert [row.line for row in rows] == [2, 3, 5, 6]


@pytest.mark.parametrize(
    "above",
    ["Spring survey\n\n", "Spring survey,,\n,,\n", "sep=,\n", "# a remark\n", "Exported,2024-05-01\n"],
)
def test_what_stands_above_the_header_is_passed_over(read, above):
    assert cells(read(above + delimited() + "\n\n")) == RECORDS


@pytest.mark.parametrize("name", ["table.CSV", "table.txt", "table"])
def test_a_table_is_recognised_under_any_name(read, name):
    assert cells(read(delimited(), name)) == RECORDS


def test_gzip(read):
    packed = gzip.compress(delimited().encode())
    assert cells(read(packed, "table.csv.gz")) == RECORDS
    with pytest.raises(ValueError, match="cut short"):
        read(packed[:-20], "table.csv.gz")


def test_an_accent_far_down_decides_the_encoding(tmp_path):
    text = "plain words on a line\n" * 20_000 + "the crème brûlée at the café\n"
    (tmp_path / "long.txt").write_bytes(text.replace("\n", "\r\n").encode("cp1252"))
    assert read_text(tmp_path / "long.txt") == text


def test_commas_in_one_column_are_text(read):
    texts = ["Good food, bad service", "", "Warm, dry, clean", "Cheap, loud"]
    assert cells(read("\n".join(["review", *texts]))) == [{"review": text} for text in texts]
    assert cells(read("\n".join(texts), "lines.txt")) == [{"text": text} for text in texts]


@pytest.mark.parametrize("above", ["", "Customer feedback\n", "Spring survey\n\nReview\n", "How was it?\n"])
def test_one_column_with_or_without_a_header(read, above):
    assert [list(row.values()) for row in cells(read(above + "Love it\nok\n"))] == [["Love it"], ["ok"]]


def test_a_first_row_of_data_is_not_taken_for_the_header(read):
    rows = read(delimited(ROWS))
    assert [row.cells["column 2"] for row in rows] == [row[1] for row in ROWS]


def test_unnamed_and_repeated_columns(read):
    assert cells(read(",a,a\n0,x,y\n")) == [{"column 1": "0", "a": "x", "a (3)": "y"}]


def test_a_stray_quotation_mark_swallows_no_row(read):
    rows = read('id,text\n1,"Never closed\n2,Fine\n3,"Best" ever\n4,"Good, cheap"\n')
    assert [row.cells["text"] for row in rows] == ['"Never closed', "Fine", '"Best" ever', "Good, cheap"]


def test_a_row_with_too_many_cells_has_a_problem(read):
    rows = read("id,text\n1,Fine\n2,Good, cheap\n3,Bad\n,\n")
    assert [bool(row.problem) for row in rows] == [False, True, False, False]
    assert [row.is_empty for row in rows] == [False, False, False, True]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS),
        json.dumps(RECORDS, indent=2),
        json.dumps({"count": 4, "result": {"reviews": RECORDS}}),
        *(pd.DataFrame(RECORDS).to_json(orient=orient) for orient in ("columns", "index", "split")),
        json.dumps(pd.DataFrame(RECORDS).to_dict("list")),
        "\n\n".join(map(json.dumps, RECORDS)),
    ],
)
def test_json_layouts(read, content):
    assert cells(read(content, "table.json")) == RECORDS


def test_json_values_become_text(read):
    rows = read('[{"a": {"b": 5.0}, "c": NaN},\n{"c": "\\ud83d", "d": ["x"]}]', "table.json")
    assert cells(rows) == [{"a.b": "5", "c": "", "d": ""}, {"a.b": "", "c": "\ufffd", "d": '["x"]'}]
    assert [row.line for row in rows] == [1, 2]


def test_a_broken_json_line_costs_only_itself(read):
    rows = read('{"a": "x"}\n{"a": \n{"a": "z"}\n', "table.jsonl")
    assert [(row.cells["a"], bool(row.problem)) for row in rows] == [("x", False), ("", True), ("z", False)]


def test_a_long_json_array_is_read_across_blocks(read):
    records = [{"text": f"review {number} " * (number % 50)} for number in range(2000)]
    assert cells(read(json.dumps(records), "table.json")) == records
    with pytest.raises(ValueError, match="cut short"):
        read(json.dumps(records)[:-30], "table.json")


def test_parquet(tmp_path):
    pd.DataFrame(RECORDS).assign(id=[1, 2, 3, 4], stars=[4, 1, None, 2]).to_parquet(tmp_path / "table")
    assert cells(open_table(tmp_path / "table").rows()) == RECORDS


def test_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Data")
    for row in ([], ["Spring survey"], [], ["id", "text", "day"], [7, "Fine", date(2024, 5, 1)]):
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    table = open_table(tmp_path / "book.xlsx")
    assert list(table.rows()) == [(5, {"id": "7", "text": "Fine", "day": "2024-05-01"}, None)]
    assert "'Data'" in table.notes[0]
    assert table.find(" TEXT") == "text"
    assert open_table(tmp_path / "book.xlsx", sheet="Sheet").columns == ["column 1"]
    with pytest.raises(ValueError, match="Choose from: Sheet, Data"):
        open_table(tmp_path / "book.xlsx", sheet="Other")


@pytest.mark.parametrize(
    "content", [b"PK\x03\x04junk", b"PAR1junk", b"\x89PNG\r\n\x1a\n" + bytes(range(256))]
)
def test_other_files_are_refused_by_name(read, content):
    with pytest.raises(ValueError, match=r"table\.csv"):
        read(content)


def test_an_empty_file_has_no_rows(read):
    assert read("") == []


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text("ab ,;\t\"'\né👍", max_size=20), min_size=3, max_size=8), st.sampled_from(",;\t"))
def test_any_text_comes_back(tmp_path_factory, texts, delimiter):
    path = tmp_path_factory.mktemp("any") / "table.csv"
    rows = [HEADER, *([number, text, 5] for number, text in enumerate(texts))]
    path.write_bytes(delimited(rows, delimiter=delimiter).encode("utf-8-sig"))
    assert [row.cells["text"] for row in open_table(path).rows()] == texts
