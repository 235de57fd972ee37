"""Fills the page's template."""

from collections.abc import Callable, Sequence
from importlib.resources import files
from typing import Any

import jinja2
import pandas as pd

from hf_absa.reviews.report import charts, sections
from hf_absa.reviews.report.quotes import packed_reviews
from hf_absa.reviews.report.tally import FINDING_KEYS, NEGATIVE, POSITIVE, Tally
from hf_absa.reviews.source import ANALYSED

MOST_BYTES = 9_500_000
_TOPICS_WITH_TREND, _LONGEST_CAPTION_PART = 20, 60


def render(
    findings: pd.DataFrame,
    rows: pd.DataFrame,
    text_of: Callable[[int], str],
    title: str,
    id_column: str | None = None,
    group_by: Sequence[str] = (),
) -> str:
    """The page. Texts are fetched by row as they are quoted, so they need not all be in memory."""
    tally = Tally(findings, rows, group_by)
    topics = sections.ranked_topics(tally)
    trends: dict[str, Any] = {}
    if tally.period_unit:
        named = {tally.names["topic"][topic]: topic for topic in topics[:_TOPICS_WITH_TREND]}
        trends = {
            name: charts.trend_chart(tally, topic) for name, topic in ({"All topics": None} | named).items()
        }
    dates = pd.to_datetime(rows.loc[rows["status"] == ANALYSED, "date"]) if "date" in rows else None
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("hf_absa.reviews.report", "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": "{:,}".format, "share": _share}
    page = environment.get_template("page.html").render(
        title=title,
        total=tally.figure("All reviews"),
        statuses=rows["status"].value_counts().to_dict(),
        dates=dates,
        period_unit=tally.period_unit,
        verdicts=sections.verdicts(tally),
        praise=sections.leaders(tally, POSITIVE, text_of),
        complaints=sections.leaders(tally, NEGATIVE, text_of),
        cards=[sections.topic_card(tally, topic) for topic in topics],
        topic_count=len(tally.names["topic"]),
        comparisons=[sections.comparison(tally, f"group{at}", name) for at, name in enumerate(group_by)],
        trend_names=list(trends),
        data={
            "topicChart": charts.topic_chart(tally) if topics else None,
            "trendCharts": list(trends.values()),
            "reviewKeys": list(tally.reviews.columns),
            "findingKeys": FINDING_KEYS,
            "labels": tally.names["label"],
            "total": len(tally.reviews),
        },
        plotly=(files("plotly") / "package_data" / "plotly.min.js").read_text(encoding="utf-8"),
    )
    room = MOST_BYTES - len(page.encode())
    before, mark, after = page.rpartition('<script id="reviews" type="application/octet-stream">')
    return before + mark + packed_reviews(tally, text_of, _captions(rows, id_column, group_by), room) + after


def _captions(rows: pd.DataFrame, id_column: str | None, group_by: Sequence[str]) -> pd.Series:
    """The line under each quote, by row."""
    captions = "row " + rows["row"].astype("str")
    for column in filter(None, [id_column, "date" if "date" in rows else None, *group_by]):
        values = rows[column].astype("str").fillna("").str[:_LONGEST_CAPTION_PART]
        prefix = f" · {column} " if column in group_by and values.str.len().max() <= 3 else " · "
        captions += (prefix + values).where(values != "", "")
    return captions.set_axis(rows["row"])


def _share(part: int, whole: int) -> str:
    share = part / max(whole, 1)
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"
