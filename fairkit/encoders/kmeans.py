"""Cells from k-means: certifiable like any cells, but chosen without a look at label or group."""

import warnings

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from fairkit import checks
from fairkit.datasets import numeric_features
from fairkit.encoders.base import CellEncoder, Rows, Rules
from fairkit.encoders.binning import BinnedTable
from fairkit.encoders.rules import value_text

_MAX_CATEGORIES = 50  # A column's rarer categories share one coordinate.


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
        self.features_ = numeric_features(max_categories=_MAX_CATEGORIES)
        points = self.features_.fit_transform(self._table(rows.values))
        with warnings.catch_warnings():
            # Fewer distinct rows than centres only means fewer cells.
            warnings.simplefilter("ignore", ConvergenceWarning)
            kmeans = KMeans(min(self.max_cells, len(points)), random_state=self.seed).fit(points)
        used, cells = np.unique(kmeans.labels_, return_inverse=True)
        self.centres_ = kmeans.cluster_centers_[used]

        table = BinnedTable(rows)
        members = [np.flatnonzero(cells == cell) for cell in range(len(used))]
        self.typical_ = np.array([table.typical(each, table.count(each)) for each in members])
        self.representatives_ = self._as_features(self.typical_)
        self.cell_counts_ = np.zeros((len(used), 2, rows.n_groups), dtype=int)
        np.add.at(self.cell_counts_, (cells, rows.label, rows.group), 1)

    def _apply(self, values: list[np.ndarray]) -> np.ndarray:
        if len(values[0]) == 0:
            return np.zeros(0, dtype=np.intp)
        points = self.features_.transform(self._table(values))
        # ‖x − c‖² = ‖x‖² − 2 x·c + ‖c‖², and the first term is the same for every centre.
        return np.argmin((self.centres_**2).sum(axis=1) - 2 * points @ self.centres_.T, axis=1)

    def _table(self, values: list[np.ndarray]) -> pd.DataFrame:
        """The values with dtypes that tell `numeric_features` which are categories."""
        return pd.DataFrame(
            {
                str(j): pd.Categorical(v)
                if column.is_category
                else np.where(np.isinf(v), np.nan, v)
                for j, (column, v) in enumerate(zip(self.columns_, values, strict=True))
            }
        )
