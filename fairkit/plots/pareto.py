"""Models as points by accuracy and fairness, and the areas that they cover."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from fairkit.mobo import non_dominated
from fairkit.plots.style import BLUE, GREY, ORANGE, PALETTE, axes, finish, literal, series_style


def models(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """A few models by name, with scores in percent. The dominated ones are hollow."""
    ax, on_front = axes(ax), non_dominated(table)
    faces = np.where(on_front, BLUE, "white")
    ax.scatter(table.accuracy, table.fairness, c=faces, edgecolors=BLUE, zorder=3)
    for name, point in zip(table.index, table.to_numpy(), strict=True):
        ax.annotate(literal(name), point, xytext=(5, 4), textcoords="offset points", size="small")
    ax.margins(0.15)
    return finish(ax, xlabel="accuracy (%)", ylabel="fairness (%)")


def covered(points: ArrayLike, ref_point: ArrayLike, ax: Axes | None = None, **fill: Any) -> Axes:
    """Shade the region whose area is the hypervolume, and mark the reference point with a cross."""
    ax, points, ref = axes(ax), np.asarray(points), np.asarray(ref_point)
    useful = points[(points > ref).all(axis=1)]
    across, up = np.unique(useful[non_dominated(useful)], axis=0).T
    if len(up):
        fill = {"color": "#C7E0EE", "linewidth": 0, **fill}
        ax.fill_between([ref[0], *across], ref[1], [up[0], *up], step="pre", **fill)
    ax.plot(*ref, "X", color="black", clip_on=False, zorder=4)
    return ax


def hypervolume(table: pd.DataFrame, ref_point: ArrayLike, ax: Axes | None = None) -> Axes:
    """`models`, over the region that they cover."""
    return models(table, covered(table, ref_point, ax))


def gains(
    table: pd.DataFrame,
    new: Mapping[str, tuple[float, float]],
    ref_point: ArrayLike,
    ax: Axes | None = None,
) -> Axes:
    """`hypervolume`, with the area that each new model adds. Where two overlap, it is darker."""
    ax = axes(ax)
    for (name, point), marker in zip(new.items(), cycle("D^sv")):
        ax = covered([point], ref_point, ax, color=ORANGE, alpha=0.45)
        ax.plot(*point, marker, color=ORANGE, mec="black", zorder=4, label=literal(name))
    return hypervolume(table, ref_point, finish(ax, "beside"))


def boxes(table: pd.DataFrame, edges: np.ndarray, ax: Axes | None = None) -> Axes:
    """The uncovered region's boxes, from rows of (left, right, bottom). None has a top."""
    ax = hypervolume(table, (edges[0, 0], edges[-1, 2]), ax)
    far, top = ax.get_xlim()[1], ax.get_ylim()[1] + 3
    for number, (left, right, bottom) in enumerate(edges, start=1):
        right = min(right, far)
        ax.plot([left, left, right], [top, bottom, bottom], "--", color=GREY, linewidth=1)
        ax.text((left + right) / 2, top - 3, f"box {number}", ha="center", color=GREY)
    return finish(ax, xlim=(None, far), ylim=(None, top))


def clouds(
    sets: Mapping[str, ArrayLike],
    background: ArrayLike | None = None,
    labels: tuple[str, str] = ("accuracy", "fairness"),
    ax: Axes | None = None,
) -> Axes:
    """Several named sets of points, over a grey `background` of all that is possible."""
    ax = axes(ax)
    if background is not None:
        ax.plot(*np.asarray(background).T, ".", color="0.85", ms=3, label="all configurations")
    for n, (name, points) in enumerate(sets.items()):
        ax.plot(*np.asarray(points).T, ls="", markersize=5, mfc="none", **series_style(n, name))
    return finish(ax, "beside", xlabel=labels[0], ylabel=labels[1])


def progress(
    runs: Mapping[str, ArrayLike], best: float, first: int, ylabel: str, ax: Axes | None = None
) -> Axes:
    """For each method's table of repeats by evaluations: the median, and the middle half.

    The lines begin at evaluation number `first`.
    """
    ax = axes(ax)
    ax.axhline(best, color="black", linestyle="--", linewidth=1, label="best possible")
    for n, (name, table) in enumerate(runs.items()):
        low, median, high = np.quantile(np.asarray(table)[:, first - 1 :], [0.25, 0.5, 0.75], 0)
        steps = np.arange(len(median)) + first
        ax.plot(steps, median, markersize=4, **series_style(n, name))
        ax.fill_between(steps, low, high, color=PALETTE[n], alpha=0.15, linewidth=0)
    ax.locator_params(axis="x", integer=True)
    return finish(ax, "lower right", xlabel="evaluations", ylabel=ylabel)
