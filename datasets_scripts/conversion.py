"""What the scripts in this folder share: pinned download, Parquet, and a table of counts."""

import argparse
import sys
from collections import Counter
from pathlib import Path

import datasets

from hf_absa.core.schema import LABELS
from hf_absa.data.corpora import CORPORA
from hf_absa.data.hub_datasets import write_corpus

_COLUMNS = ("texts", "labels", *reversed(LABELS))


def convert(family: str, description: str | None) -> None:
    """Writes the corpus of that name, or each one named `family/...`."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--output", type=Path, default=Path("out/datasets"), help="default: %(default)s")
    output = parser.parse_args().output
    datasets.disable_progress_bars()
    print(f"{'corpus':<30}{'split':<11}" + "".join(f"{column:>9}" for column in _COLUMNS))
    for name in (name for name in CORPORA if name.partition("/")[0] == family):
        try:
            splits = write_corpus(name, output / name)
        except (OSError, ValueError) as error:
            sys.exit(f"error: {error}")
        for split, dataset in splits.items():
            counts = Counter(finding["label"] for findings in dataset["findings"] for finding in findings)
            counts.update(texts=len(dataset), labels=counts.total())
            print(f"{name:<30}{split:<11}" + "".join(f"{counts[column]:>9}" for column in _COLUMNS))
    print(f"Written under {output / family}.")
