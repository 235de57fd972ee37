"""The job around the model, which a stand-in plays here so that it can be counted, broken and stopped."""

import csv
import json
from dataclasses import replace
from types import SimpleNamespace

import pandas as pd
import pytest

from hf_absa.core.schema import make_finding
from hf_absa.reviews import analyser, store
from hf_absa.reviews.analyser import ModelChoice
from hf_absa.reviews.folder import Wishes, opened_store, rebuild
from hf_absa.reviews.job import Job
from hf_absa.reviews.source import Selection

TEXTS = [
    f"{aspect} {opinion}" for aspect in ("pizza", "staff", "price", "sofa") for opinion in ("good", "bad")
]


class FirstTwoWords:
    processor = SimpleNamespace(given_aspects=False, parser=SimpleNamespace(spec={"lang": "en"}))

    def __init__(self):
        self.seen, self.failure, self.fails_after = [], None, 0

    def __call__(self, texts, aspects):
        if self.failure and len(self.seen) >= self.fails_after:
            raise self.failure
        if "poison pill" in texts:
            raise RuntimeError("cannot digest it")
        self.seen += texts
        return [[self.finding(text)] for text in texts]

    def finding(self, text):
        first, second = text.split(" ")[:2]
        opinion = (len(first) + 1, len(first) + 1 + len(second))
        label = "negative" if second == "bad" else "positive"
        return make_finding(text, (0, len(first)), opinion, label, round(1 / len(text), 4))


@pytest.fixture
def model(monkeypatch):
    stand_in = FirstTwoWords()
    monkeypatch.setattr(analyser, "load_pipeline", lambda *_, **__: stand_in)
    monkeypatch.setattr(store, "_CHUNK_TEXTS", 3)
    return stand_in


@pytest.fixture
def job(tmp_path, model):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "config.json").write_text("{}")
    write(tmp_path / "in.csv", TEXTS * 2)
    return Job(tmp_path / "in.csv", tmp_path / "out", Selection("text"), ModelChoice(str(tmp_path / "model")))


def write(path, texts, **columns):
    pd.DataFrame({"text": texts, "id": range(len(texts))} | columns).to_csv(path, index=False)


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def files(folder):
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*") if path.suffix != ".sqlite"}


def test_equal_texts_are_computed_once(job, model):
    reports = []
    job.run(lambda *report: reports.append(report))
    assert model.seen == TEXTS
    assert [row["aspect"] for row in read(job.folder / "findings.csv")] == [
        text.split()[0] for text in TEXTS * 2
    ]
    assert (reports[0], reports[-1]) == ((0, len("".join(TEXTS))), (len("".join(TEXTS)),) * 2)


def test_every_row_has_a_status_and_a_bad_one_stops_nothing(job):
    german = "Das Essen war kalt und der Kellner unfreundlich."
    write(job.source, ["pizza good", " ", "poison pill", german, "a " * 1_000_001, "staff bad"])
    job.source.write_text(job.source.read_text() + "too,many,cells\n")
    job.run()
    rows = read(job.folder / "rows.csv")
    statuses = ["analysed", "blank", "failed", "other_language", "failed", "analysed", "failed"]
    assert [(int(row["row"]), row["status"]) for row in rows] == list(enumerate(statuses))
    for row, reason in {2: "cannot digest it", 3: "'de'", 4: "limit", 6: "line 8"}.items():
        assert reason in rows[row]["reason"]
    assert [row["row"] for row in read(job.folder / "findings.csv")] == ["0", "5"]


@pytest.mark.parametrize(
    ("failure", "seen_as"), [(KeyboardInterrupt(), KeyboardInterrupt), (MemoryError(), OSError)]
)
def test_a_stopped_job_resumes_and_ends_with_the_same_files(job, model, failure, seen_as):
    model.failure, model.fails_after = failure, 3
    with pytest.raises(seen_as):
        job.run()
    assert files(job.folder) == {}
    with pytest.raises(ValueError, match="not finished"):
        rebuild(job.folder, Wishes())
    model.failure = None
    job.run()
    assert model.seen == TEXTS
    unstopped = replace(job, folder=job.folder.with_name("unstopped"))
    unstopped.run()
    assert files(job.folder) == files(unstopped.folder)


