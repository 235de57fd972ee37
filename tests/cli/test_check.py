import json

from datasets import Dataset

from hf_absa.cli.main import main

GOOD = (
    "text,aspect,opinion,label\nZip broke,zip,broke,NEG\nLove it,,love,pos\nA lid,lid,,conflict\nHello,,,\n"
)


def check(tmp_path, **files):
    for name, content in files.items():
        (tmp_path / name).write_text(content, encoding="utf-8")
    return main(["check", *(str(tmp_path / name) for name in files)])


def test_counts_labels_and_what_each_model_leaves_out(tmp_path, capsys):
    assert check(tmp_path, good=GOOD) == 0
    assert capsys.readouterr().out.splitlines() == [
        f"{tmp_path / 'good'}: plain table",
        "  texts: 4 (1 with no label)",
        "  labels: 3 (positive 1, neutral 0, negative 1, conflict 1)",
        "  bgat-gcn (finds triplets) can use: 2",
        "    left out: 1 labels that are 'conflict'",
        "  sagcn (given aspects) can use: 1",
        "    left out: 1 labels with an implicit aspect",
        "    left out: 1 labels that are 'conflict'",
        "  bad records: 0",
    ]


def test_names_every_bad_record(tmp_path, capsys):
    assert check(tmp_path, bad=GOOD + "A lid,cup,,pos\n" * 8, good=GOOD) == 1
    printed = capsys.readouterr().out
    assert all(f"bad, line {line}: 'cup'" in printed for line in range(6, 14))


def test_an_unreadable_file_does_not_stop_the_others(tmp_path, capsys):
    assert check(tmp_path, empty="", good=GOOD) == 1
    printed = capsys.readouterr()
    assert "empty is empty" in printed.err and "good: plain table" in printed.out
    assert main(["check", str(tmp_path / "missing")]) == 1


def test_what_a_rule_leaves_out_is_no_error(tmp_path, capsys):
    task = {"data": {"text": "Hello"}, "annotations": [{"was_cancelled": True, "result": []}]}
    assert check(tmp_path, export=json.dumps([task])) == 0
    assert "left out: 1 cancelled tasks" in capsys.readouterr().out


def test_a_dataset_folder(tmp_path, capsys):
    Dataset.from_dict({"text": ["A lid"], "aspect": ["lid"], "label": ["neu"]}).save_to_disk(tmp_path)
    assert main(["check", str(tmp_path)]) == 0
    assert f"{tmp_path} (train): plain table\n  texts: 1" in capsys.readouterr().out
