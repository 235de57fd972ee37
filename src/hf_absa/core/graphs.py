"""The word-by-word adjacency tensors of a batch, built from its parses."""

from collections.abc import Sequence

import numpy as np

from .parsing import Parse

MAX_TREE_DISTANCE = 4
MAX_WORD_DISTANCE = 16
# Node 0 of the triplet model stands for an implicit aspect. Its cells get the id after the last distance.
TREE_DISTANCE_IDS = MAX_TREE_DISTANCE + 2
WORD_DISTANCE_IDS = MAX_WORD_DISTANCE + 2


def pad(rows: Sequence[Sequence | np.ndarray], value: float = 0, dtype: type = np.int64) -> np.ndarray:
    padded: np.ndarray = np.full((len(rows), max(map(len, rows))), value, dtype=dtype)
    for target, row in zip(padded, rows, strict=True):
        target[: len(row)] = row
    return padded


def dependency_graph(parses: Sequence[Parse]) -> np.ndarray:
    """SAGCN Eq. 7: `(batch, words, words)`, 1 between a word and its head and on the diagonal."""
    heads = pad([parse.heads for parse in parses], -1)
    rows, words = np.nonzero(heads >= 0)
    graph = np.zeros((*heads.shape, heads.shape[1]), dtype=np.float32)
    graph[rows, words, heads[rows, words]] = graph[rows, heads[rows, words], words] = 1
    graph[rows, words, words] = 1
    return graph


def linguistic_channels(
    parses: Sequence[Parse], tag_count: int, relation_count: int
) -> dict[str, np.ndarray]:
    """BGAT-GCN section 3.4: four `(batch, 1 + words, 1 + words)` id tables. Row 0 is the implicit node."""
    tags = np.pad(pad([parse.tags for parse in parses], dtype=np.int32), ((0, 0), (1, 0)))
    positions = np.arange(tags.shape[1] - 1, dtype=np.int32)
    word_distances = np.minimum(np.abs(positions[:, None] - positions), MAX_WORD_DISTANCE)
    return {
        "relation_ids": _with_implicit_node(_relations(parses, self_loop=relation_count), 0),
        "tag_pair_ids": tags[:, :, None] * tag_count + tags[:, None, :],
        "tree_distances": _with_implicit_node(_tree_distances(parses), TREE_DISTANCE_IDS - 1),
        "word_distances": _with_implicit_node(word_distances[None], WORD_DISTANCE_IDS - 1).repeat(
            len(tags), 0
        ),
    }


def _relations(parses: Sequence[Parse], self_loop: int) -> np.ndarray:
    heads = pad([parse.heads for parse in parses], -1)
    rows, words = np.nonzero(heads >= 0)
    names = np.concatenate([parse.relations for parse in parses])
    relations = np.zeros((*heads.shape, heads.shape[1]), dtype=np.int32)
    relations[rows, words, heads[rows, words]] = relations[rows, heads[rows, words], words] = names
    relations[rows, words, words] = self_loop
    return relations


def _tree_distances(parses: Sequence[Parse]) -> np.ndarray:
    """Two words are `up + down` apart if one's `up`th ancestor is the other's `down`th."""
    heads = pad([parse.heads for parse in parses], dtype=np.int16)
    ancestors = [np.broadcast_to(np.arange(heads.shape[1], dtype=np.int16), heads.shape)]
    for _ in range(MAX_TREE_DISTANCE - 1):
        ancestors.append(np.take_along_axis(heads, ancestors[-1], axis=1))
    distances = np.full((*heads.shape, heads.shape[1]), MAX_TREE_DISTANCE, dtype=np.int32)
    for distance in reversed(range(MAX_TREE_DISTANCE)):
        for up in range(distance + 1):
            distances[ancestors[up][:, :, None] == ancestors[distance - up][:, None, :]] = distance
    return distances


def _with_implicit_node(table: np.ndarray, value: int) -> np.ndarray:
    result = np.full((len(table), table.shape[1] + 1, table.shape[2] + 1), value, dtype=table.dtype)
    result[:, 1:, 1:] = table
    return result
