"""One training run, from arguments to a finished checkpoint."""

import copy
import hashlib
import json
import logging
from dataclasses import asdict
from pathlib import Path
from typing import Any

from transformers import set_seed

from hf_absa.core.pipeline import AspectSentimentPipeline
from hf_absa.core.processing import AspectSentimentProcessor
from hf_absa.data.examples import Example
from hf_absa.training.arguments import AbsaTrainingArguments, DataArguments, ModelArguments
from hf_absa.training.calibration import calibrate_processor
from hf_absa.training.dev_set import DevSet
from hf_absa.training.lora import add_lora, save_adapter
from hf_absa.training.models import fill_defaults, starting_point
from hf_absa.training.pooling import Pool, load_pool
from hf_absa.training.progress import FIRST_STAGE, BestWeights, claim, last_checkpoint, release
from hf_absa.training.rows import Row, make_rows, usable
from hf_absa.training.scoring import by_source, measure, run_and_compare
from hf_absa.training.trainer import AbsaTrainer

logger = logging.getLogger(__name__)
# The training arguments that a resumed run must repeat.
_SCHEDULE = ("learning_rate", "head_learning_rate", "num_train_epochs", "extra_epochs", "max_steps", "seed")
_SCHEDULE += ("rate_after_extra", "train_batch_size", "gradient_accumulation_steps", "world_size")  # type: ignore[assignment]


def train(
    model_args: ModelArguments, data_args: DataArguments, args: AbsaTrainingArguments
) -> dict[str, Any]:
    """Trains, or resumes, and returns the dev and test metrics that it also writes to `results.json`."""
    set_seed(args.seed)
    folder = Path(str(args.output_dir))
    with args.main_process_first():
        pool = load_pool(data_args, args.seed)
        model, processor = starting_point(model_args)
        fill_defaults(args, model_args, model)
        _check_labels(pool, processor.given_aspects)
        if args.should_save:
            claim(folder, _identity(model_args, pool, args), _named_checkpoint(args) is not None)
    model.get_input_embeddings().requires_grad_(False)  # most of a small encoder, and little to gain
    if args.bf16 and args.use_cpu:
        model.set_attn_implementation("eager")  # the fused CPU kernel's backward pass is slow in bfloat16
    lora = add_lora(model, model_args.lora_rank) if model_args.lora_rank else None
    processor.temperature, processor.score_bias = 1.0, 0.0
    dev = DevSet(pool.dev, processor)

    trainer = _fit(model, processor, pool, dev, args)
    output = trainer.predict(trainer.eval_dataset, metric_key_prefix="dev")
    calibrate_processor(processor, dev.compare(output.predictions))
    if not args.should_save:
        return {}
    trainer.release_model()
    if lora is not None:
        if model_args.model_name_or_path is None:
            save_adapter(
                model, processor, model_args.encoder, model_args.encoder_revision, folder / "adapter"
            )
        lora.merge_and_unload()
    pipe = AspectSentimentPipeline(model, processor, device=args.device)
    pipe.save_pretrained(folder)
    results = {
        split: _measured(pipe, examples) for split, examples in (("dev", pool.dev), ("test", pool.test))
    }
    (folder / "results.json").write_text(json.dumps(results, indent=2) + "\n", encoding="utf-8")
    release(folder, args.keep_checkpoints)
    return results


def _fit(
    model: Any, processor: AspectSentimentProcessor, pool: Pool, dev: DevSet, args: AbsaTrainingArguments
) -> AbsaTrainer:
    """Runs the stages that are left, and leaves the model at its best dev score."""
    folder = Path(str(args.output_dir))
    named = _named_checkpoint(args)
    named_first = named if named and Path(named).parent.name == FIRST_STAGE else None
    checkpoint = last_checkpoint(folder) if named in (None, named_first) else named
    args = copy.copy(args)
    if pool.first_stage:
        if checkpoint is None:
            first = copy.copy(args)
            first.output_dir, first.num_train_epochs = str(folder / FIRST_STAGE), args.extra_epochs
            trainer = AbsaTrainer(
                model, first, processor, _rows("First stage", pool.first_stage, processor, model), dev
            )
            trainer.train(named_first or last_checkpoint(folder / FIRST_STAGE))
            trainer.release_model()
        args.learning_rate *= args.rate_after_extra  # type: ignore[operator]
        args.head_learning_rate *= args.rate_after_extra  # type: ignore[operator]

    args.eval_on_start = checkpoint is None  # so that training never ends below where it began
    best = BestWeights(folder)
    trainer = AbsaTrainer(
        model, args, processor, _rows("Training", pool.train, processor, model), dev, callbacks=[best]
    )
    trainer.train(checkpoint)
    if not any("eval_score" in entry for entry in trainer.state.log_history[-3:]):
        trainer.evaluate()
    trainer.accelerator.wait_for_everyone()
    best.restore(model)
    return trainer


def _rows(stage: str, examples: list[Example], processor: AspectSentimentProcessor, model: Any) -> list[Row]:
    has_span_head = getattr(model.config, "use_span_head", False)
    rows, left_out = make_rows(examples, processor, model.config.max_span_words if has_span_head else None)
    logger.info("%s: %d rows, %d subwords.", stage, len(rows), sum(row.window.subword_count for row in rows))
    for reason, count in left_out.items():
        logger.warning("Left out %d %s.", count, reason)
    return rows


def _check_labels(pool: Pool, given_aspects: bool) -> None:
    for name, examples in (("training", pool.train), ("dev", pool.dev)):
        if not any(usable(example, given_aspects) for example in examples):
            needed = "an aspect" if given_aspects else "an opinion (for aspects alone, train a SAGCN model)"
            raise ValueError(f"The {name} data has no label with {needed}.")


def _named_checkpoint(args: AbsaTrainingArguments) -> str | None:
    named = args.resume_from_checkpoint
    return None if str(named).lower() in ("none", "true", "false") else named


def _identity(model_args: ModelArguments, pool: Pool, args: AbsaTrainingArguments) -> dict[str, Any]:
    labels = [(example.text, example.annotations) for example in (*pool.train, *pool.first_stage, *pool.dev)]
    data = hashlib.sha256(ascii(labels).encode()).hexdigest()
    return asdict(model_args) | {name: getattr(args, name) for name in _SCHEDULE} | {"data": data}


def _measured(pipe: AspectSentimentPipeline, examples: list[Example]) -> dict[str, dict[str, float]]:
    groups = by_source(run_and_compare(pipe, examples))
    return {source: measure(group, pipe.processor.given_aspects) for source, group in groups.items()}
