"""Draw a sentence's graph, and the weight that each linguistic channel gives each word."""

import argparse
from pathlib import Path

from hf_absa.registration import load_checkpoint


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", help="a sentence or two")
    parser.add_argument("--output", "-o", type=Path, required=True, help="an .html file")
    parser.add_argument("--aspect", help="draw SAGCN's graph for this aspect instead")
    parser.add_argument("--model", help="a ready model, a checkpoint's folder or a Hub id")


def run(arguments: argparse.Namespace) -> None:
    from hf_absa.plots import plot_sentence

    if arguments.output.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"The plot is a web page, so --output must end in .html, not {arguments.output}.")
    name = arguments.model or ("bgat-gcn-small" if arguments.aspect is None else "sagcn-small")
    model, processor = load_checkpoint(name)
    if processor.given_aspects != (arguments.aspect is not None):
        raise ValueError(f"{name} {'needs' if processor.given_aspects else 'takes no'} --aspect.")
    figure = plot_sentence(model, processor, arguments.text, arguments.aspect)
    arguments.output.parent.mkdir(parents=True, exist_ok=True)
    figure.write_html(arguments.output, config={"displaylogo": False})
    print(f"Wrote {arguments.output}.")
