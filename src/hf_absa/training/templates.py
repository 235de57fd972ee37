"""English examples made from templates: short verdicts, contrasts, and statements without an opinion."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

from hf_absa.data.examples import Annotation, Example

OPPOSITE = {"positive": "negative", "negative": "positive"}


def _phrases(text: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in text.split(",")]


_ADJECTIVES = {
    "positive": _phrases("""
        good, great, excellent, amazing, awesome, perfect, fantastic, wonderful, nice, superb, lovely,
        brilliant, beautiful, helpful, useful, reliable, comfortable, clean, fresh, tasty, delicious,
        friendly, fast, quick, smooth, solid, durable, sturdy, strong, sharp, crisp, clear, bright, quiet,
        spacious, affordable, convenient, responsive, accurate, pleasant, polite, attentive, efficient,
        impressive, elegant, stylish, cozy, tender, juicy, generous, intuitive, handy, stable, professional,
        outstanding, terrific, cool, fun, enjoyable, satisfying, gorgeous, spotless, prompt, flavorful,
        soft, well made, easy to use"""),
    "negative": _phrases("""
        bad, terrible, awful, horrible, poor, useless, disappointing, dreadful, lousy, pathetic, worthless,
        unreliable, uncomfortable, dirty, filthy, stale, bland, soggy, greasy, rude, slow, sluggish, flimsy,
        weak, blurry, dim, noisy, cramped, overpriced, expensive, buggy, laggy, glitchy, inaccurate,
        unpleasant, unhelpful, careless, ugly, clunky, confusing, annoying, frustrating, faulty, defective,
        broken, unusable, disgusting, gross, tasteless, burnt, undercooked, smelly, wobbly, boring, shoddy,
        unprofessional, unacceptable, atrocious, mediocre, scratchy, leaky, outdated, unstable, poorly made,
        hard to use"""),
}
# Brackets mark the opinion.
_VERDICTS = {
    "positive": _phrases("""
        [love] this, [loved] it, I [love] them, [like] it, I really [like] this, [liked] it, [enjoyed] it,
        [works great], [works well], it [works perfectly], [highly recommend], I [recommend] it,
        [would buy again], [worth it], [worth every penny], [five stars], [no complaints],
        [no problems] so far, [well done], very [happy], [happy] with it, very [satisfied], so [pleased],
        really [impressed], the [best], [best] ever, [not bad], [does the job], [exceeded my expectations],
        [will come back], [a must have], [thumbs up], [never disappoints], [can't fault] it, [wow],
        [top notch], [couldn't be happier]"""),
    "negative": _phrases("""
        [hate] this, [hated] it, I [hate] them, [don't like] it, I [didn't like] this, [did not enjoy] it,
        [doesn't work], it [does not work], [stopped working], [not working], [never worked],
        [would not recommend], [don't buy], [do not buy] this, [avoid] this, [stay away], [never again],
        [not worth it], [waste of money], a total [waste of time], [one star], very [unhappy],
        [not happy] with it, very [disappointed], [not satisfied], [not impressed], the [worst],
        [worst] ever, it [sucks], total [junk], absolute [garbage], complete [rubbish], [trash], a [scam],
        a [rip off], a [nightmare], what a [joke], [fell apart], it [broke], [keeps crashing],
        [won't be back], I [regret] it, [thumbs down], [no good], [too small], [too loud], way [too pricey],
        a [disaster], a big [letdown], [could be better]"""),
    "neutral": _phrases("[okay], it's [ok], just [okay], [average], [so so], [alright], [nothing special]"),
}
_BEHAVIOURS = {
    "positive": _phrases("""
        works well, works perfectly, holds up well, lasts for days, cleans easily, installs easily,
        charges quickly, loads quickly, runs smoothly, fits perfectly, looks great, feels solid, never fails,
        doesn't leak, doesn't slip, never crashes, opens easily, sounds great, dries quickly"""),
    "negative": _phrases("""
        breaks easily, tears easily, cracks easily, dents easily, stains easily, scuffs easily, bends easily,
        chips easily, smudges easily, drains quickly, wears out quickly, fades quickly, keeps freezing, leaks,
        rattles, overheats, flickers, falls off, stopped working, doesn't fit, never works, feels cheap"""),
}
_FACTS = _phrases("""
    {we} arrived {when}, {we} ordered it {when}, {we} bought it {when}, it came {when}, delivered {when},
    {we} got it for {whom}, bought for {whom}, a gift for {whom}, {we} went with {whom}, {we} left {when},
    {we} installed it {when}, {we} flew {when}, see above, no comment, not used yet, size medium,
    second order, first visit, update, table for two, order number 4417, version 2, it is blue, n/a, hello""")
_FILLERS = {
    "we": ["we", "I", "they"],
    "when": _phrases(
        "on Tuesday, on Friday, yesterday, today, last week, in March, at noon, at 7 pm, a year ago"
    ),
    "whom": _phrases("my son, my wife, my mother, a friend, the kids, a colleague, my dad"),
}
_INTENSIFIERS = ["", "", "", "", "very ", "really ", "so ", "absolutely ", "pretty ", "just ", "quite "]
_NEGATIONS = ["not ", "not ", "not very ", "not at all ", "never ", "far from "]
_COMMON_ASPECTS = 600


def verdicts(_: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """A few words of opinion about nothing named: "Really handy!", "would not recommend"."""
    while True:
        label = rng.choices(list(_VERDICTS), [9, 10, 1])[0]
        if label == "neutral" or rng.random() < 0.45:
            marked = rng.choice(_VERDICTS[label])
        else:
            marked = rng.choice(["", "", "", "", "it's ", "it was ", "this is "]) + _opinion(label, rng)
        yield _finished([(marked, label)], [""], rng)


def contrasts(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """Two or three clauses about the corpus's common aspects, each with a polarity of its own."""
    aspects = _common_aspects(examples)
    while aspects:
        terse = rng.random() < 0.3
        chosen = rng.choices(aspects, k=rng.choice([2, 2, 2, 3]))
        if rng.random() < 0.08:
            chosen[1] = chosen[0]
        clauses = []
        for aspect in chosen:
            label = rng.choice(list(OPPOSITE))
            verb = rng.choice(["are", "were"] if aspect.endswith("s") else ["is", "was"])
            if terse:
                clauses.append((f"[{rng.choice(_ADJECTIVES[label])}] <{aspect}>", label))
            else:
                clauses.append((f"the <{aspect}> {verb} {_opinion(label, rng)}", label))
        yield _finished(
            clauses, [", ", ", ", ". ", " but "] if terse else [" but ", ", but ", ", ", ". ", " and "], rng
        )


def behaviours(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """What a thing does, beside what it or another is like: "the lid is handy, but the lid cracks easily"."""
    aspects = [aspect for aspect in _common_aspects(examples) if not aspect.endswith("s")]
    while aspects:
        first, second = rng.choices(aspects, k=2)
        doing, being = rng.choice(
            [*OPPOSITE.items(), *OPPOSITE.items(), *((label, label) for label in OPPOSITE)]
        )
        clauses = [
            (f"the <{first}> [{rng.choice(_BEHAVIOURS[doing])}]", doing),
            (f"the <{rng.choice([first, second])}> is {_opinion(being, rng)}", being),
        ]
        yield _finished(
            rng.sample(clauses, 2), [" and ", ". "] if doing == being else [" but ", ", but ", ". "], rng
        )


def facts(_: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """Short statements without an opinion, so that shortness alone is no sign of one."""
    while True:
        text = rng.choice(_FACTS).format(**{name: rng.choice(words) for name, words in _FILLERS.items()})
        yield Example(text[0].upper() + text[1:] + rng.choice([".", ".", ""]), labels_implicit=True)


def _opinion(label: str, rng: random.Random) -> str:
    # "Not awful" is faint praise at best, so only complaints are made by negation.
    if label == "negative" and rng.random() < 0.3:
        return f"[{rng.choice(_NEGATIONS)}{rng.choice(_ADJECTIVES['positive'])}]"
    return f"{rng.choice(_INTENSIFIERS)}[{rng.choice(_ADJECTIVES[label])}]"


def _common_aspects(examples: Sequence[Example]) -> list[str]:
    counts = Counter(e.text[slice(*a.aspect)].lower() for e in examples for a in e.annotations if a.aspect)
    common = [
        aspect for aspect, _ in counts.most_common(_COMMON_ASPECTS) if aspect.replace(" ", "").isalpha()
    ]
    return [aspect for aspect in common if not _looks_like_verb(aspect, counts)]


def _looks_like_verb(aspect: str, counts: Counter[str]) -> bool:
    return aspect.endswith("ed") or f"{aspect.removesuffix('s').removesuffix('e')}ed" in counts


def _finished(clauses: list[tuple[str, str]], links: list[str], rng: random.Random) -> Example:
    """Joins clauses in which brackets mark the opinion and angle brackets the aspect."""
    text, annotations = "", []
    for marked, label in clauses:
        text += rng.choice(links) if text else ""
        marks = {}
        for character in marked:
            if character in "[]<>":
                marks[character] = len(text)
            else:
                text += character
        aspect = (marks["<"], marks[">"]) if "<" in marks else None
        annotations.append(Annotation(aspect, (marks["["], marks["]"]), label))
    text = rng.choice([text, text[0].upper() + text[1:]]) + rng.choice(["", "", ".", ".", "!", "!!!", "..."])
    return Example(text, tuple(annotations), labels_implicit=True)
