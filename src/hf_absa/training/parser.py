"""Distils a large spaCy pipeline into the compact tagger and parser that checkpoints carry.

Run as `python -m hf_absa.training.parser recipes/parser.yaml --text_file FILE --output_dir DIR`.
"""

import json
import logging
import random
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Adam

from hf_absa.core.cleaning import lower_in_place
from hf_absa.core.parser_spec import describe
from hf_absa.core.parsing import Parser
from hf_absa.training.recipes import parse_recipe

logger = logging.getLogger(__name__)


@dataclass
class ParserArguments:
    text_file: list[str] = field(metadata={"help": "Plain text, one review a line."})
    output_dir: str
    teacher: str = "en_core_web_lg"
    width: int = 48
    depth: int = 2
    epochs: int = 3
    batch_size: int = 24
    learning_rate: float = 2e-3
    held_out: int = field(default=1000, metadata={"help": "Reviews kept back to measure agreement."})
    seed: int = 0


def train_parser(arguments: ParserArguments) -> dict[str, float]:
    """Writes the parser, and its agreement with the teacher on held-out reviews, to the output folder."""
    spacy.util.fix_random_seed(arguments.seed)
    teacher = spacy.load(arguments.teacher, exclude=["ner", "lemmatizer", "attribute_ruler"])
    student = _untrained(teacher.lang, arguments.width, arguments.depth)
    splitter = Parser(*describe(spacy.blank(teacher.lang), lowercase=True))
    lines = [line for file in arguments.text_file for line in Path(file).read_text("utf-8").splitlines()]
    reviews = [words for line in dict.fromkeys(lines) if (words := splitter.split(line).words)]
    random.shuffle(reviews)
    parsed = list(teacher.pipe(Doc(teacher.vocab, words=words) for words in reviews))
    held_out = parsed[: arguments.held_out]
    _fit(student, [_example(student, doc) for doc in parsed[arguments.held_out :]], arguments)

    spec, weights = describe(student, lowercase=True)
    parser = Parser(spec, {name: weight.astype(np.float16) for name, weight in weights.items()})
    folder = Path(arguments.output_dir)
    folder.mkdir(parents=True, exist_ok=True)
    parser.save(folder)
    scores = agreement(parser, held_out) | {"training_words": sum(map(len, parsed[arguments.held_out :]))}
    (folder / "agreement.json").write_text(json.dumps(scores, indent=2) + "\n")
    return scores


def agreement(parser: Parser, teacher_docs: list[Doc]) -> dict[str, float]:
    """The share of words, punctuation included, with the teacher's tag, head, and head and relation."""
    matches = []
    parses = parser.parse([[token.text for token in doc] for doc in teacher_docs])
    for doc, parse in zip(teacher_docs, parses, strict=True):
        for token, head, tag, relation in zip(doc, parse.heads, parse.tags, parse.relations, strict=True):
            same_head, same_relation = token.head.i == head, token.dep_ == parser.relations[relation]
            matches.append((token.tag_ == parser.tags[tag], same_head, same_head and same_relation))
    tags, heads, labelled = np.mean(matches, axis=0).round(4).tolist()
    return {"tags": tags, "heads": heads, "heads_and_relations": labelled, "held_out_words": len(matches)}


def _fit(student: Language, examples: list[Example], arguments: ParserArguments) -> None:
    student.initialize(lambda: examples)
    optimizer = Adam(arguments.learning_rate, L2=0.01, grad_clip=1.0, use_averages=False)
    for epoch in range(arguments.epochs):
        random.shuffle(examples)
        losses: dict[str, float] = {}
        for start in range(0, len(examples), arguments.batch_size):
            progress = (epoch + start / len(examples)) / arguments.epochs
            optimizer.learn_rate = arguments.learning_rate * (1 - progress)
            student.update(examples[start : start + arguments.batch_size], sgd=optimizer, losses=losses)
        logger.info("Epoch %d: %s", epoch + 1, losses)


def _example(student: Language, doc: Doc) -> Example:
    # The student reads lower case, so that SHOUTED and careless text get the same tree.
    words = [lower_in_place(token.text) for token in doc]
    heads, relations, tags = zip(*[(token.head.i, token.dep_, token.tag_) for token in doc], strict=True)
    reference = Doc(student.vocab, words=words, heads=list(heads), deps=list(relations), tags=list(tags))
    return Example(Doc(student.vocab, words=words), reference)


def _untrained(lang: str, width: int, depth: int) -> Language:
    embed = {"@architectures": "spacy.MultiHashEmbed.v2", "width": width, "include_static_vectors": False}
    embed |= {"attrs": ["NORM", "SUFFIX", "SHAPE"], "rows": [7000, 2000, 200]}
    encode = {"@architectures": "spacy.MaxoutWindowEncoder.v2", "width": width, "depth": depth}
    encode |= {"window_size": 1, "maxout_pieces": 2}
    listener = {"@architectures": "spacy.Tok2VecListener.v1", "width": width, "upstream": "tok2vec"}
    models: dict[str, dict[str, Any]] = {
        "tok2vec": {"@architectures": "spacy.Tok2Vec.v2", "embed": embed, "encode": encode},
        "tagger": {"@architectures": "spacy.Tagger.v2", "tok2vec": listener},
        "parser": {
            "@architectures": "spacy.TransitionBasedParser.v2",
            "state_type": "parser",
            "extra_state_tokens": False,
            "hidden_width": width,
            "maxout_pieces": 2,
            "use_upper": True,
            "tok2vec": listener,
        },
    }
    nlp = spacy.blank(lang)
    for name, model in models.items():
        # Each kind of move slows the parser, so rare ones are left out.
        nlp.add_pipe(name, config={"model": model} | ({"min_action_freq": 150} if name == "parser" else {}))
    return nlp


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    logger.info("Agreement with the teacher: %s", train_parser(*parse_recipe([ParserArguments])))
