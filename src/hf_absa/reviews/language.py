"""Tells which reviews are clearly not in the model's language."""

import re
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

_RULED_OUT = 0.001
# A dish's name or a drawn-out word can look foreign, so text in Latin letters needs length and certainty.
_LEAST_WORDS, _LEAST_CERTAINTY = 4, 0.8
# Keyboard mashing, and close kin of English that misspelled English is taken for.
_NOT_TOLD_APART = {"zxx", "pcm", "sco"}
_SAMPLE_CHARACTERS, _MOST_PARTS = 300, 100
_OTHER_SCRIPT = re.compile(r"[^\W\x00-\u02ff\u1e00-\u1eff]")
_LATIN_SENTENCE = re.compile(r"[^\W\d\u0300-\U0010ffff][ \"-\-/->@-\u02ff’]{11,300}")


def other_language(text: str, language: str) -> str | None:
    """The code of the language that `text` is in, unless it may be `language`, wholly or in part."""
    identifier, sample = _identifier(), text[:_SAMPLE_CHARACTERS]
    if language not in identifier.nb_classes:
        return None
    found, certainty = identifier.classify(sample)
    if found == language or dict(identifier.rank(sample))[language] > _RULED_OUT:
        return None
    if not _OTHER_SCRIPT.search(sample) and (
        len(sample.split()) < _LEAST_WORDS or certainty < _LEAST_CERTAINTY
    ):
        return None
    parts = _LATIN_SENTENCE.findall(text)[:_MOST_PARTS]
    return None if any(identifier.classify(part)[0] == language for part in parts) else found


@cache
def _identifier() -> LanguageIdentifier:
    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(set(identifier.labels) - _NOT_TOLD_APART)
    return identifier
