"""Fine-tunes models on categories new to them, and rewrites the tables in docs/training.md.

python benchmarks/finetuning.py
"""

import argparse
import random
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from accuracy import OTHER, V2, test_split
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
GAIN = ["Before", "After", "Gain, 95% interval", "Seconds"]


def semeval_model(folder: Path) -> str:
    """A small triplet model that has seen restaurant and laptop sentences, and nothing else."""
    if not (folder / "config.json").exists():
        train(
            ModelArguments(model_type="bgat-gcn", config=["graph_size=96", "span_size=192"]),
            DataArguments(dataset_name=V2[:2]),
            AbsaTrainingArguments(output_dir=str(folder), learning_rate=2e-4, num_train_epochs=10),
        )
    return str(folder)


def fine_tuned(model: str, examples: list[Example], test: list[Example]) -> list[str]:
    """The cells of GAIN."""
    with TemporaryDirectory() as folder:
        to_dataset(examples).to_json(labels := f"{folder}/labels.jsonl")
        start = time.perf_counter()
        train(
            ModelArguments(model),
            DataArguments([labels]),
            AbsaTrainingArguments(output_dir=f"{folder}/model"),
        )
        elapsed = time.perf_counter() - start
        pipes = load_pipeline(model), load_pipeline(f"{folder}/model")
    given_aspects = pipes[0].processor.given_aspects
    before, after = (run_and_compare(pipe, test) for pipe in pipes)
    low, high = bootstrap_interval(after, given_aspects, before)
    scores = [f"{100 * headline(comparisons, given_aspects):.1f}" for comparisons in (before, after)]
    return [*scores, f"{100 * low:+.1f} to {100 * high:+.1f}", f"{elapsed:.0f}"]


def as_pairs(examples: list[Example]) -> list[tuple]:
    return list(dict.fromkeys((e.text, *a.aspect, a.label) for e in examples for a in usable(e, True)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=Path("out/peers"), help="for SetFit and one model")
    folder = parser.parse_args().folder.resolve()
    reviews = [replace(example, source="dmaste") for example in test_split(OTHER)]
    random.Random(0).shuffle(reviews)
    splits = {size: (reviews[:size], reviews[size:]) for size in SIZES}
    words = ", ".join(f"{sum(len(e.text.split()) for e in examples):,}" for examples, _ in splits.values())

    starts = {"`bgat-gcn-small`": "bgat-gcn-small", "SemEval only": semeval_model(folder / "semeval-only")}
    rows = [["Triplet F1, from", "Reviews", *GAIN]]
    for name, model in starts.items():
        rows += [[name, str(size), *fine_tuned(model, *split)] for size, split in splits.items()]
    note = f"The training sets have {words} words. Timed on {hardware()}."
    write_table("training.md", "finetuning", rows, note)

    rows = [["Polarity accuracy, from", "Reviews", *GAIN, "SetFit", "Its seconds"]]
    for size, (examples, test) in splits.items():
        inputs = {"encoder": local(MINILM), "pairs": as_pairs(examples), "test_pairs": as_pairs(test)}
        setfit = run_worker("setfit", "polarity", folder, **inputs, steps=SETFIT_STEPS)
        peer = [f"{100 * setfit['accuracy']:.1f}", f"{setfit['seconds']:.0f}"]
        rows.append(["`sagcn-small`", str(size), *fine_tuned("sagcn-small", examples, test), *peer])
    write_table("training.md", "finetuning-polarity", rows)


if __name__ == "__main__":
    main()
