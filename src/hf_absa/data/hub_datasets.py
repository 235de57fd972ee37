"""Examples as `datasets` datasets, and back."""

import logging
from dataclasses import replace
from pathlib import Path

import datasets

from hf_absa.core.schema import make_finding
from hf_absa.data.corpora import CORPORA, DEV, TEST, TRAIN, Splits, load_corpus
from hf_absa.data.dataset_rows import inspect_rows
from hf_absa.data.examples import Example
from hf_absa.data.reading import inspect_file
from hf_absa.data.records import LabelFile

logger = logging.getLogger(__name__)
_SPLITS = {TRAIN: TRAIN, TEST: TEST} | dict.fromkeys((DEV, "dev", "val", "valid", "eval"), DEV)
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
    folder.mkdir(parents=True, exist_ok=True)
    for split, dataset in splits.items():
        dataset.to_parquet(folder / f"{split}.parquet")
    return splits


def load_splits(name: str) -> Splits:
    """A public corpus by its name here, or else a Hub or local dataset."""
    if name in CORPORA:
        return load_corpus(name)
    splits: Splits = {}
    for split, part in inspect_dataset(name):
        if split.lower() in _SPLITS:
            examples = [replace(example, source=name) for example in part.whole()]
            splits.setdefault(_SPLITS[split.lower()], []).extend(examples)
        else:
            count = len(part.examples) + len(part.problems)
            logger.warning("%s: left out %d texts of the split %r, which has no role.", name, count, split)
    return splits


def inspect_dataset(name: str) -> list[tuple[str, LabelFile]]:
    """The parts of a file, a folder, or `owner/name[:config]` on the Hub, each with the name of its split."""
    path = Path(name)
    if path.is_file():
        return [(TRAIN, inspect_file(path))]
    try:
        if (path / "dataset_dict.json").is_file() or (path / "state.json").is_file():
            loaded = datasets.load_from_disk(name)
        else:
            location, _, config = (name, "", "") if path.exists() else name.partition(":")
            builder = datasets.load_dataset_builder(location, config or None)
            if (
                Path(location).is_dir()
                and builder.name not in ("parquet", "arrow")
                and not builder.info.features
            ):
                # `datasets` would give no line numbers, and would read a review that says "None" as missing.
                by_split = builder.config.data_files.items()
                return [(str(split), inspect_file(file)) for split, files in by_split for file in files]
            loaded = datasets.load_dataset(location, config or None)
    except (FileNotFoundError, ConnectionError, datasets.exceptions.DatasetsError) as error:
        corpora = "" if path.exists() else f" The public corpora are: {', '.join(CORPORA)}."
        raise ValueError(f"Cannot load the dataset {name} ({error.__cause__ or error}).{corpora}") from error
    splits = loaded if isinstance(loaded, dict) else {TRAIN: loaded}
    return [
        (str(split), inspect_rows(rows.with_format("arrow")[:], name, f"{split} row"))
        for split, rows in splits.items()
    ]
