"""Accuracy against unfairness, and how both change with the rows."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from fairkit.experiments.fare.measures import BOUND_NAMES, NO_ENCODER, front, with_bounds
from fairkit.plots import style
from fairkit.plots.style import BLUE, MARKERS, ORANGE, PALETTE, axes, legend_beside

WIDE = (7.8, 3.9)

# A method's colour, marker and line. The blue ones are the same trees.
_RIVALS = ["LAFTR", "CVIB", "FCRL", "sIPM-LFR", "FNF", "FairPath"]
_LINES = {
    "FARE": (BLUE, "o", "-"),
    BOUND_NAMES["direct"]: (BLUE, "", "--"),
    BOUND_NAMES["lemmas"]: (BLUE, "", ":"),
    BOUND_NAMES["exact"]: (BLUE, "", "-."),
    "score encoder": ("black", "", ":"),
    "balanced, tasks unknown": ("black", "", "--"),
    "balanced, tasks known": ("black", "", "-"),
    NO_ENCODER: ("black", "*", ""),
} | {name: (PALETTE[n], MARKERS[n], "-") for n, name in enumerate(_RIVALS, start=1)}


def fronts(points: pd.DataFrame, max_gap: float = 0.25, ax: Axes | None = None) -> Axes:
    """The front of each method. `points` comes from `sweep`, or from a "tradeoff" run."""
    ax = axes(ax, WIDE)
    curves = with_bounds(points if "method" in points else points.assign(method="FARE"))
    for method, look in _LINES.items():
        own = curves[curves["method"] == method]
        if len(own):
            label = "FARE, measured" if method == "FARE" else method
            _steps(ax, front(own), max_gap, label, *look)
    return _labelled(ax, max_gap, "parity gap: measured, or its bound")


def fronts_by(
    points: pd.DataFrame,
    column: str,
    gap: str = "gap",
    max_gap: float = 0.25,
    ax: Axes | None = None,
) -> Axes:
    """One method's front for each value of `column`. `gap` may also be the column of a bound."""
    ax = axes(ax, WIDE)
    for i, (value, own) in enumerate(points.groupby(column, sort=False)):
        best = front(own.assign(gap=own[gap]))
        _steps(ax, best, max_gap, str(value), PALETTE[i % 8], MARKERS[i % 8], "-")
    xlabel = BOUND_NAMES.get(gap, "measured parity gap").removeprefix("FARE, ")
    return _labelled(ax, max_gap, xlabel, column)


def bounds_by_size(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """One tree's bounds against the rows, with each forecast that `table` has as a faint line."""
    ax = axes(ax, WIDE)
    for method, colour in {"lemmas": ORANGE, "direct": BLUE, "exact": style.GREEN}.items():
        if method in table:
            label = BOUND_NAMES[method].removeprefix("FARE, ")
            ax.plot(table["rows"], table[method], "o-", color=colour, label=label)
        if f"{method}_forecast" in table:
            forecast = table[f"{method}_forecast"]
            ax.plot(table["rows"], forecast, "x:", color=colour, label="forecast by repeating")
    ax.plot(table["rows"], table["estimate"], "s--", color=style.GREY, label="TV of held-out rows")
    return _by_rows(ax, table["rows"], ylim=(0, None), ylabel="parity gap")


def accuracy_by_size(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The accuracy of each encoder of a "data_size" run against the rows."""
    ax = axes(ax, WIDE)
    for i, (encoder, own) in enumerate(table.groupby("encoder")):
        ax.plot(own["rows"], own["accuracy"], **style.series_style(i, encoder))
    return _by_rows(ax, table["rows"], ylabel="accuracy")


def _steps(
    ax: Axes, best: pd.DataFrame, end: float, label: str, colour: str, marker: str, line: str
) -> None:
    """A front as steps: under a limit between two points, only the left one may be chosen."""
    gap = np.append(best["gap"], max(end, best["gap"].max()))
    accuracy = np.append(best["accuracy"], best["accuracy"].max())
    marks: dict = {"marker": marker, "markevery": slice(-1), "ms": 11 if marker == "*" else 4}
    width = 2 if colour == BLUE else 1.2
    ax.step(gap, accuracy, where="post", label=label, color=colour, ls=line, lw=width, **marks)


def _labelled(ax: Axes, max_gap: float, xlabel: str, title: str | None = None) -> Axes:
    ax.set(xlim=(-0.01 * max_gap, max_gap), xlabel=xlabel, ylabel="accuracy")
    return legend_beside(ax, title=title, loc="center left", bbox_to_anchor=(1, 0.5))


def _by_rows(ax: Axes, rows: pd.Series, **settings: Any) -> Axes:
    ax.set(xscale="log", xlabel="rows in all", **settings)
    ax.set_xticks(rows.unique(), [f"{n:,.0f}" for n in rows.unique()])
    ax.minorticks_off()
    return legend_beside(ax, loc="center left", bbox_to_anchor=(1, 0.5))
