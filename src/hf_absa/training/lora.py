"""LoRA on every linear layer of the encoder, and the small adapter file that a ready model ships as."""

import copy
import os
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, LoraModel
from peft.tuners.lora import LoraLayer
from safetensors.torch import save_file

from hf_absa.core.processing import AspectSentimentProcessor
from hf_absa.presets.assembly import ADAPTER_FILE


def add_lora(model: Any, rank: int) -> None:
    """Changes the encoder in place. Biases and norms stay trainable; alpha equals the rank."""
    linear = [name for name, module in model.encoder.named_modules() if isinstance(module, torch.nn.Linear)]
    LoraModel(model.encoder, LoraConfig(r=rank, lora_alpha=rank, target_modules=linear), "default")
    for name in linear:
        # Under autocast, peft's own cast to float32 would be undone at once.
        model.encoder.get_submodule(name).cast_input_dtype_enabled = False
    for name, parameter in model.encoder.named_parameters():
        if parameter.ndim == 1 or "token_type" in name:
            parameter.requires_grad_(True)


def merged(model: Any) -> Any:
    """A copy with its adapters folded into the weights, or the model itself if it has none."""
    names = [name for name, module in model.named_modules() if isinstance(module, LoraLayer)]
    model = copy.deepcopy(model) if names else model
    for name in names:
        layer = model.get_submodule(name)
        layer.merge()
        model.set_submodule(name, layer.get_base_layer())
    return model


def trainable_weights(model: Any) -> dict[str, torch.Tensor]:
    return {name: weight.detach().cpu() for name, weight in model.named_parameters() if weight.requires_grad}


def save_adapter(
    model: Any, processor: AspectSentimentProcessor, encoder: str, revision: str, folder: Path
) -> None:
    """Writes what `presets.assembly.assemble` reads."""
    folder.mkdir(parents=True, exist_ok=True)
    weights = {
        name.removesuffix(".default.weight").replace(".base_layer", ""): weight.half()
        for name, weight in trainable_weights(model).items()
    }
    save_file(
        weights,
        folder / ADAPTER_FILE,
        metadata={
            "encoder": os.path.relpath(encoder, folder) if Path(encoder).exists() else encoder,
            "revision": revision,
        },
    )
    model.config.to_json_file(folder / "config.json")
    processor.to_json_file(folder / "processor_config.json")
