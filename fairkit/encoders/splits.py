"""FairGini, and the search for the split of one leaf that lowers it most.

This search is written for speed. `fairkit.reference.tree` has the same search in plain loops, and
is the one to read first. Counts are indexed [label, group, ...], where the last axis runs over bins
or candidate splits.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from fairkit.encoders.binning import BinnedTable
from fairkit.encoders.state import storable

# A smaller gain than this, per row of the leaf, is rounding error.
_NO_GAIN = 1e-12

Orderings = Iterable[np.ndarray]


@storable
@dataclass(frozen=True)
class Question:
    """A test on one column: at most `threshold`, or among the codes in `categories`.

    Rows that pass go left. So a missing number and an unseen category always go right.
    """

    column: int
    threshold: float | None = None
    categories: tuple[int, ...] = ()

    def passes(self, values: np.ndarray) -> np.ndarray:
        if self.threshold is not None:
            return values <= self.threshold
        listed = np.zeros(max(self.categories) + 2, dtype=bool)
        listed[list(self.categories)] = True
        return listed.take(values, mode="clip")


class Criterion(Protocol):
    """What makes a split good."""

    @property
    def min_cell_size(self) -> int:
        """The fewest rows on either side."""

    def orderings(self, table: BinnedTable, counts: np.ndarray, bins: np.ndarray) -> Orderings:
        """The orders in which to try these `bins` of categories, which have these `counts`."""

    def best_split(self, table: BinnedTable, counts: np.ndarray) -> tuple[float, Question] | None:
        """(gain, question) of the best split of a leaf with these counts, or None if none gains."""


def weighted_fair_gini(counts: np.ndarray, gamma: float, conditions: list[list[int]]) -> np.ndarray:
    """rows × FairGini, where FairGini = (1 − γ) Gini_y + γ (0.5 − Gini_s).

    For G groups, Gini_s is 1 − Σ q² and the 0.5 becomes 1 − 1/G. The fairness term counts only
    the rows that the metric conditions on, and is weighted by their number.
    """
    negatives, positives = counts.sum(axis=1)
    # n Gini_y = n · 2 p (1 − p)
    impurity = (1 - gamma) * 2 * negatives * positives / np.maximum(negatives + positives, 1)
    for labels in conditions:
        by_group = sum(counts[label] for label in labels)
        n = np.sum(by_group, axis=0)
        # n ((1 − 1/G) − Gini_s) = n (Σ q² − 1/G)
        impurity += gamma * (np.sum(by_group**2, axis=0) / np.maximum(n, 1) - n / counts.shape[1])
    return impurity


def category_orderings(counts: np.ndarray, column: np.ndarray) -> Iterator[np.ndarray]:
    """The orders in which to try the categories, for all categorical columns at once.

    `column` gives each category's column, ascending, and no order mixes columns. For q = 1, 2 and
    4: cut a column's categories into q equal parts by their share of a group, sort each part by
    its share of positive labels, and take one from each part in turn. A prefix of that order then
    holds similar labels, but a mix of the groups.
    """
    by_group = counts.sum(axis=0)
    sizes = by_group.sum(axis=0)
    # A share is at most 1, so adding 2 × column keeps each column's categories together.
    by_label = np.argsort(2 * column + counts[1].sum(axis=0) / sizes, kind="stable")
    yield by_label  # q = 1

    place, n_categories = _places(column), np.bincount(column)[column]
    # With two groups, the share of one says everything about the other.
    for members in by_group[1:] if len(by_group) == 2 else by_group:
        rank = np.empty_like(place)
        rank[np.argsort(2 * column + members / sizes, kind="stable")] = place
        for q in (2, 4):
            part = column * q + rank * q // n_categories
            in_parts = by_label[np.argsort(part[by_label], kind="stable")]
            turn = _places(part[in_parts])
            yield in_parts[np.argsort(column * len(column) + turn, kind="stable")]


@dataclass(frozen=True)
class FairGini:
    """FARE's criterion. `conditions` lists the labels inside which groups are compared."""

    gamma: float
    conditions: list[list[int]]
    min_cell_size: int

    def best_split(self, table: BinnedTable, counts: np.ndarray) -> tuple[float, Question] | None:
        """(gain, question) of the best split of a leaf with these counts, or None if none gains."""
        splits = Candidates(table, counts, self)
        gains = splits.gains(lambda sides: weighted_fair_gini(sides, self.gamma, self.conditions))
        # A question names the side with fewer rows, so that an unseen category goes with most.
        names_left = splits.left_is_smaller
        if (pooled := table.pooled[splits.order]).any():
            # Pooled categories all stay on the right, and are never named.
            gains[pooled[splits.ends]] = -np.inf
            names_left = names_left | np.isin(splits.run[splits.ends], splits.run[pooled])
        return splits.best(gains, names_left)

    def orderings(self, table: BinnedTable, counts: np.ndarray, bins: np.ndarray) -> Orderings:
        orderings = category_orderings(counts, table.column_of[bins])
        if not table.pooled.any():
            return orderings
        place = 2 * table.column_of[bins] + table.pooled[bins]  # They come last in their column.
        return (order[np.argsort(place[order], kind="stable")] for order in orderings)


