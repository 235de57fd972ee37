"""The order in which training rows are seen."""

from collections.abc import Iterator, Sequence

import numpy as np
from torch.utils.data import Sampler

_BATCHES_SORTED_TOGETHER = 60


class LengthGroupedOrder(Sampler[int]):
    """Batches of like length in random order. It depends on the seed and epoch alone, so a run can resume."""

    def __init__(self, lengths: Sequence[int], batch_size: int, seed: int) -> None:
        self._lengths, self._batch_size, self._seed, self._epoch = np.array(lengths), batch_size, seed, 0

    def set_epoch(self, epoch: int) -> None:
        self._epoch = epoch

    def __len__(self) -> int:
        return len(self._lengths)

    def __iter__(self) -> Iterator[int]:
        rng = np.random.default_rng([self._seed, self._epoch])
        order = rng.permutation(len(self))
        # A small set is sorted in at least four parts, so that its batches differ between epochs.
        batches = min(_BATCHES_SORTED_TOGETHER, max(2, len(self) // self._batch_size // 4))
        for part in np.split(order, range(0, len(self), batches * self._batch_size)):
            part[:] = part[np.argsort(self._lengths[part], kind="stable")]
        whole = len(self) - len(self) % self._batch_size
        return iter(
            [
                *rng.permutation(order[:whole].reshape(-1, self._batch_size)).flatten().tolist(),
                *order[whole:].tolist(),
            ]
        )
