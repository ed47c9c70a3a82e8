"""Lesson 14's picture of searches for a model of one's own."""

from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes

from fairkit.plots import style


def trials(fronts: Mapping[str, pd.DataFrame]) -> Axes:
    """A panel for each `front` of `tune`: its trials, and which seem to meet the targets."""
    row = style.panels(fronts, 3.2, xlabel="trial", ylabel="validation accuracy")
    for ax, front in zip(row, fronts.values(), strict=True):
        meets = front["margin"] >= 0
        for rows, marker, colour, name in [
            (meets, "o", style.BLUE, "predicted to meet every target"),
            (~meets, "x", style.GREY, "predicted to miss one"),
        ]:
            ax.plot(front["accuracy"][rows], marker, color=colour, label=name)
    entries = row[0].get_legend_handles_labels()
    row[0].figure.legend(*entries, loc="outside upper center", ncols=2, fontsize="medium")
    return row[0]
