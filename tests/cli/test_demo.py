import sys
from pathlib import Path

import pandas as pd
import pytest
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError

from hf_absa.cli.main import main
from hf_absa.reviews import demo


@pytest.fixture(scope="module")
def page():
    pages = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(demo.gr.Blocks, "block_thread", lambda page: pages.append(page))
        assert main(["demo", "--backend", "torch"]) == 0
    yield pages[0]
    pages[0].close()


@pytest.fixture
def client(page, tmp_path):
    client = Client(page.local_url, verbose=False, analytics_enabled=False, download_files=tmp_path)
    yield client
    client.close()


def test_it_stays_on_this_machine(page):
    assert (page.server_name, page.analytics_enabled, page.share) == ("127.0.0.1", False, False)


def test_one_review(client):
    marked, table = client.predict("The pizza was delicious.", api_name="/review")
    assert {"token": "pizza", "class_or_confidence": "positive"} in marked
    assert table["data"][0][:3] == ["pizza", "delicious", "positive"]


def test_a_file(client, tmp_path):
    (tmp_path / "in.csv").write_text('shop,text\nA,The waiter was rude <script>x</script>\nB,""\n')
    upload = handle_file(tmp_path / "in.csv")
    files, frame = client.predict(upload, "", "", "", "shop", api_name="/file")
    paths = {Path(file).name: file for file in files}
    assert list(pd.read_csv(paths["rows.csv"])["status"]) == ["analysed", "blank"]
    assert "By shop" in frame
    assert "<script" not in frame
    with pytest.raises(AppError, match="no column 'body'"):
        client.predict(upload, "body", "", "", "", api_name="/file")


def test_a_missing_extra_names_its_command(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "gradio", None)
    monkeypatch.delitem(sys.modules, "hf_absa.reviews.demo")
    assert main(["demo"]) == 1
    assert 'pip install ".[demo]"' in capsys.readouterr().err
