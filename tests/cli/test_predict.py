import io
import json
import sys

import pytest

from hf_absa.cli.main import main

TEXT = "The pizza was delicious but the service was slow."


def test_findings_are_marked(capsys):
    assert main(["predict", TEXT, "Das Essen war kalt und der Kellner unfreundlich."]) == 0
    printed = capsys.readouterr()
    marked, first, second, *_ = printed.out.splitlines()
    assert marked == "The [pizza] was [delicious] but the [service] was [slow]."
    assert first.split()[::2] == ["positive", "pizza:"]
    assert second.endswith("service: slow")
    assert "looks like 'de'" in printed.err


def test_a_terminal_gets_colour_but_not_from_the_text(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert main(["predict", TEXT + " \x1b[2J"]) == 0
    printed = capsys.readouterr().out
    assert "\x1b[1;32mpizza\x1b[0m" in printed
    assert "\x1b[2J" not in printed


def test_json_for_each_line_of_standard_input(capsys, monkeypatch, absa):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(f"{TEXT}\r\n\r\n".encode())))
    assert main(["predict", "--json", "--aspects", "service", "wine"]) == 0
    first, second = map(json.loads, capsys.readouterr().out.splitlines())
    assert first == [pytest.approx(found, abs=1e-3) for found in absa(TEXT, aspects=["service", "wine"])]
    assert [found["label"] for found in second] == ["not_mentioned"] * 2
