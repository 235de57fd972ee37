"""Write a finished job's report again, after an edit to its topics, without running the model."""

import argparse
from pathlib import Path

from hf_absa.cli import review_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help="the --output folder of analyze")
    review_options.add_result_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from hf_absa.reviews.folder import rebuild

    review_options.print_summary(
        rebuild(arguments.folder, review_options.wishes(arguments)), arguments.folder
    )
