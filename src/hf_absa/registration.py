"""Tells transformers about the models, the processor and the task."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, AutoProcessor, pipeline
from transformers.pipelines import PIPELINE_REGISTRY

from hf_absa.backends.pipeline import BackendPipeline
from hf_absa.core.configuration_base import check_config
from hf_absa.core.inputs import Request
from hf_absa.core.modeling_bgat_gcn import BgatGcnForTripletExtraction
from hf_absa.core.modeling_sagcn import SagcnForAspectClassification
from hf_absa.core.processing import AspectSentimentProcessor
from hf_absa.core.schema import TASK, Finding
from hf_absa.presets.assembly import pretrained, ready_models, resolve

MODEL_CLASSES = {
    model_class.config_class.model_type: model_class
    for model_class in (BgatGcnForTripletExtraction, SagcnForAspectClassification)
}
# `pipeline` does not tell its class whether a model was named, so the default's path carries a mark.
_DEFAULT_MARK = f"{os.sep}.{os.sep}"


class _DefaultModel:
    """Unpacks as `(model, revision)`, so that nothing is fetched until `pipeline` needs the default."""

    def __iter__(self) -> Iterator[str | None]:
        return iter((pretrained("bgat-gcn-small") + _DEFAULT_MARK, None))


class ReadyPipeline(BackendPipeline):
    """With no model named, it also answers `aspects=`, with the small classifier."""

    def answer(
        self, requests: Sequence[Request], threshold: float | None = None, batch_size: int | None = None
    ) -> list[list[Finding]]:
        given = [request for request in requests if request.aspects is not None]
        if not given or not self.model.name_or_path.endswith(_DEFAULT_MARK):
            return super().answer(requests, threshold, batch_size)
        classified = iter(self._classifier.answer(given, threshold, batch_size))
        found = iter(super().answer([r for r in requests if r.aspects is None], threshold, batch_size))
        return [next(found if request.aspects is None else classified) for request in requests]

    @cached_property
    def _classifier(self) -> Any:
        options = {"device": self.device, "dtype": self.model.dtype, "num_workers": self._num_workers}
        return pipeline(TASK, model=pretrained("sagcn-small"), backend=self.backend, **options)


def load_checkpoint(name: str) -> tuple[Any, AspectSentimentProcessor]:
    """The model and processor for a ready model's name, a path or a Hub id. Runs no remote code."""
    path = resolve(name)
    try:
        config = AutoConfig.from_pretrained(path, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise OSError(
            f"Cannot load {name!r} as a ready model ({', '.join(ready_models())}), a checkpoint's folder "
            f"or a Hub id. {str(error).splitlines()[0]}"
        ) from error
    check_config(config)
    model = AutoModel.from_pretrained(path, config=config, dtype=torch.float32, trust_remote_code=False)
    return model, AspectSentimentProcessor.from_pretrained(path)


def load_pipeline(model: str | None = None, **options: Any) -> Any:
    """As `pipeline("aspect-sentiment")`, but it also takes a ready model's name, and its errors are short."""
    if isinstance(device := options.get("device"), str):
        options["device"] = _usable_device(device)
    if model is None:
        return pipeline(TASK, **options)
    loaded, processor = load_checkpoint(model)
    dtype = options.pop("dtype", torch.float32)
    loaded = loaded.to(getattr(torch, dtype) if isinstance(dtype, str) else dtype)
    return ReadyPipeline(loaded, processor, task=TASK, **options)


def _usable_device(name: str) -> torch.device:
    try:
        return torch.empty(1, device=int(name) if name.isdigit() else name).device
    except (RuntimeError, AssertionError) as error:  # PyTorch's two ways to refuse
        raise ValueError(f"There is no device {name!r} here. Try cpu, or a GPU such as cuda:0.") from error


def register() -> None:
    for model_type, model_class in MODEL_CLASSES.items():
        AutoConfig.register(model_type, model_class.config_class, exist_ok=True)
        AutoModel.register(model_class.config_class, model_class, exist_ok=True)
        AutoProcessor.register(model_class.config_class, AspectSentimentProcessor, exist_ok=True)
    PIPELINE_REGISTRY.register_pipeline(
        TASK,
        pipeline_class=ReadyPipeline,
        pt_model=AutoModel,
        default={"model": _DefaultModel()},
        type="text",
    )
