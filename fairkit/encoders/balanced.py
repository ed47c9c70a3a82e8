"""One release for many tasks: k-means, with a Lagrange multiplier for each cell's gap.

    cell(x) = argmin_c  ‖φ(x) − μ_c‖² + λ_c · u(x)

φ(x) is what should be kept of a person (`profiles.py`), and u(x) says how typical they are of a
group (`score_columns.py`). Two steps alternate: find the λ_c within ±Λ that close the gaps most
(`multipliers.py`), and move each centre μ_c to the mean of its rows. Λ grows until the gap is small
enough. With φ = p_y and the centres 0 and 1, this is the score encoder's rule p_y − λu > ½.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.cluster import kmeans_plusplus

from fairkit import metrics
from fairkit.encoders.base import CellEncoder
from fairkit.encoders.binning import BinnedTable
from fairkit.encoders.boosting import boost
from fairkit.encoders.columns import Rows
from fairkit.encoders.multipliers import Balance, Path, Step, cheapest, total_gap
from fairkit.encoders.profiles import Components, Scale
from fairkit.encoders.rules import Rules, value_text
from fairkit.encoders.score_columns import fit_scores
from fairkit.encoders.search_space import SearchSpace
from fairkit.encoders.tasks import check_unknown, task_labels
from fairkit.mobo import Real
from fairkit.support import checks

_LIMITS = np.geomspace(0.003, 4, 28)  # The values of Λ, for a φ whose variance is 1.
_FIRST_ROUNDS, _ROUNDS = 15, 3  # How often the two steps alternate, for the first Λ and for others.
_SOFTNESS = 0.1  # The softmin's width, as a share of the mean squared distance to a centre.
_LABEL_SHARE = 0.25  # With no tasks and 24 cells or more: the label's variance over the rest's.
_TOLD = 3  # How many features describe a cell.


def nearest(step: Step, points: np.ndarray, u: np.ndarray) -> np.ndarray:
    """Each row's cell. `step` is (the centres μ, the multipliers λ), with a row for each cell."""
    centres, multipliers = step
    return cheapest(distances(centres, points), multipliers, u)


def distances(centres: np.ndarray, points: np.ndarray) -> np.ndarray:
    """‖φ − μ‖² by [cell, row], less ‖φ‖², which is the same for every cell."""
    centres = centres.astype(points.dtype)
    return (centres**2).sum(axis=1, keepdims=True) - 2 * centres @ points


def balanced_k_means(
    points: np.ndarray, out_of_fold: np.ndarray, balance: Balance, k: int, seed: int
) -> Iterator[Step]:
    """The cells for each Λ in turn, each found from those before. Points are [coordinate, row]."""
    centres = kmeans_plusplus(points.T, k, random_state=seed)[0]
    multipliers = np.zeros((k, len(balance.u)))
    for limit in _LIMITS:
        for _ in range(_ROUNDS if multipliers.any() else _FIRST_ROUNDS):
            cells = nearest((centres, multipliers), points, balance.u)
            sizes = np.bincount(cells, minlength=k)[:, None]
            sums = np.column_stack([np.bincount(cells, each, k) for each in points])
            centres = np.where(sizes > 0, sums / np.maximum(sizes, 1), centres)
            spread = max(1 - (sizes * centres**2).sum() / len(cells), 0.01)
            costs = distances(centres, points), distances(centres, out_of_fold)
            multipliers = balance.solve(*costs, multipliers, limit, float(_SOFTNESS * spread))
        yield centres, multipliers


@dataclass
class _Training:
    """What all the encoders of a family share. `paths` has what was found for each `max_cells`."""

    table: BinnedTable
    tasks: pd.DataFrame
    points: np.ndarray
    out_of_fold: np.ndarray
    balance: Balance
    paths: dict[int, Path] = field(default_factory=dict)


