"""Put a tree's leaves into a few cells, so that the cells are balanced though the leaves are not.

Counts are indexed [leaf or cell, label, group]. Good cells have a low error rate, and a low Gini
impurity, which rewards cells that also rank people. Their total variation must be at most `gap`.
"""

import itertools
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from fairkit.encoders.growth import Nodes
from fairkit.encoders.state import storable

# The search is repeated with these weights on what breaks a constraint. A small weight lets it
# pass through cells that are too unfair, on the way to better ones. The last forbids them.
_PENALTIES = (0.1, 0.3, 1, 3, 10, 1e6)
_ROUNDING = 1e-12


@storable
@dataclass(frozen=True)
class MergedNodes(Nodes):
    """A tree whose leaves, from left to right, belong to the `cells`."""

    cells: np.ndarray

    @classmethod
    def joined(cls, tree: Nodes, cells: np.ndarray) -> "MergedNodes":
        """`tree` without the splits whose leaves all belong to one cell."""
        below = {leaf: {cell} for leaf, cell in zip(tree.leaves(), cells, strict=True)}
        for m, (node, _) in reversed(list(enumerate(tree.splits))):
            below[node] = below[2 * m + 1] | below[2 * m + 2]
        kept = [len(below[node]) > 1 for node, _ in tree.splits]
        small = tree.subtree(kept)
        # `subtree` keeps the order of the nodes: the root, and the children of each kept split.
        old = [0, *(2 * m + side for m, keep in enumerate(kept) if keep for side in (1, 2))]
        cells = np.array([min(below[old[leaf]]) for leaf in small.leaves()])
        return cls(small.splits, small.counts, small.typical, cells)

    def cell_counts(self) -> np.ndarray:
        return _by_cell(super().cell_counts(), self.cells, self.cells.max() + 1)

    def leaf_cells(self) -> np.ndarray:
        return self.cells


