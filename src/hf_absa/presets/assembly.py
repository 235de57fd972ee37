"""Merges a ready model's adapter into its encoder, once, in the Hugging Face cache.

A ready model's folder holds `adapter.safetensors` (all that training changed), `config.json` and
`processor_config.json`. train.py writes such a folder for every LoRA run.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import torch
from safetensors import safe_open
from transformers import AutoConfig, AutoModel, AutoTokenizer, logging

from hf_absa.cache import built_once, digest
from hf_absa.core.processing import SETTINGS
from hf_absa.presets.defaults import ASSETS, COMPACT_PARSER, SENTICNET_6, new_processor

ADAPTER_FILE = "adapter.safetensors"


def ready_models() -> list[str]:
    return sorted(file.parent.name for file in ASSETS.glob(f"*/{ADAPTER_FILE}"))


def pretrained(name: str) -> str:
    """The folder of a ready model, as an ordinary checkpoint. The first call downloads its encoder."""
    if name not in ready_models():
        raise ValueError(f"There is no ready model {name!r}. Choose from: {', '.join(ready_models())}.")
    parts = sorted([*(ASSETS / name).iterdir(), *COMPACT_PARSER.iterdir(), SENTICNET_6])
    key = digest(map(Path.read_bytes, parts))
    return str(built_once("models", name, key, partial(assemble, ASSETS / name)))


def resolve(model: str) -> str:
    """A ready model's folder for its name; a path or a Hub id as it is."""
    is_ready = model in ready_models() and not Path(model, "config.json").exists()
    return pretrained(model) if is_ready else model


def assemble(source: Path, target: Path) -> None:
    with safe_open(source / ADAPTER_FILE, "pt") as file:
        about = file.metadata()
        trained = {name: file.get_tensor(name).float() for name in file.keys()}  # noqa: SIM118
    origin = str(source / about["encoder"]) if about["encoder"].startswith("..") else about["encoder"]
    pinned = {"pretrained_model_name_or_path": origin, "revision": about["revision"]}
    with _no_load_report():
        encoder = AutoModel.from_pretrained(**pinned, dtype=torch.float32)
    weights = {f"encoder.{name}": weight for name, weight in encoder.state_dict().items()}
    for name, weight in trained.items():
        if name.endswith(".lora_A"):
            layer = name.removesuffix(".lora_A")
            weights[f"{layer}.weight"] += trained[f"{layer}.lora_B"] @ weight
    weights |= trained
    with torch.random.fork_rng(devices=[]):  # the caller's random numbers must not depend on the cache
        model = AutoModel.from_config(AutoConfig.from_pretrained(source))
    model.load_state_dict({name: weights[name] for name in model.state_dict()})
    model.save_pretrained(target)

    saved = json.loads((source / "processor_config.json").read_bytes())
    settings = {name: saved[name] for name in SETTINGS}
    new_processor(AutoTokenizer.from_pretrained(**pinned), **settings).save_pretrained(target)


@contextmanager
def _no_load_report() -> Iterator[None]:
    """It would tell users to train the model, because of a pooler that is never used."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
