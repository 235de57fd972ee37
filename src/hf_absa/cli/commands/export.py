"""Write a model with its ONNX graph, ready for backend="onnx"."""

import argparse
from pathlib import Path

from hf_absa.registration import load_pipeline


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", help="a ready model, a checkpoint's folder or a Hub id")
    parser.add_argument("--output", "-o", type=Path, required=True, help="a new or empty folder")


def run(arguments: argparse.Namespace) -> None:
    from hf_absa.backends.onnx_export import export

    if arguments.output.exists() and any(arguments.output.iterdir()):
        raise ValueError(f"{arguments.output} is not empty. Choose another --output.")
    pipe = load_pipeline(arguments.model, device="cpu")
    pipe.save_pretrained(arguments.output)
    about = export(pipe.model, pipe.processor, arguments.output)
    print(f"Wrote {arguments.output} in {about['precision']}; int8 agreement: {about['int8_agreement']}.")
