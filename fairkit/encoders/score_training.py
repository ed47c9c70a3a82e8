"""How a `ScoreEncoder` chooses its cells: one decision with λ solved for, or a fair tree."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from fairkit.encoders.binning import BinnedTable
from fairkit.encoders.columns import Column, Rows
from fairkit.encoders.growth import Nodes, grow
from fairkit.encoders.multipliers import Balance, Path, Step, least_that, total_gap
from fairkit.encoders.score_columns import ScoreColumns
from fairkit.encoders.splits import FairGini, Question

_LIMITS = [0, *np.geomspace(0.002, 1, 16)]  # The values of Λ.
_WIDTHS = 0.04, 0.004  # Of the step from refusing to accepting: a soft one first, then a sharp one.
_N_COLUMNS, _BEYOND = 32, np.linspace(1.05, 1.5, 10)  # A tree's λ: on the path, and past its end.


@dataclass(frozen=True)
class Training:
    """The training rows and their scores. A fit gives (nodes, each column's λ)."""

    rows: Rows
    final: ScoreColumns
    out_of_fold: ScoreColumns
    balance: Balance
    _paths: dict[float, Path] = field(default_factory=dict)
    _tables: dict[float, tuple[BinnedTable, ScoreColumns]] = field(default_factory=dict)

    def decision(self, cut: float, limit: float, fewest: int) -> tuple[Nodes, np.ndarray]:
        """Accept if p_y − λu > `cut`, with the least λ that brings the gap within `limit`."""
        (multipliers,) = self._path(cut).within(limit)
        nodes = self._counted([(0, Question(0, cut))], multipliers)
        return nodes.prefix(2 if nodes.counts.sum(axis=(1, 2)).min() >= fewest else 1), multipliers

    def tree(self, cut: float, max_cells: int, criterion: FairGini) -> tuple[Nodes, np.ndarray]:
        """The fair tree on the columns p_y − λu."""
        if cut not in self._tables:
            self._tables[cut] = self._columns(cut)
        table, scores = self._tables[cut]
        nodes = grow(table, max_cells, criterion, typical_values=False)
        # Each threshold lies midway between its two sides, since the final models differ a little
        # from the out-of-fold ones: at the edge of a cluster, all of it could go the other way.
        members, splits = nodes.members(table.rows.values), []
        for m, (node, question) in enumerate(nodes.splits):
            score = scores[question.column]
            middle = (score[members[2 * m + 1]].max() + score[members[2 * m + 2]].min()) / 2
            splits.append((node, replace(question, threshold=float(middle))))
        counted = self._counted(splits, scores.multipliers)
        # A node that the final models leave empty keeps its out-of-fold counts, to have a rate.
        empty = ~counted.counts.any(axis=(1, 2))
        counted.counts[empty] = nodes.counts[empty]
        return counted, scores.multipliers

    def tree_within(
        self, cut: float, max_cells: int, criterion: FairGini, limit: float
    ) -> tuple[Nodes, np.ndarray]:
        """The tree with the least γ that brings its gap within `limit`."""

        @cache
        def tree(t: float) -> tuple[Nodes, np.ndarray]:
            # Most of what γ does happens close to 1.
            return self.tree(cut, max_cells, replace(criterion, gamma=1 - (1 - t) ** 3))

        return tree(least_that(lambda t: self._gap(*tree(t)) <= limit, steps=6))

    def foreseen(self, nodes: Nodes, multipliers: np.ndarray) -> tuple[np.ndarray, float]:
        """(The training rows' out-of-fold cells, the gap that new rows are expected to have)."""
        cells = nodes.apply(replace(self.out_of_fold, multipliers=multipliers))
        return cells, self._gap(nodes, multipliers)

    def between(self, t: float) -> ScoreColumns:
        """The rows' scores, a share `t` of the way from the folds' models to the final ones."""
        p_y, u = self.balance.between(self.final.p_y, self.out_of_fold.p_y, t)
        return replace(self.final, p_y=p_y, u=list(u))

    def _gap(self, nodes: Nodes, multipliers: np.ndarray) -> float:
        both = (replace(each, multipliers=multipliers) for each in (self.final, self.out_of_fold))
        cells, out_of_fold = map(nodes.apply, both)
        return total_gap(self.balance.gaps(cells, out_of_fold, len(nodes.splits) + 1))

    def _path(self, cut: float) -> Path:
        """The λ of the decision p_y − λu > `cut`, from none to those that close the gaps."""
        if cut not in self._paths:
            decision = self._counted([(0, Question(0, cut))], self.final.multipliers)
            self._paths[cut] = Path(self._solutions(cut), lambda step: self._gap(decision, *step))
        return self._paths[cut]

    def _solutions(self, cut: float) -> Iterator[Step]:
        # To refuse costs nothing, and to accept costs cut − p_y.
        final, folds = (np.array([0 * p, cut - p]) for p in (self.final.p_y, self.out_of_fold.p_y))
        found, widths = np.zeros((2, len(self.final.u))), [w * min(cut, 1 - cut) for w in _WIDTHS]
        for limit in _LIMITS:
            for width in widths if limit else ():
                found = self.balance.solve(final, folds, found, limit, width)
            yield (found[1:] - found[:1],)

    def _counted(self, splits: list[tuple[int, Question]], multipliers: np.ndarray) -> Nodes:
        """The tree with these splits, and the training rows in its nodes as `apply` places them."""
        nothing = np.zeros((2 * len(splits) + 1, 0))
        nodes = Nodes(splits, counts=nothing, typical=nothing)
        members = nodes.members(replace(self.final, multipliers=multipliers))
        return replace(nodes, counts=np.array([self.rows.counts(each) for each in members]))

    def _columns(self, cut: float) -> tuple[BinnedTable, ScoreColumns]:
        path = self._path(cut)
        limits = np.linspace(path.gap(path.within(1)), 0, _N_COLUMNS)
        along = np.vstack([path.within(limit)[0] for limit in limits])
        multipliers = np.vstack([along, np.outer(_BEYOND, along[-1])])
        # A tree can balance the errors of several folds' models of u, which the final ones do not
        # share. Halfway between the two, it overfits neither.
        scores = replace(self.between(0.5 if len(self.final.u) > 1 else 0), multipliers=multipliers)
        levels = [_levels(scores[j]) for j in range(len(multipliers))]
        columns = [Column(j, "number") for j in range(len(levels))]
        return BinnedTable(replace(self.rows, columns=columns, values=levels)), scores


def _levels(score: np.ndarray) -> np.ndarray:
    """Each score's bin, among 254 edges: 190 quantiles, and 64 evenly spaced values.

    With quantiles alone, one bin could hold rows from both sides of a wide empty interval.
    """
    ordered = np.sort(score)
    quantiles = ordered[np.linspace(0, len(score) - 1, 190).astype(int)]
    edges = np.union1d(quantiles, np.linspace(ordered[0], ordered[-1], 64))
    return edges.searchsorted(score).astype(np.uint8)
