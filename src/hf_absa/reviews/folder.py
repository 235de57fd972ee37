"""A job's folder: its files, and the store from which they can be written again."""

import itertools
import json
import logging
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from filelock import FileLock, Timeout

from hf_absa.data.formats.label_studio import to_task
from hf_absa.reviews.frames import assign_topics, summarize, with_kept_columns
from hf_absa.reviews.outputs import FORMATS, replacing, write_csv, write_frame, write_text
from hf_absa.reviews.report.rendering import render
from hf_absa.reviews.source import output_name
from hf_absa.reviews.store import Store
from hf_absa.reviews.topics.discovery import discover
from hf_absa.reviews.topics.file import read_topics_file, topics_text
from hf_absa.reviews.topics.themes import Topics

STORE, REPORT, ROWS, TOPICS, TO_LABEL = (
    "job.sqlite",
    "report.html",
    "rows.csv",
    "topics.yaml",
    "to_label.json",
)
RESULTS = (REPORT, ROWS, TO_LABEL, *(f"findings.{suffix}" for suffix in FORMATS))
logger = logging.getLogger(__name__)


class Wishes(NamedTuple):
    """What can be asked of a finished job without running the model again."""

    topics: Topics | None = None
    formats: Sequence[str] = ()
    to_label: int | None = None
    title: str | None = None


class Summary(NamedTuple):
    statuses: dict[str, int]
    topics: pd.DataFrame


@contextmanager
def opened_store(folder: Path) -> Iterator[Store]:
    """Held by one process at a time."""
    try:
        with FileLock(folder / ".lock", blocking=False), closing(Store(folder / STORE)) as store:
            yield store
    except Timeout:
        raise ValueError(
            f"Another job is running in {folder}. Wait for it, or choose another folder."
        ) from None
    except sqlite3.OperationalError as error:
        raise OSError(
            f"Cannot use {folder / STORE}: {error}. Check the disk, and run again to resume."
        ) from None
    except sqlite3.DatabaseError as error:
        raise OSError(f"{folder / STORE} is damaged ({error}). Delete it and run analyze again.") from None


def rebuild(folder: Path, wishes: Wishes) -> Summary:
    if not (folder / STORE).is_file():
        raise ValueError(f"{folder} holds no {STORE}. Give the --output folder of hf-absa analyze.")
    with opened_store(folder) as store:
        if not store.about or store.remaining()[0]:
            raise ValueError(f"The job in {folder} is not finished. Run its analyze command again to resume.")
        return write_results(store, folder, wishes)


def write_results(store: Store, folder: Path, wishes: Wishes) -> Summary:
    pages = []

    def remembered(page: pd.DataFrame) -> pd.DataFrame:
        pages.append(page.drop(columns=["reason", "text"]))
        return page

    write_csv(folder / ROWS, map(remembered, store.row_pages()))
    rows, findings, selection = pd.concat(pages, ignore_index=True), store.findings(), store.selection
    findings = assign_topics(findings, _settled_topics(store, findings, folder / TOPICS, wishes.topics))
    for suffix in FORMATS:
        path = folder / f"findings.{suffix}"
        if suffix in ("csv", *wishes.formats) or path.exists():
            write_frame(path, with_kept_columns(findings, rows, selection))
    if wishes.to_label:
        _write_tasks(store, folder / TO_LABEL, wishes.to_label)
    if wishes.title:
        store.remember(title=wishes.title)
    id_column = selection.id_column and output_name(selection.id_column)
    groups = list(map(output_name, selection.group_by))
    write_text(folder / REPORT, render(findings, rows, store.text, store.about["title"], id_column, groups))
    return Summary(rows["status"].value_counts().to_dict(), summarize(findings))


def remove_results(store: Store, folder: Path) -> None:
    _remove_topics(store, folder / TOPICS)
    for name in RESULTS:
        (folder / name).unlink(missing_ok=True)


def _settled_topics(store: Store, findings: pd.DataFrame, path: Path, given: Topics | None) -> Topics:
    """The folder's topics.yaml always holds the topics in use, and an edit to it is never lost."""
    if given is None and path.exists():
        return read_topics_file(path)
    if given is None:
        aspects = store.about["model"]["aspects"]
        given = {aspect: [] for aspect in aspects} or discover(findings)
    _remove_topics(store, path)
    store.remember(topics_written=topics_text(given))
    write_text(path, topics_text(given))
    return given


def _remove_topics(store: Store, path: Path) -> None:
    if path.exists() and path.read_bytes() != store.about.get("topics_written", "").encode():
        names = (path.with_suffix(f".{number}.yaml") for number in itertools.count(1))
        kept = path.rename(next(name for name in names if not name.exists()))
        logger.info(f"Your earlier {TOPICS} is now {kept}.")
    path.unlink(missing_ok=True)


def _write_tasks(store: Store, path: Path, count: int) -> None:
    with replacing(path) as unfinished, unfinished.open("w", encoding="utf-8") as file:
        file.write("[")
        for number, (text, findings) in enumerate(store.least_certain(count)):
            file.write(("," if number else "") + "\n" + json.dumps(to_task(text, findings)))
        file.write("\n]\n")