@dataclass(eq=False, repr=False)
class BalancedEncoder(CellEncoder):
    """Clusters of similar people, each with nearly the same share of every group.

    It is for a release on which others build models of their own. With `tasks`, it keeps what
    predicts them and the label. Without, it keeps the features and the label, for tasks that nobody
    has named. A cell's representative is its typical features, and its rate of each label.

    Like a `ScoreEncoder`, it estimates each person's group from proxies.

    Parameters
    ----------
    max_cells : int, default 16
        The most cells. Each costs rows: the certificate's bias grows as √(cells / rows).
    training_gap : float, default 0.03
        The gap to aim at between a group and the rest, as the training rows estimate it. It is no
        certificate: on other rows the gap is usually larger. If no cells reach it, the most
        balanced are taken.
    min_cell_size : int, default 100
        The fewest training rows in a cell.
    metric : {"demographic_parity", "equal_opportunity", "equalized_odds"}
        The gap to keep small. Only parity carries over to other tasks: the other two hold for `y`.
    positive : label, optional
        The favourable label, for equal opportunity where the labels do not show it.
    seed : int, default 0
        The seed of the boosted models, their folds and the starting centres.

    Examples
    --------
    >>> import fairkit as fk
    >>> data = fk.load("german")
    >>> X, tasks = data.X[["age", "duration"]], {"large": data.X["credit-amount"] > 3000}
    >>> encoder = fk.BalancedEncoder(4).fit(X, data.y, sensitive_features=data.s, tasks=tasks)
    >>> encoder.transform(X).columns.tolist()
    ['age', 'duration', 'label rate', 'large rate']
    """

    max_cells: int = 16
    training_gap: float = 0.03
    min_cell_size: int = 100
    metric: str = "demographic_parity"
    positive: Any = None
    seed: int = 0

    kind, title = "balanced", "balanced encoder"
    state = (
        *("scores_", "task_models_", "scales_", "components_", "origin_", "weights_"),  # φ and u
        *("centres_", "multipliers_", "typical_", "telling_", "task_rates_"),  # the cells
    )
    fairness_setting = "training_gap"
    family_settings = ("max_cells", "training_gap", "min_cell_size")
    search = SearchSpace({"training_gap": Real(0, 1)}, fixed={"max_cells": 16}, acquisition="grid")

    def fit(self, X: Any, y: Any, *, sensitive_features: Any, tasks: Any = None) -> Self:
        """Learn the cells from these rows.

        Parameters
        ----------
        X, y, sensitive_features
            As for every encoder.
        tasks : DataFrame, optional
            Up to 20 more labels, a column of 0 and 1 for each, matched with `X` by position. None
            may be a feature or the group. With no columns, the cells serve `y` alone.

        Returns
        -------
        self

        Examples
        --------
        >>> import fairkit as fk
        >>> data = fk.load("german")
        >>> fk.BalancedEncoder(2).fit(data.X, data.y, sensitive_features=data.s).n_cells_
        2
        """
        self._fit(self._prepare(self._learn(X, y, sensitive_features), tasks))
        return self._represented()

    def describe(self) -> Rules:
        """Each cell by its size, its rates, and the typical features that set it apart most.

        Returns
        -------
        list of str
            An entry for each cell. The list prints a line each.

        Examples
        --------
        >>> import fairkit as fk
        >>> data = fk.load("german")
        >>> fk.BalancedEncoder(1).fit(data.X, data.y, sensitive_features=data.s).describe()
        cell 0: 100% of people; label rate 70%
        """
        self._check_fitted()
        shares, texts = self.cell_counts_.sum(axis=(1, 2)) / self.cell_counts_.sum(), []
        for cell, rates in self._rates().iterrows():
            told = [(self.columns_[j], self.typical_[cell, j]) for j in self.telling_[cell]]
            typical = ", ".join(f"{c.name} {value_text(c, x, exact=False)}" for c, x in told)
            rated = ", ".join(f"{name} {rate:.0%}" for name, rate in rates.items())
            parts = [f"{shares[cell]:.0%} of people", typical and f"typically {typical}", rated]
            texts.append("; ".join(filter(None, parts)))
        return Rules([[[text]] for text in texts])

    def _prepare(self, rows: Rows, tasks: Any = None) -> _Training:
        seed = checks.whole_number("seed", self.seed, low=0)
        labels = task_labels(tasks, rows.index)
        for name, each in labels.items():
            check_unknown(name, each.to_numpy(), rows)
        conditions = metrics.conditions(self.metric, self.classes_.tolist(), self.positive_)
        self.scores_, _, folds, balance = fit_scores(rows, conditions, seed)
        rng, everyone = np.random.default_rng(seed), np.full(len(labels), True)
        fitted = [boost(rows, labels[name].to_numpy() == 1, everyone, rng) for name in labels]
        self.task_models_ = [model for model, _ in fitted]
        fold_scores = [folds.p_y, *(scores for _, scores in fitted)]
        self.scales_ = [Scale.of_auc(scores) for scores in fold_scores]
        self.components_ = Components.of(rows, seed) if tasks is None else None
        points = self._features(rows.values)[0]
        out_of_fold = points.copy()
        for j, scores in enumerate(fold_scores):
            out_of_fold[j] = self.scales_[j](scores)
        self._remember_rows(rows, range(len(rows.columns)))
        return _Training(BinnedTable(rows), labels, points, out_of_fold, balance)

    def _fit(self, training: _Training) -> None:
        most = checks.whole_number("max_cells", self.max_cells, high=checks.MAX_CELLS)
        fewest = checks.whole_number("min_cell_size", self.min_cell_size)
        limit = checks.fraction("training_gap", self.training_gap, ends=True)
        rows, balance = training.table.rows, training.balance
        k = int(np.clip(len(rows.label) // fewest, 1, most))
        self.origin_, self.weights_ = self._weighing(training.points, k)
        both = [self._weighted(each) for each in (training.points, training.out_of_fold)]
        points, out_of_fold = (each.astype(np.float32) for each in both)  # Twice as fast.

        def gap(step: Step) -> float:
            folds = nearest(step, out_of_fold, balance.u_out_of_fold)
            return total_gap(balance.gaps(nearest(step, points, balance.u), folds, k))

        path = Path(balanced_k_means(points, out_of_fold, balance, k, self.seed), gap)
        step = training.paths.setdefault(k, path).within(limit)

        # A small cell's typical features would give its few people away, so they go to others.
        while True:
            cells = nearest(step, both[0], balance.u)
            sizes = np.bincount(cells, minlength=len(step[0]))
            if sizes.min() >= fewest or len(sizes) == 1:
                break
            step = tuple(np.delete(each, sizes.argmin(), axis=0) for each in step)
        order = np.argsort(np.bincount(cells, rows.label) / sizes, kind="stable")
        self.centres_, self.multipliers_ = (each[order] for each in step)
        self._summarise(training, np.argsort(order)[cells])

    def _weighing(self, points: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        """(origin, weights), which give φ a mean of 0 and a variance of 1 in all."""
        variances, weights = points.var(axis=1), np.ones(len(points))
        if self.components_ and variances[0] > 0 and variances[1:].any():
            # A few cells cannot keep the features. The fewer they are, the more the label weighs.
            share = _LABEL_SHARE * max(24 / k, 1) ** 4
            weights[0] = np.sqrt(share * variances[1:].sum() / variances[0])
        return points.mean(axis=1), weights / (np.sqrt(weights**2 @ variances) or 1)

    def _summarise(self, training: _Training, cells: np.ndarray) -> None:
        rows, k = training.table.rows, len(self.centres_)
        self.cell_counts_, self.typical_ = training.table.summary(cells, k)
        self.telling_ = [_telling(rows, cells == c, self.typical_[c]) for c in range(k)]
        between = partial(training.balance.between, training.points, training.out_of_fold)
        self._out_of_fold = training.balance.blended(between, self._apply)
        # The models know their own rows' labels too well, so rates are taken out of fold.
        folds = self._apply(self._out_of_fold)
        rates = training.tasks.groupby(folds).mean().reindex(range(k)).fillna(training.tasks.mean())
        self.task_rates_ = {name: rates[name].to_numpy() for name in rates}

    def _features(self, values: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """(φ before it is weighted, u)"""
        main = self.scores_.columns(values)
        scores = [main.p_y, *(model.probability(values) for model in self.task_models_)]
        scaled = [scale(p) for scale, p in zip(self.scales_, scores, strict=True)]
        features = list(self.components_(values)) if self.components_ else []
        return np.array([*scaled, *features]), np.reshape(main.u, (len(main.u), len(main.p_y)))

    def _weighted(self, points: np.ndarray) -> np.ndarray:
        return (points - self.origin_[:, None]) * self.weights_[:, None]

    def _apply(self, features: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        points, u = features
        return nearest((self.centres_, self.multipliers_), self._weighted(points), u)

    def _rates(self) -> pd.DataFrame:
        of_tasks = pd.DataFrame(self.task_rates_, range(self.n_cells_)).add_suffix(" rate")
        return super()._representatives().join(of_tasks)

    def _representatives(self) -> pd.DataFrame:
        typical, rates = self._as_features(self.typical_), self._rates()
        clear = typical.rename(columns=lambda name: f"typical {name}" if name in rates else name)
        return pd.concat([clear, rates], axis=1)


def _telling(rows: Rows, inside: np.ndarray, typical: np.ndarray) -> list[int]:
    """The columns in which a cell's typical value differs most from other people's values."""
    contrasts = []
    for column, values, own in zip(rows.columns, rows.values, typical, strict=True):
        side = values == own if column.is_category else 1.0 * (values > own) - (values < own)
        contrast = side[inside].mean() - side.mean()
        contrasts.append(contrast if column.is_category else abs(contrast))
    largest = np.argsort(contrasts, kind="stable")[::-1][:_TOLD]
    return [int(j) for j in largest if contrasts[j] > 0.1]
