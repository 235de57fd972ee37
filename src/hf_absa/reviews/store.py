"""A job's reviews and results in SQLite, so that memory stays flat and a killed job loses one chunk."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from hf_absa.core.schema import Finding
from hf_absa.reviews.analyser import Outcome
from hf_absa.reviews.source import FAILED, Review, Selection, output_name

STORE_VERSION = 1
FIELDS = list(Finding.__annotations__)
# Ids and texts that go through the model together.
Chunk = tuple[list[int], list[str]]
_CHUNK_TEXTS, _CHUNK_CHARACTERS, _PAGE_ROWS = 512, 100_000, 10_000
_TYPES = {"row": "int32", "aspect": "str", "opinion": "str", "label": "str", "score": "float64"}
_SCHEMA = f"""
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS job (about TEXT);
    CREATE TABLE IF NOT EXISTS texts (text_id INTEGER PRIMARY KEY, digest BLOB UNIQUE, characters, text TEXT);
    CREATE TABLE IF NOT EXISTS reviews (row INTEGER PRIMARY KEY, text_id, status, reason, date, kept);
    CREATE TABLE IF NOT EXISTS outcomes (text_id INTEGER PRIMARY KEY, status, reason);
    CREATE TABLE IF NOT EXISTS findings (
        text_id INTEGER, position, {", ".join(FIELDS)}, PRIMARY KEY (text_id, position)) WITHOUT ROWID;
