import io
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from hf_absa.cli.main import main

EXAMPLE = Path(__file__).parents[2] / "examples" / "reviews.csv"
COLUMNS = ["--id-column", "id", "--date-column", "date", "--group-by", "hotel"]
RESULTS = ("findings.csv", "rows.csv", "topics.yaml", "report.html")
# Small chunks, and a kill that gives the job no chance to tidy up.
KILLED = """
import os, signal, sys
from hf_absa.cli.main import main
from hf_absa.reviews import store
store._CHUNK_TEXTS, save = 40, store.Store.save
store.Store.save = lambda *arguments: (save(*arguments), os.kill(os.getpid(), signal.SIGKILL))
main(sys.argv[1:])
"""


def analyze(source, folder, *options):
    return main(["analyze", str(source), "--output", str(folder), *options])


def results(folder):
    return {name: (folder / name).read_bytes() for name in RESULTS}


@pytest.fixture(scope="module", autouse=True)
def small_chunks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("hf_absa.reviews.store._CHUNK_TEXTS", 40)
        yield


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    assert analyze(EXAMPLE, folder, *COLUMNS) == 0
    return folder


def test_the_example(example):
    source, rows, findings = map(pd.read_csv, (EXAMPLE, example / "rows.csv", example / "findings.csv"))
    assert list(rows["id"]) == list(source["id"])
    assert rows["status"].value_counts().to_dict() == {"analysed": 105, "other_language": 2, "blank": 1}
    assert list(findings.columns[-4:]) == ["score", "topic", "id", "hotel"]
    for found in findings.dropna(subset="aspect").itertuples():
        assert source["review"][found.row][int(found.aspect_start) : int(found.aspect_end)] == found.aspect
    staff = findings[findings["topic"] == "staff"]
    assert {"staff", "receptionist"} <= set(staff["aspect"])
    assert staff["label"].mode()[0] == "positive"


@pytest.mark.skipif(os.name == "nt", reason="sends SIGKILL")
def test_a_killed_job_ends_with_the_same_files(example, tmp_path, caplog):
    command = [sys.executable, "-c", KILLED, "analyze", EXAMPLE, "--output", tmp_path, *COLUMNS]
    assert subprocess.run(command, capture_output=True).returncode == -9
    assert analyze(EXAMPLE, tmp_path, *COLUMNS) == 0
    assert "Resuming: 67 different texts are left" in caplog.text
    assert results(tmp_path) == results(example)


def test_two_ray_workers_give_the_same_files(example, tmp_path):
    assert analyze(EXAMPLE, tmp_path, *COLUMNS, "--ray-workers", "2") == 0
    assert results(tmp_path) == results(example)


def test_standard_input_with_a_limit_and_given_aspects(tmp_path, monkeypatch, capsys, caplog):
    lines = "The pizza was delicious, but the service was slow.\n\nAwful pizza.\nNot read.\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(lines.encode("utf-16"))))
    assert analyze("-", tmp_path, "--limit", "3", "--aspects", "pizza,service", "--backend", "torch") == 0
    assert pd.read_csv(tmp_path / "findings.csv")[["row", "topic", "label"]].to_numpy().tolist() == [
        [0, "pizza", "positive"],
        [0, "service", "negative"],
        [2, "pizza", "negative"],
        [2, "service", "not_mentioned"],
    ]
    printed = capsys.readouterr()
    assert "the text is in column 'text'" in caplog.text
    assert "Rows: 2 analysed, 1 blank." in printed.out
    assert "ETA" in printed.err


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("absent.csv", [], "absent.csv does not exist"),
        (EXAMPLE.parent, [], "is a folder"),
        (EXAMPLE, ["--text-column", "body"], "Choose from: 'id', 'date'"),
        (EXAMPLE, ["--date-column", "hotel"], "not dates"),
        (EXAMPLE, ["--encoding", "klingon"], "no encoding"),
        (EXAMPLE, ["--topics", "absent.yaml"], "absent.yaml does not exist"),
        (EXAMPLE, ["--model", "bgat"], "bgat-gcn-small"),
        (EXAMPLE, ["--model", "sagcn-small", "--backend", "torch"], "Add --aspects"),
        (EXAMPLE, ["--device", "abacus"], "no device 'abacus'"),
        (EXAMPLE, ["--ray-address", "auto"], "--ray-workers"),
    ],
)
def test_a_mistake_is_one_line_and_leaves_nothing(tmp_path, capsys, source, options, message):
    assert analyze(source, tmp_path / "out", *options) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (tmp_path / "out").exists()


def test_a_file_with_nothing_to_analyse_is_an_error(tmp_path, capsys):
    (tmp_path / "in.txt").write_text("Das Essen war kalt und der Kellner unfreundlich.\n")
    assert analyze(tmp_path / "in.txt", tmp_path / "out", "--backend", "torch") == 1
    assert "No row could be analysed" in capsys.readouterr().err
    assert list(pd.read_csv(tmp_path / "out" / "rows.csv")["status"]) == ["other_language"]


def test_ray_names_its_extra(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray.data", None)
    assert analyze(EXAMPLE, tmp_path, "--ray-workers", "2") == 1
    assert 'pip install ".[ray]"' in capsys.readouterr().err
