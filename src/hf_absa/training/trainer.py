"""`Trainer` with two learning rates, length-grouped batches, and evaluation on decoded findings."""

import logging
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.utils.data import Sampler
from transformers import Trainer

from hf_absa.core.decoding import decode
from hf_absa.core.pipeline import AspectSentimentPipeline
from hf_absa.core.processing import AspectSentimentProcessor
from hf_absa.data.examples import Example
from hf_absa.training.arguments import AbsaTrainingArguments
from hf_absa.training.calibration import calibrate_processor
from hf_absa.training.dev_set import DevSet, pack
from hf_absa.training.int8 import int8_products
from hf_absa.training.lora import merged
from hf_absa.training.models import fill_defaults
from hf_absa.training.ordering import LengthGroupedOrder
from hf_absa.training.progress import BestWeights
from hf_absa.training.rows import Row, collate_rows, make_rows
from hf_absa.training.scoring import Comparison, run_and_compare
from hf_absa.training.summary import source_metrics, summarise

logger = logging.getLogger(__name__)


class AbsaTrainer(Trainer):
    """Trains on labelled examples.

    With `select`, `train` leaves the model at its best dev score, with a card that records the run, and
    the processor with the threshold and calibration that suit it.
    """

    optimizer: Any
    dev_comparisons: list[Comparison]  # of the selected model, through the pipeline

    def __init__(
        self,
        model: Any,
        args: AbsaTrainingArguments,
        processor: AspectSentimentProcessor,
        train_examples: Sequence[Example],
        dev_examples: Sequence[Example],
        select: bool = True,
        **kwargs: Any,
    ) -> None:
        fill_defaults(args, model, len(train_examples))
        model.get_input_embeddings().requires_grad_(False)  # most of a small encoder, and little to gain
        self._sources, self._dev_examples = {example.source for example in train_examples}, dev_examples
        self._dev = dev = DevSet(dev_examples, processor)
        self._best = BestWeights(Path(str(args.output_dir))) if select else None
        super().__init__(
            model,
            args,
            data_collator=partial(_collate, processor, dev),
            train_dataset=_rows(train_examples, processor, model.config),
            eval_dataset=range(len(dev.windows)),
            processing_class=processor,
            compute_metrics=lambda output: dev.metrics(output.predictions),
            **kwargs,
        )

    def train(self, resume_from_checkpoint: str | bool | None = None, **kwargs: Any) -> Any:
        attention = self.model.encoder.config._attn_implementation
        if self.args.bf16 and self.args.use_cpu:
            self.model.set_attn_implementation("eager")  # the fused CPU kernel learns slowly in bfloat16
        with int8_products(self.model.encoder) if self.args.int8_encoder else nullcontext():
            if self._best is None:
                output = super().train(resume_from_checkpoint, **kwargs)
            else:
                output = self._train_and_select(self._best, resume_from_checkpoint, **kwargs)
        self.model.set_attn_implementation(attention)
        # Left marked as prepared, the model would get neither autocast nor DDP from the next trainer.
        self.accelerator.unwrap_model(self.model, keep_fp32_wrapper=False)
        self.model._is_accelerate_prepared = False
        if self._best is not None:
            processor, name = self.processing_class, hub_repository(self.args)
            self.dev_comparisons = run_and_compare(self.pipeline(), self._dev_examples)
            dev = source_metrics(self.dev_comparisons, processor.given_aspects)
            self.model.config.training_summary = summarise(
                self.model, processor, name, self._sources, {"dev": dev}
            )
        return output

    def pipeline(self) -> AspectSentimentPipeline:
        """The model as it stands, with any LoRA adapters merged."""
        return AspectSentimentPipeline(merged(self.model), self.processing_class, device=self.args.device)

    def save_model(self, output_dir: str | None = None, _internal_call: bool = False) -> None:
        if _internal_call:
            super().save_model(output_dir, _internal_call)
        elif self.args.should_save:
            self.pipeline().save_pretrained(output_dir or self.args.output_dir)

    def push_to_hub(self, commit_message: str = "End of training", **options: Any) -> Any:
        """Uploads the complete checkpoint, and none of the pickled files that resuming needs."""
        if not self.args.should_save:
            return None
        return push(self.pipeline(), self.args, commit_message=commit_message, **options)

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

    def _train_and_select(self, best: BestWeights, checkpoint: str | bool | None, **kwargs: Any) -> Any:
        self.args.eval_on_start = self.args.eval_on_start and not checkpoint
        if not checkpoint and self.args.should_save:
            best.forget()
        self.add_callback(best)
        output = super().train(checkpoint, **kwargs)
        if not any(
            "eval_score" in entry and entry["step"] == output.global_step for entry in self.state.log_history
        ):
            self.evaluate()
        self.remove_callback(best)
        self.accelerator.wait_for_everyone()
        best.restore(self.model)
        calibrate_processor(
            self.processing_class, self._dev.compare(self.predict(self.eval_dataset).predictions)
        )
        return output

    def _get_train_sampler(self, train_dataset: Any = None) -> Sampler[int]:
        lengths = [row.window.subword_count for row in self.train_dataset]
        return LengthGroupedOrder(lengths, self.args.train_batch_size * self.args.world_size, self.args.seed)


def hub_repository(args: AbsaTrainingArguments) -> str:
    return args.hub_model_id or Path(str(args.output_dir)).resolve().name


def push(pipe: AspectSentimentPipeline, args: AbsaTrainingArguments, **options: Any) -> Any:
    defaults = {"private": args.hub_private_repo, "token": args.hub_token, "revision": args.hub_revision}
    return pipe.push_to_hub(hub_repository(args), **defaults | options)


def _rows(examples: Sequence[Example], processor: AspectSentimentProcessor, config: Any) -> list[Row]:
    max_span_words = config.max_span_words if getattr(config, "use_span_head", False) else None
    rows, left_out = make_rows(examples, processor, max_span_words)
    logger.info("Training on %d rows, %d subwords.", len(rows), sum(row.window.subword_count for row in rows))
    for reason, count in left_out.items():
        logger.warning("Left out %d %s.", count, reason)
    return rows


def _collate(processor: AspectSentimentProcessor, dev: DevSet, items: list[Any]) -> dict[str, torch.Tensor]:
    """Training items are rows; dev items are positions in the dev set."""
    if isinstance(items[0], Row):
        return collate_rows(processor, items)
    arrays = processor.collate([dev.windows[at] for at in items]) | {"positions": np.array(items)}
    return {name: torch.from_numpy(array) for name, array in arrays.items()}
