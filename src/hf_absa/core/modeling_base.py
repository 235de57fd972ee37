"""What the two models share: any Hugging Face encoder, and strict loading."""

import copy
import inspect
import shutil
from os import PathLike
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from torch import nn
from transformers import AutoModel, PreTrainedModel
from transformers import initialization as init

from .card import CARD_FILE, has_edited_card, model_card
from .configuration_base import AspectSentimentConfig
from .saving import PushedAsSaved, staged, take_hub_options

_REQUIREMENTS = "spacy>=3.8.21,<3.9\ntorch>=2.13\ntransformers>=5.27.1,<6\n"


class AspectSentimentModel(PushedAsSaved, PreTrainedModel):
    base_model_prefix = "encoder"
    accepts_loss_kwargs = False
    supports_gradient_checkpointing = True
    _supports_sdpa = True

    def __init__(self, config: AspectSentimentConfig) -> None:
        super().__init__(config)
        encoder_class = AutoModel._model_mapping[type(config.encoder_config)]
        has_pooler = "add_pooling_layer" in inspect.signature(encoder_class).parameters
        options = {"add_pooling_layer": False} if has_pooler else {}
        self.encoder = AutoModel.from_config(
            config.encoder_config, dtype=torch.get_default_dtype(), **options
        )

    @classmethod
    def from_encoder(cls, encoder: str | PathLike | PreTrainedModel, **settings: Any) -> Any:
        """A model with a pretrained encoder and untrained heads. `settings` are fields of its config."""
        fields = cls.config_class.__dataclass_fields__
        for name, value in settings.items():
            if name not in fields:
                raise TypeError(f"{cls.config_class.__name__} has no field {name}.")
            kind = fields[name].type
            if kind in (bool, int, float) and type(value) is not kind and (kind, type(value)) != (float, int):
                raise TypeError(f"The config field {name} takes a {kind.__name__}, not {value!r}.")
        if not isinstance(encoder, PreTrainedModel):
            encoder = AutoModel.from_pretrained(encoder, dtype=torch.float32)
        model = cls(cls.config_class(encoder_config=copy.deepcopy(encoder.config), **settings))
        weights = encoder.state_dict()
        model.encoder.load_state_dict({name: weights[name] for name in model.encoder.state_dict()})
        return model

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        """As in transformers, except that a missing weight is an error instead of a random one."""
        wants_report = kwargs.pop("output_loading_info", False)
        kwargs.setdefault("use_safetensors", True)
        try:
            model, report = super().from_pretrained(
                pretrained_model_name_or_path, *args, output_loading_info=True, **kwargs
            )
        except SafetensorError as error:
            raise ValueError(
                f"The weights in {pretrained_model_name_or_path} are damaged: {error}"
            ) from error
        if missing := sorted(report["missing_keys"]):
            raise ValueError(
                f"{pretrained_model_name_or_path} is not a complete {cls.__name__} checkpoint: it lacks "
                f"{len(missing)} weights, such as {missing[0]}. To start from a plain encoder, call "
                "`from_encoder` or pass --encoder to train.py."
            )
        return (model, report) if wants_report else model

    def save_pretrained(self, save_directory: str | PathLike, *args: Any, **kwargs: Any) -> None:
        """Also writes the card, and the code that runs the checkpoint where hf_absa is not installed."""
        push, repo_id, hub_options = (
            kwargs.pop("push_to_hub", False),
            kwargs.pop("repo_id", None),
            take_hub_options(kwargs),
        )
        with staged(save_directory) as folder:
            for source in Path(__file__).parent.glob("[!_]*.py"):
                shutil.copyfile(source, folder / source.name)
            (folder / "requirements.txt").write_text(_REQUIREMENTS, encoding="utf-8")
            if not has_edited_card(save_directory):
                (folder / CARD_FILE).write_text(model_card(self.config), encoding="utf-8")
            super().save_pretrained(str(folder), *args, **kwargs)
        if push:
            self.push_to_hub(repo_id or Path(save_directory).name, **hub_options)

    @torch.no_grad()
    def _init_weights(self, module: nn.Module) -> None:
        # The heads are shallow and learn faster from PyTorch's defaults than from BERT's small weights.
        if isinstance(module, nn.Linear):
            init.kaiming_uniform_(module.weight, a=5**0.5)
        elif isinstance(module, nn.Embedding):
            init.normal_(module.weight, std=0.1)
        else:
            super()._init_weights(module)
        for name in ("bias", "aspect_marker"):
            if isinstance(parameter := getattr(module, name, None), nn.Parameter):
                init.zeros_(parameter)
