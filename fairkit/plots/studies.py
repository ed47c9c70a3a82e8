"""Pictures of searches: one `Study`, a few side by side, or the tables of a repeated study."""

from collections.abc import Mapping
from typing import Literal

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from fairkit.experiments.thesis.comparison import METHOD, SCORES
from fairkit.mobo import Study, non_dominated
from fairkit.plots import style
from fairkit.plots.style import BLUE, GREEN, GREY, MARKERS, ORANGE, RED, axes, finish, literal
from fairkit.support import checks

NAMES = {"qehvi": "qEHVI", "qnehvi": "qNEHVI", "qnparego": "qNParEGO", "random": "random"}
_COLOURS = {"qEHVI": BLUE, "qNEHVI": ORANGE, "qNParEGO": GREEN, "random": GREY}
_MEASURED_FROM = {"origin": "from (0, 0)", "majority": "from the majority rate"}


def front(study: Study, x: str | None = None, y: str | None = None, ax: Axes | None = None) -> Axes:
    """Every trial by two of its recorded outcomes or parameters, with the front marked.

    By default they are the first two of: the objectives, the other outcomes, the parameters.
    """
    goal, trials = study.goal, study.trials.drop(columns=["status", "source", "error"])
    trials = trials.infer_objects()
    parameters = list(study.space.parameters)
    names = [*trials.columns.drop([*parameters, "step"]), *parameters]
    x = checks.one_of("outcome", x or next(name for name in names if name != y), names)
    y = checks.one_of("outcome", y or next(name for name in names if name != x), names)
    for name in trials[[x, y]].select_dtypes(exclude="number"):
        trials[name] = [literal(str(trial.params[name])) for trial in study.history]
    ax, best = axes(ax), trials.loc[study.pareto_front().index].sort_values(x)
    start, later = trials[trials.step == 0], trials[trials.step > 0]
    ax.scatter(start[x], start[y], color=GREY, marker="s", s=22, label="starting points")
    ax.scatter(later[x], later[y], color=BLUE, s=22, label="chosen by the search")
    ax.scatter(best[x], best[y], s=110, facecolors="none", edgecolors=RED, label="Pareto front")
    if {x, y} == set(goal.objectives):  # On other axes, the front is not a step function.
        where: Literal["pre", "post"] = "post" if x in goal.minimize else "pre"
        ax.step(best[x], best[y], where=where, color=RED, linewidth=1)
    for name, line in ((x, ax.axvline), (y, ax.axhline)):
        for words, limits in (("at least", goal.at_least), ("at most", goal.at_most)):
            if name in limits:
                label = literal(f"{name} {words} {limits[name]:g}")
                line(limits[name], color=GREY, linestyle="--", label=label)
    return finish(ax, "best", xlabel=literal(x), ylabel=literal(y))


def hypervolumes(
    studies: Study | Mapping[str, Study | list[Study]], ax: Axes | None = None
) -> Axes:
    """The hypervolume after each evaluation, of one study, or of studies or repeats by name."""
    ax = axes(ax)
    named = {"search": studies} if isinstance(studies, Study) else studies
    for i, (name, repeats) in enumerate(named.items()):
        look = _line(NAMES.get(name, name), i)
        for study in [repeats] if isinstance(repeats, Study) else repeats:
            volumes = study.hypervolumes()
            ax.step(volumes.index, volumes, where="post", **look)
            look.pop("label", None)  # Repeats share one entry in the legend.
    return _by_evaluation(ax, "hypervolume")


def median_hypervolumes(
    trials: pd.DataFrame, reference: str = "origin", ax: Axes | None = None
) -> Axes:
    """Each method's hypervolume by evaluation: the median of the repeats, and their middle half.

    `trials` is a table of a repeated study. The lines begin at the last starting point.
    """
    ax = axes(ax)
    column = "hypervolume_" + checks.one_of("reference", reference, _MEASURED_FROM)
    trials = trials[trials.evaluation >= trials.evaluation[trials.step == 0].max()]
    for i, (label, rows) in enumerate(trials.groupby(_labels(trials), sort=False)):
        spread = rows.groupby("evaluation")[column].quantile([0.25, 0.5, 0.75]).unstack()
        (line,) = ax.plot(spread[0.5], **_line(label, i))
        low, high = spread[0.25], spread[0.75]
        ax.fill_between(spread.index, low, high, color=line.get_color(), alpha=0.12, lw=0)
    return _by_evaluation(ax, f"hypervolume {_MEASURED_FROM[reference]}")


