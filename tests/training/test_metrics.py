import evaluate
import numpy as np
import pytest

import hf_absa
from hf_absa.core.decoding import calibrate
from hf_absa.core.schema import make_finding
from hf_absa.data.examples import Annotation, Example
from hf_absa.training.calibration import calibrate_processor, calibration_error
from hf_absa.training.scoring import Comparison, bootstrap_interval, compare, epoch_score, measure

TEXT = "Good soup, bad bun"
SOUP, BUN = ((5, 9), (0, 4), "positive"), ((15, 18), (11, 14), "negative")


def findings(*triplets):
    return [make_finding(TEXT, *triplet, 0.9) for triplet in triplets]


def test_triplet_f1_as_an_evaluate_module():
    metric = evaluate.load(hf_absa.metric_path("triplet_f1"))
    predictions = [findings(SOUP, SOUP, (*BUN[:2], "neutral")), []]
    scores = metric.compute(
        predictions=predictions,
        references=[
            findings(SOUP, BUN),
            [{"label": "negative", "opinion_start": 0, "opinion_end": 3, "note": 1}],
        ],
    )
    assert scores == pytest.approx({"precision": 1 / 2, "recall": 1 / 3, "f1": 0.4})


@pytest.mark.parametrize("labels", [(0, 1, 2), ("negative", "neutral", "positive")])
def test_accuracy_as_an_evaluate_module(labels):
    metric = evaluate.load(hf_absa.metric_path("aspect_accuracy"))
    a, b, c = labels
    scores = metric.compute(predictions=[a, a, c, c], references=[a, b, c, c])
    assert scores == pytest.approx({"accuracy": 0.75, "macro_f1": (2 / 3 + 0 + 1) / 3})


@pytest.mark.parametrize(("labels_implicit", "precision"), [(False, 1.0), (True, 0.5)])
def test_implicit_findings_count_only_where_the_corpus_labels_them(labels_implicit, precision):
    example = Example(TEXT, (Annotation(*SOUP),), labels_implicit)
    comparisons = compare([example], [findings(SOUP, (None, *BUN[1:]))], given_aspects=False)
    assert measure(comparisons, given_aspects=False)["precision"] == precision


def test_calibration_undoes_overconfidence(processors):
    rng, processor = np.random.default_rng(0), processors["bgat-gcn"]
    chances = rng.uniform(0.05, 0.95, 3000)
    gold = [[SOUP] if rng.random() < chance else [BUN] for chance in chances]

    def scored(*scaling):
        raw = [calibrate(chance, 0.4, 1.0) for chance in chances]
        return [
            Comparison(Example(TEXT), g, {SOUP: calibrate(p, *scaling)})
            for g, p in zip(gold, raw, strict=True)
        ]

    processor = type(processor)(processor.tokenizer, processor.parser)
    calibrate_processor(processor, scored(1, 0))
    assert calibration_error(scored(1, 0)) > 0.1
    assert calibration_error(scored(processor.temperature, processor.score_bias)) < 0.04


def test_a_small_dev_split_leaves_the_calibration_near_where_it_was(processors):
    parts = processors["bgat-gcn"]
    processor = type(parts)(parts.tokenizer, parts.parser, temperature=1.5)
    calibrate_processor(processor, [Comparison(Example(TEXT), [SOUP], {SOUP: 0.9999})] * 8)
    assert processor.temperature == pytest.approx(1.5, abs=0.2)


def test_an_epoch_that_never_says_neutral_loses_to_one_that_is_as_accurate():
    def epoch(found):
        gold = ["positive"] * 8 + ["neutral"] * 2
        return [
            Comparison(Example(TEXT), [(SOUP[0], None, right)], {(SOUP[0], None, label): 1.0})
            for label, right in zip(found, gold, strict=True)
        ]

    blind, seeing = epoch(["positive"] * 10), epoch(["positive"] * 6 + ["neutral"] * 4)
    assert measure(blind, True)["accuracy"] == measure(seeing, True)["accuracy"]
    assert epoch_score(blind, True) == pytest.approx(0.8 * 16 / 18)
    assert epoch_score(seeing, True) == pytest.approx(0.8 * 12 / 14 + 0.2 * 4 / 6)


def test_the_bootstrap_interval_is_near_the_binomial_one():
    comparisons = [Comparison(Example(TEXT), [SOUP], {SOUP if at % 2 else BUN: 1.0}) for at in range(100)]
    assert bootstrap_interval(comparisons, given_aspects=False) == pytest.approx((0.4, 0.6), abs=0.025)


def test_a_gain_is_resampled_on_the_same_texts():
    def right_below(count):
        return [Comparison(Example(TEXT), [SOUP], {SOUP if at < count else BUN: 1.0}) for at in range(100)]

    assert bootstrap_interval(right_below(50), False, baseline=right_below(50)) == (0, 0)
    assert bootstrap_interval(right_below(60), False, right_below(50)) == pytest.approx(
        (0.04, 0.16), abs=0.02
    )
