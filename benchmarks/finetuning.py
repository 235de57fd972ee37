"""Fine-tunes the ready models on categories new to them, and rewrites the table in docs/training.md.

python benchmarks/finetuning.py
"""

import argparse
import random
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from accuracy import OTHER, test_split
from doc_tables import hardware, write_table
from peers import run_worker
from speed import MINILM, local

from hf_absa.data.examples import Example
from hf_absa.data.hub_datasets import to_dataset
from hf_absa.registration import load_pipeline
from hf_absa.training.arguments import AbsaTrainingArguments, DataArguments, ModelArguments
from hf_absa.training.rows import usable
from hf_absa.training.run import train
from hf_absa.training.scoring import bootstrap_interval, headline, run_and_compare

SIZES = (50, 150, 450)
SETFIT_STEPS = 30


def scored(model: str, test: list[Example]) -> str:
    pipe = load_pipeline(model)
    comparisons, given_aspects = run_and_compare(pipe, test), pipe.processor.given_aspects
    low, high = bootstrap_interval(comparisons, given_aspects)
    return f"{100 * headline(comparisons, given_aspects):.1f} ({100 * low:.0f}-{100 * high:.0f})"


def fine_tuned(model: str, examples: list[Example], test: list[Example]) -> list[str]:
    with TemporaryDirectory() as folder:
        to_dataset(examples).to_json(labels := f"{folder}/labels.jsonl")
        start = time.perf_counter()
        train(
            ModelArguments(model),
            DataArguments([labels]),
            AbsaTrainingArguments(output_dir=f"{folder}/model"),
        )
        elapsed = time.perf_counter() - start
        return [scored(f"{folder}/model", test), f"{elapsed:.0f}"]


def as_pairs(examples: list[Example]) -> list[tuple]:
    return list(dict.fromkeys((e.text, *a.aspect, a.label) for e in examples for a in usable(e, True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=Path("out/peers"), help="for SetFit's environment")
    folder = parser.parse_args().folder.resolve()
    reviews = [replace(example, source="dmaste") for example in test_split(OTHER)]
    random.Random(0).shuffle(reviews)
    test = reviews[max(SIZES) :]
    rows = [
        [
            "Reviews",
            "Words",
            "Triplet F1",
            "Seconds",
            "Polarity accuracy",
            "Seconds",
            "SetFit accuracy",
            "Seconds",
        ]
    ]
    rows.append(["0", "0", scored("bgat-gcn-small", test), "", scored("sagcn-small", test), "", "", ""])
    for size in SIZES:
        row = [str(size), f"{sum(len(example.text.split()) for example in reviews[:size]):,}"]
        for model in ("bgat-gcn-small", "sagcn-small"):
            row += fine_tuned(model, reviews[:size], test)
        rows.append(row)
        print(rows[1], row, flush=True)
    for size, row in zip(SIZES, rows[2:], strict=True):
        inputs = {"encoder": local(MINILM), "pairs": as_pairs(reviews[:size]), "test_pairs": as_pairs(test)}
        setfit = run_worker("setfit", "polarity", folder, **inputs, steps=SETFIT_STEPS)
        row += [f"{100 * setfit['accuracy']:.1f}", f"{setfit['seconds']:.0f}"]
    write_table(
        "training.md", "finetuning", rows, f"Tested on the other {len(test)} reviews. Timed on {hardware()}."
    )


if __name__ == "__main__":
    main()
