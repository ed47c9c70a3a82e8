"""Grow a tree best-first, and send rows down it."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from fairkit.encoders.binning import BinnedTable
from fairkit.encoders.splits import Criterion, Question
from fairkit.encoders.state import storable


class Values(Protocol):
    """What a tree asks its questions of: `values[j]` is column j, with an entry for each row."""

    def __getitem__(self, j: int, /) -> np.ndarray: ...


@storable
@dataclass(frozen=True)
class Nodes:
    """A tree, as the list of its splits in the order in which they were made.

    Node 0 is the root. `splits[m]` is (node, question), and its children are the nodes 2m + 1
    (yes) and 2m + 2 (no). So the tree of k cells is the first k − 1 splits and 2k − 1 nodes.
    """

    splits: list[tuple[int, Question]]
    counts: np.ndarray  # Training rows by [node, label, group].
    typical: np.ndarray  # Median or mode by [node, column].

    def prefix(self, n_cells: int) -> "Nodes":
        """The tree as it stood when it had `n_cells` cells."""
        n_nodes = 2 * n_cells - 1
        return Nodes(self.splits[: n_cells - 1], self.counts[:n_nodes], self.typical[:n_nodes])

    def subtree(self, kept: Iterable[bool]) -> "Nodes":
        """The tree with only the splits that `kept` marks, as far as they can be reached."""
        splits, new_number = [], {0: 0}
        for m, ((node, question), keep) in enumerate(zip(self.splits, kept, strict=True)):
            if keep and node in new_number:
                splits.append((new_number[node], question))
                new_number |= {2 * m + 1: len(new_number), 2 * m + 2: len(new_number) + 1}
        return Nodes(splits, self.counts[list(new_number)], self.typical[list(new_number)])

    def leaves(self) -> list[int]:
        """The node of each leaf, from left to right."""
        leaves = [0]
        for m, (node, _) in enumerate(self.splits):
            at = leaves.index(node)
            leaves[at : at + 1] = [2 * m + 1, 2 * m + 2]
        return leaves

    def leaf_cells(self) -> np.ndarray:
        """The cell of each leaf, from left to right."""
        return np.arange(len(self.splits) + 1)

    def cell_counts(self) -> np.ndarray:
        """Training rows by [cell, label, group]."""
        return self.counts[self.leaves()]

    def members(self, values: Values) -> list[np.ndarray]:
        """For each node, the positions of the rows that reach it."""
        members = [np.arange(len(values[0]))]
        for node, question in self.splits:
            members += _divide(members[node], question, values)
        return members

    def apply(self, values: Values) -> np.ndarray:
        """The cell of each row."""
        members = self.members(values)
        cells = np.empty_like(members[0])
        for cell, node in zip(self.leaf_cells(), self.leaves(), strict=True):
            cells[members[node]] = cell
        return cells


def grow(
    table: BinnedTable, max_cells: int, criterion: Criterion, *, typical_values: bool = True
) -> Nodes:
    """Split the leaf that gains most, until there are `max_cells` leaves or no split gains."""
    rows = table.rows
    splits: list[tuple[int, Question]] = []
    node_counts: list[np.ndarray] = []
    typical: list[np.ndarray] = []
    # The leaves that could be split, as a heap with the largest gain on top.
    waiting: list[tuple[float, int, Question, np.ndarray, np.ndarray]] = []

    def add_leaf(members: np.ndarray, counts: np.ndarray) -> None:
        node = len(node_counts)
        node_counts.append(counts[:, :, : table.start[1]].sum(axis=2))
        typical.append(table.typical(members, counts) if typical_values else np.zeros(0))
        large_enough = len(members) >= 2 * criterion.min_cell_size
        if large_enough and (best := criterion.best_split(table, counts)):
            gain, question = best
            heapq.heappush(waiting, (-gain, node, question, members, counts))

    everyone = np.arange(len(rows.label))
    add_leaf(everyone, table.count(everyone))
    while waiting and len(splits) + 1 < max_cells:
        _, node, question, members, counts = heapq.heappop(waiting)
        splits.append((node, question))
        yes, no = _divide(members, question, rows.values)
        # Count the smaller child only: the larger one is the rest of the parent.
        yes_counts = table.count(yes) if len(yes) <= len(no) else counts - table.count(no)
        add_leaf(yes, yes_counts)
        add_leaf(no, counts - yes_counts)
    return Nodes(splits, np.array(node_counts), np.array(typical))


def _divide(members: np.ndarray, question: Question, values: Values) -> list[np.ndarray]:
    passes = question.passes(values[question.column].take(members))
    return [members.compress(passes), members.compress(~passes)]
