"""Words, tags and dependency trees from spaCy."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import spacy
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file
from spacy.attrs import DEP, HEAD, IDX, IS_SPACE, LENGTH, POS, TAG
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc

from .cleaning import clean, lower_in_place
from .parser_spec import Spec, Weights, build, describe

PARSER_FILES = ("parser.json", "parser.safetensors")
# spaCy keeps every word it has seen. Starting afresh now and then bounds a long job's memory.
_MAX_REMEMBERED_WORDS = 300_000


@dataclass(frozen=True)
class Words:
    """Cleaned words; word `i` stands for `text[starts[i]:ends[i]]`."""

    text: str
    words: list[str]
    starts: list[int]
    ends: list[int]

    @classmethod
    def given(cls, words: Sequence[str]) -> "Words":
        """Words that the caller has split. Offsets refer to them joined by spaces."""
        starts = np.cumsum([0] + [len(word) + 1 for word in words])
        cleaned = [" ".join(clean(word).text.split()) for word in words]
        return cls(" ".join(words), cleaned, starts[:-1].tolist(), (starts[1:] - 1).tolist())


@dataclass(frozen=True)
class Parse:
    """One entry per word. A root is its own head; ids index `Parser.tags` and `Parser.relations`."""

    heads: np.ndarray
    tags: np.ndarray
    relations: np.ndarray


class Parser:
    def __init__(self, spec: Spec, weights: Weights) -> None:
        self.spec, self.weights = spec, weights
        self._nlp = nlp = build(spec, weights)
        tagged = nlp.has_pipe("tagger")
        self._tag_attribute = TAG if tagged else POS
        self.tags = ["", *sorted(nlp.get_pipe("tagger").labels if tagged else filter(None, UNIVERSAL_TAGS))]
        self.relations = ["", *sorted(nlp.get_pipe("parser").labels if nlp.has_pipe("parser") else ())]
        self._tag_ids = {nlp.vocab.strings[tag]: index for index, tag in enumerate(self.tags)}
        self._relation_ids = {nlp.vocab.strings[name]: index for index, name in enumerate(self.relations)}

    @classmethod
    def from_spacy(cls, name: str) -> "Parser":
        """From an installed pipeline or its folder, which is trusted. `blank:de` only splits words."""
        return cls(*describe(spacy.load(name)))

    @classmethod
    def load(cls, spec_file: str | Path, weights_file: str | Path) -> "Parser":
        try:
            return cls(json.loads(Path(spec_file).read_bytes()), load_file(weights_file))
        except (SafetensorError, json.JSONDecodeError, KeyError, TypeError) as error:
            raise ValueError(f"The parser in {Path(spec_file).parent} is damaged: {error!r}") from error

    def save(self, folder: Path) -> None:
        (folder / PARSER_FILES[0]).write_text(json.dumps(self.spec), encoding="utf-8")
        save_file(self.weights, folder / PARSER_FILES[1])

    def __reduce__(self) -> tuple[type, tuple[Spec, Weights]]:
        # Leaves out spaCy's growing vocabulary, so that `datasets` fingerprints stay the same.
        return Parser, (self.spec, self.weights)

    def split(self, text: str) -> Words:
        if len(self._nlp.vocab) > _MAX_REMEMBERED_WORDS:
            self._nlp = build(self.spec, self.weights)
        cleaned = clean(text)
        tokens = self._nlp.tokenizer(self._cased(cleaned.text)).to_array([IDX, LENGTH, IS_SPACE])
        starts, lengths, _ = tokens[tokens[:, 2] == 0].astype(np.int64).T
        ends = starts + lengths
        words = [cleaned.text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
        return Words(text, words, cleaned.starts[starts].tolist(), cleaned.ends[ends - 1].tolist())

    def parse(self, sequences: Sequence[Sequence[str]]) -> list[Parse]:
        nlp = self._nlp
        docs = (Doc(nlp.vocab, words=[self._cased(word) or "_" for word in words]) for words in sequences)
        return [self._read(doc) for doc in nlp.pipe(docs, batch_size=256)]

    def _read(self, doc: Doc) -> Parse:
        head_offsets, tags, relations = doc.to_array([HEAD, self._tag_attribute, DEP]).T
        return Parse(
            heads=np.arange(len(doc)) + head_offsets.astype(np.int64),
            tags=np.array([self._tag_ids.get(tag, 0) for tag in tags.tolist()]),
            relations=np.array([self._relation_ids.get(name, 0) for name in relations.tolist()]),
        )

    def _cased(self, text: str) -> str:
        return lower_in_place(text) if self.spec["lowercase"] else text
