"""What the two configs share: the nested encoder, the format version and the remote-code entries."""

from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig
from transformers.configuration_utils import SubConfigSpec

from .schema import FORMAT_VERSION, LABELS, TASK, check_format


class AspectSentimentConfig(PreTrainedConfig):
    sub_configs_defaults = {"encoder_config": SubConfigSpec(config_class=AutoConfig, model_type="bert")}
    model_class_name: ClassVar[str]

    encoder_config: Any = None
    dropout: float = 0.1
    training_summary: dict[str, Any] | None = None  # data, terms and metrics, for the card
    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: Any) -> None:
        check_format(self.format_version)
        if (saved_type := kwargs.get("model_type", self.model_type)) != self.model_type:
            raise ValueError(
                f"Expected a {self.model_type} checkpoint, not {saved_type}. To build on a plain encoder, "
                "call the model's `from_encoder`."
            )
        # With hf_absa imported, this entry would make `pipeline` ask to run the checkpoint's own code.
        if not type(self).__module__.startswith("transformers_modules"):
            kwargs.pop("custom_pipelines", None)
        self.id2label = dict(enumerate(LABELS))
        self.label2id = {label: index for index, label in enumerate(LABELS)}
        super().__post_init__(**kwargs)

    def to_dict(self) -> dict[str, Any]:
        saved = super().to_dict()
        saved["encoder_config"].pop("_name_or_path", None)  # may be a path on the trainer's machine
        classes = {"AutoConfig": type(self).__name__, "AutoModel": self.model_class_name}
        saved["auto_map"] = {auto_class: f"remote.{name}" for auto_class, name in classes.items()}
        saved["custom_pipelines"] = {TASK: {"impl": "remote.AspectSentimentPipeline", "pt": ["AutoModel"]}}
        return saved


def check_config(config: PreTrainedConfig) -> None:
    if not hasattr(config, "model_class_name"):
        raise ValueError(
            f"{config.name_or_path} is a plain encoder ({config.model_type}), not a SAGCN or BGAT-GCN model. "
            "Train one on it with: train.py --model_type bgat-gcn --encoder NAME"
        )
