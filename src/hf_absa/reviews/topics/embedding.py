"""Vectors for short phrases."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_BATCH, _LONGEST_PHRASE = 256, 32


def embed(phrases: Sequence[str]) -> np.ndarray:
    """A unit vector for each phrase."""
    tokenizer, model = _embedder()
    distinct = list(dict.fromkeys(phrases))
    vectors = np.zeros((len(distinct), model.config.hidden_size), np.float32)
    ids = tokenizer(distinct, truncation=True, max_length=_LONGEST_PHRASE)["input_ids"] if distinct else []
    lengths = np.array([len(row) for row in ids])
    for length in np.unique(lengths):  # so that no batch needs padding
        alike = np.flatnonzero(lengths == length)
        for rows in np.split(alike, range(_BATCH, len(alike), _BATCH)):
            with torch.inference_mode(), _one_thread():
                vectors[rows] = model(torch.tensor([ids[row] for row in rows])).last_hidden_state.mean(1)
    position = {phrase: at for at, phrase in enumerate(distinct)}
    return unit(vectors)[[position[phrase] for phrase in phrases]]


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


@contextmanager
def _one_thread() -> Iterator[None]:
    """On a busy machine, threads spend far longer waiting for each other than on such small batches."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@cache
def _embedder() -> tuple[Any, Any]:
    model = AutoModel.from_pretrained(EMBEDDER, revision=_REVISION, dtype=torch.float32)
    return AutoTokenizer.from_pretrained(EMBEDDER, revision=_REVISION), model.eval()
