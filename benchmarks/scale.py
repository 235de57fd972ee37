"""Measures the time and memory of `hf-absa analyze` on large files made from real exports.

    python benchmarks/scale.py amazon_alexa.tsv=0.17 "Restaurant reviews.csv=0.81" BA_reviews.csv=0.02

Each export is given with its share of the rows. Every drawn review gets a typo and a number, so that no two
are equal and the vocabulary keeps growing. Each size runs in a process of its own, on Linux or macOS.
"""

import argparse
import csv
import json
import multiprocessing
import random
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from pathlib import Path
from typing import Any


def write_reviews(exports: list[str], rows: int, path: Path) -> None:
    from hf_absa.data.tables import open_table
    from hf_absa.reviews.source import Selection

    names, shares = zip(*(export.rsplit("=", 1) for export in exports), strict=True)
    tables = {name: open_table(name) for name in names}
    texts = {
        name: [r.text for r in Selection().settled(table).reviews(table)] for name, table in tables.items()
    }
    draw = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "date", "source", "text"])
        for row, name in enumerate(draw.choices(names, list(map(float, shares)), k=rows)):
            text = draw.choice(texts[name])
            at = draw.randrange(len(text) + 1)
            varied = text.strip() and f"{text[:at]}{text[at : at + 2][::-1]}{text[at + 2 :]} ({row})"
            writer.writerow([row, date(2023, 1, 1) + timedelta(draw.randrange(730)), Path(name).stem, varied])


def measure(source: Path, folder: Path) -> dict[str, Any]:
    """The pipeline's time is that of importing it, loading it and calling it."""
    start = time.perf_counter()
    import hf_absa  # noqa: F401

    spent = {"starting": time.perf_counter() - start, "calls": 0.0}
    from hf_absa.cli.main import main
    from hf_absa.reviews import analyser

    def timed(function: Callable, part: str) -> Callable:
        def call(*arguments: Any, **options: Any) -> Any:
            before = time.perf_counter()
            result = function(*arguments, **options)
            spent[part] += time.perf_counter() - before
            return result

        return call

    analyser.load_pipeline = timed(analyser.load_pipeline, "starting")
    analyser.Analyser.findings = timed(analyser.Analyser.findings, "calls")
    columns = ["--id-column", "id", "--date-column", "date", "--group-by", "source"]
    if main(["analyze", str(source), "--output", str(folder), *columns]):
        raise SystemExit(1)
    total = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {
        "seconds": round(total, 1),
        "cpu_seconds": round(time.process_time(), 1),
        **{f"pipeline_{part}_seconds": round(seconds, 1) for part, seconds in spent.items()},
        "share_outside_pipeline": round(1 - sum(spent.values()) / total, 3),
        "peak_mb": round(peak / 1e6),
        "input_mb": round(source.stat().st_size / 1e6, 1),
        "report_mb": round((folder / "report.html").stat().st_size / 1e6, 2),
    }


def in_a_new_process(function: Callable, *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exports", nargs="+", metavar="FILE=SHARE")
    parser.add_argument("--rows", type=int, nargs="+", default=[20_000, 200_000])
    parser.add_argument("--output", type=Path, default=Path("out/scale"), help="a new folder")
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True)
    for rows in arguments.rows:
        source = arguments.output / f"{rows}.csv"
        in_a_new_process(write_reviews, arguments.exports, rows, source)
        print(
            json.dumps({"rows": rows} | in_a_new_process(measure, source, source.with_suffix(""))), flush=True
        )


if __name__ == "__main__":
    main()
