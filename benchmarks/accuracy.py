"""Scores the ready models on test data, and rewrites their cards and their tables in docs/accuracy.md.

python benchmarks/accuracy.py [NAME ...]
"""

import argparse
import json
import random
from dataclasses import replace
from statistics import fmean
from typing import Any

from doc_tables import ROOT, write_table
from transformers import AutoConfig

import hf_absa
from hf_absa.core.card import model_card
from hf_absa.data.corpora import TEST, load_corpus
from hf_absa.data.examples import Example
from hf_absa.data.reading import read_examples
from hf_absa.presets.assembly import ready_models
from hf_absa.presets.defaults import ASSETS
from hf_absa.registration import load_pipeline
from hf_absa.training.calibration import calibration_error
from hf_absa.training.scoring import Comparison, by_source, headline, measure, run_and_compare
from hf_absa.training.summary import source_metrics
from hf_absa.training.templates import OPPOSITE

V2 = [f"aste-d2/{name}" for name in ("14res", "14lap", "15res", "16res")]
TRAINED = [f"dmaste/{name}" for name in ("beauty", "electronics", "fashion", "home")]
OTHER = [f"dmaste/{name}" for name in ("book", "grocery", "pet", "toy")]
NO_TRIPLET = ["entire-space/14res-no-triplet", "entire-space/14lap-no-triplet"]
POLARITY = ["laptop", "restaurant", "twitter", "mams"]


def test_split(names: list[str]) -> list[Example]:
    return [example for name in names for example in load_corpus(name)[TEST]]


def with_distraction(examples: list[Example]) -> list[Example]:
    """Each text that has one polarity, followed by a test sentence of its corpus with only the opposite."""
    rng, groups = random.Random(0), dict[tuple[str, str], list[Example]]()
    for example in examples:
        if len(labels := {a.label for a in example.annotations}) == 1 and (label := labels.pop()) in OPPOSITE:
            groups.setdefault((example.source, label), []).append(example)
    return [
        replace(example, text=f"{example.text} But {rng.choice(groups[source, OPPOSITE[label]]).text}")
        for (source, label), group in groups.items()
        for example in group
    ]


def distraction_figures(pipe: Any, comparisons: list[Comparison]) -> dict[str, float]:
    """The share of labels found, before and after. Findings in the added sentence do not count."""
    edited = with_distraction([comparison.example for comparison in comparisons])
    plain = [c for c in comparisons if len({label for *_, label in c.gold}) == 1 and c.gold[0][2] in OPPOSITE]
    return {
        f"Labels found in one-sided sentences{case}": fmean(
            triplet in c.scores for c in group for triplet in c.gold
        )
        for case, group in (("", plain), (", with an opposite sentence added", run_and_compare(pipe, edited)))
    }


def edited_sentences(pipe: Any) -> float:
    """Pairs in which a small edit changes what is said about one aspect. Every aspect must be right."""
    right = []
    for example in read_examples(ROOT / "benchmarks" / "data" / "edited.csv"):
        spans = [a.aspect for a in example.annotations]
        found = pipe(example.text, aspects=spans if pipe.processor.given_aspects else None)
        for annotation in example.annotations:
            start, end = annotation.aspect
            labels = {
                f["label"]
                for f in found
                if f["aspect"] and f["aspect_start"] < end and start < f["aspect_end"]
            }
            right.append(labels == {annotation.label})
    return fmean(right)


def triplet_figures(pipe: Any) -> tuple[dict[str, float], list[Comparison]]:
    v2, trained, other, none = (
        run_and_compare(pipe, test_split(names)) for names in (V2, TRAINED, OTHER, NO_TRIPLET)
    )
    verdicts = read_examples(ROOT / "benchmarks" / "data" / "verdicts.jsonl")
    answers = zip(pipe([example.text for example in verdicts]), verdicts, strict=True)
    figures = {
        "F1, mean of the four ASTE-Data-V2 sets": headline(v2, False),
        "F1, mean of DMASTE's four trained categories": headline(trained, False),
        "F1, mean of DMASTE's four other categories": headline(other, False),
        "Short verdicts with the right polarity": fmean(
            {f["label"] for f in found} == {e.annotations[0].label} for found, e in answers
        ),
        "Sentences without a triplet that get an explicit aspect (lower is better)": measure(none, False)[
            "false_alarm_rate"
        ],
        **distraction_figures(pipe, v2),
        "Aspects right in edited sentences": edited_sentences(pipe),
        "Calibration error on V2 and DMASTE (lower is better)": calibration_error(v2 + trained + other),
    }
    return figures, v2 + trained + other + none


def polarity_figures(pipe: Any) -> tuple[dict[str, float], list[Comparison]]:
    standard, other = (run_and_compare(pipe, test_split(names)) for names in (POLARITY, OTHER))
    figures = {f"Accuracy, `{name}`": headline(group, True) for name, group in by_source(standard).items()}
    figures["Accuracy, mean of DMASTE's four other categories"] = headline(other, True)
    figures |= distraction_figures(pipe, [c for c in standard if c.example.source in POLARITY[:2]])
    figures["Aspects right in edited sentences"] = edited_sentences(pipe)
    figures["Calibration error on the four corpora (lower is better)"] = calibration_error(standard)
    return figures, standard + other


def write_card(name: str, comparisons: list[Comparison], given_aspects: bool) -> None:
    file = ASSETS / name / "config.json"
    config = json.loads(file.read_bytes())
    config["training_summary"] |= {
        "name": name,
        "metrics": {"test": source_metrics(comparisons, given_aspects)},
    }
    file.write_text(json.dumps(config, indent=2) + "\n", encoding="utf-8")
    card = model_card(AutoConfig.from_pretrained(hf_absa.pretrained(name)))
    (ROOT / "model_cards" / f"{name}.md").write_text(card, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=ready_models())
    for name in parser.parse_args().names:
        pipe = load_pipeline(name, device="cpu")
        figures_of = polarity_figures if pipe.processor.given_aspects else triplet_figures
        exact, comparisons = figures_of(pipe)
        write_card(name, comparisons, pipe.processor.given_aspects)
        fast, _ = figures_of(load_pipeline(name, backend="onnx"))
        rows = [[figure, f"{100 * exact[figure]:.1f}", f"{100 * fast[figure]:.1f}"] for figure in exact]
        write_table("accuracy.md", name, [["Percent", "PyTorch", "ONNX"], *rows])


if __name__ == "__main__":
    main()
