"""Folds the spellings of a word or phrase into one term."""

import re
from functools import lru_cache

import pandas as pd

from hf_absa.core.cleaning import clean

_WORD = re.compile(r"[^\W_]+(?:['&+][^\W_]+)*")
_DETERMINERS = re.compile(r"^(?:(?:the|a|an|this|that|these|those|my|our|your|their|its|all) )+")
_PLURAL = re.compile(
    r"(?<=\w\w)ies\b|(?:(?<=ss)|(?<=[cs]h)|(?<=x)|(?<=ato))es\b|(?<=\w\w[^\Wsui])s\b|(?<=enu)s\b"
)
_ENDING_OF_PLURALS = re.compile(r"(?<=\w\w)ie\b|(?<=ch)e\b")
_PREPOSITION = re.compile(r" (?:of|for|with|in|on|at|from|and) ")
_PROPERTIES = {
    *("quality", "selection", "choice", "option", "variety", "range", "level", "standard", "type", "item"),
    *("system", "process", "experience", "life", "time", "speed", "area", "member", "feature", "up", "in"),
}


@lru_cache(maxsize=1 << 15)
def spelling(phrase: str) -> str:
    """In lower case, without punctuation and a leading article."""
    plain = phrase if phrase.isascii() and "&" not in phrase and "<" not in phrase else clean(phrase).text
    return _DETERMINERS.sub("", " ".join(_WORD.findall(plain.lower()))) or phrase.strip().lower()


@lru_cache(maxsize=1 << 15)
def term(phrase: str) -> str:
    """The same for singular and plural. It is a key, and not always a word: "cookies" gives "cooky"."""
    singular = _PLURAL.sub(lambda match: "y" * (match[0] == "ies"), spelling(phrase).replace("'s", ""))
    return _ENDING_OF_PLURALS.sub(lambda match: "y" * (match[0] == "ie"), singular).replace(" ", "")


def folded(phrases: pd.Series) -> pd.Series:
    """Each phrase in the commonest spelling of its term, as categories. Missing values stay missing."""
    codes, distinct = pd.factorize(phrases)
    forms = pd.DataFrame({"spelling": [spelling(phrase) for phrase in distinct]}, dtype="str")
    forms["key"] = forms["spelling"].map(term)
    forms["count"] = pd.Series(codes[codes >= 0]).value_counts()
    counts = forms.groupby(["key", "spelling"], as_index=False)["count"].sum()
    commonest = counts.sort_values("count", kind="stable", ascending=False).drop_duplicates("key")
    shown = pd.Categorical(forms["key"].map(commonest.set_index("key")["spelling"]))
    return pd.Series(shown.take(codes, allow_fill=True), index=phrases.index)


def head(phrase: str) -> str:
    """The term that a phrase is about: "staff" in "ground staff", "food" in "quality of the food"."""
    for part in _PREPOSITION.split(spelling(phrase)):
        for word in map(term, reversed(part.split())):
            if word not in _PROPERTIES:
                return word
    return term(phrase)
