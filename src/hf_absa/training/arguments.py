"""Everything that a recipe or a flag can set."""

from dataclasses import dataclass, field
from typing import Any

import torch
from transformers import TrainingArguments


def _option(default: Any, help: str, **metadata: Any) -> Any:
    return field(default=default, metadata={"help": help, **metadata})


@dataclass
class ModelArguments:
    model_name_or_path: str | None = _option(None, "A ready model or a checkpoint to fine-tune.")
    model_type: str | None = _option(None, "The kind of a new model.", choices=["bgat-gcn", "sagcn"])
    encoder: str = _option("sentence-transformers/all-MiniLM-L6-v2", "The encoder of a new model.")
    encoder_revision: str = _option("main", "The encoder's branch or commit.")
    config: list[str] = field(
        default_factory=list, metadata={"help": "Config fields of a new model, as NAME=VALUE."}
    )
    encoder_config: list[str] = field(
        default_factory=list, metadata={"help": "Config fields of its encoder, as NAME=VALUE."}
    )
    parser: str | None = _option(
        None, "An installed spaCy pipeline, or blank:LANG. Default: the compact one."
    )
    lexicon: str | None = _option(None, "A SenticNet table for a new SAGCN. Default: SenticNet 6.")
    window_words: int = _option(100, "The most words that a new model reads at once.")
    lora_rank: int = _option(0, "Train LoRA adapters of this rank instead of the encoder's weights.")


@dataclass
class DataArguments:
    train_file: list[str] = field(
        default_factory=list, metadata={"help": "Labelled files in any format of docs/data.md."}
    )
    validation_file: list[str] = field(
        default_factory=list, metadata={"help": "Choose the epoch and threshold. Default: cut from train."}
    )
    test_file: list[str] = field(default_factory=list, metadata={"help": "Scored once, at the end."})
    dataset_name: list[str] = field(
        default_factory=list, metadata={"help": "Public corpora by name, or Hub or local datasets."}
    )
    extra_train_file: list[str] = field(
        default_factory=list, metadata={"help": "Model-labelled files, trained on in a first stage."}
    )
    held_out_file: list[str] = field(
        default_factory=list, metadata={"help": "Labelled files whose texts must not be trained on."}
    )
    dev_share: float | None = _option(None, "The share cut from a training set without a dev split.")
    augment: list[str] = field(
        default_factory=list, metadata={"help": "Rule-made examples to add, as KIND=COUNT."}
    )
    extra_augment: list[str] = field(
        default_factory=list, metadata={"help": "The same for the first stage, made from all its data."}
    )

    def __post_init__(self) -> None:
        if self.dev_share is not None and not 0 <= self.dev_share < 1:
            raise ValueError(f"--dev_share is a fraction below 1, such as 0.1, not {self.dev_share:g}.")


@dataclass
class AbsaTrainingArguments(TrainingArguments):
    """`TrainingArguments` with a second learning rate, a first stage, and defaults that suit the task."""

    output_dir: str | None = _option(None, "Where the finished checkpoint goes.")
    learning_rate: float | None = _option(None, "For the encoder. Default: by its size and the kind of run.")
    head_learning_rate: float | None = _option(None, "For everything on top of the encoder.")
    num_train_epochs: float | None = _option(
        None, "Epochs on the training data. Default: by the kind of run."
    )
    extra_epochs: float = _option(3.0, "Epochs of the first stage, on the training and the extra data.")
    rate_after_extra: float = _option(0.3, "Multiplies both learning rates once the first stage is over.")
    keep_checkpoints: bool = _option(False, "Keep the files for resuming after the run has finished.")
    int8_encoder: bool = _option(False, "Speeds up LoRA on a CPU with AVX-512 VNNI, through int8.")
    use_cpu: bool = _option(False, "Default: only where there is no accelerator.")
    bf16: bool | None = _option(None, "Default: on where the hardware computes bfloat16 natively.")
    per_device_train_batch_size: int = 16
    per_device_eval_batch_size: int = 16
    warmup_steps: float = 0.08
    weight_decay: float = 0.01
    eval_strategy: str = "epoch"
    save_steps: float = 200
    save_total_limit: int | None = 2
    logging_steps: float = 100
    metric_for_best_model: str | None = None
    logging_nan_inf_filter: bool = False  # it makes a GPU wait at every step
    hub_strategy: str = "end"
    remove_unused_columns: bool = False
    ddp_find_unused_parameters: bool | None = True

    def __post_init__(self) -> None:
        if self.output_dir is None:
            raise ValueError("Say where the model goes, with --output_dir.")
        for name in ("label_smoothing_factor", "dataloader_drop_last"):
            if getattr(self, name):
                raise ValueError(f"--{name} does not work with these models. Leave it out.")
        if self.metric_for_best_model not in (None, "score", "eval_score"):
            raise ValueError("The best epoch goes by dev F1: leave out --metric_for_best_model.")
        self.load_best_model_at_end = False  # `AbsaTrainer` always does, without needing a checkpoint of it
        if self.lr_scheduler_type == "reduce_lr_on_plateau":
            self.metric_for_best_model = "score"
        self.use_cpu = self.use_cpu or not torch.accelerator.is_available()
        if self.int8_encoder and not self.use_cpu:
            raise ValueError("--int8_encoder is for training on a CPU. Leave it out, or add --use_cpu.")
        if self.int8_encoder and not torch.cpu._is_vnni_supported():
            raise ValueError("--int8_encoder would be slower on this CPU, which lacks VNNI. Leave it out.")
        if self.bf16 is None:
            self.bf16 = not self.fp16 and _computes_bfloat16(self.use_cpu)
        self.dataloader_pin_memory = not self.use_cpu
        super().__post_init__()


def _computes_bfloat16(on_cpu: bool) -> bool:
    if on_cpu:
        return torch.cpu._is_avx512_bf16_supported()
    return torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)
