"""A spaCy tagger and parser as plain data, so that a checkpoint can carry one without carrying code.

`spacy.load` would run whatever a file's config names. Here the tokenizer comes from spaCy itself, the
architectures from an allow-list, and each weight must have the shape that its architecture expects.
"""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vectors import Vectors

Spec = dict[str, Any]
Weights = dict[str, np.ndarray]

FACTORIES = ("tok2vec", "tagger", "morphologizer", "parser")
_MAX_LABELS = 5000
_ALLOWED_NAMES = {
    "@architectures": {
        "spacy.Tok2Vec.v2",
        "spacy.MultiHashEmbed.v2",
        "spacy.MaxoutWindowEncoder.v2",
        "spacy.Tok2VecListener.v1",
        "spacy.Tagger.v2",
        "spacy.TransitionBasedParser.v2",
    },
    "attrs": {"NORM", "LOWER", "ORTH", "PREFIX", "SUFFIX", "SHAPE", "SPACY", "IS_SPACE"},
    "upstream": {"tok2vec", "*"},
    "state_type": {"parser"},
}
_MAX_SIZES = {"width": 512, "hidden_width": 512, "depth": 8, "window_size": 2, "maxout_pieces": 4}
_MAX_SIZES |= {"rows": 20_000, "nO": _MAX_LABELS}
_FLAGS = {"include_static_vectors", "normalize", "extra_state_tokens", "use_upper"}


def describe(nlp: Language, lowercase: bool = False) -> tuple[Spec, Weights]:
    """The parts of a pipeline that tag and parse. `lowercase` says that it reads lower-cased text."""
    settings = nlp.config.interpolate()["components"]
    names = [name for name in nlp.pipe_names if name in FACTORIES]
    lookups = nlp.vocab.lookups
    norms = lookups.get_table("lexeme_norm") if lookups.has_table("lexeme_norm") else {}
    spec = {
        "lang": nlp.lang,
        "lowercase": lowercase,
        "components": {
            name: {"model": settings[name]["model"], "labels": nlp.get_pipe(name).label_data}
            for name in names
        },
        "norms": {str(key): norm for key, norm in norms.items()},
    }
    weights = {key: node.get_param(name) for key, node, name in _parameters(nlp, names)}
    if (vectors := nlp.vocab.vectors).size:
        if vectors.mode != "default":
            raise ValueError(f"{vectors.mode} vectors cannot be saved: use the language's _sm pipeline.")
        weights["vectors"] = np.asarray(vectors.data)
        weights["vector_rows"] = np.array(list(vectors.key2row.items()), dtype=np.uint64)
    return spec, weights


def build(spec: Spec, weights: Weights) -> Language:
    if not re.fullmatch("[a-z]{2,3}", spec["lang"]):
        raise ValueError(f"The parser's language must be a code such as 'en', not {spec['lang']!r}.")
    nlp = spacy.blank(spec["lang"])
    nlp.vocab.lookups.set_table("lexeme_norm", _norm_table(spec["norms"]))
    if "vectors" in weights:
        nlp.vocab.vectors = _vectors(nlp, weights["vectors"], weights["vector_rows"])
    sample = Doc(nlp.vocab, words=["a", "b"])
    for name, component in spec["components"].items():
        if name not in FACTORIES:
            raise ValueError(f"The parser may only have the components {FACTORIES}, not {name!r}.")
        _check_setting("model", component["model"])
        if _count(component["labels"]) > _MAX_LABELS:
            raise ValueError(f"The parser's {name} has more than {_MAX_LABELS} labels.")
        pipe = nlp.add_pipe(name, config={"model": component["model"]})
        labels = {"labels": component["labels"]} if component["labels"] else {}
        pipe.initialize(lambda: [Example(sample, sample)], nlp=nlp, **labels)
    for key, node, name in _parameters(nlp, nlp.pipe_names):
        expected = node.get_param(name).shape
        if key not in weights or weights[key].shape != expected:
            raise ValueError(f"The parser is damaged: it needs a weight {key!r} of shape {expected}.")
        node.set_param(name, weights[key].astype(np.float32))
    return nlp


def _parameters(nlp: Language, components: list[str]) -> Iterator[tuple[str, Any, str]]:
    for component in components:
        for index, node in enumerate(nlp.get_pipe(component).model.walk()):
            for name in node.param_names:
                yield f"{component}.{index}.{name}", node, name


def _norm_table(norms: dict[str, str]) -> Any:
    return spacy.lookups.Table("lexeme_norm", {int(key): norm for key, norm in norms.items()})


def _vectors(nlp: Language, table: np.ndarray, rows: np.ndarray) -> Vectors:
    if table.ndim != 2 or rows.ndim != 2 or rows.dtype != np.uint64 or rows[:, 1].max() >= len(table):
        raise ValueError("The parser is damaged: its words do not match its vectors.")
    vectors = Vectors(strings=nlp.vocab.strings, data=table.astype(np.float32))
    vectors.key2row = dict(rows.tolist())
    return vectors


def _count(labels: Any) -> int:
    if isinstance(labels, dict):
        return sum(map(_count, labels.values()))
    return len(labels) if isinstance(labels, list | tuple) else 1


def _check_setting(key: str, value: Any) -> None:
    if isinstance(value, dict) and key in ("model", "tok2vec", "embed", "encode"):
        for inner_key, inner_value in value.items():
            _check_setting(inner_key, inner_value)
    elif isinstance(value, list) and key in ("attrs", "rows") and len(value) <= 8:
        for item in value:
            _check_setting(key, item)
    elif not (
        (isinstance(value, str) and value in _ALLOWED_NAMES.get(key, ()))
        or (isinstance(value, bool) and key in _FLAGS)
        or (type(value) is int and 0 < value <= _MAX_SIZES.get(key, 0))
        or (value is None and key == "nO")
    ):
        raise ValueError(
            f"The parser setting {key}={value!r} is not allowed: a checkpoint can carry only spaCy's "
            "standard CNN tagger and parser (the _sm, _md and _lg pipelines)."
        )