class Candidates:
    """The splits of a leaf with these `counts` that leave enough rows on either side.

    `order` is a chain of runs, each one column's bins in one order, and `run` numbers them.
    Candidate i sends the bins from the start of a run up to `order[ends[i]]` to the left.
    """

    def __init__(self, table: BinnedTable, counts: np.ndarray, criterion: Criterion) -> None:
        occupied = counts.any(axis=(0, 1))
        numbers = np.flatnonzero(occupied & ~table.is_category)
        categories = np.flatnonzero(occupied & table.is_category)
        orders = criterion.orderings(table, counts.take(categories, axis=2), categories)
        self.order = np.concatenate([numbers, *(categories[order] for order in orders)])

        # A run holds each of the leaf's n rows once. So one cumulative sum serves all runs: a bin
        # is in run r if the sum is above r n and at most (r + 1) n, and r whole leaves come off.
        self.table, self.leaf = table, counts[:, :, : table.start[1]].sum(axis=2, keepdims=True)
        running, n = counts.take(self.order, axis=2).cumsum(axis=2), self.leaf.sum()
        total = running.sum(axis=(0, 1))
        self.run = (total - 1) // n
        n_left = total - self.run * n
        self.ends = np.flatnonzero(np.minimum(n_left, n - n_left) >= criterion.min_cell_size)
        self.left = running.take(self.ends, axis=2) - self.run[self.ends] * self.leaf
        self.left_is_smaller = 2 * n_left[self.ends] <= n

    def gains(self, impurity: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """The leaf's rows × impurity, less that of each candidate's two sides."""
        sides = np.concatenate([self.leaf, self.left, self.leaf - self.left], axis=2, dtype=float)
        scores, n = impurity(sides), len(self.ends)
        return scores[0] - scores[1 : n + 1] - scores[n + 1 :]

    def best(self, gains: np.ndarray, names_left: np.ndarray) -> tuple[float, Question] | None:
        """The largest gain and its question, which names the left categories or else the right."""
        if gains.max(initial=0) <= _NO_GAIN * self.leaf.sum():
            return None
        i, table = gains.argmax(), self.table
        end = self.ends[i]
        j = int(table.column_of[self.order[end]])
        if j in table.edges:
            threshold = table.edges[j][self.order[end] - table.start[j]]
            return float(gains[i]), Question(j, threshold=float(threshold))
        first, last = np.searchsorted(self.run, [self.run[end], self.run[end] + 1])
        named = self.order[first : end + 1] if names_left[i] else self.order[end + 1 : last]
        codes = np.sort(named - table.start[j])
        return float(gains[i]), Question(j, categories=tuple(codes.tolist()))


def _places(ascending: np.ndarray) -> np.ndarray:
    """Each entry's place among its equals: [4, 4, 4, 7, 7] gives [0, 1, 2, 0, 1]."""
    sizes = np.bincount(ascending)
    return np.arange(len(ascending)) - (sizes.cumsum() - sizes)[ascending]
