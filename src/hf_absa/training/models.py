"""The model and processor that a run starts from, and the rates that suit them."""

import math
from dataclasses import asdict
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer

from hf_absa.core.processing import AspectSentimentProcessor
from hf_absa.presets.defaults import new_processor
from hf_absa.registration import MODEL_CLASSES, load_checkpoint
from hf_absa.training.arguments import AbsaTrainingArguments, ModelArguments
from hf_absa.training.recipes import read_settings

_LEAST_TEXTS_SEEN, _MOST_EPOCHS = 1200, 24


def starting_point(arguments: ModelArguments) -> tuple[Any, AspectSentimentProcessor]:
    if name := arguments.model_name_or_path:
        unset = asdict(ModelArguments(name, arguments.model_type, lora_rank=arguments.lora_rank))
        if flags := [f"--{flag}" for flag, value in asdict(arguments).items() if value != unset[flag]]:
            raise ValueError(
                f"A checkpoint keeps its own settings; only a new model takes {', '.join(flags)}."
            )
        model, processor = load_checkpoint(name)
        if arguments.model_type not in (None, model.config.model_type):
            raise ValueError(f"{name} is a {model.config.model_type} model, not {arguments.model_type}.")
        return model, processor
    if arguments.model_type is None:
        raise ValueError("Pass --model_name_or_path to fine-tune a model, or --model_type to make a new one.")
    try:
        return _new(arguments, arguments.model_type)
    except TypeError as error:
        raise ValueError(f"Check --config and --encoder_config: {error}") from error


def fill_defaults(training: AbsaTrainingArguments, model: Any, text_count: int) -> None:
    fine_tuning = model.config.training_summary is not None
    uses_lora = any("lora_" in name for name, _ in model.named_parameters())
    given_aspects = model.config.model_type == "sagcn"
    if training.learning_rate is None:
        # Narrower encoders take larger steps: 3e-5 suits BERT-base, and four times that suits MiniLM.
        full = min(3e-5 * (768 / model.config.encoder_config.hidden_size) ** 2, 1e-3)
        training.learning_rate = (6e-4 if uses_lora else full) / (2 if fine_tuning else 1)
    if training.head_learning_rate is None:
        training.head_learning_rate = 3e-4 if fine_tuning or given_aspects else 1e-3
    if training.num_train_epochs is None:
        training.num_train_epochs = 6 if fine_tuning or given_aspects else 20
        if fine_tuning and not given_aspects:
            # Six epochs of a small set are too few steps to learn the spans of a new domain.
            needed = min(math.ceil(_LEAST_TEXTS_SEEN / max(1, text_count)), _MOST_EPOCHS)
            training.num_train_epochs = max(training.num_train_epochs, needed)


def _new(arguments: ModelArguments, model_type: str) -> tuple[Any, AspectSentimentProcessor]:
    pinned = {"pretrained_model_name_or_path": arguments.encoder, "revision": arguments.encoder_revision}
    encoder = AutoModel.from_pretrained(
        **pinned, dtype=torch.float32, **read_settings(arguments.encoder_config)
    )
    given_aspects = model_type == "sagcn"
    # Room for the control tokens, RoBERTa's two unused positions, and SAGCN's copy of the aspect.
    room = (getattr(encoder.config, "max_position_embeddings", 512) - 6) // (2 if given_aspects else 1)
    assets: dict[str, Any] = {
        name: value for name in ("parser", "lexicon") if (value := getattr(arguments, name))
    }
    processor = new_processor(
        AutoTokenizer.from_pretrained(**pinned),
        given_aspects,
        window_words=arguments.window_words,
        window_subwords=min(room, max(250, 2 * arguments.window_words)),
        **assets,
    )
    settings = read_settings(arguments.config)
    if not given_aspects:
        settings |= {
            "tag_count": len(processor.parser.tags),
            "relation_count": len(processor.parser.relations),
        }
        settings.setdefault("use_parse", len(processor.parser.relations) > 1)
    return MODEL_CLASSES[model_type].from_encoder(encoder, **settings), processor
