"""Pictures of a search for an encoder, and of what its winner costs."""

import pandas as pd
from matplotlib.axes import Axes

from fairkit.plots import studies, style
from fairkit.plots.style import BLUE, GREEN, GREY, RED, SKY, axes, finish, label_rows, legend_beside
from fairkit.tuning import TargetMissed, Tuned

# What a figure or a table calls the codes of an experiment's config.
NAMES = studies.NAMES | {
    "adult": "Adult",
    "german": "German credit",
    "acs_income_ca": "California",
    "acs_income_us": "United States",
    "tree": "fair tree",
    "score": "score encoder",
    "rules": "rule encoder",
    "balanced": "balanced encoder",
    "random": "random search",
}
_WITH_UNIT = {"n_trials": "{} trials", "max_cells": "{} cells"}
_BOUND_TICKS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5, 1]


def front(result: Tuned | TargetMissed, ax: Axes | None = None) -> Axes:
    """Accuracy or AUC against bound: the search's predictions, and the shortlist as certified."""
    ax, searched, shortlist = axes(ax, size=(7.6, 3.8)), result.front, result.shortlist
    best, merit = searched[searched["on_front"]].sort_values("bound"), result.judged_by
    ax.plot(searched["bound"], searched[merit], ".", color=SKY, label="searched (predicted)")
    ax.step(best["bound"], best[merit], ".-", where="post", color=BLUE, label="their front")
    for _, row in shortlist.iterrows():
        moved = [row["predicted_bound"], row["bound"]], [row[f"search_{merit}"], row[merit]]
        ax.plot(*moved, color=GREY, linewidth=0.6, zorder=1)
    for rows, marker, size, colour, name in [
        (~shortlist["passed"], "X", 8, RED, "certified: missed"),
        (shortlist["passed"] & ~shortlist["chosen"], "s", 6, GREEN, "certified: passed"),
        (shortlist["chosen"], "*", 15, "black", "certified: chosen"),
    ]:
        if rows.any():
            points = shortlist["bound"][rows], shortlist[merit][rows]
            ax.plot(*points, marker, markersize=size, color=colour, label=name)
    ax.axvline(result.max_bound, color="black", ls="--", label=f"target, {result.max_bound:g}")
    ax.set(xlabel="bound on the gap (log scale)", ylabel=merit.replace("auc", "AUC"), xscale="log")
    low, high = ax.get_xlim()
    ticks = [tick for tick in sorted({*_BOUND_TICKS, result.max_bound}) if low <= tick <= high]
    ax.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
    ax.tick_params("x", which="minor", labelbottom=False)
    return legend_beside(ax)


def searches(runs: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The accuracy of each run of a "tuning" experiment, by its setting and its search."""
    keys = runs.filter(["dataset", "encoder", "n_trials", "method", "max_cells"]).columns
    words = ", ".join(_WITH_UNIT.get(key, "{}") for key in keys)
    runs = runs.replace(dict.fromkeys(("dataset", "encoder", "acquisition"), NAMES))
    settings = runs.groupby(list(keys), sort=False)
    ax, names = axes(ax, size=(7.6, 1.2 + 0.6 * settings.ngroups)), runs["acquisition"].unique()
    for n, name in enumerate(names):
        own = runs["acquisition"] == name
        places = settings.ngroup()[own] + 0.7 * ((n + 0.5) / len(names) - 0.5)
        ax.plot(runs["accuracy"][own], places, ls="", ms=4, **style.series_style(n, name))
    label_rows(ax, [words.format(*setting) for setting, _ in settings])
    ax.set(xlabel="accuracy on the untouched rows", ylabel="experiment")
    return legend_beside(ax, title="search")


def leads(accuracy: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """For each task (row), by how much each other column beats the column "majority"."""
    ax = axes(ax, size=(7.6, 3.8))
    points = 100 * accuracy.drop(columns="majority").sub(accuracy["majority"], axis="index")
    style.grouped_bars(ax.barh, points)
    label_rows(ax, points.index)
    return finish(ax, "beside", xlabel="points of accuracy above a constant answer", ylabel="task")
