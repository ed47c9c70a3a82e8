"""A risk score by group: its distribution, its rates with intervals, calibration and ROC curves."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.metrics import roc_curve

from fairkit.plots.style import GREY, axes, finish, label_rows, percent, series_style, share_bars

RATE_NAMES = {
    "FPR": "false-positive\nrate (FPR)",
    "FNR": "false-negative\nrate (FNR)",
    "PPV": "positive predictive\nvalue (PPV)",
}


def score_shares(score: pd.Series, s: pd.Series, ax: Axes | None = None) -> Axes:
    """The share of each group that got each value of the score."""
    ax = axes(ax, (6.8, 3))
    share_bars(ax, pd.crosstab(score, s, normalize="columns"))
    return finish(ax, "best", xlabel="score", ylabel="share of the group")


def intervals(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """A point and its interval for each row of `table`, which is indexed by rate and group."""
    ax = axes(ax, (6.8, 3))
    names, groups = table.index.unique(0), table.index.unique(1)
    for n, group in enumerate(groups):
        own = table[table.index.get_level_values(1) == group]
        shift = 0.7 * ((n + 0.5) / len(groups) - 0.5)
        heights = names.get_indexer(own.index.get_level_values(0)) + shift
        ax.errorbar(own["rate"], heights, xerr=_widths(own), ls="", **series_style(n, group))
        for height, rate, high in zip(heights, own["rate"], own["high"], strict=True):
            ax.text(high + 0.01, height, f"{rate:.0%}", va="center", fontsize="small")
    label_rows(ax, [RATE_NAMES.get(name, name) for name in names])
    percent(ax.xaxis)
    return finish(ax, "beside", xlim=(0, 1.05), xlabel="rate, with its 95% interval")


def calibration(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Each group's rate of rearrest at each score, from a table indexed by group and score."""
    ax = axes(ax)
    groups = table.groupby(level=0, observed=True)
    for n, (group, own) in enumerate(groups):
        beside = own.index.get_level_values(1) + 0.12 * (n - (len(groups) - 1) / 2)
        ax.errorbar(beside, own["rate"], yerr=_widths(own), lw=1, **series_style(n, group))
    percent(ax.yaxis)
    ax.set_ylabel("share rearrested, with its 95% interval")
    return finish(ax, "upper left", xticks=table.index.unique(1), ylim=(0, 1), xlabel="score")


def roc(
    score: pd.Series,
    y: pd.Series,
    s: pd.Series,
    thresholds: Mapping[Any, float],
    ax: Axes | None = None,
) -> Axes:
    """Each group's ROC curve, with a large mark where its entry in `thresholds` puts it."""
    ax = axes(ax, (5.2, 4))
    ax.plot([0, 1], [0, 1], ":", color=GREY, label="a random score")
    for n, (group, threshold) in enumerate(thresholds.items()):
        fpr, tpr, cuts = roc_curve(y[s == group], score[s == group], drop_intermediate=False)
        ax.plot(fpr, tpr, ms=4, lw=1, **series_style(n, group))
        at = np.flatnonzero(cuts >= threshold)[-1]
        marked = series_style(n, f"{group}, threshold {threshold:g}")
        ax.plot(fpr[at], tpr[at], ls="", ms=12, mfc="none", mew=2, **marked)
    ax.legend(loc="lower right", labelspacing=0.9)
    return finish(ax, xlabel="false-positive rate", ylabel="true-positive rate")


def _widths(table: pd.DataFrame) -> np.ndarray:
    return np.array([table["rate"] - table["low"], table["high"] - table["rate"]])
