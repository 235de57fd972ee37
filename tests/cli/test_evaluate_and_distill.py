import json

import pytest

from hf_absa.cli.main import main
from hf_absa.data.reading import read_examples

LABELS = """\
The pizza was delicious but the service was slow .####[([1], [3], 'POS'), ([6], [8], 'NEG')]
The soup was awful .####[([1], [3], 'POS')]
"""
REVIEWS = "stars,review\n5,The pizza was delicious.\n5,The pizza was delicious.\n3,\n1,The soup was awful.\n"


@pytest.fixture
def labels(tmp_path):
    (tmp_path / "labels.txt").write_text(LABELS)
    return str(tmp_path / "labels.txt")


def test_evaluate_gives_parts_labels_and_errors(labels, capsys):
    assert main(["evaluate", "bgat-gcn-small", labels, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert {part: row["f1"] for part, row in report["parts"].items()} == pytest.approx(
        {"aspect": 1, "opinion": 1, "pair": 1, "triplet": 2 / 3}
    )
    assert report["labels"]["negative"] == pytest.approx(
        {"precision": 0.5, "recall": 1, "f1": 2 / 3, "support": 1}
    )
    (error,) = report["errors"]
    assert [error["missed"][0]["label"], error["wrong"][0]["label"]] == ["positive", "negative"]


def test_evaluate_a_classifier_for_people(labels, capsys):
    assert main(["evaluate", "sagcn-small", labels]) == 0
    output = capsys.readouterr().out
    assert "accuracy          0.667" in output and "The soup was awful" in output


def test_a_plain_encoder_is_a_one_line_error(labels, tiny_encoder, capsys):
    capsys.readouterr()
    assert main(["evaluate", str(tiny_encoder), labels]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "plain encoder" in line


@pytest.mark.parametrize("teacher", ["bgat-gcn-small", "sagcn-small"])
def test_distilled_labels_are_training_data(teacher, tmp_path, capsys):
    (tmp_path / "reviews.csv").write_text(REVIEWS)
    output = tmp_path / "labelled.jsonl"
    command = [
        "distill",
        str(tmp_path / "reviews.csv"),
        "--teacher",
        teacher,
        "--teacher",
        teacher,
        "-o",
        str(output),
    ]
    assert main(command) == 0
    assert "2 labelled, 1 repeated, 1 blank" in capsys.readouterr().err
    (pizza,), (soup,) = (example.annotations for example in read_examples(output))
    assert [(a.aspect, a.label) for a in (pizza, soup)] == [((4, 9), "positive"), ((4, 8), "negative")]
    assert 0.5 < (soup.probabilities[0] if teacher == "sagcn-small" else soup.confidence) <= 1
    assert main(command) == 1
