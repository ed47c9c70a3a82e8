"""The score encoder: cells from the predictions of boosted models, and not from raw columns."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fairkit.encoders.columns import Column, Rows
from fairkit.encoders.rules import Rules, cell_rules
from fairkit.encoders.score_columns import ScoreColumns, fit_scores
from fairkit.encoders.score_training import Training
from fairkit.encoders.search_space import SearchSpace
from fairkit.encoders.tree import FairTree, TreeEncoder, fair_gini
from fairkit.mobo import Real
from fairkit.support import checks


@dataclass(eq=False, repr=False)
class ScoreEncoder(TreeEncoder):
    """Cells that are limits on p_y − λu, where λ is a Lagrange multiplier for the gap.

    p_y is the label's probability, and u says how much more typical a row is of one group than of
    the rest. Boosted trees estimate both from the features, so the sensitive column is needed for
    `fit` only. A cell's representative is the share of its training rows with the positive label.

    With `training_gap` and two cells, it is the most accurate decision within that gap: accept if
    p_y − λu > ½, with λ solved for. Otherwise it is a fair tree on such columns, for many λ.

    It is far more accurate than a `FairTree` with the same bound. In return its cells are no
    readable rules, they serve this label only, and it estimates each person's group from proxies.

    Parameters
    ----------
    max_cells, gamma, min_cell_size, metric, positive
        As for `FairTree`.
    seed : int, default 0
        The seed of the boosted models and their folds.
    training_gap : float, optional
        In place of `gamma`: the gap to aim at between a group and the rest, as the training rows
        estimate it. It is no certificate.
    threshold : float, default 0.5
        The probability of the positive label from which it is worth accepting somebody. A lower
        one accepts more people.

    Examples
    --------
    >>> import fairkit as fk
    >>> split = fk.load("german").sample(300).split()
    >>> train = split.train
    >>> encoder = fk.ScoreEncoder(max_cells=2).fit(train.X, train.y, sensitive_features=train.s)
    >>> encoder.transform(split.test.X).columns.tolist()
    ['label rate']
    """

    max_cells: int = 8
    gamma: float = 0.85
    min_cell_size: int = 100
    metric: str = "demographic_parity"
    positive: Any = None
    seed: int = 0
    training_gap: float | None = None
    threshold: float = 0.5

    kind, title = "score", "score encoder"
    state = ("nodes_", "scores_", "decision_cut_")
    family_settings = (*FairTree.family_settings, "training_gap", "threshold")
    search = SearchSpace({"training_gap": Real(0, 1)}, fixed={"max_cells": 2}, acquisition="grid")

    @property
    def fairness_setting(self) -> str:  # type: ignore[override]
        """The setting that trades accuracy for fairness: `training_gap` if it is set."""
        return "gamma" if self.training_gap is None else "training_gap"

    def describe(self) -> Rules:
        """Each cell as limits on the columns p_y − λu, with P(label …) for p_y.

        Returns
        -------
        list of str
            An entry for each cell. The list prints a line each.

        Examples
        --------
        >>> import fairkit as fk
        >>> data = fk.load("german").sample(300)
        >>> encoder = fk.ScoreEncoder(2).fit(data.X, data.y, sensitive_features=data.s)
        >>> encoder.describe()[0].startswith("P(label")
        True
        """
        self._check_fitted()
        splits = [
            (node, replace(question, threshold=float(f"{question.threshold:.4g}")))
            for node, question in self.nodes_.splits
        ]
        columns = [self._column(each) for each in self.scores_.multipliers]
        return cell_rules(replace(self.nodes_, splits=splits), columns)

    def _prepare(self, rows: Rows) -> Training:
        seed = checks.whole_number("seed", self.seed, low=0)
        self.scores_, final, folds, balance = fit_scores(rows, fair_gini(self).conditions, seed)
        self._remember_rows(rows, self.scores_.used())
        return Training(rows, final, folds, balance)

    def _fit(self, training: Training) -> None:
        criterion, limit = fair_gini(self), self.training_gap
        checks.fraction("training_gap", limit or 0, ends=True)
        cut = self.decision_cut_ = self._cut(self.threshold)
        if limit is None:
            nodes, multipliers = training.tree(cut, self.max_cells, criterion)
        elif self.max_cells == 2:
            nodes, multipliers = training.decision(cut, limit, self.min_cell_size)
        else:
            nodes, multipliers = training.tree_within(cut, self.max_cells, criterion, limit)
        self.scores_ = replace(self.scores_, multipliers=multipliers)
        self._keep(nodes)
        if self.max_cells == 2:  # `tune` predicts the certificate from these.
            self._foreseen = training.foreseen(nodes, multipliers)
        self._out_of_fold = training.balance.blended(training.between, self._apply)

    def _apply(self, features: ScoreColumns) -> np.ndarray:
        # A family shares p_y and u, and each member has its own λ.
        return self.nodes_.apply(ScoreColumns(features.p_y, features.u, self.scores_.multipliers))

    def _features(self, values: list[np.ndarray]) -> ScoreColumns:
        return self.scores_.columns(values)

    def _used(self) -> set[int]:
        return self.scores_.used() if self.nodes_.splits else set()

    def _column(self, multipliers: np.ndarray) -> Column:
        """The column p_y − λu with these λ, named by its formula."""
        name = f"P(label {self.classes_[-1]})"
        for weight, model in zip(multipliers, self.scores_.group_models, strict=True):
            among = f", label {self.classes_[model.labels[0]]}" if len(model.labels) == 1 else ""
            if weight:
                u = f"u({self.groups_[model.group]}{among})"
                name += f" {'−' if weight > 0 else '+'} {abs(weight):.3g} {u}"
        return Column(name, "number")
