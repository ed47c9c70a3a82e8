"""Readable rules that keep the accuracy: an ordinary tree, with its leaves merged into cells.

FairGini asks every leaf to be balanced, which forbids most useful questions. But only the cells
need to be balanced, and a cell can be a union of leaves. So:

1. Grow a regression tree for y − λ u(s), where λ is a Lagrange multiplier for the gap.
2. Prune it to the questions that are worth their words.
3. Put its leaves into cells whose gap on the training rows is small enough.

Here u(s) = s/q(1) − (1 − s)/q(0), so that the mean over everybody of u · [row in A] is the gap of
the set A. With more groups or labels to compare, there is a term λ u for each comparison.

This module is the whole method. `regression.py` has the criterion and the pruning, `merging.py` the
linear program for λ and the search of step 3, and `headings.py` a shorter way to name categories.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
from scipy.special import expit, logit

from fairkit import metrics
from fairkit.encoders import regression
from fairkit.encoders.binning import BinnedTable
from fairkit.encoders.columns import Column, Rows
from fairkit.encoders.growth import Nodes, grow
from fairkit.encoders.headings import Headings
from fairkit.encoders.merging import MergedNodes, Merger, totals_of
from fairkit.encoders.rules import Rules, merged_rules
from fairkit.encoders.search_space import SearchSpace
from fairkit.encoders.tree import TreeEncoder
from fairkit.mobo import Integer, Real
from fairkit.support import checks

N_TREES, GROWN_LEAVES = 6, 128


@dataclass(eq=False, repr=False)
class RuleEncoder(TreeEncoder):
    """Cells that are short lists of rules joined by "or", and hold a similar share of each group.

    The sensitive column is needed for `fit` only, but the rules balance the groups by means of
    features that stand in for it: read them. A cell's representative is the share of its training
    rows with the positive label. Cells are numbered by their share of the last label.

    Parameters
    ----------
    max_cells : int, default 4
        The most cells. Two make a classifier, and more also rank people.
    max_leaves : int, default 32
        The most leaves in the tree, and so the most rules. There are never more than 128.
    training_gap : float, default 0.02
        The largest gap that any classifier on the cells may have on the training rows, from 0
        to 1. It is no certificate: on other rows the gap is usually larger. Hardly any cells
        meet 0 exactly, so that gives a single cell.
    min_cell_size : int, default 100
        The fewest training rows in a cell.
    metric : {"demographic_parity", "equal_opportunity", "equalized_odds"}
        The gap to keep small. Certify with the same one.
    positive : label, optional
        The favourable label, for equal opportunity where the labels do not show it.
    max_characters : int, default 3000
        The longest that the printed rules may be. The default is about a page.
    threshold : float, default 0.5
        The share of the positive label from which it is worth accepting some people. A lower one
        accepts more.

    Examples
    --------
    >>> import fairkit as fk
    >>> split = fk.load("adult").split()
    >>> train = split.train
    >>> rules = fk.RuleEncoder(max_cells=2).fit(train.X, train.y, sensitive_features=train.s)
    >>> rules.score(split.test.X, split.test.y) > 0.83, fk.certify(rules, split).bound < 0.06
    (True, True)
    """

    max_cells: int = 4
    max_leaves: int = 32
    training_gap: float = 0.02
    min_cell_size: int = 100
    metric: str = "demographic_parity"
    positive: Any = None
    max_characters: int = 3000
    threshold: float = 0.5

    kind, title, readable = "rules", "rule encoder", True
    state = ("nodes_", "trees_", "headings_", "decision_cut_")
    fairness_setting = "training_gap"
    family_settings = ("max_cells", "max_leaves", "training_gap", "min_cell_size", "threshold")
    search = SearchSpace(
        {"training_gap": Real(0, 1), "max_leaves": Integer(12, 48, log=True)},
        fixed={"max_cells": 2},
        acquisition="grid",
    )

    def describe(self) -> Rules:
        """Each cell as rules in words. A row is in the cell if it meets any one of them.

        Returns
        -------
        list of str
            An entry for each cell, with a line for each rule. One entry is "everyone else".

        Examples
        --------
        >>> import fairkit as fk
        >>> X, y, s = [[1], [2], [3]] * 200, [1, 0, 1] * 200, ["f", "m"] * 300
        >>> fk.RuleEncoder().fit(X, y, sensitive_features=s).describe()
        cell 0: everyone else
        cell 1: x0 ≤ 1
             or x0 > 2
        A missing number counts as larger than any other.
        """
        self._check_fitted()
        return merged_rules(self.nodes_, self._inputs())

    def _prepare(self, rows: Rows) -> Callable[[float], list[Nodes]]:
        """The trees for a cut, grown once."""
        checks.whole_number("max_characters", self.max_characters, low=100)
        found = {j: each for j, column in enumerate(rows.columns) if (each := Headings.of(column))}
        self.headings_ = list(found.values())
        values = rows.values + [each.of_codes(rows.values[j]) for j, each in found.items()]
        rows = replace(rows, columns=self._inputs(), values=values)
        return cache(partial(self._trees, BinnedTable(rows)))

    def _trees(self, table: BinnedTable, cut: float) -> list[Nodes]:
        """Step 1, for several λ: the right one depends on the tree, and the tree on λ."""
        rows, page, lengths = table.rows, self.max_characters, regression.name_lengths(table)
        totals = rows.counts()
        merger = self._merger(totals, 0, cut)

        # The first target is the label itself. Each tree then tells which λ its own leaves would
        # need to close the gap. That overshoots, so the next target goes a quarter of the way.
        target, trees = np.indices(totals.shape)[0], []
        for _ in range(N_TREES):
            criterion = regression.SquaredError.for_rules(target, lengths, totals, page)
            tree = grow(table, GROWN_LEAVES, criterion, typical_values=False)
            trees.append(regression.with_round_thresholds(tree, rows))
            reject, accept = merger.payoffs(tree.cell_counts(), n_cells=2)
            # accept − reject = 2 (y − λ u(s) − cut)
            target = 0.75 * target + 0.25 * (accept - reject + 2 * cut) / 2
        return trees

    def _fit(self, trees: Callable[[float], list[Nodes]]) -> None:
        self.decision_cut_ = self._cut(self.threshold)
        # Growing takes most of the time, so cuts with about the same log-odds share their trees.
        self.trees_ = trees(float(expit(round(logit(self.decision_cut_)))))
        self._keep(self._pruned())

    def _pruned(self) -> MergedNodes:
        """Steps 2 and 3 for each tree. Of the cells that fit the page, the best win."""
        checks.whole_number("max_cells", self.max_cells, high=checks.MAX_CELLS)
        checks.whole_number("max_leaves", self.max_leaves)
        gap = checks.fraction("training_gap", self.training_gap, ends=True)
        merger = self._merger(self.trees_[0].counts[0], gap, self.decision_cut_)
        searches = [self._ever_smaller(tree, merger) for tree in self.trees_]
        merged = [next(search) for search in searches]
        while True:
            best = np.argmin([merger.loss(nodes.cell_counts()) for nodes in merged])
            if len(repr(merged_rules(merged[best], self._inputs()))) <= self.max_characters:
                return merged[best]
            merged[best] = next(searches[best])

    def _ever_smaller(self, tree: Nodes, merger: Merger) -> Iterator[MergedNodes]:
        """`tree` pruned more and more, each time with its leaves in cells."""
        leaves, most = tree.cell_counts(), self.max_leaves
        payoffs = merger.payoffs(leaves, min(self.max_cells, most, len(leaves)))
        worth = totals_of(payoffs, tree.counts).max(axis=0)  # Each node's, in its best cell.
        costs = regression.question_costs(tree, self._inputs())
        while True:
            small = regression.pruned(tree, worth, costs)
            if len(small.leaves()) <= most:
                yield MergedNodes.joined(small, merger.cells(small.cell_counts(), payoffs))
                most = max(1, int(0.9 * len(small.leaves())))
            costs = 1.1 * costs

    def _merger(self, totals: np.ndarray, gap: float, cut: float) -> Merger:
        conditions = metrics.conditions(self.metric, self.classes_.tolist(), self.positive_)
        min_cell_size = checks.whole_number("min_cell_size", self.min_cell_size)
        return Merger(totals, conditions, gap, min_cell_size, cut)

    def _inputs(self) -> list[Column]:
        return [*self.columns_, *self.headings_]
