"""Runs the one-corpus tables and rewrites docs/reproduction.md. Repeat the command to continue after a stop.

python benchmarks/reproduce.py d2 sagcn --seeds 3 --senticnet senticnet7.tsv
"""

import argparse
import json
import shutil
from concurrent.futures import ProcessPoolExecutor, as_completed
from multiprocessing import active_children, get_context
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

import torch
from doc_tables import ROOT, hardware, write_table
from tables import FULL, TABLES

from hf_absa.core.lexicon import read_lexicon
from hf_absa.training.arguments import AbsaTrainingArguments, DataArguments, ModelArguments
from hf_absa.training.recipes import parse_recipe, read_recipe
from hf_absa.training.run import train

RESULTS = ROOT / "benchmarks" / "results"


def results_folder(table: str, variant: str, corpus: str) -> Path:
    return RESULTS / table / variant.lower().replace(" ", "-") / corpus.split("/")[-1]


def recipe_file(table: str) -> Path:
    return ROOT / "recipes" / f"{TABLES[table].recipe}.yaml"


def row_settings(table: str, variant: str) -> dict[str, Any]:
    return {"recipe": read_recipe(recipe_file(table)), "variant": TABLES[table].variants[variant]}


def check_stored_settings(table: str, variant: str) -> None:
    """A row must not average runs of two recipes."""
    settings = row_settings(table, variant)
    for corpus in TABLES[table].corpora:
        for file in (folder := results_folder(table, variant, corpus)).glob("seed-*.json"):
            if json.loads(file.read_bytes()).get("settings", settings) != settings:
                raise ValueError(f"{file} came from another recipe. Move {folder.parent} away to rerun it.")


def run_cell(name: str, variant: str, corpus: str, seed: int, senticnet: str | None) -> None:
    table, file = TABLES[name], results_folder(name, variant, corpus) / f"seed-{seed}.json"
    if file.exists():
        return
    folder = ROOT / "out" / "reproduce" / file.relative_to(RESULTS).with_suffix("")
    words = [str(recipe_file(name)), "--dataset_name", corpus]
    words += ["--seed", str(seed), "--output_dir", str(folder)]
    words += ["--lexicon", str(senticnet)] if name == "sagcn" else []
    model, data, training = parse_recipe([ModelArguments, DataArguments, AbsaTrainingArguments], words)
    model.config += table.variants[variant]
    settings = row_settings(name, variant)
    metrics = {split: sources[corpus] for split, sources in train(model, data, training).items()}
    device = torch.cuda.get_device_name() if training.device.type == "cuda" else hardware()
    result = {
        "format_version": 1,
        "device": device,
        "torch": torch.__version__,
        "bf16": training.bf16,
        "settings": settings,
        **metrics,
    }
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(result, indent=2) + "\n")
    shutil.rmtree(folder)


def stored_runs(table: str, variant: str, corpus: str) -> dict[str, dict[str, float]]:
    """The test metrics of each seed."""
    files = results_folder(table, variant, corpus).glob("seed-*.json")
    return {file.stem: json.loads(file.read_bytes())["test"] for file in files}


def our_row(name: str, variant: str) -> list[str]:
    table = TABLES[name]
    metrics = ("accuracy", "macro_f1") if table.given_aspects else ("precision", "recall", "f1")
    headline = "accuracy" if table.given_aspects else "f1"
    columns = [stored_runs(name, variant, corpus) for corpus in table.corpora]
    cells = [
        " / ".join(f"{100 * fmean(run[metric] for run in runs.values()):.1f}" for metric in metrics)
        + f" ({len(runs)})"
        if runs
        else "not run"
        for runs in columns
    ]
    complete_seeds = set.intersection(*map(set, columns))
    means = [100 * fmean(runs[seed][headline] for runs in columns) for seed in complete_seeds]
    spread = f" ± {stdev(means):.1f}" if len(means) > 1 else ""
    return [*cells, f"{fmean(means):.1f}{spread}" if means else ""]


def write_page() -> None:
    for name, table in TABLES.items():
        columns = [corpus.split("/")[-1] for corpus in table.corpora]
        rows = [["Model", *columns, "Mean accuracy" if table.given_aspects else "Mean F1"]]
        for variant in table.variants:
            rows.append([f"Ours, {variant}", *our_row(name, variant)])
            if published := [figures.split() for figures in table.published.get(variant, [])]:
                mean = fmean(float(figures[0 if table.given_aspects else -1]) for figures in published)
                rows.append([f"Paper, {variant}", *map(" / ".join, published), f"{mean:.1f}"])
        write_table("reproduction.md", name, rows)


def run_cells(cells: list[tuple[str, str, str, int]], senticnet: str | None, jobs: int) -> None:
    threads = max(1, torch.get_num_threads() // jobs)
    with ProcessPoolExecutor(jobs, get_context("spawn"), torch.set_num_threads, (threads,)) as pool:
        try:
            for run in as_completed([pool.submit(run_cell, *cell, senticnet) for cell in cells]):
                run.result()
                write_page()
        except BaseException:
            for worker in active_children():  # after Ctrl-C or an error, each would begin its next cell
                worker.terminate()
            raise


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", choices=TABLES)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--ablations", action="store_true", help="every row, not only the full model")
    parser.add_argument("--corpus", action="append", help="only this column; may be repeated")
    parser.add_argument("--senticnet", help="the SenticNet 7 table, for sagcn")
    parser.add_argument("--jobs", type=int, default=1, help="runs at a time")
    arguments = parser.parse_args()
    if "sagcn" in arguments.tables and not arguments.senticnet:
        parser.error("the sagcn table needs --senticnet")
    cells = [
        (name, variant, corpus, seed)
        for seed in range(arguments.seeds)
        for name in arguments.tables
        for variant in (TABLES[name].variants if arguments.ablations else [FULL])
        for corpus in TABLES[name].corpora
        if not arguments.corpus or {corpus, corpus.split("/")[-1]} & set(arguments.corpus)
    ]
    if not cells:
        parser.error(f"these tables have no column {', '.join(arguments.corpus or ())}")
    if torch.cuda.device_count() > 1:
        parser.error("several GPUs would multiply the batch size; choose one with CUDA_VISIBLE_DEVICES")
    try:
        if arguments.senticnet:
            read_lexicon(arguments.senticnet)
        for row in dict.fromkeys(cell[:2] for cell in cells):
            check_stored_settings(*row)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    run_cells(cells, arguments.senticnet, arguments.jobs)


if __name__ == "__main__":
    main()
