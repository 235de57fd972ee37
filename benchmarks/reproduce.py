"""Runs the papers' tables and rewrites docs/reproduction.md. Repeat the command to continue after a stop.

python benchmarks/reproduce.py d2 sagcn --seeds 3 --senticnet senticnet7.tsv
"""

import argparse
import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean

from doc_tables import ROOT, write_table

from hf_absa.training.arguments import AbsaTrainingArguments, DataArguments, ModelArguments
from hf_absa.training.recipes import parse_recipe
from hf_absa.training.run import train

RESULTS = ROOT / "benchmarks" / "results"
SETS = ("14res", "14lap", "15res", "16res")
METRICS = {"sagcn": ("accuracy", "macro_f1"), "bgat-gcn": ("precision", "recall", "f1")}


@dataclass(frozen=True)
class Table:
    """`variants` change the recipe's config; `published` has the paper's figures for each corpus."""

    recipe: str
    corpora: list[str]
    variants: dict[str, list[str]]
    published: dict[str, list[str]] = field(default_factory=dict)


_TRIPLET_VARIANTS = {
    "full": [],
    "without BiLSTM": ["use_bilstm=false"],
    "without the parse": ["use_parse=false"],
    "with the span head": ["use_span_head=true"],
}
TABLES = {
    "d2": Table(
        "bgat-gcn",
        [f"aste-d2/{name}" for name in SETS],
        _TRIPLET_VARIANTS,
        {
            "full": ["73.00 70.15 71.55", "61.36 60.31 60.83", "55.52 62.53 58.81", "61.29 71.91 66.18"],
            "without BiLSTM": [
                "66.64 73.96 70.11",
                "61.67 58.60 60.10",
                "51.76 66.60 58.25",
                "63.71 71.54 67.40",
            ],
        },
    ),
    "d1": Table(
        "bgat-gcn",
        [f"aste-d1/{name}" for name in SETS],
        _TRIPLET_VARIANTS,
        {
            "full": ["73.70 73.02 73.36", "62.26 54.38 58.05", "52.98 65.57 58.61", "66.85 71.60 69.14"],
            "without BiLSTM": [
                "72.11 72.70 72.40",
                "56.96 57.80 57.38",
                "55.74 61.06 58.28",
                "65.05 71.89 68.30",
            ],
        },
    ),
    "sagcn": Table(
        "sagcn",
        ["laptop", "restaurant", "twitter"],
        {
            "full": [],
            "without Sentic": ["use_sentic=false"],
            "without Aspect": ["use_aspect=false"],
            "without Semantic": ["use_semantic_module=false"],
            **{f"GCN depth {depth}": [f"gcn_layers={depth}"] for depth in (1, 3, 4)},
        },
        {
            "full": ["83.06 79.69", "87.53 81.28", "77.97 76.62"],
            "without Sentic": ["82.12 78.51", "86.02 80.11", "76.37 75.12"],
            "without Aspect": ["82.86 79.14", "87.16 81.72", "77.21 75.89"],
            "without Semantic": ["81.12 77.81", "85.92 79.02", "75.73 74.10"],
        },
    ),
}


def results_folder(corpus: str, variant: str) -> Path:
    return RESULTS / corpus / variant.lower().replace(" ", "-")


def run_cell(table: Table, corpus: str, variant: str, seed: int, senticnet: str | None) -> None:
    file = results_folder(corpus, variant) / f"seed-{seed}.json"
    if file.exists():
        return
    folder = Path("out", "reproduce", file.relative_to(RESULTS).with_suffix(""))
    flags = ["--dataset_name", corpus, "--seed", str(seed), "--output_dir", str(folder)]
    recipe = str(ROOT / "recipes" / "papers" / f"{table.recipe}.yaml")
    model, data, training = parse_recipe(
        [ModelArguments, DataArguments, AbsaTrainingArguments], [recipe, *flags]
    )
    model.config += table.variants[variant]
    model.lexicon = senticnet if table.recipe == "sagcn" else None
    metrics = {split: sources[corpus] for split, sources in train(model, data, training).items()}
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"format_version": 1, "bf16": training.bf16, **metrics}, indent=2) + "\n")
    shutil.rmtree(folder)


def cell(table: Table, corpus: str, variant: str) -> str:
    runs = [json.loads(file.read_bytes())["test"] for file in results_folder(corpus, variant).glob("*.json")]
    if not runs:
        return "not run"
    means = (f"{100 * fmean(run[name] for run in runs):.1f}" for name in METRICS[table.recipe])
    return f"{' / '.join(means)} ({len(runs)})"


def write_page() -> None:
    for name, table in TABLES.items():
        rows = [["Model", *table.corpora]]
        for variant in table.variants:
            rows.append([f"Ours, {variant}", *(cell(table, corpus, variant) for corpus in table.corpora)])
            if published := table.published.get(variant):
                rows.append([f"Paper, {variant}", *(figures.replace(" ", " / ") for figures in published)])
        write_table("reproduction.md", name, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=TABLES)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--ablations", action="store_true", help="every row, not only the full model")
    parser.add_argument("--corpus", action="append", help="only this column; may be repeated")
    parser.add_argument("--senticnet", help="the SenticNet 7 table, for sagcn")
    arguments = parser.parse_args()
    if "sagcn" in arguments.tables and not arguments.senticnet:
        parser.error("the sagcn table needs --senticnet")
    for seed in range(arguments.seeds):
        for table in map(TABLES.__getitem__, arguments.tables):
            for variant in table.variants if arguments.ablations else ["full"]:
                for corpus in [name for name in table.corpora if name in (arguments.corpus or table.corpora)]:
                    run_cell(table, corpus, variant, seed, arguments.senticnet)
                    write_page()


if __name__ == "__main__":
    main()
