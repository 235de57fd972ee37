"""One training run, from arguments to a finished checkpoint."""

import copy
import hashlib
import logging
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

from transformers import set_seed

from hf_absa.core.pipeline import AspectSentimentPipeline
from hf_absa.core.processing import AspectSentimentProcessor
from hf_absa.training.arguments import AbsaTrainingArguments, DataArguments, ModelArguments
from hf_absa.training.lora import add_lora, save_adapter
from hf_absa.training.models import fill_defaults, starting_point
from hf_absa.training.pooling import Pool, load_pool
from hf_absa.training.progress import FIRST_STAGE, claim, last_checkpoint, release
from hf_absa.training.rows import check_scorable, usable
from hf_absa.training.scoring import Comparison, bootstrap_interval, headline, run_and_compare
from hf_absa.training.summary import Metrics, public_name, source_metrics, summarise
from hf_absa.training.trainer import AbsaTrainer, hub_repository, push

logger = logging.getLogger(__name__)
# The training arguments that a resumed run must repeat.
_SCHEDULE = ["learning_rate", "head_learning_rate", "num_train_epochs", "extra_epochs", "max_steps", "seed"]
_SCHEDULE += ["rate_after_extra", "train_batch_size", "gradient_accumulation_steps", "world_size"]


def train(model_args: ModelArguments, data_args: DataArguments, args: AbsaTrainingArguments) -> Metrics:
    """Trains, or resumes, and returns the dev and test metrics that also go into the model's card."""
    set_seed(args.seed)
    folder = Path(str(args.output_dir))
    with args.main_process_first():
        pool = load_pool(data_args, args.seed)
        model, processor = starting_point(model_args)
        _check_labels(pool, processor.given_aspects)
        if model_args.lora_rank:
            add_lora(model, model_args.lora_rank)
        fill_defaults(args, model, len(pool.train))
        if args.should_save:
            claim(folder, _identity(model_args, pool, args), _named_checkpoint(args) is not None)

    trainer = _fit(model, processor, pool, args)
    if not args.should_save:
        return {}
    summary = model.config.training_summary
    summary["data"] += [f"`{public_name(file)}` (model-labelled)" for file in data_args.extra_train_file]
    if lexicon := model_args.lexicon:
        summary["terms"].append(
            f"It carries the lexicon `{public_name(lexicon)}`, which has terms of its own."
        )
    pipe, dev = trainer.pipeline(), trainer.dev_comparisons
    if model_args.model_name_or_path:
        start = AspectSentimentPipeline(*starting_point(model_args), device=args.device)
        dev_at_start = run_and_compare(start, pool.dev)
        if _got_worse(dev_at_start, dev, processor.given_aspects):
            logger.warning(
                "Fine-tuning lowered the dev score, so the output keeps the weights it began with."
            )
            pipe, dev = start, dev_at_start
    metrics = {
        "dev": source_metrics(dev, processor.given_aspects),
        "test": source_metrics(run_and_compare(pipe, pool.test), processor.given_aspects),
    }
    kept = summarise(pipe.model, processor, hub_repository(args), (), metrics)
    model.config.training_summary = pipe.model.config.training_summary = kept
    if model_args.lora_rank and not model_args.model_name_or_path:
        save_adapter(model, processor, model_args.encoder, model_args.encoder_revision, folder / "adapter")
    pipe.save_pretrained(folder)
    release(folder, args.keep_checkpoints)
    if args.push_to_hub:
        logger.info("Pushed %s", push(pipe, args))
    return metrics


def _fit(
    model: Any, processor: AspectSentimentProcessor, pool: Pool, args: AbsaTrainingArguments
) -> AbsaTrainer:
    """Runs the stages that are left."""
    folder = Path(str(args.output_dir))
    named = _named_checkpoint(args)
    named_first = named if named and Path(named).parent.name == FIRST_STAGE else None
    checkpoint = last_checkpoint(folder) if named in (None, named_first) else named
    args = copy.copy(args)
    if pool.first_stage:
        if checkpoint is None:
            first = copy.copy(args)
            first.push_to_hub = False
            first.output_dir, first.num_train_epochs = str(folder / FIRST_STAGE), args.extra_epochs
            trainer = AbsaTrainer(model, first, processor, pool.first_stage, pool.dev, select=False)
            trainer.train(named_first or last_checkpoint(folder / FIRST_STAGE))
        args.eval_on_start = True  # the first stage's result competes too
        args.learning_rate *= args.rate_after_extra  # type: ignore[operator]
        args.head_learning_rate *= args.rate_after_extra  # type: ignore[operator]
    trainer = AbsaTrainer(model, args, processor, pool.train, pool.dev)
    trainer.train(checkpoint)
    return trainer


def _got_worse(before: list[Comparison], after: list[Comparison], given_aspects: bool) -> bool:
    name = "accuracy" if given_aspects else "F1"
    for moment, comparisons in (("before", before), ("after", after)):
        figures = headline(comparisons, given_aspects), *bootstrap_interval(comparisons, given_aspects)
        logger.info("Dev %s %s: %.3f (95%% interval %.3f to %.3f)", name, moment, *figures)
    return headline(after, given_aspects) < headline(before, given_aspects)


def _check_labels(pool: Pool, given_aspects: bool) -> None:
    for name, examples in (("training", pool.train), ("dev", pool.dev)):
        if not any(usable(example, given_aspects) for example in examples):
            needed = "an aspect" if given_aspects else "an opinion (for aspects alone, train a SAGCN model)"
            raise ValueError(f"The {name} data has no label with {needed}.")
    left_out = {"dev": check_scorable("The dev data", pool.dev, given_aspects), "test": Counter[str]()}
    for source in dict.fromkeys(example.source for example in pool.test):
        examples = [example for example in pool.test if example.source == source]
        left_out["test"] += check_scorable(source, examples, given_aspects)
    for name, reasons in left_out.items():
        for reason, count in reasons.items():
            logger.warning("Left out of the %s score: %d %s.", name, count, reason)


def _named_checkpoint(args: AbsaTrainingArguments) -> str | None:
    named = args.resume_from_checkpoint
    return None if str(named).lower() in ("none", "true", "false") else named


def _identity(model_args: ModelArguments, pool: Pool, args: AbsaTrainingArguments) -> dict[str, Any]:
    labels = [(example.text, example.annotations) for example in (*pool.train, *pool.first_stage, *pool.dev)]
    data = hashlib.sha256(ascii(labels).encode()).hexdigest()
    return asdict(model_args) | {name: getattr(args, name) for name in _SCHEDULE} | {"data": data}
