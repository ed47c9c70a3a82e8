"""Pictures of how a tree's leaves are merged into cells."""

import pandas as pd
from matplotlib.axes import Axes

from fairkit.plots.style import GREEN, GREY, PURPLE, axes, finish, literal

_STEPS = {
    "1. Grow": "regression trees for the target y − λu",
    "2. Prune": "each tree to few leaves and short questions",
    "3. Merge": "the leaves into balanced cells, and print their rules",
    "4. Certify": "the cells, which are now fixed",
}


def steps(ax: Axes | None = None) -> Axes:
    """The rule encoder's steps from top to bottom, beside the rows that each of them uses."""
    ax = axes(ax, size=(6.8, 2.9))
    for line, (name, text) in enumerate(_STEPS.items()):
        ax.barh(line, 7.6, 0.62, left=2.4, color="#EEEEEE")
        ax.text(2.55, line, name, va="center", weight="bold")
        ax.text(3.95, line, text, va="center")
        if line:
            _arrow(ax, (6.2, line - 0.69), (6.2, line - 0.31))
        _arrow(ax, (1.8, line), (2.4, line))
    for name, middle, height in [("training\nrows", 1, 2.62), ("held-out rows", 3, 0.62)]:
        ax.barh(middle, 1.8, height, color="white", edgecolor=GREY)
        ax.text(0.9, middle, name, ha="center", va="center")
    ax.set_axis_off()
    return finish(ax, xlim=(-0.05, 10), ylim=(3.4, -0.4))


def boundary(leaves: pd.DataFrame, multiplier: float, ax: Axes | None = None) -> Axes:
    """Each leaf's label rate `r` against its mean `u`, and the line above which it is accepted.

    A mark's area shows the leaf's `people`. Leaves are named where the index is text.
    """
    ax = axes(ax, size=(6.8, 3.9))
    accepted = leaves["r"] - multiplier * leaves["u"] > 0.5
    area = 15 + 1200 * leaves["people"] / leaves["people"].sum()
    kinds = [("accepted", accepted, GREEN, "o"), ("refused", ~accepted, PURPLE, "s")]
    for name, rows, colour, marker in kinds:
        style: dict = {"color": colour, "marker": marker, "alpha": 0.7}
        ax.scatter(leaves["u"][rows], leaves["r"][rows], area[rows], **style)
        ax.scatter([], [], label=name, **style)
    for name, u, r, size in zip(leaves.index, leaves["u"], leaves["r"], area, strict=True):
        if isinstance(name, str):
            beside: dict = {"xytext": (3 + size**0.5 / 2, 0), "textcoords": "offset points"}
            ax.annotate(literal(name), (u, r), va="center", size="small", **beside)
    ax.axline((0, 0.5), slope=multiplier, color=GREY, label=f"r − λu = ½, at λ = {multiplier:g}")
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.17), ncols=3)
    ax.set_xlabel("mean u of the leaf (below 0: too many women; above 0: too many men)")
    xlim = leaves["u"].min() - 0.4, leaves["u"].max() + 1
    return finish(ax, xlim=xlim, ylim=(-0.08, 1.08), ylabel="label rate r of the leaf")


def _arrow(ax: Axes, start: tuple[float, float], end: tuple[float, float]) -> None:
    ax.annotate("", end, start, arrowprops={"arrowstyle": "->", "color": GREY})