class Merger:
    """The search for the cell of each leaf, for training rows with these `totals` [label, group].

    There is a comparison for each pair of groups, in each of the metric's `conditions`. The labels
    are weighted so that a cell does best to give label 1 where its share of that is above `cut`.
    A cell has at least `fewest` rows.
    """

    def __init__(
        self, totals: np.ndarray, conditions: list[list[int]], gap: float, fewest: int, cut: float
    ) -> None:
        self.n, self.gap, self.weights = totals.sum(), gap, 2 * np.array([cut, 1 - cut])
        self.smallest = min(fewest, self.n) / self.n
        # terms[comparison, label, group] is what one row adds to the gap of a set that holds it:
        # 1/n_a for a row of group a, and −1/n_b for a row of group b.
        terms = []
        for labels in conditions:
            sizes = totals[labels].sum(axis=0)
            for a, b in itertools.combinations(np.flatnonzero(sizes), 2):
                terms.append(np.zeros(totals.shape))
                terms[-1][labels, a], terms[-1][labels, b] = 1 / sizes[a], -1 / sizes[b]
        self.terms = np.array(terms or [np.zeros(totals.shape)])

    def payoffs(self, leaves: np.ndarray, n_cells: int) -> np.ndarray:
        """payoffs[cell, label, group]: minus a row's loss in a cell, less λ u(s) for each gap.

        The λ are the Lagrange multipliers of a linear program, in which a leaf may be shared
        among cells. Cell c predicts the label rate v_c. As in k-means, we solve for evenly spread
        rates, move each rate to that of its cell's rows, and solve again.
        """
        k, (n_leaves, n_gaps) = n_cells, (len(leaves), len(self.terms))
        # The variables are x[cell, leaf], the share of the leaf that goes to the cell, and
        # t[cell, comparison] ≥ max(the cell's gap, 0). A total variation is the sum of t.
        gaps = sparse.kron(sparse.eye(k), totals_of(self.terms, leaves))
        t_sums, x_sums = (sparse.hstack([sparse.eye(size)] * k) for size in (n_gaps, n_leaves))
        constraints = {
            "A_ub": sparse.bmat([[gaps, -sparse.eye(k * n_gaps)], [None, t_sums]]),
            "b_ub": np.r_[np.zeros(k * n_gaps), np.full(n_gaps, self.gap)],
            "A_eq": sparse.hstack([x_sums, sparse.csr_array((n_leaves, k * n_gaps))]),
            "b_eq": np.ones(n_leaves),
        }
        y, v = np.indices(leaves.shape[1:])[0], np.linspace(0, 1, k)[:, None, None]
        for _ in range(1 if k <= 2 else 2):
            # loss = (error + 2 (y − v)²) / 3, and the mean of 2 (y − v)² is the Gini impurity
            loss = self.weights[y] * ((y != (v > 0.5)) + 2 * (y - v) ** 2) / 3
            costs = np.r_[totals_of(loss, leaves).ravel() / self.n, np.zeros(k * n_gaps)]
            best = linprog(costs, **constraints)
            by_label = best.x[: k * n_leaves].reshape(k, -1) @ leaves.sum(axis=2)
            negatives, positives = (self.weights * by_label).T
            v = (positives[:, None, None] + v) / ((negatives + positives)[:, None, None] + 1)
        multipliers = -best.ineqlin.marginals[: k * n_gaps].reshape(k, n_gaps)
        return -loss - self.n * np.tensordot(multipliers, self.terms, axes=1)

    def cells(self, leaves: np.ndarray, payoffs: np.ndarray) -> np.ndarray:
        """The cell of each leaf, with the cells numbered by their share of label 1."""
        cells, summaries = totals_of(payoffs, leaves).argmax(axis=0), self._summaries(leaves)
        for penalty in _PENALTIES:
            cells = self._descend(summaries, cells, len(payoffs), penalty)
        # A single cell is always fair enough, so it stands in where the search has failed.
        cells = min(0 * cells, cells, key=lambda c: self.loss(_by_cell(leaves, c, len(payoffs))))
        cells = np.unique(cells, return_inverse=True)[1]
        by_label = _by_cell(leaves, cells, cells.max() + 1).sum(axis=2)
        return (by_label[:, 1] / by_label.sum(axis=1)).argsort(kind="stable").argsort()[cells]

    def loss(self, cells: np.ndarray) -> float:
        """Error rate + Gini impurity of cells with these counts, if they meet the constraints."""
        parts = self._parts(self._summaries(cells)).sum(axis=0)
        return round(float(parts[0]), 9) if self._excess(parts) == 0 else np.inf

    def _descend(self, leaves: np.ndarray, cells: np.ndarray, k: int, penalty: float) -> np.ndarray:
        """Move a leaf, or swap two, while that lowers the loss. `leaves` are their summaries."""
        n_leaves = len(leaves)
        # Each cell gets an empty leaf, so that a move is a swap too.
        leaves = np.vstack([leaves, np.zeros((k, leaves.shape[1]))])
        pairs = np.array(np.triu_indices(n_leaves, 1, len(leaves)))
        while True:
            cells = np.append(cells[:n_leaves], np.arange(k))
            i, j = pairs[:, cells[pairs[0]] != cells[pairs[1]]]
            by_cell, moved = _by_cell(leaves, cells, k), leaves[i] - leaves[j]
            parts = self._parts(by_cell)
            now = parts.sum(axis=0)
            after = now - parts[cells[i]] - parts[cells[j]]
            after += self._parts(by_cell[cells[i]] - moved) + self._parts(by_cell[cells[j]] + moved)
            gains = now[0] - after[:, 0] + penalty * (self._excess(now) - self._excess(after))
            if gains.max(initial=0) < 1e-7:
                return cells[:n_leaves]
            swap = [i[gains.argmax()], j[gains.argmax()]]
            cells[swap] = cells[swap[::-1]]

    def _summaries(self, counts: np.ndarray) -> np.ndarray:
        """What adds up from leaves to cells: the share of each label, and then each gap."""
        return np.hstack([counts.sum(axis=2) / self.n, totals_of(counts, self.terms)])

    def _parts(self, summaries: np.ndarray) -> np.ndarray:
        """What adds up over cells: the loss, the rows that a small cell lacks, and each ½ |gap|."""
        size = summaries[:, 0] + summaries[:, 1]
        negatives, positives = self.weights[0] * summaries[:, 0], self.weights[1] * summaries[:, 1]
        gini = 2 * negatives * positives / np.maximum(negatives + positives, _ROUNDING)
        lacking = np.maximum(np.minimum(size, self.smallest - size) - _ROUNDING, 0)
        loss = np.minimum(negatives, positives) + gini
        return np.column_stack([loss, lacking, np.abs(summaries[:, 2:]) / 2])

    def _excess(self, parts: np.ndarray) -> np.ndarray:
        return parts[..., 1] + np.maximum(parts[..., 2:] - self.gap - _ROUNDING, 0).sum(axis=-1)


def totals_of(per_row: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """totals[a, b]: the sum of `per_row[a, label, group]` over the rows in `counts[b]`."""
    return per_row.reshape(len(per_row), -1) @ counts.reshape(len(counts), -1).T


def _by_cell(leaves: np.ndarray, cells: np.ndarray, n_cells: int) -> np.ndarray:
    return np.tensordot(cells == np.arange(n_cells)[:, None], leaves, axes=1)
