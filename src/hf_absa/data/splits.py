"""Cuts a dev split, and keeps pooled splits from sharing text."""

import random
import re
from collections.abc import Iterable, Sequence

from hf_absa.data.examples import Example

_NOT_LETTER_OR_DIGIT = re.compile(r"[\W_]+")


def text_key(text: str) -> str:
    """Equal for texts that differ only in case, spacing and punctuation, as corpora's copies do."""
    return _NOT_LETTER_OR_DIGIT.sub("", text.lower()) or text


def without_overlap(examples: Iterable[Example], held_out: Iterable[Example]) -> list[Example]:
    keys = {text_key(example.text) for example in held_out}
    return [example for example in examples if text_key(example.text) not in keys]


def cut_dev(examples: Sequence[Example], share: float, seed: int) -> tuple[list[Example], list[Example]]:
    """Train and dev. All examples with the same text land on the same side."""
    keys = sorted({text_key(example.text) for example in examples})
    if len(keys) < 2:
        raise ValueError(f"A dev split cannot be cut from {len(keys)} distinct texts.")
    chosen = set(random.Random(seed).sample(keys, min(len(keys) - 1, max(1, round(share * len(keys))))))
    dev = [example for example in examples if text_key(example.text) in chosen]
    return without_overlap(examples, dev), dev