"""
_PENDING = """FROM texts WHERE text_id NOT IN (SELECT text_id FROM outcomes)"""


class Store:
    """Equal texts are held, and computed, once. Without a path it lives in memory."""

    def __init__(self, path: Path | None = None) -> None:
        self._database = sqlite3.connect(path or ":memory:")
        self._database.executescript(_SCHEMA)
        saved = self._database.execute("SELECT about FROM job").fetchone()
        self.about: dict[str, Any] = json.loads(saved[0]) if saved else {}
        if self.about.get("version", STORE_VERSION) > STORE_VERSION:
            raise ValueError(f"{path} was written by a later release of hf-absa. Upgrade hf-absa.")

    def close(self) -> None:
        self._database.close()

    @property
    def selection(self) -> Selection:
        return Selection(**self.about["selection"])

    def begin(self, about: dict[str, Any], reviews: Iterable[Review]) -> None:
        """Replaces the job, wholly or not at all. What the same model found in a text before is kept."""
        run = self._database.execute
        with self._database:
            run("DELETE FROM job")
            run("DELETE FROM reviews")
            run(
                "DELETE FROM outcomes WHERE ? OR status = ?",
                (about["model"] != self.about.get("model"), FAILED),
            )
            for row, review in enumerate(reviews):
                text_id = None if review.status else self._text_id(review.text)
                cells = (row, text_id, review.status, review.reason, review.date, json.dumps(review.kept))
                run("INSERT INTO reviews VALUES (?, ?, ?, ?, ?, ?)", cells)
            run("DELETE FROM texts WHERE text_id NOT IN (SELECT text_id FROM reviews WHERE text_id NOT NULL)")
            run("DELETE FROM outcomes WHERE text_id NOT IN (SELECT text_id FROM texts)")
            run("DELETE FROM findings WHERE text_id NOT IN (SELECT text_id FROM outcomes)")
            self.about = about | {"version": STORE_VERSION}
            run("INSERT INTO job VALUES (?)", (json.dumps(self.about),))

    def remember(self, **facts: str) -> None:
        self.about |= facts
        with self._database:
            self._database.execute("UPDATE job SET about = ?", (json.dumps(self.about),))

    def remaining(self) -> tuple[int, int]:
        """The number of texts that still wait for the model, and of their characters."""
        count, characters = self._database.execute(
            f"SELECT count(*), total(characters) {_PENDING}"
        ).fetchone()
        return count, int(characters)

    def chunks(self) -> Iterator[Chunk]:
        """A resumed job gets the very chunks that it would have got, and so the very same numbers."""
        ids = [0]
        while True:
            waiting = self._database.execute(
                f"SELECT text_id, text {_PENDING} AND text_id > ? ORDER BY text_id LIMIT ?",
                (ids[-1], _CHUNK_TEXTS),
            )
            ids, texts, characters = [], [], 0
            for text_id, text in waiting:
                ids.append(text_id)
                texts.append(text)
                if (characters := characters + len(text)) >= _CHUNK_CHARACTERS:
                    break
            waiting.close()
            if not ids:
                return
            yield ids, texts

    def save(self, ids: Sequence[int], outcomes: Sequence[Outcome]) -> None:
        insert_finding = f"INSERT INTO findings VALUES (:text_id, :position, :{', :'.join(FIELDS)})"
        with self._database:
            for text_id, (status, reason, findings) in zip(ids, outcomes, strict=True):
                self._database.execute("INSERT INTO outcomes VALUES (?, ?, ?)", (text_id, status, reason))
                numbered = (
                    {**found, "text_id": text_id, "position": at} for at, found in enumerate(findings)
                )
                self._database.executemany(insert_finding, numbered)

    def findings(self) -> pd.DataFrame:
        query = f"SELECT row, {', '.join(FIELDS)} FROM reviews CROSS JOIN findings USING (text_id)"
        types = dict.fromkeys(FIELDS, "Int32") | _TYPES
        pages = pd.read_sql(f"{query} ORDER BY row, position", self._database, chunksize=_PAGE_ROWS)
        return pd.concat([page.astype(types) for page in pages], ignore_index=True)

    def row_pages(self) -> Iterator[pd.DataFrame]:
        """Every input row: `row`, `status`, `reason`, the id and the groups, `date` if given, and `text`."""
        query = """
            SELECT row, coalesce(reviews.status, outcomes.status) AS status,
                coalesce(nullif(outcomes.reason, ''), reviews.reason) AS reason, kept, date, text
            FROM reviews LEFT JOIN outcomes USING (text_id) LEFT JOIN texts USING (text_id) ORDER BY row"""
        names = list(map(output_name, self.selection.kept_columns))
        for page in pd.read_sql(query, self._database, chunksize=_PAGE_ROWS // 5):
            kept = pd.DataFrame(json.loads(f"[{','.join(page['kept'])}]"), columns=names, dtype="str")
            last = ["date", "text"] if self.selection.date_column else ["text"]
            yield pd.concat([page[["row", "status", "reason"]], kept, page[last].astype("str")], axis=1)

    def text(self, row: int) -> str:
        query = "SELECT text FROM reviews JOIN texts USING (text_id) WHERE row = ?"
        return self._database.execute(query, (row,)).fetchone()[0]

    def least_certain(self, count: int) -> Iterator[tuple[str, list[Finding]]]:
        """Different texts with their findings, the one with the lowest score first."""
        lowest = "SELECT text_id FROM findings WHERE score NOT NULL GROUP BY 1 ORDER BY min(score), 1 LIMIT ?"
        found = (
            f"SELECT {', '.join(FIELDS)} FROM findings WHERE text_id = ? AND score NOT NULL ORDER BY position"
        )
        for key in self._database.execute(lowest, (count,)):
            (text,) = self._database.execute("SELECT text FROM texts WHERE text_id = ?", key).fetchone()
            findings: list[Any] = [
                dict(zip(FIELDS, cells, strict=True)) for cells in self._database.execute(found, key)
            ]
            yield text, findings

    def _text_id(self, text: str) -> int:
        digest = hashlib.sha256(text.encode()).digest()[:16]
        known = self._database.execute("SELECT text_id FROM texts WHERE digest = ?", (digest,)).fetchone()
        if known:
            return known[0]
        return (
            self._database.execute(
                "INSERT INTO texts VALUES (NULL, ?, ?, ?)", (digest, len(text), text)
            ).lastrowid
            or 0
        )
