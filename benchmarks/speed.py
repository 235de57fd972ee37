"""Times this package, PyABSA, SetFit and the bare encoder on the same text, for docs/speed.md.

python benchmarks/speed.py BA_reviews.csv   (Linux; about 10 minutes, plus installing the peers once)
"""

import argparse
from functools import partial
from pathlib import Path
from statistics import fmean

from doc_tables import hardware, write_table
from huggingface_hub import snapshot_download
from peers import run_worker

from hf_absa.data.corpora import CORPORA, DEV, TEST, TRAIN, load_corpus
from hf_absa.data.examples import Example
from hf_absa.data.sources import fetch
from hf_absa.data.tables import open_table
from hf_absa.registration import load_pipeline
from hf_absa.reviews.source import Selection

MINILM, BERT = "sentence-transformers/all-MiniLM-L6-v2", "google-bert/bert-base-uncased"
SLOW_TOOL_ITEMS = 98  # every fifth text or so; PyABSA pads all of them to one length


def local(model: str) -> str:
    return snapshot_download(model, allow_patterns=["*.json", "vocab.txt", "model.safetensors"])


def as_pairs(examples: list[Example]) -> list[tuple[str, int, int, str]]:
    return list(
        dict.fromkeys((e.text, *a.aspect, a.label) for e in examples for a in e.annotations if a.aspect)
    )


def aste_lines(split: str) -> list[str]:
    corpus = CORPORA["aste-d2/14res"]
    return fetch(corpus.repository, corpus.paths[split]).read_text(encoding="utf-8").splitlines()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path, help="an export of long reviews")
    parser.add_argument("--folder", type=Path, default=Path("out/peers"), help="for the peers' environments")
    arguments = parser.parse_args()
    run = partial(run_worker, folder=arguments.folder.resolve())

    table = open_table(arguments.reviews)
    reviews = list(dict.fromkeys(review.text for review in Selection().settled(table).reviews(table)))[:308]
    texts = list(dict.fromkeys(example.text for example in load_corpus("aste-d2/14res")[TEST]))
    restaurant = load_corpus("restaurant")
    pairs = list({pair[0]: pair for pair in as_pairs(restaurant[TEST])}.values())  # one aspect a sentence
    minilm, bert = local(MINILM), local(BERT)
    for name in ("bgat-gcn-small", "sagcn-small"):
        load_pipeline(name, backend="onnx")  # fills the caches

    to_train = {"encoder": bert, "lines": aste_lines(TRAIN)[:192], "vocabulary_lines": aste_lines(DEV)[:32]}
    their_training = run("pyabsa", "training", **to_train)
    training, training_fp32 = (run("ours", "training", **to_train, bf16=bf16) for bf16 in (None, False))
    pyabsa = run("pyabsa", "triplets", texts=texts[::5][:SLOW_TOOL_ITEMS])
    large = run("ours", "triplets", texts=texts, reviews=[], backend="torch", model="bert-base")
    bare = run("ours", "bare", encoder=minilm, texts=texts)
    default, fast = (
        run("ours", "triplets", texts=texts, reviews=reviews, backend=b) for b in ("torch", "onnx")
    )
    setfit = run("setfit", "triplets", encoder=minilm, pairs=as_pairs(restaurant[TRAIN][:200]), texts=texts)
    their_aspects = run("pyabsa", "aspects", encoder=bert, pairs=pairs[::5][:SLOW_TOOL_ITEMS])
    aspects, start = run("ours", "aspects", pairs=pairs), run("ours", "start_up")

    def against(work: str, ours: dict, **others: dict) -> list[str]:
        speed = ours["per_second"]
        ratios = (
            f"{speed / o['per_second']:.2f}x {name} ({o['per_second']:.1f})" for name, o in others.items()
        )
        return [work, f"{speed:.1f} a second", "; ".join(ratios)]

    def long_reviews(work: str, ours: dict) -> list[str]:
        words, short = (fmean(len(text.split()) for text in group) for group in (reviews, texts))
        speed = ours["reviews_per_second"] * words
        return [
            work,
            f"{speed:,.0f} words a second",
            f"{speed / (ours['per_second'] * short):.2f}x short sentences",
        ]

    rows = [
        ["Work", "hf-absa", "Against (their figure)"],
        against("Triplets, default pipeline", default, PyABSA=pyabsa, **{"the bare encoder": bare}),
        against("Triplets, ONNX", fast, PyABSA=pyabsa, SetFit=setfit, **{"the bare encoder": bare}),
        against("Triplets, BERT-base in both", large, PyABSA=pyabsa),
        against("Given aspects, ONNX", aspects, PyABSA=their_aspects),
        [
            "One sentence, ONNX",
            f"{fast['one_ms']:.1f} ms",
            f"{pyabsa['one_ms'] / fast['one_ms']:.1f}x faster than PyABSA ({pyabsa['one_ms']:.0f} ms)",
        ],
        long_reviews("Long reviews, default pipeline", default),
        long_reviews("Long reviews, ONNX", fast),
        against("Training, BERT-base in both", training, PyABSA=their_training),
        against("The same without bfloat16", training_fp32, PyABSA=their_training),
        [
            "Peak memory in that training",
            f"{training['peak_gb']:.2f} GB",
            f"PyABSA ({their_training['peak_gb']:.2f} GB)",
        ],
        [
            "Peak memory, default pipeline",
            f"{default['peak_gb']:.2f} GB",
            f"PyABSA ({pyabsa['peak_gb']:.2f} GB)",
        ],
        [
            "Process start to first result",
            f"{start['seconds']:.1f} s",
            f"{start['ratio']:.2f}x `import transformers.pipelines`",
        ],
    ]
    write_table("speed.md", "speed", rows, f"Measured on {hardware()}.")


if __name__ == "__main__":
    main()