def fronts(trials: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """The networks on the final front of each search of a repeated study, by method."""
    ax, trials = axes(ax), trials.dropna(subset=SCORES)
    for i, (label, rows) in enumerate(trials.groupby(_labels(trials), sort=False)):
        searches = rows.groupby("repeat")[SCORES]
        best = pd.concat(scores[non_dominated(scores)] for _, scores in searches)
        ax.plot(best.accuracy, best.fairness, ls="", mfc="none", alpha=0.7, **_line(label, i))
    return finish(ax, "best", xlabel="accuracy", ylabel="fairness (1 − gap)")


def win_rates(summary: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """How often each method beat random search, with 95% intervals, for each reference point."""
    labels = _labels(summary)
    methods = list(labels.unique())
    ax = axes(ax, size=(6.8, 1.5 + 0.5 * len(methods)))
    references = summary.groupby("reference", sort=False)
    for i, (reference, rows) in enumerate(references):
        heights = labels[rows.index].map(methods.index) + 0.25 * (i - (len(references) - 1) / 2)
        errors = np.abs(rows[["low", "high"]].to_numpy().T - rows.win_rate.to_numpy())
        marks: dict = {"fmt": MARKERS[i], "color": [BLUE, RED][i], "capsize": 3, "clip_on": False}
        label = _MEASURED_FROM.get(reference, reference)
        ax.errorbar(rows.win_rate, heights, xerr=errors, label=label, **marks)
    ax.axvline(0.5, color=GREY, linestyle="--", linewidth=1)
    style.label_rows(ax, methods)
    ax.set(xlim=(0, 1), xlabel="wins against random search")
    style.percent(ax.xaxis)
    return style.legend_beside(ax, title="hypervolume", fontsize="small")


def win_rates_of_each(summaries: Mapping[str, pd.DataFrame]) -> None:
    """The win rates of several repeated studies, one above the other on a new figure."""
    size = (6.8, 0.8 + 1.3 * len(summaries))
    figure, panels = plt.subplots(
        len(summaries), sharex=True, squeeze=False, figsize=size, layout="constrained"
    )
    for ax, (name, summary) in zip(panels.flat, summaries.items(), strict=True):
        win_rates(summary, ax).set_title(literal(name), loc="left")
        ax.label_outer()
        ax.get_legend().remove()
    figure.legend(*ax.get_legend_handles_labels(), loc="outside lower center", ncols=2)


def landscape(
    trainings: pd.DataFrame, setting: str, score: str = "fairness", ax: Axes | None = None
) -> Axes:
    """One score of every network in a pool, against one of its hyperparameters."""
    ax = axes(ax)
    x = trainings[checks.one_of("setting", setting, trainings.columns.drop(SCORES))]
    ax.scatter(x, trainings[checks.one_of("score", score, SCORES)], s=10, color=BLUE)
    if setting == "lr":
        return finish(ax, xlabel="learning rate", xscale="log", ylabel=score)
    return finish(ax, xlabel=setting, ylabel=score)


def _labels(table: pd.DataFrame) -> pd.Series:
    """Each row's method in words, with its batch size if the methods differ in that."""
    acquisition, size = (table[column] for column in METHOD)
    names = acquisition.map(NAMES)
    if size.max() == 1:
        return names
    return names.where(acquisition == "random", names + ", batches of " + size.astype(str))


def _line(label: str, i: int) -> dict:
    """How to draw the method with this label. An acquisition has one colour in every figure."""
    line = style.series_style(i, label)
    return line | {"color": _COLOURS.get(label, line["color"]), "markersize": 4}


def _by_evaluation(ax: Axes, ylabel: str) -> Axes:
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return finish(ax, "best", xlabel="evaluations", ylabel=ylabel)
