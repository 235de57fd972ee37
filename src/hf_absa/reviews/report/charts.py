"""Plotly figures. Each point carries its `Figure`, so that a click can show the quotes behind it."""

from html import escape
from typing import Any

from hf_absa.reviews.report.sections import SIDES, ranked_topics, side
from hf_absa.reviews.report.tally import NEGATIVE, POSITIVE, Figure, Tally

_COLOURS = {POSITIVE: "#14867a", NEGATIVE: "#d9562b"}
_GRID, _VOLUME = "#e8eaee", "#c5cad3"
_TOPICS_CHARTED, _LONGEST_NAME, _FEW_REVIEWS = 18, 28, 10
_LAYOUT = {
    "font": {"family": "Inter, system-ui, sans-serif", "size": 13, "color": "#3d4452"},
    "margin": {"l": 8, "r": 8, "t": 36, "b": 8},
    "legend": {"orientation": "h", "x": 0.5, "xanchor": "center", "y": 1, "yanchor": "bottom"},
    "hovermode": "closest",
    "dragmode": False,
}
_AXIS = {"fixedrange": True, "automargin": True, "gridcolor": _GRID, "zerolinecolor": _VOLUME}


def topic_chart(tally: Tally) -> dict[str, Any]:
    """Complaints to the left and praise to the right."""
    ranked = ranked_topics(tally)
    topics = [topic for topic in ranked if topic in ranked[: _TOPICS_CHARTED - 2] or topic in ranked[-2:]]
    positions = list(range(len(topics)))
    bars, longest = [], {}
    for label, direction in ((NEGATIVE, -1), (POSITIVE, 1)):
        figures = [side(tally, label, topic) for topic in topics]
        longest[label] = max(figure.reviews for figure in figures)
        bars.append(
            _trace(figures, SIDES[label], type="bar", orientation="h", marker={"color": _COLOURS[label]})
            | {"y": positions, "x": [direction * figure.reviews for figure in figures]}
            | {"text": [f"{figure.reviews:,}" if figure.reviews else "" for figure in figures]}
            | {"textposition": "outside", "cliponaxis": False}
        )
    room = 0.08 * sum(longest.values()) + 0.1
    names = [_label(tally.names["topic"][topic]) for topic in topics]
    layout = {
        "height": 56 + 30 * len(topics),
        "barmode": "relative",
        "bargap": 0.3,
        "xaxis": _AXIS
        | {
            "showgrid": False,
            "showticklabels": False,
            "range": [-longest[NEGATIVE] - room, longest[POSITIVE] + room],
        },
        "yaxis": _AXIS
        | {"tickvals": positions, "ticktext": names, "autorange": "reversed", "zeroline": False},
    }
    return {"data": bars, "layout": _LAYOUT | layout}


def trend_chart(tally: Tally, topic: int | None) -> dict[str, Any]:
    """Shares of each period's reviews above, and the number of reviews below."""
    names = tally.names["period"]
    places = [f"week of {name}" if tally.period_unit == "week" else name for name in names]
    totals = [tally.figure(f"Reviews · {place}", period=code) for code, place in enumerate(places)]
    traces = []
    for label, colour in _COLOURS.items():
        figures = [side(tally, label, topic, place, period=code) for code, place in enumerate(places)]
        shares = [
            round(part.reviews / whole.reviews, 4) if whole.reviews else None
            for part, whole in zip(figures, totals, strict=True)
        ]
        fills = [colour if whole.reviews >= _FEW_REVIEWS else "white" for whole in totals]
        marker = {"size": 9, "color": fills, "line": {"color": colour, "width": 2}}
        traces.append(
            _trace(
                figures, SIDES[label], type="scatter", mode="lines+markers", x=names, y=shares, marker=marker
            )
            | {"line": {"color": colour, "width": 2.5}, "cliponaxis": False}
            | {"hovertemplate": "%{y:.0%}: %{customdata[0]:,} reviews<extra>%{x}</extra>"}
        )
    volumes = [total.reviews for total in totals]
    traces.append(
        _trace(totals, "Reviews", type="bar", x=names, y=volumes, yaxis="y2", marker={"color": _VOLUME})
    )
    layout = {
        "height": 400,
        "xaxis": _AXIS | {"type": "category", "anchor": "y2", "showgrid": False, "nticks": 10},
        "yaxis": _AXIS | {"domain": [0.27, 1], "tickformat": ".1~%", "rangemode": "tozero"},
        "yaxis2": _AXIS | {"domain": [0, 0.17], "nticks": 3, "tickformat": ",d"},
    }
    return {"data": traces, "layout": _LAYOUT | layout}


def _trace(figures: list[Figure], name: str, **style: Any) -> dict[str, Any]:
    hover = "%{customdata[0]:,} reviews<extra></extra>"
    return {"name": name, "customdata": figures, "hovertemplate": hover, **style}


def _label(name: str) -> str:
    """Plotly reads tags in its labels."""
    short = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
    return escape(short[:1].upper() + short[1:], quote=False) + "  "
