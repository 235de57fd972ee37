"""Count the labels of files, and name each bad record."""

import argparse
import sys
from collections import Counter
from pathlib import Path

from hf_absa.core.schema import LABELS
from hf_absa.data.reading import inspect_file
from hf_absa.data.records import LabelFile
from hf_absa.training.rows import usable

_MODELS = {"bgat-gcn (finds triplets)": False, "sagcn (given aspects)": True}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a labelled file, or a dataset's folder")


def run(arguments: argparse.Namespace) -> int:
    is_bad = False
    for name in arguments.files:
        try:
            parts = _inspect(name)
        except (OSError, ValueError) as error:
            print(f"error: {error}", file=sys.stderr)
            is_bad = True
            continue
        for title, part in parts:
            print(f"{title}: {part.format_name}", *_describe(part), sep="\n  ")
            is_bad |= bool(part.problems)
    return int(is_bad)


def _inspect(name: str) -> list[tuple[str, LabelFile]]:
    if not Path(name).is_dir():
        return [(name, inspect_file(name))]
    from hf_absa.data.hub_datasets import inspect_dataset  # slow to import, for every other command too

    return [(f"{part.source} ({split})", part) for split, part in inspect_dataset(name)]


def _describe(part: LabelFile) -> list[str]:
    annotations = [annotation for example in part.examples for annotation in example.annotations]
    labels = Counter(dict.fromkeys(reversed(LABELS), 0))
    labels.update(annotation.label for annotation in annotations)
    unlabelled = sum(not example.annotations for example in part.examples)
    lines = [
        *part.notes,
        f"texts: {len(part.examples):,} ({unlabelled:,} with no label)",
        f"labels: {len(annotations):,} ({', '.join(f'{label} {n:,}' for label, n in labels.items())})",
        *_left_out(part.left_out),
    ]
    for model, given_aspects in _MODELS.items():
        left_out: Counter[str] = Counter()
        used = sum(len(usable(example, given_aspects, left_out)) for example in part.examples)
        lines += [f"{model} can use: {used:,}", *(f"  {line}" for line in _left_out(left_out))]
    return [*lines, f"bad records: {len(part.problems):,}", *(f"  {problem}" for problem in part.problems)]


def _left_out(counts: Counter[str]) -> list[str]:
    return [f"left out: {count:,} {reason}" for reason, count in counts.most_common()]
