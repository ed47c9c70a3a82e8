"""The parity gap that a score gives at each threshold."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from fairkit.plots.style import GREY, axes, finish, series_style

_FEW = 20  # A score with more values than this is drawn as a line.


def threshold_gaps(
    scores: Mapping[str, ArrayLike], s: ArrayLike, limit: float, ax: Axes | None = None
) -> Axes:
    """For each named score, the gap against the share accepted as the threshold falls."""
    ax = axes(ax, (7.2, 3.4))
    for n, (name, score) in enumerate(scores.items()):
        by_group = pd.get_dummies(np.asarray(s)).groupby(-np.ravel(score)).sum()
        accepted, sizes = by_group.cumsum().to_numpy(), by_group.sum().to_numpy()
        style = {"ls": ""} if len(accepted) <= _FEW else {"markevery": 0.15}
        share, gap = accepted.sum(axis=1) / sizes.sum(), np.ptp(accepted / sizes, axis=1)
        ax.plot(share, gap, **series_style(n, name), **style)
    ax.axhline(limit, color=GREY, ls="--", lw=1, label=f"limit of {limit:g}")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set_xlabel("share of everybody that the threshold accepts")
    return finish(ax, "beside", ylabel="parity gap")
