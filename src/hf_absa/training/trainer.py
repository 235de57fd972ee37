"""`Trainer` with two learning rates, length-grouped batches, and evaluation on decoded findings."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch.utils.data import Sampler
from transformers import Trainer

from hf_absa.core.decoding import decode
from hf_absa.core.processing import AspectSentimentProcessor
from hf_absa.training.arguments import AbsaTrainingArguments
from hf_absa.training.dev_set import DevSet, pack
from hf_absa.training.rows import Row, collate_rows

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


class AbsaTrainer(Trainer):
    def __init__(
        self,
        model: Any,
        args: AbsaTrainingArguments,
        processor: AspectSentimentProcessor,
        rows: list[Row],
        dev: DevSet,
        **kwargs: Any,
    ) -> None:
        super().__init__(
            model,
            args,
            data_collator=partial(_collate, processor, dev),
            train_dataset=rows,
            eval_dataset=range(len(dev.windows)),
            processing_class=processor,
            compute_metrics=lambda output: dev.metrics(output.predictions),
            **kwargs,
        )
        self._dev = dev

    def release_model(self) -> None:
        """Undoes accelerate's preparation. Left marked, the model would get no autocast or DDP next time."""
        self.accelerator.unwrap_model(self.model, keep_fp32_wrapper=False)
        vars(self.model).pop("_is_accelerate_prepared", None)

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        if self.optimizer is None:
            groups: dict[tuple[float, float], list[torch.nn.Parameter]] = {}
            for name, parameter in self.model.named_parameters():
                if parameter.requires_grad:
                    rate = (
                        self.args.learning_rate
                        if name.startswith("encoder.")
                        else self.args.head_learning_rate
                    )
                    decay = self.args.weight_decay if parameter.ndim > 1 else 0.0
                    groups.setdefault((rate, decay), []).append(parameter)
            optimizer_class, options = self.get_optimizer_cls_and_kwargs(self.args, self.model)
            settings = [
                {"params": group, "lr": rate, "weight_decay": decay}
                for (rate, decay), group in groups.items()
            ]
            self.optimizer = optimizer_class(settings, **options)
        return self.optimizer

    def prediction_step(
        self, model: Any, inputs: dict[str, Any], *_: Any, **__: Any
    ) -> tuple[None, Any, Any]:
        inputs = self._prepare_inputs(inputs)
        positions = inputs.pop("positions")
        with torch.no_grad():
            outputs = model(**inputs)
        candidates = decode(outputs, [self._dev.windows[at] for at in positions.tolist()])
        return None, pack(candidates).to(positions.device), positions

    def _get_train_sampler(self, train_dataset: Any = None) -> Sampler[int]:
        lengths = [row.window.subword_count for row in self.train_dataset]
        return LengthGroupedOrder(lengths, self.args.train_batch_size * self.args.world_size, self.args.seed)


def _collate(processor: AspectSentimentProcessor, dev: DevSet, items: list[Any]) -> dict[str, torch.Tensor]:
    """Training items are rows; dev items are positions in the dev set."""
    if isinstance(items[0], Row):
        return collate_rows(processor, items)
    arrays = processor.collate([dev.windows[at] for at in items]) | {"positions": np.array(items)}
    return {name: torch.from_numpy(array) for name, array in arrays.items()}
