"""The `aspect-sentiment` pipeline."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from typing import Any

import torch
from transformers import Pipeline

from .decoding import decode
from .inputs import Request, is_single, read_requests
from .schema import Candidate, Finding
from .windows import Document, Window

# Inputs are read in chunks, so that a stream stays lazy and memory stays flat.
_FIRST_CHUNK, _LARGEST_CHUNK, _CHUNK_CHARACTERS = 8, 2048, 400_000
_BATCH_SUBWORDS = {"cpu": 1024}
_ACCELERATOR_BATCH_SUBWORDS = 16_384


class AspectSentimentPipeline(Pipeline):
    """Finds (aspect, opinion, polarity) triplets, or classifies given aspects.

    Call it with a text, a `{"text": ..., "aspects": [...]}` dict, or any sequence of these. One input
    gives a list of findings, a sequence gives one such list for each input, and a generator a generator.

    Args:
        aspects: Words or `(start, end)` offsets to classify in every input.
        threshold: The least score of a triplet. The default is the checkpoint's.
        batch_size: The most windows in a batch. By default their total length decides.
    """

    _load_processor = True
    _load_tokenizer = _load_image_processor = _load_video_processor = _load_feature_extractor = False

    def __init__(self, model: Any, processor: Any = None, **kwargs: Any) -> None:
        if not hasattr(processor, "given_aspects") or not hasattr(model.config, "encoder_config"):
            raise ValueError(
                f"The aspect-sentiment task needs a SAGCN or BGAT-GCN model with its processor; got "
                f"{type(model).__name__} and {type(processor).__name__}. A plain encoder must be trained "
                "first, and a model passed as an object needs processor=... too."
            )
        kwargs.pop("local_files_only", None)
        super().__init__(model.eval(), processor=processor, **kwargs)

    def __call__(self, inputs: Any, aspects: Any = None, batch_size: int | None = None, **kwargs: Any) -> Any:
        preprocess, _, postprocess = self._sanitize_parameters(aspects=aspects, **kwargs)
        aspects = (self._preprocess_params | preprocess).get("aspects")
        options = self._postprocess_params | postprocess | {"batch_size": batch_size or self._batch_size}
        single = is_single(inputs)
        requests = read_requests([inputs] if single else inputs, aspects)
        if not single and not hasattr(inputs, "__len__"):
            return self._stream(requests, _FIRST_CHUNK, options)
        # Every input is checked before any is run, so that a bad one costs no waiting.
        results = list(self._stream(list(requests), _LARGEST_CHUNK, options))
        return results[0] if single else results

    def answer(
        self, requests: Sequence[Request], threshold: float | None = None, batch_size: int | None = None
    ) -> list[list[Finding]]:
        documents = self.preprocess(requests)
        windows = [window for document in documents for window in document.windows]
        candidates: list[list[Candidate]] = [[] for _ in windows]
        for rows in self._batches(windows, batch_size):
            batch = [windows[row] for row in rows]
            tensors = {name: torch.from_numpy(array) for name, array in self.processor.collate(batch).items()}
            for row, found in zip(rows, decode(self.forward(tensors), batch), strict=True):
                candidates[row] = found
        return self.postprocess((documents, candidates), threshold)

    def preprocess(self, requests: Sequence[Request]) -> list[Document]:
        return self.processor.read(requests)

    def _forward(self, tensors: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
        return dict(self.model(**tensors))

    def postprocess(
        self, decoded: tuple[list[Document], list[list[Candidate]]], threshold: float | None = None
    ) -> list[list[Finding]]:
        return self.processor.findings(*decoded, threshold)

    def save_pretrained(self, save_directory: str | PathLike, **kwargs: Any) -> None:
        self.model.save_pretrained(save_directory, **kwargs)
        self.processor.save_pretrained(save_directory)

    def _sanitize_parameters(
        self, aspects: Any = None, threshold: float | None = None
    ) -> tuple[dict, dict, dict]:
        if threshold is not None and not 0 <= threshold <= 1:
            raise ValueError(f"The threshold must be from 0 to 1, not {threshold}.")
        if isinstance(aspects, Iterator):
            aspects = list(aspects)
        preprocess = {} if aspects is None else {"aspects": aspects}
        return preprocess, {}, {} if threshold is None else {"threshold": threshold}

    def _stream(
        self, requests: Iterable[Request], size: int, options: dict[str, Any]
    ) -> Iterator[list[Finding]]:
        chunk: list[Request] = []
        characters = 0
        try:
            for request in requests:
                chunk.append(request)
                characters += len(request.text)
                if len(chunk) >= size or characters >= _CHUNK_CHARACTERS:
                    full, chunk, characters, size = chunk, [], 0, min(2 * size, _LARGEST_CHUNK)
                    yield from self.answer(full, **options)
        except (TypeError, ValueError):
            # The good inputs before a bad one in a stream still get their results.
            yield from self.answer(chunk, **options)
            raise
        yield from self.answer(chunk, **options)

    def _batches(self, windows: Sequence[Window], batch_size: int | None) -> Iterator[list[int]]:
        """Positions of windows of like length."""
        budget = _BATCH_SUBWORDS.get(self.device.type, _ACCELERATOR_BATCH_SUBWORDS)
        lengths = [window.subword_count + 2 for window in windows]
        rows: list[int] = []
        for row in sorted(range(len(windows)), key=lengths.__getitem__):
            if rows and (len(rows) == batch_size or (len(rows) + 1) * lengths[row] > budget):
                yield rows
                rows = []
            rows.append(row)
        if rows:
            yield rows
