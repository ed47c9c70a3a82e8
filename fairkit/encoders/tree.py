"""FARE's encoder: a decision tree whose cells tell much about the label, little about the group."""

import copy
from typing import Any, Self

import numpy as np

from fairkit import checks, metrics
from fairkit.encoders.base import CellEncoder, Rows, Rules
from fairkit.encoders.growth import Nodes, grow
from fairkit.encoders.rules import cell_rules
from fairkit.encoders.splits import Criterion


class FairTree(CellEncoder):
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

    def describe(self) -> Rules:
        """Each cell as a rule in words."""
        self._check_fitted()
        return cell_rules(self.nodes_, self.columns_)

    def _criterion(self) -> Criterion:
        checks.whole_number("max_cells", self.max_cells, high=checks.MAX_CELLS)
        return Criterion(
            checks.fraction("gamma", self.gamma, ends=True),
            metrics.conditions(self.metric, self.classes_.tolist(), self.positive_),
            checks.whole_number("min_cell_size", self.min_cell_size),
        )

    def _fit(self, rows: Rows) -> None:
        self._keep(grow(rows, self.max_cells, self._criterion()))

    def _keep(self, nodes: Nodes) -> None:
        self.nodes_ = nodes
        self.cell_counts_ = nodes.counts[nodes.leaves()]
        self.representatives_ = self._as_features(nodes.typical[nodes.leaves()])

    def _apply(self, values: list[np.ndarray]) -> np.ndarray:
        return self.nodes_.apply(values)
