"""The accuracy and the parity gap of decisions on a sample, and the best of many such results."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from fairkit import bounds
from fairkit.datasets import Dataset, inputs


def measure(decisions: Any, data: Dataset, epsilon: float = 0.05) -> dict[str, float]:
    """The accuracy and parity gap of 0/1 `decisions`, and an interval for the population's gap.

    The interval, `gap_low` to `gap_high`, is wrong at most ε of the time: it is what remains
    possible when every group's rate lies in its own Clopper–Pearson interval at ε / groups.
    """
    decisions = np.asarray(decisions)
    group = inputs.numbered(data.s, data.groups)
    sizes, accepted = np.bincount(group), np.bincount(group, weights=decisions)
    low, high = bounds.clopper_pearson(accepted, sizes, epsilon / len(sizes))
    possible = (high[:, None] - low)[~np.eye(len(sizes), dtype=bool)]
    return {
        "accuracy": float(np.mean(decisions == zero_one(data))),
        "gap": float(np.ptp(accepted / sizes)),
        "gap_low": float(max(0, low.max() - high.min())),
        "gap_high": float(possible.max()),
    }


def zero_one(data: Dataset) -> np.ndarray:
    """The labels as 0 and 1, in sorted order."""
    return inputs.numbered(data.y, data.labels)


def cell_votes(cells: np.ndarray, labels: Any, n_cells: int) -> np.ndarray:
    """The more common of the 0/1 `labels` in each cell: the most accurate classifier of cells."""
    ones = np.bincount(cells, weights=labels, minlength=n_cells)
    return (2 * ones > np.bincount(cells, minlength=n_cells)).astype(int)


def front(points: pd.DataFrame, gap: str = "gap") -> pd.DataFrame:
    """The rows that are more accurate than every row with a smaller `gap`, fairest first."""
    ordered = points.dropna(subset=gap).sort_values([gap, "accuracy"], ascending=[True, False])
    return ordered[ordered["accuracy"] > ordered["accuracy"].cummax().shift(fill_value=-1)]


def best_within(points: pd.DataFrame, limits: Sequence[float], gap: str = "gap") -> pd.Series:
    """For each limit, the best accuracy among the rows whose `gap` keeps to it; NaN if none do."""
    return pd.Series({limit: points["accuracy"][points[gap] <= limit].max() for limit in limits})
