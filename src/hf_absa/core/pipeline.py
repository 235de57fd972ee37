"""The `aspect-sentiment` pipeline."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import tee
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import Pipeline
from transformers.utils import CONFIG_NAME

from .card import CARD_FILE, has_edited_card
from .configuration_base import check_config
from .decoding import decode
from .inputs import Request, is_single, read_requests
from .processing import AspectSentimentProcessor
from .saving import PushedAsSaved, staged, take_hub_options
from .schema import Candidate, Finding
from .windows import Document, Window, batches_by_length

# Inputs are read in chunks, so that a stream stays lazy and memory stays flat.
_FIRST_CHUNK, _LARGEST_CHUNK, _CHUNK_CHARACTERS = 8, 2048, 400_000
_BATCH_SUBWORDS_A_CORE, _ACCELERATOR_BATCH_SUBWORDS = 384, 16_384


class AspectSentimentPipeline(PushedAsSaved, Pipeline):
    """Finds (aspect, opinion, polarity) triplets, or classifies given aspects.

    Call it with a text, a `{"text": ..., "aspects": [...]}` dict, or any sequence of these. One input
    gives a list of findings, a sequence gives one such list for each input, and a generator a generator.

    Args:
        aspects: Words or `(start, end)` offsets to classify in every input.
        threshold: The least score of a triplet. The default is the checkpoint's.
        batch_size: The most windows in a batch. By default their total length decides.
    """

    _num_workers: int | None
    _load_processor = None  # optional to transformers, whose own error for a plain encoder helps nobody
    _load_tokenizer = _load_image_processor = _load_video_processor = _load_feature_extractor = False

    def __init__(self, model: Any, processor: Any = None, **kwargs: Any) -> None:
        check_config(model.config)
        if processor is None:
            if Path(model.name_or_path, CONFIG_NAME).is_file():
                AspectSentimentProcessor.from_pretrained(
                    model.name_or_path
                )  # raises what `pipeline` swallowed
            raise ValueError(
                f"No processor was loaded for {model.name_or_path or 'the model'}. Pass "
                "processor=AutoProcessor.from_pretrained(...), which says if a file is missing."
            )
        if processor.given_aspects != (model.config.model_type == "sagcn"):
            raise ValueError(f"This processor was not made for a {model.config.model_type} model.")
        kwargs.pop("local_files_only", None)
        super().__init__(model.eval(), processor=processor, **kwargs)

    def __call__(self, inputs: Any, aspects: Any = None, batch_size: int | None = None, **kwargs: Any) -> Any:
        self._num_workers = kwargs.pop("num_workers", self._num_workers)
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
        """The findings of checked inputs."""
        documents, to_run = tee(self.preprocess(requests))
        candidates = self._candidates(
            (window for document in to_run for window in document.windows), batch_size
        )
        return self.postprocess((list(documents), candidates), threshold)

    def preprocess(self, requests: Sequence[Request]) -> Iterable[Document]:
        return self.processor.read(requests)

    def _forward(self, arrays: dict[str, np.ndarray]) -> Mapping[str, Any]:
        with self.device_placement(), torch.inference_mode():
            return self.model(
                **{name: torch.from_numpy(array).to(self.device) for name, array in arrays.items()}
            )

    def postprocess(
        self, decoded: tuple[list[Document], list[list[Candidate]]], threshold: float | None = None
    ) -> list[list[Finding]]:
        return self.processor.findings(*decoded, threshold)

    def save_pretrained(
        self,
        save_directory: str | PathLike,
        push_to_hub: bool = False,
        repo_id: str | None = None,
        **kwargs: Any,
    ) -> None:
        """Writes one complete checkpoint: the model, its processor, its card and its code."""
        hub_options = take_hub_options(kwargs)
        with staged(save_directory) as folder:
            self.model.save_pretrained(folder, **kwargs)
            self.processor.save_pretrained(folder)
            if has_edited_card(save_directory):
                (folder / CARD_FILE).unlink()
        if push_to_hub:
            self.push_to_hub(repo_id or Path(save_directory).name, **hub_options)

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

    def _candidates(self, windows: Iterable[Window], batch_size: int | None) -> list[list[Candidate]]:
        on_cpu = self.device.type == "cpu"
        budget = _BATCH_SUBWORDS_A_CORE * torch.get_num_threads() if on_cpu else _ACCELERATOR_BATCH_SUBWORDS
        found: dict[int, list[Candidate]] = {}
        for rows, batch in batches_by_length(list(windows), budget, batch_size):
            found.update(zip(rows, decode(self._forward(self.processor.collate(batch)), batch), strict=True))
        return [found[row] for row in range(len(found))]
