"""Word sentiment scores from -1 to 1, in the layout of a SenticNet polarity table."""

import math
from pathlib import Path

LEXICON_FILE = "lexicon.tsv"
Lexicon = dict[str, float]


def read_lexicon(path: str | Path) -> Lexicon:
    """Reads a word from the first column of each line and its score from the last.

    Lines above the first score are a header. Concepts of several words are passed over, because
    Eq. 8 scores single words.
    """
    lexicon: Lexicon = {}
    in_header = True
    for number, line in enumerate(Path(path).read_text(encoding="utf-8-sig").splitlines(), start=1):
        separator = next((mark for mark in "\t;," if mark in line), None)
        cells = [cell for raw in line.split(separator) if (cell := raw.strip().strip('"'))]
        score = _score(cells[-1]) if len(cells) > 1 else math.nan
        if not cells or (in_header and math.isnan(score)):
            continue
        if not -1 <= score <= 1:
            raise ValueError(f"{path}, line {number}: expected a word and a score from -1 to 1: {line!r:.80}")
        in_header = False
        if "_" not in cells[0] and " " not in cells[0]:
            lexicon[cells[0].lower()] = score
    if in_header:
        raise ValueError(f"{path} has no line with a word and a score from -1 to 1.")
    return lexicon


def write_lexicon(lexicon: Lexicon, path: Path) -> None:
    path.write_text("".join(f"{word}\t{score}\n" for word, score in lexicon.items()), encoding="utf-8")


def _score(cell: str) -> float:
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return math.nan
