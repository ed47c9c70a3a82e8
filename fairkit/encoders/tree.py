"""FARE's encoder: a decision tree whose cells tell much about the label, little about the group."""

import copy
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from fairkit import metrics
from fairkit.encoders.base import CellEncoder
from fairkit.encoders.binning import BinnedTable
from fairkit.encoders.columns import Rows
from fairkit.encoders.growth import Nodes, grow
from fairkit.encoders.rules import Rules, cell_rules
from fairkit.encoders.search_space import SearchSpace
from fairkit.encoders.splits import FairGini
from fairkit.mobo import Integer, Real
from fairkit.support import checks


class TreeEncoder(CellEncoder):
    """An encoder that finds a row's cell by sending it down `nodes_`, a tree."""

    max_cells: int
    nodes_: Nodes

    def prune(self, max_cells: int) -> Self:
        """The encoder that a fit with a smaller `max_cells` would give, without a new fit.

        A score encoder keeps its γ, so its smaller tree is not fitted to `training_gap` again.

        Parameters
        ----------
        max_cells : int
            The most cells, from 1 to this encoder's own `max_cells`.

        Returns
        -------
        encoder
            A new encoder, which needs its own certificate. This one is unchanged.

        Examples
        --------
        >>> import fairkit as fk
        >>> data = fk.load("german")
        >>> tree = fk.FairTree(gamma=0.5).fit(data.X, data.y, sensitive_features=data.s)
        >>> tree.prune(2).n_cells_
        2
        """
        self._check_fitted()
        checks.whole_number("max_cells", max_cells, 1, self.max_cells)
        smaller = copy.copy(self).set_params(max_cells=max_cells)
        smaller._forget_cells()
        smaller._keep(smaller._pruned())
        return smaller._represented()

    def tree_inputs(self, X: Any) -> Any:
        """The columns that the tree's questions refer to. They are the same for a whole `family`.

        Parameters
        ----------
        X : DataFrame or array
            Rows, as for `apply`.

        Returns
        -------
        sequence of arrays
            Entry j is column j, ready for `nodes_.apply`. A `ScoreEncoder`'s also has the
            attributes `p_y` and `u`, the latter a list with an array for each group model.

        Examples
        --------
        >>> import fairkit as fk
        >>> data = fk.load("german")
        >>> tree = fk.FairTree().fit(data.X, data.y, sensitive_features=data.s)
        >>> bool((tree.nodes_.apply(tree.tree_inputs(data.X)) == tree.apply(data.X)).all())
        True
        """
        return self._features(self._read(X))

    def _apply(self, features: Any) -> np.ndarray:
        return self.nodes_.apply(features)

    def _used(self) -> set[int]:
        return {question.column for _, question in self.nodes_.splits}

    def _pruned(self) -> Nodes:
        """The tree for the present `max_cells`, from what a fit with a larger one has left."""
        return self.nodes_.prefix(min(len(self.nodes_.splits) + 1, self.max_cells))

    def _cut(self, threshold: float) -> float:
        """A `threshold` on the positive label's share, as one on the last label's."""
        threshold = checks.fraction("threshold", threshold)
        return 1 - threshold if self.positive_ == self.classes_[0] else threshold

    def _keep(self, nodes: Nodes) -> None:
        self.nodes_, self.cell_counts_ = nodes, nodes.cell_counts()


@dataclass(eq=False, repr=False)
class FairTree(TreeEncoder):
    """A tree grown by FairGini = (1 − γ) Gini_y + γ (0.5 − Gini_s). Its leaves are the cells.

    A cell's representative is the median or mode of each feature over its training rows. A missing
    number goes with the larger values, and an unseen category with the larger side of a split.
    Of a column with over 540 categories, all but the 30 most common stay together with the unseen.

    Parameters
    ----------
    max_cells : int, default 8
        The most leaves. There are fewer if no split gains.
    gamma : float, default 0.85
        The weight of fairness, from 0 (an ordinary tree) to 1 (a single cell).
    min_cell_size : int, default 100
        The fewest training rows in a leaf.
    metric : {"demographic_parity", "equal_opportunity", "equalized_odds"}
        The gap to keep small. Certify with the same one.
    positive : label, optional
        The favourable label, for equal opportunity where the labels do not show it.

    Examples
    --------
    >>> import fairkit as fk
    >>> split = fk.load("german").split()
    >>> train = split.train
    >>> tree = fk.FairTree(max_cells=2).fit(train.X, train.y, sensitive_features=train.s)
    >>> fk.certify(tree, split).n_cells
    2
    """

    max_cells: int = 8
    gamma: float = 0.85
    min_cell_size: int = 100
    metric: str = "demographic_parity"
    positive: Any = None

    kind, title, readable = "tree", "fair tree", True
    state = ("nodes_",)
    fairness_setting, family_settings = "gamma", ("max_cells", "gamma", "min_cell_size")
    # Most of what γ does happens close to 1, so the search moves 1 − γ, on a log scale.
    search = SearchSpace(
        {"label_weight": Real(0.002, 0.9, log=True), "max_cells": Integer(2, 32, log=True)},
        settings=lambda label_weight, **size: {"gamma": 1 - label_weight, **size},
    )

    def describe(self) -> Rules:
        """Each cell as a rule in words.

        Returns
        -------
        list of str
            An entry for each cell. The list prints a line each.

        Examples
        --------
        >>> import fairkit as fk
        >>> X, y, s = [[20], [30], [40], [50]], [0, 0, 1, 1], ["f", "m", "f", "m"]
        >>> fk.FairTree(min_cell_size=1).fit(X, y, sensitive_features=s).describe()
        cell 0: x0 ≤ 30
        cell 1: x0 > 30
        """
        self._check_fitted()
        return cell_rules(self.nodes_, self.columns_)

    def _prepare(self, rows: Rows) -> BinnedTable:
        return BinnedTable(rows)

    def _fit(self, table: BinnedTable) -> None:
        self._keep(grow(table, self.max_cells, fair_gini(self)))

    def _representatives(self) -> pd.DataFrame:
        return self._as_features(self.nodes_.typical[self.nodes_.leaves()])


def fair_gini(encoder: Any) -> FairGini:
    """The criterion of an encoder that has a fair tree's settings, which are checked here."""
    checks.whole_number("max_cells", encoder.max_cells, high=checks.MAX_CELLS)
    return FairGini(
        checks.fraction("gamma", encoder.gamma, ends=True),
        metrics.conditions(encoder.metric, encoder.classes_.tolist(), encoder.positive_),
        checks.whole_number("min_cell_size", encoder.min_cell_size),
    )
