"""Options and output that `analyze`, `report`, `predict` and `demo` share."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from hf_absa.backends.pipeline import BACKENDS

if TYPE_CHECKING:
    from hf_absa.reviews.analyser import ModelChoice
    from hf_absa.reviews.folder import Summary, Wishes

_STATUS_WORDS = {"other_language": "not in the model's language"}
_TOPICS_PRINTED = 3


def positive(value: str) -> int:
    if not value.isdecimal() or int(value) < 1:
        raise argparse.ArgumentTypeError(f"give a whole number of 1 or more, not {value!r}")
    return int(value)


def add_model_options(parser: argparse.ArgumentParser, backend: str = "auto") -> None:
    group = parser.add_argument_group("model")
    group.add_argument("--model", help="a ready model, a checkpoint's folder or a Hub id")
    group.add_argument("--device", help="cpu, cuda, cuda:1, mps... (default: the best one there is)")
    group.add_argument(
        "--backend",
        choices=BACKENDS,
        default=backend,
        help="auto is onnx on a CPU and torch elsewhere (default: %(default)s)",
    )
    group.add_argument(
        "--aspects",
        nargs="+",
        action="extend",
        default=[],
        metavar="ASPECT",
        help="judge only these words, such as: food,service",
    )


def model_choice(arguments: argparse.Namespace) -> "ModelChoice":
    from hf_absa.reviews.analyser import ModelChoice

    aspects = dict.fromkeys(part.strip() for aspect in arguments.aspects for part in aspect.split(","))
    device = f"cuda:{arguments.device}" if str(arguments.device).isdecimal() else arguments.device
    return ModelChoice(arguments.model, device, arguments.backend, list(filter(None, aspects)))


def add_result_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("results")
    group.add_argument(
        "--topics", type=Path, metavar="FILE", help="your own topics: names, with optional examples"
    )
    group.add_argument("--title", help="the name at the top of the report (default: the input's name)")
    group.add_argument(
        "--format",
        choices=("csv", "jsonl", "parquet"),
        action="append",
        default=[],
        help="write the findings in this format too",
    )
    group.add_argument(
        "--to-label", type=positive, metavar="N", help="write the N least certain reviews for Label Studio"
    )


def wishes(arguments: argparse.Namespace) -> "Wishes":
    from hf_absa.reviews.folder import Wishes
    from hf_absa.reviews.topics.file import read_topics_file

    topics = read_topics_file(existing(arguments.topics)) if arguments.topics else None
    return Wishes(topics, arguments.format, arguments.to_label, arguments.title)


def existing(path: Path) -> Path:
    if path.is_dir() or not path.exists():
        raise ValueError(
            f"{path} {'is a folder' if path.is_dir() else 'does not exist'}. Give the path of a file."
        )
    return path


def print_summary(summary: "Summary", folder: Path) -> None:
    from hf_absa.reviews.folder import REPORT, ROWS
    from hf_absa.reviews.source import ANALYSED
    from hf_absa.reviews.topics.themes import OTHER, OVERALL

    counts = (f"{count:,} {_STATUS_WORDS.get(status, status)}" for status, count in summary.statuses.items())
    print(f"Rows: {', '.join(counts)}.")
    subjects = summary.topics[~summary.topics["topic"].isin([OVERALL, OTHER])].set_index("topic")
    for heading, label in (("Top praise", "positive"), ("Top complaints", "negative")):
        top = [
            f"{topic} ({count:,})"
            for topic, count in subjects[label].nlargest(_TOPICS_PRINTED).items()
            if count
        ]
        if top:
            print(f"{heading}: {', '.join(top)}")
    print(f"Report: {folder / REPORT}")
    if ANALYSED not in summary.statuses:
        raise ValueError(
            f"No row could be analysed. See {folder / ROWS}, and check --text-column and --model."
        )
