"""The picture in a report: what a certified encoder gives up, beside the settings not taken."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from fairkit.plots.style import BLUE, GREY, RED, axes, finish


def choices(
    front: pd.DataFrame,
    bound: float,
    accuracy: float,
    baseline: float,
    max_bound: float | None = None,
    ax: Axes | None = None,
    judged_by: str = "accuracy",
) -> Axes:
    """The certified encoder as a star, among the predicted bounds and accuracies in `front`.

    If it is `judged_by` "auc", that takes the place of accuracy throughout.
    """
    ax = axes(ax)
    front = front.assign(bound=100 * front["bound"])
    hollow: dict = {"s": 18, "facecolors": "none", "edgecolors": GREY}
    ax.scatter(front["bound"], front[judged_by], label="other settings (not certified)", **hollow)
    best = front[front["on_front"]].sort_values("bound")
    label = "the best of those"
    ax.step(best["bound"], best[judged_by], "o-", where="post", color=BLUE, ms=4, label=label)
    ax.plot(100 * bound, accuracy, "*", color=RED, markersize=16, label="this encoder (certified)")
    ax.axhline(baseline, color=GREY, linestyle=":", label="the same answer for everybody")
    if max_bound is not None:
        ax.axvline(100 * max_bound, color=RED, linestyle="--", linewidth=1, label="target")
    if judged_by == "accuracy":
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), frameon=False)
    merit = judged_by.replace("auc", "AUC")
    return finish(ax, xlim=(0, None), xlabel="bound on the gap (percentage points)", ylabel=merit)
