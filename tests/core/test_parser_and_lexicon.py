import json
import pickle

import numpy as np
import pytest
import spacy
import tiny
from spacy.tokens import Doc
from spacy.training import Example

import hf_absa
from hf_absa.core.lexicon import read_lexicon
from hf_absa.core.parsing import PARSER_FILES, Parser


@pytest.fixture
def parser(processors):
    return processors["sagcn"].parser


def test_the_compact_parser_in_any_case(parser):
    words = ["The", "soup", "was", "very", "cold", "."]
    for parse in parser.parse([words, [word.upper() for word in words]]):
        assert parse.heads.tolist() == [1, 2, 2, 4, 2, 2]
        assert [parser.tags[tag] for tag in parse.tags] == ["DT", "NN", "VBD", "RB", "JJ", "."]
        assert parser.relations[parse.relations[1]] == "nsubj"


def test_a_named_pipeline_travels_with_the_processor(tmp_path):
    nlp = spacy.blank("de")
    embed = {"@architectures": "spacy.MultiHashEmbed.v2", "width": 16, "attrs": ["NORM"], "rows": [100]}
    encode = {"@architectures": "spacy.MaxoutWindowEncoder.v2", "width": 16, "depth": 1}
    tok2vec = {
        "@architectures": "spacy.Tok2Vec.v2",
        "embed": embed | {"include_static_vectors": False},
        "encode": encode | {"window_size": 1, "maxout_pieces": 2},
    }
    nlp.add_pipe("tok2vec", config={"model": tok2vec})
    listener = {"@architectures": "spacy.Tok2VecListener.v1", "width": 16, "upstream": "*"}
    nlp.add_pipe(
        "morphologizer", config={"model": {"@architectures": "spacy.Tagger.v2", "tok2vec": listener}}
    )
    gold = Doc(nlp.vocab, words=["Suppe", "kalt"], pos=["NOUN", "ADJ"])
    examples = [Example(Doc(nlp.vocab, words=["Suppe", "kalt"]), gold)]
    nlp.initialize(lambda: examples)
    for _ in range(20):
        nlp.update(examples)
    nlp.to_disk(tmp_path / "german")

    hf_absa.new_processor(tiny.tokenizer(), parser=tmp_path / "german").save_pretrained(tmp_path / "saved")
    parser = hf_absa.AspectSentimentProcessor.from_pretrained(tmp_path / "saved").parser
    assert [parser.tags[tag] for tag in parser.parse([["Suppe", "kalt"]])[0].tags] == ["NOUN", "ADJ"]
    assert parser.split("z.B. kalt").words == ["z.B.", "kalt"]


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["lang"], "os.path", "language must be a code"),
        (["components", "transformer"], {}, "may only have the components"),
        (["components", "tagger", "model", "@architectures"], "spacy.PyTorchWrapper.v1", "not allowed"),
        (["components", "tagger", "model", "source"], "some_package", "not allowed"),
        (["components", "tagger", "model", "tok2vec", "width"], "${paths.x}", "not allowed"),
        (["components", "tok2vec", "model", "embed", "rows"], [10**9, 1, 1], "not allowed"),
        (["components", "tok2vec", "model", "embed", "rows"], [50, 50, 50], "damaged"),
        (["components", "tagger", "labels"], [str(n) for n in range(6000)], "more than 5000 labels"),
    ],
)
def test_a_checkpoints_parser_is_checked_before_it_is_built(parser, tmp_path, path, value, message):
    parser.save(tmp_path)
    spec = place = json.loads((tmp_path / PARSER_FILES[0]).read_text())
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    (tmp_path / PARSER_FILES[0]).write_text(json.dumps(spec))
    with pytest.raises(ValueError, match=message):
        Parser.load(*(tmp_path / name for name in PARSER_FILES))


def test_parsing_does_not_change_the_pickled_form_that_datasets_hashes(parser):
    before = pickle.dumps(parser)
    parser.parse([parser.split("entirely unheard-of wordage").words])
    assert pickle.dumps(parser) == before


@pytest.mark.parametrize(
    "content",
    [
        "CONCEPT\tPOLARITY INTENSITY\ngloomy\t-0.5\nvery_nice\t0.9\ncheery\t0.25",
        "\ufeffMy words\r\n\r\nWord;Score\r\nGloomy;-0,5\r\n;\r\nCHEERY;0,25\r\n",
        "CONCEPT\tTEMPER\tPOLARITY\tINTENSITY\ngloomy\t0\tnegative\t-0.5\ncheery\t0\tpositive\t0.25\n",
    ],
)
def test_a_senticnet_table_reaches_the_tensors(tmp_path, content):
    (tmp_path / "words.tsv").write_text(content, encoding="utf-8")
    processor = hf_absa.new_processor(tiny.tokenizer(), given_aspects=True, lexicon=tmp_path / "words.tsv")
    inputs = processor("Gloomy room, cheery staff", aspects=["room"])
    assert np.array_equal(inputs["word_sentiment"], [[-0.5, 0, 0, 0.25, 0]])


def test_a_bad_lexicon_line_is_named(tmp_path):
    (tmp_path / "words.tsv").write_text("fine\t0.1\ngreat\t7\n")
    with pytest.raises(ValueError, match=r"words\.tsv, line 2"):
        read_lexicon(tmp_path / "words.tsv")