@pytest.mark.parametrize("change", ["input", "model", "columns"])
def test_another_job_is_noticed_and_replaced_only_when_asked(job, model, change):
    job.run()
    before, model.seen = files(job.folder), []
    if change == "input":
        write(job.source, ["bed good", TEXTS[0]])
    elif change == "model":
        (job.model.folder() / "model.safetensors").write_text("trained again")
    else:
        job = replace(job, selection=Selection("text", "id"))
    with pytest.raises(ValueError, match=f"other {change}.*--overwrite"):
        job.run()
    assert files(job.folder) == before
    replace(job, overwrite=True).run()
    assert model.seen == {"input": ["bed good"], "model": TEXTS, "columns": []}[change]
    fresh = replace(job, folder=job.folder.with_name("fresh"))
    fresh.run()
    assert files(job.folder) == files(fresh.folder)


def test_files_that_the_job_did_not_write_are_safe(job):
    job.folder.mkdir()
    write(job.folder / "rows.csv", TEXTS)
    before = files(job.folder)
    with pytest.raises(ValueError, match=r"already holds rows\.csv"):
        job.run()
    with pytest.raises(ValueError, match="replace the input"):
        replace(job, source=job.folder / "rows.csv", overwrite=True).run()
    assert files(job.folder) == before


def test_one_job_at_a_time(job):
    job.folder.mkdir()
    with opened_store(job.folder), pytest.raises(ValueError, match="Another job is running"):
        job.run()


def test_edited_topics_are_used_and_never_lost(job, model):
    job.run()
    edited = "Eating: [pizza]\nPeople: [staff]\n"
    (job.folder / "topics.yaml").write_text(edited)
    model.failure = AssertionError("the model must not run")
    for again in (lambda: rebuild(job.folder, Wishes()), job.run):
        assert set(again().topics["topic"]) == {"Eating", "People", "other"}
    replace(job, overwrite=True).run()
    assert (job.folder / "topics.1.yaml").read_text() == edited


def test_text_stays_text_in_excel(job):
    texts = ["=1+1 good", "@café +bad", "-x good", "bed good " + "x" * 40_000]
    write(job.source, texts, **{"=id": ["=A1", "-5", "007", "\t=1"], "label": list("abcd")})
    replace(
        job,
        selection=Selection("text", "=id", group_by=["label"]),
        wishes=Wishes(formats=["jsonl", "parquet"]),
    ).run()
    assert (job.folder / "findings.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    findings, rows = read(job.folder / "findings.csv"), read(job.folder / "rows.csv")
    assert [row["aspect"] for row in findings] == ["'=1+1", "'@café", "'-x", "bed"]
    assert [row["'=id"] for row in findings] == ["'=A1", "-5", "007", "'=1"]
    assert (findings[0]["label"], findings[0]["input_label"]) == ("positive", "a")
    assert rows[0]["text"] == "'=1+1 good"
    assert len(rows[3]["text"]) <= 32_767
    assert "cut here" in rows[3]["text"]
    lines = (job.folder / "findings.jsonl").read_text().splitlines()
    assert [json.loads(line) for line in lines] == pd.read_parquet(job.folder / "findings.parquet").to_dict(
        "records"
    )
    assert json.loads(lines[0])["aspect"] == "=1+1"


def test_the_least_certain_reviews_become_tasks(job):
    write(job.source, ["bed good", "breakfast disappointing", "room average", "breakfast disappointing"])
    replace(job, wishes=Wishes(to_label=2)).run()
    tasks = json.loads((job.folder / "to_label.json").read_text())
    assert [task["data"]["text"] for task in tasks] == ["breakfast disappointing", "room average"]
    assert tasks[0]["predictions"][0]["result"][0]["value"]["text"] == "breakfast"


def test_a_job_without_findings_still_has_its_files(job):
    write(job.source, ["", " "])
    replace(job, wishes=Wishes(formats=["jsonl", "parquet"])).run()
    assert (job.folder / "findings.csv").read_text(encoding="utf-8-sig").startswith("row,aspect,")
    assert "0 reviews" in (job.folder / "report.html").read_text(encoding="utf-8")
    assert rebuild(job.folder, Wishes()).statuses == {"blank": 2}


def test_a_damaged_store_is_named(job):
    job.folder.mkdir()
    (job.folder / "job.sqlite").write_text("not a database " * 20)
    with pytest.raises(OSError, match="damaged"):
        job.run()
