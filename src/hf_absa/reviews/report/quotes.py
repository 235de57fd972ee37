"""Packs as many reviews into the page as its size allows, starting with some for every figure."""

import base64
import json
import zlib
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from hf_absa.reviews.report.excerpts import excerpt, readable
from hf_absa.reviews.report.tally import FINDING_KEYS, OFFSETS, Tally

_QUOTES_FIRST = 5
_LONGEST_WHOLE_REVIEW = 20_000
_BATCH_CHARACTERS = 100_000
_GZIP = 31


def packed_reviews(tally: Tally, text_of: Callable[[int], str], captions: pd.Series, most_bytes: int) -> str:
    """Gzipped JSON Lines in base64: `[caption, text, codes, findings]`, which page/script.js reads.

    `codes` follows the columns of `tally.reviews`. A finding is its `FINDING_KEYS`, its `OFFSETS`, the
    bounds of its excerpt, and its score in percent.
    """
    packer, packed = zlib.compressobj(5, wbits=_GZIP), bytearray()
    for batch in _batches(_reviews(tally, text_of, captions)):
        before = packer.copy()
        more = packer.compress(batch.encode()) + packer.flush(zlib.Z_SYNC_FLUSH)
        if 4 * (len(packed) + len(more)) <= 3 * most_bytes:
            packed += more
            continue
        packer = before
        if batch.count("\n") > 1:  # else it is one huge review, and smaller ones may still fit
            break
    return base64.b64encode(packed + packer.flush()).decode()


def _batches(reviews: Iterator[list]) -> Iterator[str]:
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    batch, size = list[str](), 0
    for review in reviews:
        line = encode(review) + "\n"
        if size + len(line) > _BATCH_CHARACTERS:
            yield "".join(batch)
            batch, size = [], 0
        batch.append(line)
        size += len(line)
    yield "".join(batch)


def _reviews(tally: Tally, text_of: Callable[[int], str], captions: pd.Series) -> Iterator[list]:
    mentions, order = tally.mentions, _order(tally)
    keys, offsets = (mentions[list(names)].to_numpy() for names in (FINDING_KEYS, OFFSETS))
    percents = (100 * mentions["score"]).fillna(0).astype("int8").to_numpy()
    firsts, lasts = (np.searchsorted(mentions["row"], order, side) for side in ("left", "right"))
    codes, captions = tally.reviews.loc[order].to_numpy(), captions.loc[order]
    for row, first, last, own_codes, caption in zip(order, firsts, lasts, codes, captions, strict=True):
        text, spans = readable(text_of(int(row)), offsets[first:last].tolist())
        own_keys = keys[first:last].tolist()
        if len(text) > _LONGEST_WHOLE_REVIEW:
            text, spans = _excerpts_only(text, spans)
        found = zip(own_keys, spans, percents[first:last].tolist(), strict=True)
        yield [caption, text, own_codes.tolist(), [[*k, *s, *excerpt(text, s), p] for k, s, p in found]]


def _excerpts_only(text: str, spans: list[list[int]]) -> tuple[str, list[list[int]]]:
    parts, moved, length = [], [], 0
    for offsets in spans or [[-1]]:
        start, end = excerpt(text, offsets)
        moved.append([offset if offset < 0 else offset - start + length for offset in offsets])
        parts.append(f"{text[start:end]}\n[…]\n")
        length += len(parts[-1])
    return "".join(parts), moved[: len(spans)]


def _order(tally: Tally) -> np.ndarray:
    """Rows: one for each figure, then a second for each, and so on, then the rest in a seeded shuffle."""
    rows = tally.reviews.index
    shuffled = pd.Series(np.random.default_rng(0).permutation(len(rows)), rows)
    turn = pd.Series(_QUOTES_FIRST, rows)
    for keys, values in tally.shown.items():
        if keys:
            behind = tally.distinct(keys).merge(pd.DataFrame(list(values), columns=list(keys)))
            behind = behind.iloc[np.argsort(shuffled.loc[behind["row"]].to_numpy())]
            own_turn = behind.groupby(list(keys)).cumcount().groupby(behind["row"]).min()
            turn = np.fmin(turn, own_turn.reindex(rows))
    return rows.to_numpy()[np.lexsort((shuffled, turn))]
