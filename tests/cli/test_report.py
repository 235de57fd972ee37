import pandas as pd

from hf_absa.cli.main import main


def test_the_report_is_rebuilt_without_the_input_or_the_model(tmp_path, monkeypatch, capsys):
    source, out, topics = tmp_path / "in.txt", tmp_path / "out", tmp_path / "mine.yaml"
    source.write_text("The pizza was delicious.\nThe waiter was rude.\n")
    assert main(["analyze", str(source), "-o", str(out), "--backend", "torch", "--format", "parquet"]) == 0
    source.unlink()
    monkeypatch.delattr("hf_absa.reviews.analyser.load_pipeline")

    topics.write_text("Kitchen: [pizza]\nService:\n")
    assert main(["report", str(out), "--topics", str(topics), "--title", "Spring survey"]) == 0
    assert "Top praise: Kitchen (1)\nTop complaints: Service (1)" in capsys.readouterr().out

    (out / "topics.yaml").write_text((out / "topics.yaml").read_text().replace("Kitchen", "Cooking"))
    assert main(["report", str(out)]) == 0
    assert list(pd.read_parquet(out / "findings.parquet")["topic"]) == ["Cooking", "Service"]
    page = (out / "report.html").read_text(encoding="utf-8")
    assert "Cooking" in page
    assert "Spring survey" in page


def test_another_folder_is_refused(tmp_path, capsys):
    assert main(["report", str(tmp_path)]) == 1
    assert "Give the --output folder of hf-absa analyze" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
