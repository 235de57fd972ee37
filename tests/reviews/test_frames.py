import pandas as pd
import pytest

from hf_absa import reviews

TEXT = "The pizza was delicious but the service was slow."


def test_from_a_file_to_a_report(tmp_path):
    (tmp_path / "in.csv").write_text(
        f"shop;day;body\nA;2024-05-01;{TEXT}\nB;2024-06-01;\nB;2024-07-01;None\n"
    )
    table = reviews.read_reviews(tmp_path / "in.csv")
    findings, rows = reviews.analyze(table, date_column="day", group_by="shop", backend="torch")
    assert list(rows["status"]) == ["analysed", "blank", "analysed"]
    findings = reviews.assign_topics(findings, reviews.find_topics(findings))
    first = findings[findings["row"] == 0]
    assert first[["aspect", "label", "topic", "shop"]].to_numpy().tolist() == [
        ["pizza", "positive", "food", "A"],
        ["service", "negative", "service", "A"],
    ]
    reviews.write_report(findings, rows, tmp_path / "report.html", group_by="shop")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "By shop" in page
    assert "1 May 2024 to 1 Jul 2024" in page


def test_the_findings_are_the_pipelines(absa):
    texts = pd.Series([TEXT, None, float("nan"), pd.NA, "Love it!", TEXT], index=[9, 8, 7, 6, 5, 4])
    findings, rows = reviews.analyze(texts, backend="torch", device="cpu")
    expected = [{"row": row, **found} for row, each in enumerate(absa(texts)) for found in each]
    got = findings.astype(object).where(findings.notna(), None).to_dict("records")
    assert got == [pytest.approx(found, abs=1e-3) for found in expected]
    assert list(rows["status"]) == ["analysed", "blank", "blank", "blank", "analysed", "analysed"]


def test_a_broken_row_is_not_dropped_from_a_frame(tmp_path):
    (tmp_path / "in.csv").write_text("id,text\n1,Fine\n2,Good, cheap\n3,Bad\n")
    with pytest.raises(ValueError, match="line 3"):
        reviews.read_reviews(tmp_path / "in.csv")
