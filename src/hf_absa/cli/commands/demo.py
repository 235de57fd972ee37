"""Serve a web page on which to type a review or upload a file."""

import argparse

from hf_absa.cli import review_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s, for this machine only")
    parser.add_argument("--port", type=review_options.positive, help="default: 7860, or the next free one")
    review_options.add_model_options(parser)


def run(arguments: argparse.Namespace) -> None:
    from hf_absa.reviews.demo import launch

    launch(review_options.model_choice(arguments), arguments.host, arguments.port)
