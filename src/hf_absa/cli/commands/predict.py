"""Show what a text praises and complains about."""

import argparse
import json
import os
import re
import sys
from pathlib import Path

from hf_absa.cli import review_options
from hf_absa.cli.standard_input import as_file
from hf_absa.core.schema import Finding

_COLOURS = {"positive": "1;32", "neutral": "1;33", "negative": "1;31"}
# A review must not be able to steer the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="*", help="default: each line of standard input")
    parser.add_argument("--json", action="store_true", help="print each text's findings as one line of JSON")
    # For a few texts, ONNX would take longer to start than it saves.
    review_options.add_model_options(parser, backend="torch")


def run(arguments: argparse.Namespace) -> None:
    from hf_absa.data.tables import read_text
    from hf_absa.reviews.analyser import Analyser
    from hf_absa.reviews.highlights import labelled_pieces
    from hf_absa.reviews.language import other_language

    texts = arguments.text
    if texts in ([], ["-"]):
        with as_file(Path("-")) as path:
            texts = read_text(path).removesuffix("\n").split("\n")
    analyser = Analyser(review_options.model_choice(arguments))
    for text, findings in zip(texts, analyser.findings(texts), strict=True):
        if other := other_language(text, analyser.language):
            print(
                f"warning: this looks like {other!r}; the model reads {analyser.language!r}.", file=sys.stderr
            )
        if arguments.json:
            print(json.dumps(findings))
        else:
            print("".join(_marked(piece, label) for piece, label in labelled_pieces(text, findings)))
            print("\n".join(map(_line, findings)) or "  no opinion found")


def _marked(piece: str, label: str | None) -> str:
    piece = _CONTROL.sub(" ", piece)
    if label is None:
        return piece
    in_colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    return f"\x1b[{_COLOURS[label]}m{piece}\x1b[0m" if in_colour else f"[{piece}]"


def _line(found: Finding) -> str:
    said = ": ".join(filter(None, [found["aspect"] or "(implicit)", found["opinion"]]))
    score = "" if found["score"] is None else f"{found['score']:.2f}"
    return f"  {found['label'].replace('_', ' '):<8} {score:>4}  {' '.join(_CONTROL.sub(' ', said).split())}"
