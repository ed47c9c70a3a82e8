"""Cells from k-means: certifiable like any cells, but chosen without a look at label or group."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from fairkit import checks
from fairkit.datasets import inputs
from fairkit.encoders.base import CellEncoder, Rows, Rules
from fairkit.encoders.binning import BinnedTable
from fairkit.encoders.rules import value_text

_MAX_CATEGORIES = 50  # A column's rarer categories share one coordinate.


@dataclass(frozen=True)
class Coordinates:
    """Rows as points. It is plain arrays and no scikit-learn transformer, so that it can be saved.

    A number in column j is standardised by `scaling[j]`: (what stands in for a missing one, mean,
    standard deviation). A category gets a 1 on the axis `axes[j][code]`, or on none if that is −1.
    """

    scaling: dict[int, np.ndarray]
    axes: dict[int, np.ndarray]

    @classmethod
    def learn(cls, rows: Rows) -> "Coordinates":
        scaling, axes = {}, {}
        for j, (column, values) in enumerate(zip(rows.columns, rows.values, strict=True)):
            if column.is_category:
                sizes = np.bincount(values, minlength=len(column.categories) + 2)
                rank = np.argsort(np.argsort(-sizes, kind="stable"))
                axes[j] = np.where(sizes > 0, np.minimum(rank, _MAX_CATEGORIES - 1), -1)
            else:
                known = np.isfinite(values)
                median = np.median(values[known]) if known.any() else 0
                filled = np.where(known, values, median)
                scaling[j] = np.array(
                    [median, filled.mean(), filled.std() if np.ptp(filled) else 1]
                )
        return cls(scaling, axes)

    def of(self, values: list[np.ndarray]) -> np.ndarray:
        """A point for each row, where `values[j]` is column j."""
        blocks = [
            (np.where(np.isfinite(values[j]), values[j], median) - mean) / deviation
            for j, (median, mean, deviation) in self.scaling.items()
        ]
        blocks += [
            axis[values[j], None] == np.arange(axis.max() + 1) for j, axis in self.axes.items()
        ]
        return np.column_stack(blocks).astype(float, copy=False)


class KMeansEncoder(CellEncoder):
    """Each row goes to the nearest of at most `max_cells` centres.

    Distances are between standardised numbers and one-hot categories. A cell's representative is
    the median or mode of each feature over its training rows, as in `FairTree`.
    """

    def __init__(self, max_cells: int = 8, seed: int = 0) -> None:
        self.max_cells = max_cells
        self.seed = seed

    def describe(self) -> Rules:
        """Each cell by its typical member, since nearness to a centre makes no short rule."""
        self._check_fitted()
        return Rules(
            "typically "
            + ", ".join(
                f"{column.name} {value_text(column, value)}"
                for column, value in zip(self.columns_, typical, strict=True)
            )
            for typical in self.typical_
        )

    def _fit(self, rows: Rows) -> None:
        checks.whole_number("max_cells", self.max_cells, high=checks.MAX_CELLS)
        self.coordinates_ = Coordinates.learn(rows)
        points = self.coordinates_.of(rows.values)
        with warnings.catch_warnings():
            # Fewer distinct rows than centres only means fewer cells.
            warnings.simplefilter("ignore", ConvergenceWarning)
            kmeans = KMeans(min(self.max_cells, len(points)), random_state=self.seed).fit(points)
        used, cells = np.unique(kmeans.labels_, return_inverse=True)
        self.centres_ = kmeans.cluster_centers_[used]

        table = BinnedTable(rows)
        members = [np.flatnonzero(cells == cell) for cell in range(len(used))]
        counts = inputs.tally((len(used), 2, rows.n_groups), cells, rows.label, rows.group)
        self._keep(counts, np.array([table.typical(each, table.count(each)) for each in members]))

    def _keep(self, counts: np.ndarray, typical: np.ndarray) -> None:
        self.cell_counts_, self.typical_ = counts, typical
        self.representatives_ = self._as_features(typical)

    def _apply(self, values: list[np.ndarray]) -> np.ndarray:
        points = self.coordinates_.of(values)
        # ‖x − c‖² = ‖x‖² − 2 x·c + ‖c‖², and the first term is the same for every centre.
        return np.argmin((self.centres_**2).sum(axis=1) - 2 * points @ self.centres_.T, axis=1)
