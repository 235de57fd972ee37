"""Examples as `datasets` datasets, and back."""

from pathlib import Path

import datasets

from hf_absa.core.schema import make_finding
from hf_absa.data.corpora import CORPORA, DEV, Splits, load_corpus
from hf_absa.data.examples import Example
from hf_absa.data.formats.findings import FINDINGS
from hf_absa.data.reading import read_records

_FINDING = {name: datasets.Value("string") for name in ("aspect", "opinion", "label")}
_FINDING |= {
    f"{part}_{end}": datasets.Value("int32") for part in ("aspect", "opinion") for end in ("start", "end")
}
FEATURES = datasets.Features({"text": datasets.Value("string"), "findings": datasets.List(_FINDING)})


def to_dataset(examples: list[Example]) -> datasets.Dataset:
    def findings(example: Example) -> list[dict]:
        found = (make_finding(example.text, a.aspect, a.opinion, a.label, None) for a in example.annotations)
        return [{name: value for name, value in finding.items() if name in _FINDING} for finding in found]

    rows = [{"text": example.text, "findings": findings(example)} for example in examples]
    return datasets.Dataset.from_list(rows, features=FEATURES)


def write_corpus(name: str, folder: Path) -> dict[str, datasets.Dataset]:
    """Writes a public corpus as one Parquet file a split, which `load_dataset(folder)` reads."""
    splits = {split: to_dataset(examples) for split, examples in load_corpus(name).items()}
    for split, dataset in splits.items():
        dataset.to_parquet(folder / f"{split}.parquet")
    return splits


def load_splits(name: str) -> Splits:
    """A public corpus by its name here, or else a Hub or local dataset."""
    if name in CORPORA:
        return load_corpus(name)
    return {
        DEV if split == "dev" else str(split): read_records(
            FINDINGS, enumerate(rows), name, f"{split} row"
        ).whole()
        for split, rows in datasets.load_dataset(name).items()
    }
