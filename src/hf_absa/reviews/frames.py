"""The steps of `hf-absa analyze`, on DataFrames."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from hf_absa.core.schema import LABELS
from hf_absa.data.tables import Row, Table, open_table
from hf_absa.data.tables_rows import cell_text
from hf_absa.reviews.analyser import Analyser, ModelChoice
from hf_absa.reviews.outputs import write_text
from hf_absa.reviews.report.rendering import render
from hf_absa.reviews.source import Selection, output_name
from hf_absa.reviews.store import Store
from hf_absa.reviews.topics.assignment import topic_of_each
from hf_absa.reviews.topics.discovery import discover
from hf_absa.reviews.topics.file import checked, read_topics_file

GivenTopics: TypeAlias = pd.DataFrame | Mapping[str, Sequence[str]] | Iterable[str] | str | Path


def read_reviews(path: str | Path, encoding: str | None = None, sheet: str | None = None) -> pd.DataFrame:
    """Every cell of an export, as text. A row that cannot be read is an error."""
    table = open_table(path, encoding, sheet)
    rows = list(table.rows())
    if broken := next((row for row in rows if row.problem), None):
        raise ValueError(f"{path}, {table.unit} {broken.line}: {broken.problem}.")
    return pd.DataFrame([row.cells for row in rows], columns=table.columns, dtype="str")


def analyze(
    reviews: pd.DataFrame | Iterable[str],
    text_column: str | None = None,
    *,
    id_column: str | None = None,
    date_column: str | None = None,
    date_order: str | None = None,
    group_by: str | Sequence[str] = (),
    model: str | None = None,
    device: str | None = None,
    backend: str = "auto",
    aspects: str | Sequence[str] = (),
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The findings, still without topics, and the status of every row. `row` is the position in `reviews`."""
    if isinstance(reviews, str | Path):
        raise TypeError("Expected a DataFrame or a list of texts. For a file, call read_reviews first.")
    table = _table(reviews if isinstance(reviews, pd.DataFrame) else pd.DataFrame({"text": list(reviews)}))
    selection = Selection(text_column, id_column, date_column, _listed(group_by), date_order).settled(table)
    analyse = Analyser(ModelChoice(model, device, backend, _listed(aspects)))
    with closing(Store()) as store:
        store.begin({"model": None, "selection": asdict(selection)}, selection.reviews(table))
        for ids, texts in store.chunks():
            store.save(ids, analyse(texts))
        rows = pd.concat(store.row_pages(), ignore_index=True)
        return with_kept_columns(store.findings(), rows, selection), rows


def find_topics(findings: pd.DataFrame) -> pd.DataFrame:
    """Proposed topics, the most mentioned first: `topic`, and its `examples` as a list."""
    return pd.DataFrame(discover(findings).items(), columns=["topic", "examples"])


def assign_topics(findings: pd.DataFrame, topics: GivenTopics | None = None) -> pd.DataFrame:
    """A copy with a `topic` column.

    `topics` is what `find_topics` returns, a list of names, a dict of names and examples, or the path of a
    topics file. By default they are found.
    """
    if isinstance(topics, str | Path):
        named = read_topics_file(Path(topics))
    elif isinstance(topics, pd.DataFrame):
        named = dict(zip(topics["topic"], map(_listed, topics["examples"]), strict=True))
    elif isinstance(topics, Mapping):
        named = {name: _listed(examples or ()) for name, examples in topics.items()}
    else:
        named = discover(findings) if topics is None else {name: [] for name in topics}
    return findings.assign(topic=topic_of_each(findings, checked(named)))


def summarize(findings: pd.DataFrame) -> pd.DataFrame:
    """For each `topic`, the number of `reviews` that mention it, and of those with each label."""
    said = findings.loc[findings["label"].isin(LABELS), ["topic", "label", "row"]].drop_duplicates()
    counts = {"reviews": said.groupby("topic")["row"].nunique()}
    counts |= {label: said[said["label"] == label].groupby("topic").size() for label in reversed(LABELS)}
    table = pd.DataFrame(counts).fillna(0).astype(int).rename_axis("topic")
    return table.sort_values("reviews", ascending=False, kind="stable").reset_index()


def write_report(
    findings: pd.DataFrame,
    rows: pd.DataFrame,
    path: str | Path,
    *,
    title: str = "Reviews",
    id_column: str | None = None,
    group_by: str | Sequence[str] = (),
) -> None:
    """Writes the HTML report of `rows`, which may be a selection. A `date` column in it gives the trend."""
    findings = findings if "topic" in findings else assign_topics(findings)
    if absent := [name for name in filter(None, [id_column, *_listed(group_by)]) if name not in rows]:
        raise ValueError(f"`rows` has no column {absent[0]!r}. It has: {', '.join(map(repr, rows.columns))}.")
    texts = rows.set_index("row")["text"]
    write_text(Path(path), render(findings, rows, texts.__getitem__, title, id_column, _listed(group_by)))


def with_kept_columns(findings: pd.DataFrame, rows: pd.DataFrame, selection: Selection) -> pd.DataFrame:
    return findings.join(rows[list(map(output_name, selection.kept_columns))], on="row")


def _listed(names: str | Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _table(frame: pd.DataFrame) -> Table:
    columns = list(map(str, frame.columns))

    def rows() -> Iterator[Row]:
        for number, values in enumerate(frame.itertuples(index=False, name=None), start=1):
            cells = ("" if value is pd.NA or value is pd.NaT else cell_text(value) for value in values)
            yield Row(number, dict(zip(columns, cells, strict=True)))

    return Table(columns, rows, "row")
