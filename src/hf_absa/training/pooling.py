"""Gathers a run's files and corpora into splits that share no text."""

import logging
from dataclasses import dataclass

from hf_absa.data.corpora import DEV, TEST, TRAIN, Splits
from hf_absa.data.examples import Example
from hf_absa.data.hub_datasets import load_splits
from hf_absa.data.reading import read_examples
from hf_absa.data.splits import cut_dev, without_overlap
from hf_absa.training.arguments import DataArguments
from hf_absa.training.augmentation import augment
from hf_absa.training.recipes import read_settings

logger = logging.getLogger(__name__)
# Teachers miss the opinion in most texts this short, so their "no triplet" is not to be trusted.
_SHORT_TEXT_WORDS = 5
# A tenth of a small set is too little to choose an epoch by.
_DEV_SHARE, _DEV_TEXTS, _LARGEST_DEV_SHARE = 0.1, 40, 0.25


@dataclass(frozen=True)
class Pool:
    """`first_stage` holds the training data with the extra data, or nothing if there is no extra data."""

    train: list[Example]
    first_stage: list[Example]
    dev: list[Example]
    test: list[Example]


def load_pool(arguments: DataArguments, seed: int) -> Pool:
    sources: list[Splits] = [load_splits(name) for name in arguments.dataset_name]
    sources.append({TRAIN: _read(arguments.train_file)})
    train, dev, test = list[Example](), _read(arguments.validation_file), _read(arguments.test_file)
    for splits in sources:
        if splits.get(TRAIN) and DEV not in splits and not arguments.validation_file:
            share = arguments.dev_share or max(
                _DEV_SHARE, min(_LARGEST_DEV_SHARE, _DEV_TEXTS / len(splits[TRAIN]))
            )
            splits[TRAIN], splits[DEV] = cut_dev(splits[TRAIN], share, seed)
        train += splits.get(TRAIN, [])
        dev += splits.get(DEV, [])
        test += splits.get(TEST, [])
    if not train:
        named = ", ".join([*arguments.train_file, *arguments.dataset_name])
        reason = (
            f"{named} holds no labelled training text" if named else "pass --train_file or --dataset_name"
        )
        raise ValueError(f"There is nothing to train on: {reason}.")

    held_out = test + _read(arguments.held_out_file)
    dev = _apart("dev", dev, held_out)
    held_out += dev
    train = _apart("training", train, held_out)
    extra = _apart("extra", _without_doubtful(_read(arguments.extra_train_file)), held_out)
    if not train or not dev:
        raise ValueError("The training, dev and test data must each have texts that the others lack.")

    def augmented(examples: list[Example], counts: list[str]) -> list[Example]:
        return examples + without_overlap(augment(examples, read_settings(counts), seed), held_out)

    first_stage = augmented(train + extra, arguments.extra_augment) if extra else []
    return Pool(augmented(train, arguments.augment), first_stage, dev, test)


def _read(files: list[str]) -> list[Example]:
    return [example for file in files for example in read_examples(file)]


def _apart(name: str, examples: list[Example], held_out: list[Example]) -> list[Example]:
    kept = without_overlap(examples, held_out)
    _report(len(examples) - len(kept), f"{name} texts that are also in a held-out split")
    return kept


def _without_doubtful(extra: list[Example]) -> list[Example]:
    kept = [
        example for example in extra if example.annotations or len(example.text.split()) > _SHORT_TEXT_WORDS
    ]
    _report(len(extra) - len(kept), f"extra texts of up to {_SHORT_TEXT_WORDS} words without a label")
    return kept


def _report(count: int, what: str) -> None:
    if count:
        logger.warning("Left out %d %s.", count, what)
