"""The processor: text in, tensors out, and model outputs back to findings."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from transformers import AutoTokenizer, BatchFeature, PreTrainedConfig, ProcessorMixin
from transformers.utils import PROCESSOR_NAME, cached_file

from .alignment import SubwordEncoder, covering_words
from .decoding import calibrate, decode, text_order, to_finding
from .graphs import dependency_graph, linguistic_channels, pad
from .inputs import Request, is_single, locate, read_requests
from .lexicon import LEXICON_FILE, Lexicon, read_lexicon, write_lexicon
from .parsing import PARSER_FILES, Parser, Words
from .saving import staged, take_hub_options
from .schema import FORMAT_VERSION, NOT_MENTIONED, Candidate, Finding, Span, check_format, make_finding
from .windows import Document, Window, WindowCutter

SETTINGS = ("given_aspects", "window_words", "window_subwords", "threshold", "temperature", "score_bias")
_HUB_OPTIONS = (
    "cache_dir",
    "force_download",
    "local_files_only",
    "proxies",
    "revision",
    "subfolder",
    "token",
)


class AspectSentimentInputs(BatchFeature):
    """Tensors with one row for each window, and the documents that these windows belong to."""

    documents: list[Document]
    windows: list[Window]


class AspectSentimentProcessor(ProcessorMixin):
    """Turns text into the inputs of either model.

    Args:
        given_aspects: True for SAGCN, which classifies the aspects that it is given.
        window_words, window_subwords: The most that one row holds of a text.
        threshold: The least score of a triplet.
        temperature, score_bias: A score is `sigmoid(logit(probability) / temperature + score_bias)`.
    """

    def __init__(
        self,
        tokenizer: Any,
        parser: Parser,
        lexicon: Lexicon | None = None,
        given_aspects: bool = False,
        window_words: int = 100,
        window_subwords: int = 250,
        threshold: float = 0.5,
        temperature: float = 1.0,
        score_bias: float = 0.0,
    ) -> None:
        super().__init__(tokenizer)
        if window_words < 1:
            raise ValueError(f"A window must hold at least one word, not {window_words}.")
        self.parser, self.lexicon, self.given_aspects = parser, lexicon or {}, given_aspects
        self.window_words, self.window_subwords = window_words, window_subwords
        self.threshold, self.temperature, self.score_bias = threshold, temperature, score_bias
        self._subwords = SubwordEncoder(tokenizer)

    def __call__(
        self,
        text: Any,
        aspects: Any = None,
        is_split_into_words: bool = False,
        return_tensors: str | None = "pt",
    ) -> AspectSentimentInputs:
        """Takes one text or many. Offsets into given words refer to those words joined by spaces."""
        single = is_single(text) or (is_split_into_words and len(text) and isinstance(text[0], str))
        documents = self.read(read_requests([text] if single else text, aspects, is_split_into_words))
        windows = [window for document in documents for window in document.windows]
        # An encoder needs at least one row, even when every text is blank.
        windows = windows or self.read([Request(".", ((0, 1),) if self.given_aspects else None)])[0].windows
        inputs = AspectSentimentInputs(self.collate(windows), tensor_type=return_tensors)
        inputs.documents, inputs.windows = documents, windows
        return inputs

    def post_process(
        self, outputs: Mapping[str, Any], inputs: AspectSentimentInputs, threshold: float | None = None
    ) -> list[list[Finding]]:
        """One list of findings for each text that `inputs` was made from."""
        return self.findings(inputs.documents, decode(outputs, inputs.windows), threshold)

    def read(self, requests: Iterable[Request]) -> list[Document]:
        """Splits, windows and parses. Training and serving both start here."""
        documents = [self._unparsed(request) for request in requests]
        windows = [window for document in documents for window in document.windows]
        keys = [tuple(window.words) for window in windows]
        distinct = list(dict.fromkeys(keys))
        parses = dict(zip(distinct, self.parser.parse(distinct), strict=True))
        for window, key in zip(windows, keys, strict=True):
            window.parse = parses[key]
        return documents

    def collate(self, windows: Sequence[Window]) -> dict[str, np.ndarray]:
        rows = [self._subwords.join(w.pieces, w.aspect and w.pieces[slice(*w.aspect)]) for w in windows]
        ids, segments, word_starts = zip(*rows, strict=True)
        parses = [window.parse for window in windows]
        tensors = {
            "input_ids": pad(ids, self.tokenizer.pad_token_id),
            "attention_mask": _mask([len(row) for row in ids]),
            "word_starts": pad(word_starts),
            "word_mask": _mask([len(row) for row in word_starts]),
        }
        if not self.given_aspects:
            return tensors | linguistic_channels(parses, len(self.parser.tags), len(self.parser.relations))
        if "token_type_ids" in self.tokenizer.model_input_names:
            tensors["token_type_ids"] = pad(segments)
        positions, aspects = np.arange(tensors["word_mask"].shape[1]), np.array([w.aspect for w in windows])
        scores = [[self.lexicon.get(word.lower(), 0.0) for word in window.words] for window in windows]
        return tensors | {
            "aspect_mask": ((positions >= aspects[:, :1]) & (positions < aspects[:, 1:])).astype(np.int64),
            "dependency_graph": dependency_graph(parses),
            "word_sentiment": pad(scores, dtype=np.float32),
        }

    def findings(
        self,
        documents: Sequence[Document],
        candidates: Iterable[list[Candidate]],
        threshold: float | None = None,
    ) -> list[list[Finding]]:
        """`candidates` has an entry for every window of every document, in order."""
        least = 0.0 if self.given_aspects else self.threshold if threshold is None else threshold
        remaining = iter(candidates)
        results = []
        for document in documents:
            found = [
                to_finding(window, candidate, round(score, 4))
                for window in document.windows
                for candidate in next(remaining)
                if (score := calibrate(candidate.probability, self.temperature, self.score_bias)) >= least
            ]
            found.sort(key=text_order)
            for name in document.absent_aspects:
                found.append(make_finding("", None, None, NOT_MENTIONED, None))
                found[-1]["aspect"] = name
            results.append(found)
        return results

    def check_answers(self, request: Request) -> None:
        if self.given_aspects and request.aspects is None and request.text:
            raise ValueError(
                "This SAGCN checkpoint classifies the aspects that it is given: pass aspects=[...]. "
                "To find aspects, use a BGAT-GCN checkpoint, such as hf_absa.pretrained('bgat-gcn-small')."
            )
        if not self.given_aspects and request.aspects is not None:
            raise ValueError(
                "This BGAT-GCN checkpoint finds aspects itself and takes no `aspects`. To classify given "
                "aspects, use a SAGCN checkpoint, such as hf_absa.pretrained('sagcn-small')."
            )

    def _unparsed(self, request: Request) -> Document:
        self.check_answers(request)
        text = self._subwords.with_visible_spaces(request.text)
        words = self.parser.split(text) if request.words is None else Words.given(request.words)
        words = words if text is request.text else replace(words, text=request.text)
        pieces = self._subwords.split(words.words)
        cutter = WindowCutter(words.words, pieces, self.window_words, self.window_subwords)

        def window(span: Span) -> Window:
            return Window(words, *span, pieces[slice(*span)])

        if request.aspects is None:
            return Document(words, list(map(window, cutter.windows)))
        spans, absent = locate(text, request.aspects)
        document = Document(words, absent_aspects=absent)
        for characters in spans:
            aspect = covering_words(words, characters)
            holder = aspect and cutter.window_holding(aspect)
            if not aspect or not holder:
                raise ValueError(
                    f"The aspect {request.text[slice(*characters)]!r:.60} at {characters} must cover "
                    f"1 to {self.window_words} words."
                )
            row = window(holder)
            row.aspect, row.aspect_characters = (aspect[0] - row.start, aspect[1] - row.start), characters
            document.windows.append(row)
        return document

    def to_dict(self) -> dict[str, Any]:
        name = type(self).__name__
        return {setting: getattr(self, setting) for setting in SETTINGS} | {
            "processor_class": name,
            "format_version": FORMAT_VERSION,
            "lexicon_size": len(self.lexicon),
            "auto_map": {"AutoProcessor": f"remote.{name}"},
        }

    def save_pretrained(self, save_directory: str | PathLike, **kwargs: Any) -> list[str]:
        with staged(save_directory) as folder:
            super().save_pretrained(str(folder))
            self.parser.save(folder)
            if self.lexicon:
                write_lexicon(self.lexicon, folder / LEXICON_FILE)
        if kwargs.get("push_to_hub"):
            self.push_to_hub(kwargs.get("repo_id") or Path(save_directory).name, **take_hub_options(kwargs))
        return [str(Path(save_directory, PROCESSOR_NAME))]

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: str | PathLike, **kwargs: Any) -> Any:
        hub = {name: kwargs[name] for name in _HUB_OPTIONS if kwargs.get(name) is not None}

        def fetch(name: str) -> Path:
            return Path(cached_file(pretrained_model_name_or_path, name, **hub))

        try:
            saved = json.loads(fetch(PROCESSOR_NAME).read_bytes())
            check_format(saved["format_version"])
            # Without either file, transformers would quietly build a tokenizer that knows no words.
            for name in ("tokenizer.json", "tokenizer_config.json"):
                fetch(name)
            tokenizer = AutoTokenizer.from_pretrained(
                pretrained_model_name_or_path, config=PreTrainedConfig(), trust_remote_code=False, **hub
            )
            lexicon = read_lexicon(fetch(LEXICON_FILE)) if saved["lexicon_size"] else {}
            settings = {name: kwargs.get(name, saved[name]) for name in SETTINGS}
        except (json.JSONDecodeError, KeyError) as error:
            raise ValueError(
                f"The processor in {pretrained_model_name_or_path} is damaged: {error!r}"
            ) from error
        if len(lexicon) != saved["lexicon_size"]:
            raise ValueError(f"The lexicon in {pretrained_model_name_or_path} is incomplete.")
        return cls(tokenizer, Parser.load(*map(fetch, PARSER_FILES)), lexicon, **settings)


def _mask(lengths: list[int]) -> np.ndarray:
    return (np.arange(max(lengths)) < np.array(lengths)[:, None]).astype(np.int64)
