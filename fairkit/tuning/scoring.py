"""Score an encoder on some rows: what it keeps, and how far it is inside the targets."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from fairkit import metrics
from fairkit.certificate import FLOORS, Certificate, Target, targets
from fairkit.comparison import ranking
from fairkit.datasets import Dataset, inputs


@dataclass(frozen=True)
class Terms:
    """What is to be certified, and how. `epsilon` is the share of one shortlisted encoder."""

    targets: dict[str, float]
    metric: str
    method: str
    epsilon: float

    @property
    def has_floors(self) -> bool:
        return any(name in FLOORS for name in self.targets)


def counted_rows(data: Dataset, metric: str) -> Dataset:
    """The rows that a certificate counts: for parity, those with no label too, which come last."""
    return data if metrics.named(metric).uses_label else data.everybody()


def accepted_cells(encoder: Any, labels: list[Any], positive: Any) -> np.ndarray:
    """For each cell, whether its decision is the positive label, or failing one the last."""
    return encoder.cell_labels_ == (labels[-1] if positive is None else positive)


def column(target: str) -> str:
    """What the tables of a search call the limit for this target."""
    return {"max_bound": "bound", "min_ratio": "ratio_bound"}.get(target, f"least_{target}")


class Scorer:
    """Scores the cells of `rows`, which also have the labels `tasks`.

    Its limits are those that `n_rows` rows would give, if they fell into the cells in the same
    shares. So on validation rows it predicts a certificate.
    """

    def __init__(
        self, rows: Dataset, tasks: pd.DataFrame | None, terms: Terms, n_rows: int | None = None
    ) -> None:
        self.rows, self.terms, counted = rows, terms, counted_rows(rows, terms.metric)
        self.X, self.scale = counted.X, (n_rows or len(counted)) / len(counted)
        self.truth = ranking.labels(rows, tasks)
        self.baseline = float(rows.y.value_counts().max() / len(rows))
        self._label = inputs.numbered(counted.y, rows.labels)
        self._group = inputs.numbered(counted.s, rows.groups)
        self._shape = len(rows.labels) + (len(counted) > len(rows)), len(rows.groups)

    def __call__(
        self, encoder: Any, cells: np.ndarray
    ) -> tuple[dict[str, float], tuple[Target, ...]]:
        """(The accuracy and the mean AUC, the limits) of an encoder that gives `X` these cells."""
        labelled, rows = cells[: len(self.rows)], self.rows
        auc = ranking.auc(self.truth, ranking.cell_rates(encoder, rows.labels).iloc[labelled])
        right = encoder.cell_labels_[labelled] == rows.y.to_numpy()
        accepted = accepted_cells(encoder, rows.labels, rows.positive)
        certificate = self.certificate(cells, encoder.n_cells_)
        limits = targets.tested(self.terms.targets, certificate, accepted)
        return {"accuracy": float(right.mean()), "auc": float(auc.fillna(0.5).mean())}, limits

    def certificate(self, cells: np.ndarray, n_cells: int) -> Certificate:
        """What `certify` would say, without its checks. It is never given to a user."""
        counts = inputs.tally((n_cells, *self._shape), cells, self._label, self._group)
        return self._certificate(self.scale * counts)

    def useful(self, scores: pd.DataFrame, merit: str) -> pd.Series:
        """Which of some scored encoders are better than giving everybody the same answer."""
        ranks = scores["auc"] > ranking.beyond_chance(self.truth)
        if merit == "auc":
            return ranks
        # A floor may ask for decisions that are less accurate than that answer.
        return (scores["accuracy"] > self.baseline) | (ranks & self.terms.has_floors)

    def noise(self) -> dict[str, float]:
        """For each target, about the standard error of its predicted less its certified limit."""
        # We take a middling decision. Four times the rows halve a limit's margin, which is z
        # standard errors. The error of the prediction adds to that of the certificate.
        totals = self.scale * inputs.tally(self._shape, self._label, self._group)
        by_label = [0.7 if label == self.rows.positive else 0.2 for label in self.rows.labels]
        accepts = np.array([*by_label, 0.3])[: len(totals), None]  # The last is for no label.
        counts, z = np.array([(1 - accepts) * totals, accepts * totals]), -ndtri(self.terms.epsilon)
        certificates, noise = [self._certificate(counts), self._certificate(4 * counts)], {}
        for name in self.terms.targets:
            few, many = (targets.limit(name, each, [False, True]) for each in certificates)
            error = max(2 * abs(few - many) / max(z, 1), 1e-4)
            noise[name] = float(error * np.sqrt(1 + self.scale))
        return noise

    def _certificate(self, counts: np.ndarray) -> Certificate:
        rows, terms = self.rows, self.terms
        settings = rows.positive, terms.metric, terms.epsilon, terms.method
        return Certificate.from_counts(np.round(counts), rows.groups, rows.labels, *settings)
