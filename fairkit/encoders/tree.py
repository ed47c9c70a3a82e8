"""FARE's encoder: a decision tree whose cells tell much about the label, little about the group."""

import copy
from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd

from fairkit import checks, metrics
from fairkit.encoders.base import CellEncoder, Rows, Rules
from fairkit.encoders.binning import BinnedTable
from fairkit.encoders.growth import Nodes, Values, grow
from fairkit.encoders.rules import cell_rules
from fairkit.encoders.splits import Criterion


class TreeEncoder(CellEncoder):
    """An encoder whose cells are the leaves of `nodes_`, a tree grown by FairGini.

    A subclass says what the tree is grown on, and what stands for a cell.
    """

    def __init__(
        self,
        max_cells: int = 8,
        gamma: float = 0.85,
        min_cell_size: int = 100,
        metric: str = "demographic_parity",
        positive: Any = None,
    ) -> None:
        self.max_cells = max_cells
        self.gamma = gamma
        self.min_cell_size = min_cell_size
        self.metric = metric
        self.positive = positive

    def prune(self, max_cells: int) -> Self:
        """The encoder that a fit with this smaller `max_cells` would give, at no cost."""
        n_cells = min(self.n_cells_, checks.whole_number("max_cells", max_cells, 1, self.max_cells))
        smaller = copy.copy(self).set_params(max_cells=max_cells)
        smaller._keep(self.nodes_.prefix(n_cells))
        return smaller

    def family(self, X: Any, y: Any, *, sensitive_features: Any) -> Callable[..., Self]:
        """A function from `max_cells`, `gamma` and `min_cell_size` to an encoder of these rows.

        It gives what `fit` would, but the work that those settings do not affect is done once.
        """
        shared = copy.copy(self)
        grown = shared._grower(shared._learn(X, y, sensitive_features))

        def member(**settings: Any) -> Any:
            for name in settings:
                checks.one_of("setting", name, ["max_cells", "gamma", "min_cell_size"])
            encoder = copy.copy(shared).set_params(**settings)
            encoder._keep(grown(encoder))
            return encoder

        return member

    def tree_inputs(self, X: Any) -> Values:
        """What `nodes_.apply` needs of these rows. It is the same for a whole `family`."""
        return self._tree_inputs(self._read(X))

    def _criterion(self) -> Criterion:
        checks.whole_number("max_cells", self.max_cells, high=checks.MAX_CELLS)
        return Criterion(
            checks.fraction("gamma", self.gamma, ends=True),
            metrics.conditions(self.metric, self.classes_.tolist(), self.positive_),
            checks.whole_number("min_cell_size", self.min_cell_size),
        )

    def _fit(self, rows: Rows) -> None:
        self._keep(self._grower(rows)(self))

    def _keep(self, nodes: Nodes) -> None:
        self.nodes_ = nodes
        self.cell_counts_ = nodes.counts[nodes.leaves()]
        self.representatives_ = self._representatives()

    def _apply(self, values: list[np.ndarray]) -> np.ndarray:
        return self.nodes_.apply(self._tree_inputs(values))

    def _grower(self, rows: Rows) -> Callable[[Self], Nodes]:
        """Prepare `rows`, and return a function that grows a tree with an encoder's settings."""
        raise NotImplementedError

    def _tree_inputs(self, values: list[np.ndarray]) -> Values:
        raise NotImplementedError

    def _representatives(self) -> pd.DataFrame:
        raise NotImplementedError


class FairTree(TreeEncoder):
    """A tree grown by FairGini = (1 − γ) Gini_y + γ (0.5 − Gini_s). Its leaves are the cells.

    Parameters
    ----------
    max_cells : The most leaves. There are fewer if no split gains.
    gamma : The weight of fairness, from 0 (an ordinary tree) to 1 (a single cell).
    min_cell_size : The fewest training rows in a leaf.
    metric : The gap to keep small. Certify with the same one.
    positive : The favourable label, for equal opportunity where the labels do not show it.

    A cell's representative is the median or mode of each feature over its training rows. A missing
    number goes with the larger values, and an unseen category with the larger side of a split.
    """

    def describe(self) -> Rules:
        """Each cell as a rule in words."""
        self._check_fitted()
        return cell_rules(self.nodes_, self.columns_)

    def _grower(self, rows: Rows) -> Callable[[Self], Nodes]:
        table = BinnedTable(rows)
        return lambda tree: grow(table, tree.max_cells, tree._criterion())

    def _tree_inputs(self, values: list[np.ndarray]) -> Values:
        return values

    def _representatives(self) -> pd.DataFrame:
        return self._as_features(self.nodes_.typical[self.nodes_.leaves()])
