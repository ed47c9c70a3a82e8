"""Diagrams of a process, and of a split of rows."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import FancyBboxPatch, Rectangle

from fairkit.plots.style import BLUE, GREY, PALETTE, SIZE, axes, finish, literal

_LINE = 62  # About as many characters as fit across a figure.
_ARROW = {"arrowstyle": "-|>", "color": GREY, "shrinkA": 0, "shrinkB": 0}


def flow(steps: Sequence[str], repeat: str | None = None, ax: Axes | None = None) -> Axes:
    """Up to five boxes, joined by arrows. `repeat` labels an arrow from the last to the first."""
    ax = axes(ax, (SIZE[0], 1.7 if repeat else 1.2))
    for n, step in enumerate(steps):
        box = FancyBboxPatch((n + 0.12, 0), 0.76, 1, "round,pad=0.03", ec=BLUE)
        box.set_facecolor(to_rgba(BLUE, 0.12))
        ax.add_patch(box)
        ax.text(n + 0.5, 0.5, _wrapped(step, 1 / len(steps)), ha="center", va="center")
        if n:
            ax.annotate("", (n + 0.09, 0.5), (n - 0.09, 0.5), arrowprops=_ARROW)
    if repeat:
        last = len(steps) - 0.5
        ax.plot([last, last, 0.5], [-0.04, -0.25, -0.25], color=GREY, linewidth=1)
        ax.annotate("", (0.5, -0.04), (0.5, -0.25), arrowprops=_ARROW)
        ax.text(len(steps) / 2, -0.32, literal(repeat), ha="center", va="top")
    ax.set_axis_off()
    return finish(ax, xlim=(0, len(steps)), ylim=(-0.55 if repeat else -0.08, 1.08))


def row_split(parts: Mapping[str, float], uses: Sequence[str] = (), ax: Axes | None = None) -> Axes:
    """A bar of all rows, cut into named `parts` of these sizes. `uses` says what each is for."""
    ax = axes(ax, (SIZE[0], 1.7 if uses else 1.0))
    shares = np.array(list(parts.values())) / sum(parts.values())
    starts = shares.cumsum() - shares
    digits = 0 if np.round(100 * shares).sum() == 100 else 1  # so that the shares add up
    for n, (name, start, share) in enumerate(zip(parts, starts, shares, strict=True)):
        colour, middle = PALETTE[n], start + share / 2
        ax.add_patch(Rectangle((start, 0), share, 1, fc=to_rgba(colour, 0.2), ec=colour))
        label = f"{_wrapped(name, share)}\n{share:.{digits}%}"
        ax.text(middle, 0.5, label, ha="center", va="center")
        if uses:
            ax.text(middle, -0.12, _wrapped(uses[n], share * 1.2), ha="center", va="top")
    ax.set_axis_off()
    return finish(ax, xlim=(-0.01, 1.01), ylim=(-1 if uses else -0.05, 1.05))


def _wrapped(text: str, share_of_width: float) -> str:
    width = max(int(_LINE * share_of_width), 1)
    lines = [textwrap.fill(line, width, break_long_words=False) for line in text.split("\n")]
    return literal("\n".join(lines))
