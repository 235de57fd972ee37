import pytest
import tiny

from hf_absa.cli.main import main
from hf_absa.plots import plot_sentence
from hf_absa.plots.view import view_sentence
from hf_absa.registration import load_checkpoint

TEXT = "The pizza was delicious but the service was slow."


def test_each_channel_shares_its_weight_among_the_words():
    view = view_sentence(*load_checkpoint("bgat-gcn-small"), TEXT)
    assert view.words == [*TEXT[:-1].split(), "."]
    assert (2, 1, "nsubj") in view.edges
    assert len(view.edges) == len(view.words) - 1
    assert [sum(row) for row in view.rows.values()] == pytest.approx([1] * 4)
    by_tags = dict(zip(view.words, view.rows["Part-of-speech pairs"], strict=True))
    assert by_tags["delicious"] > by_tags["but"]


def test_sagcn_edges_carry_the_weights_of_equation_9(processors):
    view = view_sentence(tiny.model("sagcn"), processors["sagcn"], TEXT, "service")
    scores, marked = view.rows["Lexicon score"], view.rows["Aspect"]
    assert [word for word, mark in zip(view.words, marked, strict=True) if mark] == ["service"]
    assert scores[view.words.index("delicious")] > 0
    for head, word, label in view.edges:
        expected = 1 + scores[head] + scores[word] + max(marked[head], marked[word])
        assert float(label.split()[-1]) == pytest.approx(expected, abs=0.051)


def test_a_model_without_a_parse_has_one_channel(processors):
    view = view_sentence(tiny.model("bgat-gcn", use_parse=False), processors["bgat-gcn"], "Superb")
    assert (view.edges, view.rows) == ([], {"Word distance": [1.0]})


def test_words_stay_text(processors):
    figure = plot_sentence(tiny.model("bgat-gcn"), processors["bgat-gcn"], "Price < value & great")
    assert [name.split("<br>")[0] for name in figure.layout.xaxis2.ticktext[1:4:2]] == [
        "<b>&lt;</b>",
        "<b>&amp;</b>",
    ]


def test_the_command_writes_one_page(tmp_path):
    assert main(["plot", TEXT, "--aspect", "pizza", "-o", str(tmp_path / "new" / "graph.html")]) == 0
    assert "Lexicon score" in (tmp_path / "new" / "graph.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([" "], "no words"),
        ([TEXT * 30], "one window"),
        ([TEXT, "--aspect", "wine"], "does not mention 'wine'"),
        ([TEXT, "--model", "sagcn-small"], "needs --aspect"),
        ([TEXT, "-o", "graph.png"], ".html"),
    ],
)
def test_what_cannot_be_drawn_is_refused(words, message, tmp_path, capsys):
    assert main(["plot", "-o", str(tmp_path / "graph.html"), *words]) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
