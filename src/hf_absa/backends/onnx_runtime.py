"""Runs an exported model on ONNX Runtime, with one single-threaded call on each core."""

import hashlib
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch

from hf_absa.core.decoding import decode
from hf_absa.core.processing import AspectSentimentProcessor
from hf_absa.core.schema import Candidate
from hf_absa.core.windows import Window, batches_by_length

GRAPH_FILE, ABOUT_FILE = "model.onnx", "onnx.json"
_FP32_BATCH_SUBWORDS = 512


def model_digest(model: Any) -> str:
    """Changes with the weights and the architecture."""
    own_fields = type(model.config).__annotations__
    hashed = hashlib.sha256(repr([getattr(model.config, name) for name in own_fields]).encode())
    for tensor in model.state_dict().values():
        hashed.update(tensor.cpu().contiguous().view(torch.uint8).numpy())
    return hashed.hexdigest()[:16]


class OnnxModel:
    def __init__(self, graph: Path, precision: str) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        self._session = onnxruntime.InferenceSession(
            graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )
        self._inputs = [argument.name for argument in self._session.get_inputs()]
        self._outputs = [argument.name for argument in self._session.get_outputs()]
        self.precision = precision

    def candidates(
        self, processor: AspectSentimentProcessor, windows: Iterable[Window]
    ) -> list[list[Candidate]]:
        """In int8, each window runs as soon as `windows` yields it, so parsing overlaps with the encoder."""
        if self.precision == "int8":
            # Activations are scaled by their range in the call, so a neighbour would change a row's result.
            batches: Iterable[tuple[list[int], list[Window]]] = (([at], [w]) for at, w in enumerate(windows))
        else:
            batches = batches_by_length(list(windows), _FP32_BATCH_SUBWORDS)
        found: dict[int, list[Candidate]] = {}
        pool = ThreadPoolExecutor(torch.get_num_threads())
        try:
            calls = [(rows, pool.submit(self._run, processor, batch)) for rows, batch in batches]
            for rows, call in calls:
                found.update(zip(rows, call.result(), strict=True))
        finally:
            pool.shutdown(cancel_futures=True)
        return [found[row] for row in range(len(found))]

    def _run(self, processor: AspectSentimentProcessor, batch: Sequence[Window]) -> list[list[Candidate]]:
        arrays = processor.collate(batch)
        outputs: list[np.ndarray] = self._session.run(None, {name: arrays[name] for name in self._inputs})
        return decode(dict(zip(self._outputs, outputs, strict=True)), batch)
