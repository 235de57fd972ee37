"""Upload the ready models to the Hugging Face Hub, under your own namespace."""

import argparse

from hf_absa.presets.assembly import ready_models
from hf_absa.registration import load_pipeline


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "namespace", help="your user or organisation name; log in first, with `hf auth login`"
    )
    parser.add_argument(
        "--model", action="append", choices=ready_models(), help="only this one; may be repeated"
    )
    parser.add_argument("--private", action="store_true", default=None)


def run(arguments: argparse.Namespace) -> None:
    for name in arguments.model or ready_models():
        pipe = load_pipeline(name, device="cpu")
        print(pipe.push_to_hub(f"{arguments.namespace}/{name}", private=arguments.private))
