"""A fair tree or a rule encoder as an outline, with each cell's labels and groups beside it."""

import textwrap
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from fairkit.encoders import FairTree, RuleEncoder
from fairkit.encoders.rules import condition
from fairkit.plots.style import GREY, PALETTE, axes, finish, literal
from fairkit.support import checks

MAX_CELLS = 50
# A figure this wide, in inches, is about 600 pixels wide, so a narrow page need not shrink it.
WIDTH = 6.8
# The left edges of the three columns, the width of a bar, and the indent of one level.
_CELL, _LABEL, _GROUPS, _BAR, _INDENT = 0.655, 0.74, 0.875, 0.125, 0.02
_CHARACTERS = 58  # They fit on a line before the first column.
_TEXT: dict[str, Any] = {"va": "center", "fontsize": 9}
_OVER_THE_DOTS = {"color": "white", "pad": 1}


def outline(tree: FairTree | RuleEncoder, ax: Axes | None = None) -> Axes:
    """An entry for each node. A leaf's bars show its training rows by label and by group.

    Where leaves share a cell, the cells follow below: they are balanced, though the leaves are not.
    A condition is cut short after three lines; `tree.describe()` has it in full.
    """
    checks.within_limit(tree.n_cells_, MAX_CELLS, "cells to draw", "Draw tree.prune(20).")
    nodes, entries = tree.nodes_, list(_entries(tree))
    merged = list(tree.cell_counts_) if tree.n_cells_ < len(nodes.leaves()) else []
    tree_lines = sum(len(text) for _, _, text in entries)
    n_lines = tree_lines + (len(merged) and len(merged) + 1)
    ax = axes(ax, size=(WIDTH, 0.9 + 0.2 * n_lines))
    cell_of = dict(zip(nodes.leaves(), nodes.leaf_cells(), strict=True))

    line, ends = 0, {}  # For each depth, the lower edge of its latest entry.
    for node, depth, text in entries:
        x, ends[depth] = _INDENT * depth, line + len(text) - 0.5
        if depth:
            ax.plot([x - 0.014, x - 0.014, x - 0.004], [ends[depth - 1], line, line], GREY, lw=0.8)
        for below, words in enumerate(text):
            ax.text(x, line + below, literal(words), bbox=_OVER_THE_DOTS, **_TEXT)
        if node in cell_of:
            ax.plot([x, _CELL - 0.01], [line, line], ":", color="#BBBBBB", lw=0.8)
            ax.text(_CELL, line, f"cell {cell_of[node]}", **_TEXT)
        if node in cell_of or node == 0:
            _bars(ax, line, nodes.counts[node])
        line += len(text)

    for cell, counts in enumerate(merged):
        line, share = tree_lines + 1 + cell, counts.sum() / nodes.counts[0].sum()
        title = f"all leaves of cell {cell} ({share:.0%} of rows)"
        ax.text(_LABEL - 0.01, line, title, ha="right", weight="bold", **_TEXT)
        _bars(ax, line, counts)

    if merged:  # Everybody's mix, to hold the leaves and the cells against.
        edges = nodes.counts[0].sum(axis=0).cumsum()[:-1] / nodes.counts[0].sum()
        ax.vlines(_GROUPS + _BAR * edges, -0.4, n_lines - 0.6, "black", lw=0.6)

    label = literal(f"share with\nlabel {tree.classes_[-1]}")
    ax.text(_LABEL + _BAR, -1.5, label, ha="right", weight="bold", **_TEXT)
    ax.text(_GROUPS + _BAR, -1.5, "mix of\ngroups", ha="right", weight="bold", **_TEXT)
    keys = [
        Patch(color=PALETTE[n % len(PALETTE)], label=literal(group))
        for n, group in enumerate(tree.groups_)
    ]
    ax.legend(handles=keys, loc="upper right", bbox_to_anchor=(1, 0), ncols=min(len(keys), 5))
    ax.set_axis_off()
    return finish(ax, xlim=(0, 1.005), ylim=(n_lines - 0.4, -2.5))


def _entries(
    tree: FairTree | RuleEncoder, node: int = 0, depth: int = 0, answer: str = "everyone"
) -> Iterator[tuple[int, int, list[str]]]:
    """(The node, its depth, its lines of text) for `node` and all below it, "yes" before "no"."""
    room = max(20, _CHARACTERS - 2 * depth)
    text = textwrap.wrap(answer, room, max_lines=3, placeholder=" …", break_on_hyphens=False)
    yield node, depth, text
    for m, (parent, question) in enumerate(tree.nodes_.splits):
        if parent == node:
            column = tree._inputs()[question.column]
            yes, no = (condition(column, [(question, passed)]) for passed in (True, False))
            if column.is_category and len(question.categories) > 1:
                no = f"any other {column.name}"
            yield from _entries(tree, 2 * m + 1, depth + 1, yes)
            yield from _entries(tree, 2 * m + 2, depth + 1, no)


def _bars(ax: Axes, line: int, counts: np.ndarray) -> None:
    """One node's bars, from its training rows by [label, group]."""
    rate = counts[1].sum() / counts.sum()
    ax.barh(line, [_BAR, _BAR * rate], 0.75, left=_LABEL, color=["#EEEEEE", "#AAAAAA"])
    ax.text(_LABEL + 0.004, line, f"{rate:.0%}", **_TEXT)
    widths = _BAR * counts.sum(axis=0) / counts.sum()
    ax.barh(line, widths, 0.75, left=_GROUPS + widths.cumsum() - widths, color=PALETTE)
