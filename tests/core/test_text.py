"""Cleaning, offsets and windows."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoTokenizer

import hf_absa
from hf_absa.core.cleaning import clean
from hf_absa.core.inputs import Request
from hf_absa.core.windows import WindowCutter

AWKWARD = [
    "soup",
    "Didn't",
    " 't",
    " ",
    "\n",
    "\u00a0",
    "\u200b",
    "\u00ad",
    "e\u0301",
    "<br />",
    "&amp;",
    "&#34;",
]
AWKWARD += [".", ",", "***", "👍", "İ", "ﬁ", "…", "\x00", "\ud83d", "x" * 60, "[SEP]", "好"]
messy_text = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=40).map("".join)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a<br />b <P class='x'>c", "a b  c"),
        ("5 < 6 and </s> > 2", "5 < 6 and </s> > 2"),
        ("&#34;hi&quot; &amp;amp; &nosuch;", '"hi" & &nosuch;'),
        ("piz\u00adza\u200b cafe\u0301 ｏｋ", "pizza café ok"),
        ("isn’t, don 't, it ' s", "isn't, don't, it's"),
        ("good.the end,really.I agree", "good. the end, really. I agree"),
        ("e.g. 3.5 in the U.S. for 1,000", "e.g. 3.5 in the U.S. for 1,000"),
    ],
)
def test_cleaning(text, expected):
    assert clean(text).text == expected


@given(messy_text)
def test_words_keep_their_order_and_place_in_the_text(processors, text):
    (document,) = processors["bgat-gcn"].read([Request(text)])
    words = document.words
    assert words.starts == sorted(words.starts)
    assert "".join(words.words) == "".join(clean(text).text.split())
    for word, start, end in zip(words.words, words.starts, words.ends, strict=True):
        assert 0 <= start < end <= len(text)
        if text[start:end].isascii() and text[start:end].isalpha():
            assert text[start:end] == word
    assert [word for window in document.windows for word in window.words] == words.words
    assert all(pieces for window in document.windows for pieces in window.pieces)


@given(
    st.lists(st.tuples(st.sampled_from(["a", "a", "a", ",", "."]), st.integers(1, 4)), min_size=1), st.data()
)
def test_windows_cover_every_word_within_their_limits(words_and_sizes, data):
    words, sizes = zip(*words_and_sizes, strict=True)
    cutter = WindowCutter(words, [[0] * size for size in sizes], max_words=6, max_subwords=12)
    assert [at for window in cutter.windows for at in range(*window)] == list(range(len(words)))
    assert all(stop - start <= 6 and sum(sizes[start:stop]) <= 12 for start, stop in cutter.windows)
    first = data.draw(st.integers(0, len(words) - 1))
    stop = min(first + 3, len(words))
    holder = cutter.window_holding((first, stop))
    assert holder[0] <= first < stop <= holder[1]


@given(st.lists(st.integers(1, 9), min_size=1, max_size=12))
def test_a_sentence_that_fits_is_never_cut(lengths):
    words = [word for length in lengths for word in ["a"] * length + ["."]]
    windows = WindowCutter(words, [[0]] * len(words), max_words=10, max_subwords=100).windows
    assert all(words[stop - 1] == "." for _, stop in windows)
    assert all(second[1] - first[0] > 10 for first, second in pairwise(windows))


@pytest.mark.parametrize("name", ["FacebookAI/roberta-base", "google-bert/bert-base-uncased"])
def test_given_words_are_encoded_as_the_tokenizer_would_and_control_tokens_stay_text(name):
    tokenizer = AutoTokenizer.from_pretrained(name)
    processor = hf_absa.new_processor(tokenizer, given_aspects=True)
    inputs = processor(["Unputdownable", "paperback"], aspects=["paperback"], is_split_into_words=True)
    expected = tokenizer(" Unputdownable paperback", " paperback")
    assert {name: inputs[name][0].tolist() for name in expected} == dict(expected)

    inputs = processor(["[SEP]", "</s>", "\u200b", "lid"], aspects=["lid"], is_split_into_words=True)
    ids = inputs["input_ids"][0].tolist()
    assert ids.count(tokenizer.sep_token_id) == expected["input_ids"].count(tokenizer.sep_token_id)
    assert tokenizer.decode(ids[inputs["word_starts"][0, 3]]).strip() == "lid"
