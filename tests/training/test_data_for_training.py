import json

import pytest
import tiny
from hypothesis import given
from hypothesis import strategies as st

from hf_absa.core.schema import Candidate
from hf_absa.data.examples import Annotation, Example
from hf_absa.data.reading import read_examples
from hf_absa.data.splits import text_key
from hf_absa.training.arguments import DataArguments
from hf_absa.training.augmentation import KINDS, augment
from hf_absa.training.ordering import LengthGroupedOrder
from hf_absa.training.pooling import load_pool
from hf_absa.training.rows import make_rows


def quoted(example):
    return [
        (a.aspect and example.text[slice(*a.aspect)], example.text[slice(*a.opinion)], a.label)
        for a in example.annotations
    ]


def test_pooled_splits_share_no_text_however_it_is_spelt(tmp_path):
    train = str(tiny.write_reviews(tmp_path / "train.jsonl", 200))
    shouted = [record | {"text": record["text"].upper().replace(".", " !")} for record in tiny.reviews(30)]
    (tmp_path / "test.jsonl").write_text("\n".join(map(json.dumps, shouted)))
    arguments = DataArguments([train], test_file=[str(tmp_path / "test.jsonl")], extra_train_file=[train])
    arguments.augment = arguments.extra_augment = ["capitals=200"]
    pool = load_pool(arguments, seed=0)
    train, dev, test = (
        {text_key(e.text) for e in split} for split in (pool.train + pool.first_stage, pool.dev, pool.test)
    )
    assert len(pool.test) == 30 and train and dev
    assert not (train & dev or train & test or dev & test)


def test_spans_off_word_boundaries_are_kept_and_the_rest_is_counted(processors):
    annotations = (
        Annotation((0, 5), (10, 13), "positive"),
        Annotation((0, 5), (10, 13), "conflict"),
        Annotation((0, 5), None, "negative"),
        Annotation((0, 5), (414, 418), "negative"),
    )
    example = Example("Doorknobs lovely." + " Hm." * 99 + " Poor.", annotations)
    rows, left_out = make_rows([example], processors["bgat-gcn"])
    assert rows[0].target.triplets == [Candidate((0, 1), (1, 2), 2, 1.0)]
    assert left_out == {
        "labels that are 'conflict'": 1,
        "labels without an opinion": 1,
        "triplets that reach across two windows": 1,
    }


@pytest.mark.parametrize("rule", KINDS)
def test_augmented_labels_still_point_at_whole_words(rule, tmp_path):
    examples = read_examples(tiny.write_reviews(tmp_path / "labels.jsonl", 30))
    examples += [
        Example(e.text.replace(" but", ",but"), e.annotations, labels_implicit=True) for e in examples
    ]
    made = augment(examples, {rule: 25}, seed=0)
    assert len(made) == 25 and made == augment(examples, {rule: 25}, seed=0)
    for example in made:
        for start, end in (span for a in example.annotations for span in (a.aspect, a.opinion) if span):
            padded = f" {example.text} "
            assert not padded[start].isalpha() and not padded[end + 1].isalpha()
            assert padded[start + 1].isalpha() and padded[end].isalpha()


def test_negation_turns_one_label_only():
    annotations = (Annotation((0, 4), (9, 13), "positive"), Annotation((15, 18), (19, 24), "negative"))
    (made,) = augment([Example("Soup was good, bun stale", annotations)], {"negations": 5}, seed=0)
    (aspect, opinion, label), other = quoted(made)
    assert (aspect, label, other) == ("Soup", "negative", ("bun", "stale", "negative"))
    assert opinion != "good" and made.text == f"Soup was {opinion}, bun stale"


def test_a_fragment_without_its_aspect_is_implicit():
    example = Example(
        "I got the lamp. Too dim", (Annotation((10, 14), (16, 23), "negative"),), labels_implicit=True
    )
    assert list(map(quoted, augment([example], {"fragments": 5}, seed=0))) == [
        [(None, "Too dim", "negative")]
    ]


@given(st.lists(st.integers(1, 90), min_size=1, max_size=200), st.integers(1, 9))
def test_every_row_is_seen_once_an_epoch_in_batches_sorted_by_length(lengths, batch_size):
    order = list(LengthGroupedOrder(lengths, batch_size, seed=0))
    assert sorted(order) == list(range(len(lengths)))
    for start in range(0, len(order), batch_size):
        batch = [lengths[row] for row in order[start : start + batch_size]]
        assert batch == sorted(batch)
