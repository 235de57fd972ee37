"""Tagged spans and the links between them, as annotation tools export them, turned into labels."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from hf_absa.core.schema import Span
from hf_absa.data.examples import Annotation, Example, label_of

ASPECT, OPINION = "aspect", "opinion"
_ROLES = {
    ASPECT: {"aspect", "aspects", "asp", "target", "feature"},
    OPINION: {"opinion", "opinions", "opn", "op", "expression"},
}
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


@dataclass(eq=False)
class Mark:
    """A span, with what its tags say of it. A tag such as `POS` gives a label and no role."""

    span: Span
    role: str | None
    label: str | None


@dataclass
class MarkedText:
    """Each link holds its start, its end and its label. `label` is one that the whole text was given."""

    text: str
    marks: list[Mark]
    links: list[tuple[Mark, Mark, str | None]] = field(default_factory=list)
    label: str | None = None


@dataclass(frozen=True)
class Scheme:
    """How a file uses its tags, which one text alone cannot show."""

    has_links: bool
    unnamed_role: str

    @classmethod
    def of(cls, texts: list[MarkedText]) -> "Scheme":
        roles = {mark.role for text in texts for mark in text.marks if mark.role and not mark.label}
        # Beside a plain `aspect` tag, the tags `positive` and `negative` mark opinions.
        return cls(any(text.links for text in texts), OPINION if roles == {ASPECT} else ASPECT)


def label_in(tags: Iterable[str]) -> str | None:
    labels = {label for tag in tags for word in (tag, *_WORD.findall(tag)) if (label := label_of(word))}
    if len(labels) > 1:
        raise ValueError(f"one item is tagged both {' and '.join(sorted(labels))}")
    return next(iter(labels), None)


def marked_text(
    text: str,
    spans: dict[object, tuple[Span, list[str]]],
    links: Iterable[tuple[object, object, list[str]]] = (),
    label: str | None = None,
) -> MarkedText:
    """`spans` holds each span with its tags by id, and `links` two ids with the link's tags."""
    marks = {key: Mark(span, _role_in(tags), label_in(tags)) for key, (span, tags) in spans.items()}
    unlabelled = {mark.span: mark for mark in marks.values() if not mark.label}
    for key, mark in marks.items():
        # The same words, tagged once with a role and once with a polarity, are one mark.
        if mark.label and not mark.role and (twin := unlabelled.pop(mark.span, None)):
            twin.label, marks[key] = mark.label, twin

    def end(key: object) -> Mark:
        if key not in marks:
            raise ValueError(f"a relation names the span {key!r:.40}, which is not there")
        return marks[key]

    linked = [(end(first), end(second), label_in(tags)) for first, second, tags in links]
    return MarkedText(text, list(dict.fromkeys(marks.values())), linked, label)


def to_example(marked: MarkedText, scheme: Scheme) -> Example:
    def annotation(aspect: Mark | None, opinion: Mark | None, label: str | None = None) -> Annotation:
        given = [mark for mark in (opinion, aspect) if mark]
        label = next(filter(None, (label, *(mark.label for mark in given), marked.label)), None)
        if label is None:
            raise ValueError(f"{marked.text[slice(*given[-1].span)]!r:.60} has no polarity")
        return Annotation(aspect.span if aspect else None, opinion.span if opinion else None, label)

    found = [annotation(*_in_order(marked.text, a, b), label) for a, b, label in marked.links]
    linked = {mark for first, second, _ in marked.links for mark in (first, second)}
    loose = [mark for mark in marked.marks if mark not in linked]
    aspects, opinions = (
        [mark for mark in loose if (mark.role or (scheme.unnamed_role if mark.label else ASPECT)) == role]
        for role in (ASPECT, OPINION)
    )
    if not aspects or not opinions or (scheme.has_links and all(mark.label for mark in loose)):
        found += [annotation(mark, None) for mark in aspects] + [annotation(None, mark) for mark in opinions]
    elif len(loose) == 2 and len({mark.label for mark in loose if mark.label}) < 2:
        found.append(annotation(aspects[0], opinions[0]))
    else:
        raise ValueError("it is unclear which opinion is about which aspect; link them with relations")
    if marked.label and not found:
        found.append(annotation(None, None))
    found.sort(key=lambda a: (a.aspect or a.opinion or (), a.opinion or (), a.label))
    return Example(marked.text, tuple(dict.fromkeys(found)))


def _role_in(tags: list[str]) -> str | None:
    words = {word.lower() for tag in tags for word in _WORD.findall(tag)}
    return next((role for role, names in _ROLES.items() if words & names), None)


def _in_order(text: str, first: Mark, second: Mark) -> tuple[Mark, Mark]:
    """The aspect, then the opinion. Only where the tags do not tell does the arrow decide."""
    if first.role and first.role == second.role:
        terms = " and ".join(f"{text[slice(*mark.span)]!r:.40}" for mark in (first, second))
        raise ValueError(f"a relation joins two {first.role}s, {terms}")
    return (second, first) if first.role == OPINION or second.role == ASPECT else (first, second)
