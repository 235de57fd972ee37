"""New examples made by rule from labelled ones, for kinds of text that the corpora lack."""

import random
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from string import capwords

from hf_absa.core.schema import Span, overlap
from hf_absa.data.examples import Annotation, Example
from hf_absa.training.templates import OPPOSITE, behaviours, contrasts, facts, verdicts

_CLAUSE = re.compile(r"[^\s.!?,;][^.!?,;]*[.!?]*")
_FRAGMENT_WORDS = 6
_JOINED_WORDS = 30


def augment(examples: Sequence[Example], counts: Mapping[str, int], seed: int) -> list[Example]:
    """Up to `counts[kind]` new examples of each kind."""
    if unknown := counts.keys() - KINDS.keys():
        raise ValueError(
            f"Unknown augmentation {', '.join(sorted(unknown))}. Choose from: {', '.join(KINDS)}."
        )
    made: list[Example] = []
    for kind, count in counts.items():
        originals = [*examples, *made] if kind == "capitals" else examples
        made += islice(KINDS[kind](originals, random.Random(f"{seed} {kind}")), count)
    return made


def fragments(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """Short clauses that hold an opinion, on their own; complaints as often as the rest while they last."""
    complaints, others = list[Example](), list[Example]()
    for example in examples:
        for clause in _CLAUSE.finditer(example.text) if example.labels_implicit else ():
            words = clause[0].rstrip(" .!?")
            if len(words.split()) <= _FRAGMENT_WORDS:
                end = rng.choice([clause.end(), clause.start() + len(words)])
                if fragment := _cropped(example, clause.start(), end):
                    (complaints if fragment.annotations[0].label == "negative" else others).append(fragment)
    ranked = [pair for group in (complaints, others) for pair in enumerate(_shuffled(group, rng))]
    return (fragment for _, fragment in sorted(ranked, key=lambda pair: pair[0]))


def joins(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """Two or three sentences of one corpus in a row, so that each must be read apart from the others."""
    sentences = [e for e in examples if not e.labels_implicit and len(e.text.split()) <= _JOINED_WORDS]
    by_source: dict[str, list[Example]] = {}
    for sentence in sentences:
        by_source.setdefault(sentence.source.removesuffix("-no-triplet"), []).append(sentence)
    while sentences:
        joined = rng.choice(sentences)
        for other in rng.choices(
            by_source[joined.source.removesuffix("-no-triplet")], k=rng.choice([1, 1, 2])
        ):
            text = joined.text.rstrip(" .")
            end = max([len(text), *(span[1] for a in joined.annotations for span in _spans(a))])
            text = joined.text[:end] + rng.choice([" . ", " . ", " . ", " , but ", " , and "])
            moved = tuple(_moved(annotation, len(text)) for annotation in other.annotations)
            joined = replace(joined, text=text + other.text, annotations=joined.annotations + moved)
        yield joined


def negations(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """ "The soup was good" becomes "The soup was not good", with the opposite label."""
    for example in _shuffled(examples, rng):
        if len(example.text.split()) > _JOINED_WORDS:
            continue
        for opinion in [a.opinion for a in example.annotations if a.opinion and a.label in OPPOSITE]:
            before, word, after = (
                example.text[: opinion[0]],
                example.text[slice(*opinion)],
                example.text[opinion[1] :],
            )
            others = [span for a in example.annotations for span in _spans(a) if span != opinion]
            plain = (
                word.isalpha()
                and re.search(r"\b(is|was|are|were) $", before)
                and re.match(r" ?([.,!]|but|$)", after)
            )
            if plain and not any(overlap(span, opinion) for span in others):
                yield _negated(example, opinion, rng.choice(["not ", "not ", "n't ", "never ", "not very "]))
                break


def capitals(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """The same text in capitals, with a capital on each word, or without any, for cased encoders."""
    for example in _shuffled(examples, rng):
        if example.text.isascii():
            recase = rng.choices([str.upper, _capitalise_words, str.lower], [3, 1, 1])[0]
            yield replace(example, text=recase(example.text))


def _capitalise_words(text: str) -> str:
    return capwords(text, " ")


def _negated(example: Example, opinion: Span, negation: str) -> Example:
    start, end = opinion
    annotations = [
        replace(
            _moved(a, len(negation), start),
            opinion=(start, end + len(negation)),
            label=OPPOSITE.get(a.label, a.label),
        )
        if a.opinion == opinion
        else _moved(a, len(negation), start)
        for a in example.annotations
    ]
    return replace(
        example, text=example.text[:start] + negation + example.text[start:], annotations=tuple(annotations)
    )


def _cropped(example: Example, start: int, end: int) -> Example | None:
    """None if the cut splits a span or leaves no opinion. An aspect left outside becomes implicit."""
    kept = {}
    for annotation in example.annotations:
        if any(
            overlap(span, (start, end)) and (span[0] < start or span[1] > end) for span in _spans(annotation)
        ):
            return None
        if annotation.opinion and overlap(annotation.opinion, (start, end)):
            named = annotation.aspect and overlap(annotation.aspect, (start, end))
            moved = _moved(annotation if named else replace(annotation, aspect=None), -start)
            kept[moved.aspect, moved.opinion] = moved
    explicit = {opinion for aspect, opinion in kept if aspect}
    annotations = tuple(a for a in kept.values() if a.aspect or a.opinion not in explicit)
    return replace(example, text=example.text[start:end], annotations=annotations) if annotations else None


def _moved(annotation: Annotation, shift: int, from_character: int = 0) -> Annotation:
    def move(span: Span | None) -> Span | None:
        return (span[0] + shift, span[1] + shift) if span and span[0] >= from_character else span

    return replace(annotation, aspect=move(annotation.aspect), opinion=move(annotation.opinion))


def _spans(annotation: Annotation) -> list[Span]:
    return [span for span in (annotation.aspect, annotation.opinion) if span]


def _shuffled(examples: Sequence[Example], rng: random.Random) -> list[Example]:
    return rng.sample(list(examples), len(examples))


KINDS: dict[str, Callable[[Sequence[Example], random.Random], Iterator[Example]]] = {
    rule.__name__: rule
    for rule in (fragments, joins, negations, capitals, verdicts, contrasts, behaviours, facts)
}
