"""Each group's rates under several models, to show whom a change of model helps and harms."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from fairkit import metrics
from fairkit.datasets import Dataset
from fairkit.plots.style import grouped_bars, label_rows, panels, percent

_TITLES = {
    "selection_rate": "acceptance rate",
    "true_positive_rate": "true-positive rate",
    "precision": "precision",
}


def group_rates(decisions: Mapping[str, ArrayLike], rows: Dataset) -> pd.DataFrame:
    """The acceptance rate, true-positive rate and precision on `rows`, by model and group."""
    tables = {
        model: metrics.by_group(rows.y, decided, sensitive_features=rows.s)[list(_TITLES)]
        for model, decided in decisions.items()
    }
    return pd.concat(tables, names=["model"])


def who_pays(rates: pd.DataFrame) -> Axes:
    """A panel for each rate of `group_rates`, with a bar for each model and group."""
    models, groups = (rates.index.unique(level) for level in (0, 1))
    row = panels(_TITLES.values(), 1.3 + 0.26 * len(rates), xlabel="share of people", ylabel="")
    for ax, rate in zip(row, _TITLES, strict=True):
        for bars in grouped_bars(ax.barh, rates[rate].unstack().loc[models, groups]):
            ax.bar_label(bars, fmt=lambda x: f"{x:.{int(0 < x < 0.01)}%}", padding=2)
        ax.set(xlim=(0, 1.25), xticks=[0, 0.5, 1])
        percent(ax.xaxis)
    label_rows(row[0], models)
    entries = row[0].get_legend_handles_labels()
    row[0].figure.legend(*entries, loc="outside upper center", ncols=3, fontsize="medium")
    return row[0]
