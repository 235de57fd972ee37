"""Tells transformers about the models, the processor and the task."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from transformers import AutoConfig, AutoModel, AutoProcessor, pipeline
from transformers.pipelines import PIPELINE_REGISTRY

from hf_absa.core.inputs import Request
from hf_absa.core.modeling_bgat_gcn import BgatGcnForTripletExtraction
from hf_absa.core.modeling_sagcn import SagcnForAspectClassification
from hf_absa.core.pipeline import AspectSentimentPipeline
from hf_absa.core.processing import AspectSentimentProcessor
from hf_absa.core.schema import TASK, Finding
from hf_absa.presets.assembly import pretrained, resolve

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


class ReadyPipeline(AspectSentimentPipeline):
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
        return pipeline(TASK, model=pretrained("sagcn-small"), device=self.device, dtype=self.model.dtype)


def load_pipeline(model: str | None = None, **options: Any) -> Any:
    """`pipeline("aspect-sentiment")` for a ready model's name, a path or a Hub id. Runs no remote code."""
    return pipeline(TASK, model=model and resolve(model), trust_remote_code=False, **options)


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
