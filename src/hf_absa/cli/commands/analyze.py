"""Turn a file of reviews into findings, topics and a report."""

import argparse
import sys
from functools import partial
from pathlib import Path

from tqdm import tqdm

from hf_absa.cli import review_options
from hf_absa.cli.review_options import positive
from hf_absa.cli.standard_input import as_file

_BAR = "Analysing {percentage:3.0f}%|{bar}| {elapsed} elapsed, ETA {remaining}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "input",
        type=Path,
        nargs="?",
        default=Path("-"),
        help="CSV, TSV, xlsx, JSON, JSON Lines, Parquet or plain lines; - is standard input",
    )
    parser.add_argument("--output", "-o", type=Path, required=True, metavar="FOLDER", help="where results go")
    parser.add_argument("--overwrite", action="store_true", help="replace another job's results there")
    group = parser.add_argument_group("input")
    group.add_argument("--text-column", metavar="NAME", help="default: recognised from its contents")
    group.add_argument("--id-column", metavar="NAME", help="copied into the results")
    group.add_argument("--date-column", metavar="NAME", help="adds the trend over time")
    group.add_argument("--date-order", choices=("day-first", "month-first"), help="for dates like 03/04/2024")
    group.add_argument(
        "--group-by",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help="adds a comparison of groups",
    )
    group.add_argument("--limit", type=positive, metavar="N", help="only the first N rows")
    group.add_argument("--sheet", metavar="NAME", help="default: a workbook's largest sheet")
    group.add_argument("--encoding", help="default: recognised")
    review_options.add_model_options(parser)
    review_options.add_result_options(parser)
    group = parser.add_argument_group("Ray")
    group.add_argument("--ray-workers", type=positive, metavar="N", help="run the model on N Ray workers")
    group.add_argument("--ray-address", metavar="ADDRESS", help="of a cluster (default: start Ray here)")


def run(arguments: argparse.Namespace) -> None:
    from hf_absa.reviews.cluster import on_ray
    from hf_absa.reviews.job import Job, in_this_process
    from hf_absa.reviews.source import Selection

    if arguments.ray_address and not arguments.ray_workers:
        raise ValueError("Add --ray-workers N to say how many workers the cluster should run.")
    on_cluster = partial(on_ray, workers=arguments.ray_workers, address=arguments.ray_address)
    selection = Selection(**{name: getattr(arguments, name) for name in Selection.__annotations__})
    model, wishes = review_options.model_choice(arguments), review_options.wishes(arguments)
    bar = _ProgressBar()
    with as_file(arguments.input) as source:
        reading = {"encoding": arguments.encoding, "sheet": arguments.sheet}
        job = Job(
            source, arguments.output, selection, model, wishes, overwrite=arguments.overwrite, **reading
        )
        try:
            summary = job.run(bar.show, on_cluster if arguments.ray_workers else in_this_process)
        except KeyboardInterrupt:
            bar.close()
            print("Stopped. Run the same command to resume.", file=sys.stderr)
            raise
        finally:
            bar.close()
    review_options.print_summary(summary, arguments.output)


class _ProgressBar:
    """Appears with the first report of progress, so that it never stands before an error about the input."""

    def __init__(self) -> None:
        self._bar: tqdm | None = None

    def show(self, done: int, total: int) -> None:
        if self._bar is None:
            interval = 0.2 if sys.stderr.isatty() else 30
            self._bar = tqdm(
                total=total, bar_format=_BAR, smoothing=0.05, mininterval=interval, maxinterval=60
            )
        self._bar.update(done - self._bar.n)
        if done == total:
            self.close()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
