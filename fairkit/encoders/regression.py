"""An ordinary regression tree on a target that depends only on a row's label and group.

Both its growth and its pruning charge for the length of a question, so that its rules stay short.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from fairkit.encoders.binning import BinnedTable
from fairkit.encoders.columns import Column, Rows
from fairkit.encoders.growth import Nodes
from fairkit.encoders.headings import Headings
from fairkit.encoders.rules import category_name
from fairkit.encoders.splits import Candidates, Orderings, Question

_UNNAMED = 10**6  # The length of a name that no question may use.
_QUESTION_LENGTH = 60  # About how many characters a question adds to the rules, beside its names.


@dataclass(frozen=True)
class SquaredError:
    """The criterion for `target[label, group]`. No question names over `longest` characters.

    `lengths` has the characters that it takes to name each bin.
    """

    target: np.ndarray
    lengths: np.ndarray
    min_cell_size: int
    per_question: float = 0
    per_character: float = 0
    longest: float = _UNNAMED - 1

    @classmethod
    def for_rules(
        cls, target: np.ndarray, lengths: np.ndarray, totals: np.ndarray, page: int
    ) -> "SquaredError":
        """With costs for rules of `page` characters, on `totals[label, group]` training rows."""
        n, fairness_term = totals.sum(), target - [[0], [1]]
        of_target, of_fairness = _variance(target, totals), _variance(fairness_term, totals)
        return cls(
            target,
            lengths,
            min_cell_size=int(np.clip(n // 100, 1, 10)),
            # By chance alone a split gains a few times the variance. One that only fits chance in
            # the groups is worse than useless: it makes the training gap look smaller than it is.
            per_question=2 * of_target + 6 * of_fairness,
            # A page full of names must take 0.007 off the mean squared error, and beat chance.
            per_character=max(0.007 * n / page, of_target / 8),
            longest=min(page / 3, _UNNAMED - 1),
        )

    def best_split(self, table: BinnedTable, counts: np.ndarray) -> tuple[float, Question] | None:
        """The split that gains most after paying for its words. It names the shorter side."""
        splits = Candidates(table, counts, self)
        lengths = self.lengths[splits.order]
        of_run = np.bincount(splits.run, weights=lengths)
        run = splits.run[splits.ends]
        right = of_run.cumsum()[run] - lengths.cumsum()[splits.ends]
        left = of_run[run] - right
        named = np.minimum(left, right)
        cost = self.per_question + self.per_character * named
        gains = splits.gains(self._impurity) - np.where(named <= self.longest, cost, np.inf)
        return splits.best(gains, np.where(left == right, splits.left_is_smaller, left < right))

    def _impurity(self, counts: np.ndarray) -> np.ndarray:
        # Σ (z − mean)² = Σ z² − (Σ z)² / n, and no split changes the first term
        return -(np.tensordot(self.target, counts, axes=2) ** 2) / counts.sum(axis=(0, 1))

    def orderings(self, table: BinnedTable, counts: np.ndarray, bins: np.ndarray) -> Orderings:
        """By mean target, downwards and upwards. A category too rare to pay for its name is late.

        So rare categories are pooled on the side that the question does not name.
        """
        sizes, sums = counts.sum(axis=(0, 1)), np.tensordot(self.target, counts, axes=2)
        lead = sums - sizes * sums.sum() / max(sizes.sum(), 1)
        # Naming a category gains about its lead times a third, a usual difference between sides.
        cost = 3 * self.per_character * self.lengths[bins]
        column = table.column_of[bins]
        return [np.lexsort([(cost - sign * lead) / sizes, column]) for sign in (1, -1)]


def name_lengths(table: BinnedTable) -> np.ndarray:
    """For each bin, the characters that it takes in a list of categories. A number's takes none."""
    lengths = np.zeros(table.start[-1])
    for column, own in zip(table.rows.columns, np.split(lengths, table.start[1:-1]), strict=True):
        if column.is_category:
            own[:] = [len(category_name(column, code)) + 2 for code in range(len(own))]
        if isinstance(column, Headings):
            own[-1] = _UNNAMED  # Whatever has no known heading.
    return lengths


def question_costs(tree: Nodes, columns: list[Column]) -> np.ndarray:
    """What each split must at least be worth, in rows: three, and more for a list of names."""
    questions = [question for _, question in tree.splits]
    names = [[category_name(columns[q.column], code) for code in q.categories] for q in questions]
    return 3 * (1 + np.array([len(", ".join(each)) for each in names]) / _QUESTION_LENGTH)


def pruned(tree: Nodes, worth: np.ndarray, costs: np.ndarray) -> Nodes:
    """The subtree with the most `worth` in its leaves, less the `costs` of its splits."""
    best, kept = worth.copy(), np.zeros(len(costs), dtype=bool)
    for m, (node, _) in reversed(list(enumerate(tree.splits))):
        if_split = best[2 * m + 1] + best[2 * m + 2] - costs[m]
        kept[m], best[node] = if_split > best[node], max(if_split, best[node])
    return tree.subtree(kept)


def with_round_thresholds(tree: Nodes, rows: Rows) -> Nodes:
    """`tree` with the shortest thresholds that divide the training `rows` in the same way."""
    distinct = cache(lambda j: np.unique(rows.values[j]))
    splits = []
    for node, question in tree.splits:
        if question.threshold is not None and rows.columns[question.column].kind == "number":
            low, values = question.threshold, distinct(question.column)
            high = float(values[values.searchsorted(low, side="right")])  # It may be NaN.
            tried = (float(f"{x:.{n}g}") for n in range(1, 12) for x in (low, low / 2 + high / 2))
            question = replace(question, threshold=next((x for x in tried if low <= x < high), low))
        splits.append((node, question))
    return replace(tree, splits=splits)


def _variance(values: np.ndarray, counts: np.ndarray) -> float:
    return float(np.cov(values.ravel(), fweights=counts.ravel()))
