"""The core pipeline, with a choice of backend and optional parsing in worker processes."""

import json
import logging
import multiprocessing
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from hf_absa.backends.one_dnn import fast_linear_layers
from hf_absa.cache import built_once, digest
from hf_absa.core.inputs import Request
from hf_absa.core.pipeline import AspectSentimentPipeline
from hf_absa.core.processing import AspectSentimentProcessor
from hf_absa.core.schema import Candidate
from hf_absa.core.windows import Document

logger = logging.getLogger(__name__)
BACKENDS = ("torch", "onnx", "auto")
_TEXTS_PARSED_TOGETHER = 64


class BackendPipeline(AspectSentimentPipeline):
    """
    Args:
        backend: "torch", "onnx" (CPU only), or "auto" for ONNX on a CPU and PyTorch elsewhere.
        num_workers: Processes that parse, for devices that would otherwise wait for the parser.
    """

    def __init__(self, model: Any, processor: Any = None, backend: str = "torch", **kwargs: Any) -> None:
        if backend not in BACKENDS:
            raise ValueError(f"The backend must be one of {', '.join(BACKENDS)}, not {backend!r}.")
        if backend == "onnx" and kwargs.get("device") is None:
            kwargs["device"] = "cpu"
        super().__init__(model, processor, **kwargs)
        on_cpu = self.device.type == "cpu"
        if backend == "onnx" and not on_cpu:
            raise ValueError(f'The ONNX backend runs on the CPU. For {self.device}, use backend="torch".')
        self.onnx_model = None
        if backend != "torch" and on_cpu:
            try:
                self.onnx_model = _onnx_model(self.model, self.processor)
            except (RuntimeError, ValueError) as error:
                if backend == "onnx":
                    raise
                logger.warning("This model does not export to ONNX, so it runs on PyTorch: %s", error)
        self.backend = "onnx" if self.onnx_model else "torch"

    def preprocess(self, requests: Sequence[Request]) -> Iterator[Document]:
        parts = [
            requests[at : at + _TEXTS_PARSED_TOGETHER]
            for at in range(0, len(requests), _TEXTS_PARSED_TOGETHER)
        ]
        in_workers = self._num_workers and len(parts) > 1
        for documents in self._workers.map(_read, parts) if in_workers else map(self.processor.read, parts):
            yield from documents

    def _candidates(self, windows: Any, batch_size: int | None) -> list[list[Candidate]]:
        if self.onnx_model is None:
            with fast_linear_layers(self.model):
                return super()._candidates(windows, batch_size)
        return self.onnx_model.candidates(self.processor, windows)

    @cached_property
    def _workers(self) -> ProcessPoolExecutor:
        # A forked child would inherit the parent's CUDA context and thread pools.
        context = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(self._num_workers, context, _start_worker, (self.processor,))


def _onnx_model(model: Any, processor: AspectSentimentProcessor) -> Any:
    """From the checkpoint's folder if `hf-absa export` wrote it, else from the cache."""
    from hf_absa.backends.onnx_runtime import ABOUT_FILE, GRAPH_FILE, OnnxModel, model_digest

    def about(folder: Path) -> dict[str, Any]:
        return json.loads((folder / ABOUT_FILE).read_bytes())

    key, folder = model_digest(model), Path(model.name_or_path)
    if not (folder / ABOUT_FILE).is_file() or about(folder)["model_digest"] != key:
        key = digest([key.encode(), version("onnxruntime").encode()])
        folder = built_once("onnx", model.config.model_type, key, partial(_export, model, processor))
    return OnnxModel(folder / GRAPH_FILE, about(folder)["precision"])


def _export(model: Any, processor: AspectSentimentProcessor, folder: Path) -> None:
    from hf_absa.backends.onnx_export import export  # slow to import, and needed only once

    export(model, processor, folder)


_worker_processor: AspectSentimentProcessor


def _start_worker(processor: AspectSentimentProcessor) -> None:
    global _worker_processor
    _worker_processor = processor


def _read(requests: Sequence[Request]) -> list[Document]:
    return _worker_processor.read(requests)
