"""The ten-label grid of BGAT-GCN section 3.3, and the other training targets of the triplet model.

Nodes are the words shifted by one: node 0 stands for an implicit aspect.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .graphs import pad
from .schema import Candidate, Span

GRID_LABELS = ("NI", "B-A", "I-A", "A", "B-O", "I-O", "O", "NEG", "NEU", "POS")
BEGIN_ASPECT, BEGIN_OPINION, FIRST_POLARITY = 1, 4, 7
IGNORED = -100


@dataclass(frozen=True)
class TripletTargets:
    """The triplets of one window. Without `labels_implicit`, its corpus leaves implicit aspects unmarked."""

    word_count: int
    triplets: Sequence[Candidate]
    labels_implicit: bool = True


def to_nodes(words: Span | None) -> Span:
    return (words[0] + 1, words[1] + 1) if words else (0, 1)


def to_words(first_node: int, last_node: int) -> Span | None:
    return (first_node - 1, last_node) if first_node else None


def fill_grid(targets: TripletTargets) -> np.ndarray:
    size = targets.word_count + 1
    grid = np.zeros((size, size), dtype=np.int64)
    for triplet in targets.triplets:
        aspect, opinion = slice(*to_nodes(triplet.aspect)), slice(*to_nodes(triplet.opinion))
        grid[aspect, opinion] = grid[opinion, aspect] = FIRST_POLARITY + triplet.label
    for triplet in targets.triplets:
        for words, begin in ((triplet.opinion, BEGIN_OPINION), (triplet.aspect, BEGIN_ASPECT)):
            nodes = slice(*to_nodes(words))
            grid[nodes, nodes] = begin + 2
            np.fill_diagonal(grid[nodes, nodes], begin + 1)
            grid[nodes.start, nodes.start] = begin
    grid[0, 0] = IGNORED
    if not targets.labels_implicit:
        grid[0, :] = grid[:, 0] = IGNORED
        if not targets.triplets:
            # Such a sentence may well hold an opinion that nobody marked.
            np.fill_diagonal(grid, IGNORED)
    return grid


def triplet_labels(batch: Sequence[TripletTargets]) -> dict[str, np.ndarray]:
    """The label arguments of `BgatGcnForTripletExtraction.forward`."""
    size = 1 + max(targets.word_count for targets in batch)
    grids = np.full((len(batch), size, size), IGNORED)
    triplets = np.full((len(batch), max(1, *(len(targets.triplets) for targets in batch)), 5), -1)
    for row, targets in enumerate(batch):
        grids[row, : targets.word_count + 1, : targets.word_count + 1] = fill_grid(targets)
        for at, triplet in enumerate(targets.triplets):
            aspect, opinion = to_nodes(triplet.aspect), to_nodes(triplet.opinion)
            triplets[row, at] = aspect[0], aspect[1] - 1, opinion[0], opinion[1] - 1, triplet.label
    confidences = [[triplet.probability for triplet in targets.triplets] or [0] for targets in batch]
    return {
        "labels": grids,
        "triplets": triplets,
        "triplet_confidences": pad(confidences, dtype=np.float32),
        "labels_implicit": np.array([targets.labels_implicit for targets in batch]),
    }
