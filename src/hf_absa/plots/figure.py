"""Draws a sentence's graph as arcs, above a heat map with a column for each word."""

from html import escape
from typing import Any

import numpy as np
from plotly import graph_objects as go
from plotly.subplots import make_subplots

from hf_absa.plots.view import Edge, view_sentence

_INK = "#3d4452"
_WORD_PIXELS, _LEVEL_PIXELS, _ROW_PIXELS = 78, 34, 38


def plot_sentence(model: Any, processor: Any, text: str, aspect: Any = None) -> go.Figure:
    """The dependency graph, and what the model makes of each word.

    For BGAT-GCN, that is the weight from each linguistic channel. For SAGCN, which needs an `aspect`, it
    is the lexicon's scores, and the edges carry the weights of Eq. 9.
    """
    view = view_sentence(model, processor, text, aspect)
    levels = _levels(view.edges)
    top = max(levels.values(), default=0) + 0.6
    heights = [_LEVEL_PIXELS * top, _ROW_PIXELS * len(view.rows)]
    figure = make_subplots(rows=2, shared_xaxes=True, row_heights=heights, vertical_spacing=0.01)
    figure.add_traces([_arc(edge, level) for edge, level in levels.items()], rows=1, cols=1)
    labels = [
        {"x": (edge.head + edge.word) / 2, "y": level, "text": escape(edge.label), "showarrow": False}
        for edge, level in levels.items()
    ]
    colours = {"colorscale": "RdBu", "zmin": -1, "zmax": 1}
    if not aspect:  # from zero, so that near-equal weights look alike
        colours = {"colorscale": "Blues", "zmin": 0, "zmax": max(map(max, view.rows.values()))}
    heat_map = go.Heatmap(
        z=list(view.rows.values()),
        y=list(view.rows),
        texttemplate="%{z:.2f}" if aspect else "%{z:.1%}",
        hoverinfo="skip",
        showscale=False,
        xgap=2,
        ygap=2,
        **colours,
    )
    figure.add_trace(heat_map, row=2, col=1)
    names = [
        f"<b>{escape(word, quote=False)}</b><br>{escape(tag, quote=False)}"
        for word, tag in zip(view.words, view.tags, strict=True)
    ]
    return figure.update_layout(
        annotations=[label | {"bgcolor": "white", "font": {"size": 11}} for label in labels],
        xaxis={"visible": False},
        xaxis2={"tickvals": list(range(len(names))), "ticktext": names, "automargin": True},
        yaxis={"visible": False, "range": [0, top]},
        yaxis2={"autorange": "reversed"},
        width=170 + _WORD_PIXELS * len(names),
        height=sum(heights) + 70,
        margin={"l": 160, "r": 10, "t": 10, "b": 60},
        font={"family": "system-ui, sans-serif", "size": 13, "color": _INK},
        plot_bgcolor="white",
        showlegend=False,
    )


def _levels(edges: list[Edge]) -> dict[Edge, int]:
    """Each arc rises one level above the arcs inside it."""
    levels: dict[Edge, int] = {}
    for edge in sorted(edges, key=lambda edge: abs(edge.head - edge.word)):
        left, right = sorted(edge[:2])
        inside = (
            level for other, level in levels.items() if left <= min(other[:2]) < max(other[:2]) <= right
        )
        levels[edge] = 1 + max(inside, default=0)
    return levels


def _arc(edge: Edge, level: int) -> go.Scatter:
    """From the head to its dependant, which gets the dot."""
    angles = np.linspace(0, np.pi, 41)
    return go.Scatter(
        x=(edge.head + (edge.word - edge.head) * (1 - np.cos(angles)) / 2).tolist(),
        y=(0.1 + (level - 0.1) * np.sqrt(np.abs(np.sin(angles)))).tolist(),
        mode="lines+markers",
        line={"color": _INK, "width": 1},
        marker={"size": [0] * (len(angles) - 1) + [7], "color": _INK, "opacity": 1, "line": {"width": 0}},
        hoverinfo="skip",
    )
