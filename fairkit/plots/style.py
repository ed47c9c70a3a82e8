"""The colours, sizes and small pieces that the figures share."""

from collections.abc import Callable, Collection
from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator, PercentFormatter

# Okabe and Ito's colours, which readers with the common kinds of colour blindness can tell apart.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, YELLOW, GREY = "#CC79A7", "#56B4E9", "#F0E442", "#666666"
PALETTE = [BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY, "#000000", YELLOW]
MARKERS = ["o", "s", "^", "D", "v", "P", "X", "*", "h"]

SIZE = (6.8, 3.6)

_STYLE: Any = {
    "figure.figsize": SIZE,
    "figure.dpi": 90,
    "figure.constrained_layout.use": True,
    "axes.prop_cycle": plt.cycler(color=PALETTE),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": "medium",
    "legend.frameon": False,
    "legend.fontsize": "small",
}
# The places for a legend outside the axes, where it hides nothing.
_OUTSIDE: dict[str, dict[str, Any]] = {
    "beside": {"loc": "upper left", "bbox_to_anchor": (1, 1)},
    "above": {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "ncols": 3},
}


def use_style() -> None:
    """Give all later figures the course's colours and sizes."""
    plt.rcParams.update(_STYLE)


def axes(ax: Axes | None, size: tuple[float, float] = SIZE) -> Axes:
    """`ax`, or the axes of a new figure if it is None."""
    if ax is None:
        _, ax = plt.subplots(figsize=size, layout="constrained")
    return ax


def panels(titles: Collection[str], height: float, xlabel: str, ylabel: str) -> list[Axes]:
    """A new figure's row of panels, one for each title, which share their vertical axis."""
    figure = plt.figure(figsize=(7.5, height), layout="constrained")
    figure.subplots(ncols=len(titles), sharey=True)
    for ax, title in zip(figure.axes, titles, strict=True):
        ax.set(title=literal(title), xlabel=xlabel)
    figure.axes[0].set_ylabel(ylabel)
    return figure.axes


def finish(ax: Axes, legend: str | None = None, **settings: Any) -> Axes:
    """`ax` with its labels and limits, and a `legend` at one of matplotlib's places or outside."""
    ax.set(**settings)
    if legend:
        ax.legend(**_OUTSIDE.get(legend, {"loc": legend}))
    return ax


def percent(axis: Axis, round_ticks: bool = False) -> None:
    """Show shares as whole percentages. `round_ticks` keeps the ticks away from 2.5%."""
    axis.set_major_formatter(PercentFormatter(1, decimals=0))
    if round_ticks:
        axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10]))


def legend_beside(ax: Axes, **options: Any) -> Axes:
    """Put the legend to the right of `ax`, where it hides nothing."""
    ax.legend(**_OUTSIDE["beside"] | options)
    return ax


def label_rows(ax: Axes, names: Collection[Any]) -> None:
    """Name the heights 0, 1, 2 and so on, from the top down."""
    ax.set_yticks(range(len(names)), [literal(name) for name in names])
    ax.set_ylim(len(names) - 0.5, -0.5)


def grouped_bars(draw: Callable[..., Any], table: pd.DataFrame) -> list[Any]:
    """A bar for each entry of `table`, by `ax.bar` or `ax.barh`. Row i clusters around i."""
    thickness = 0.8 / table.shape[1]
    first = np.arange(len(table)) - 0.4
    return [
        draw(first + (n + 0.5) * thickness, column, thickness, color=colour, label=literal(name))
        for n, ((name, column), colour) in enumerate(zip(table.items(), cycle(PALETTE)))
    ]


def share_bars(ax: Axes, shares: pd.DataFrame, round_ticks: bool = False) -> list[Any]:
    """Upright `grouped_bars` in percent, each cluster with the name of its row."""
    ax.set_xticks(range(len(shares)), [literal(name) for name in shares.index])
    percent(ax.yaxis, round_ticks)
    return grouped_bars(ax.bar, shares)


def series_style(n: int, name: Any = None) -> dict[str, Any]:
    """The colour and marker of the series with this number, and its `name` for the legend."""
    style = {"color": PALETTE[n % len(PALETTE)], "marker": MARKERS[n % len(MARKERS)]}
    return style if name is None else style | {"label": literal(name)}


def literal(text: Any) -> str:
    """`text` as a label that matplotlib shows as it is, and does not take for a formula."""
    return str(text).replace("$", r"\$")
