"""Cells from k-means: certifiable like any cells, but chosen without a look at label or group."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from fairkit.encoders.base import CellEncoder
from fairkit.encoders.binning import BinnedTable
from fairkit.encoders.columns import Rows
from fairkit.encoders.coordinates import Coordinates
from fairkit.encoders.rules import Rules, value_text
from fairkit.support import checks


@dataclass(eq=False, repr=False)
class KMeansEncoder(CellEncoder):
    """Each row goes to the nearest of at most `max_cells` centres.

    Distances are between standardised numbers and one-hot categories. A cell's representative is
    the median or mode of each feature over its training rows, as in `FairTree`.

    Parameters
    ----------
    max_cells : int, default 8
        The number of centres. There are fewer cells if there are fewer distinct rows.
    seed : int, default 0
        The seed of the starting centres.

    Examples
    --------
    >>> import fairkit as fk
    >>> data = fk.load("german")
    >>> fk.KMeansEncoder(max_cells=3).fit(data.X, data.y, sensitive_features=data.s).n_cells_
    3
    """

    max_cells: int = 8
    seed: int = 0

    kind, title = "kmeans", "k-means encoder"
    state = ("coordinates_", "centres_", "typical_")
    family_settings = ("max_cells",)

    def describe(self) -> Rules:
        """Each cell by its typical member, since nearness to a centre makes no short rule.

        Returns
        -------
        list of str
            An entry for each cell. The list prints a line each.

        Examples
        --------
        >>> import fairkit as fk
        >>> X, y, s = [[20], [22], [60], [62]], [0, 0, 1, 1], ["f", "m", "f", "m"]
        >>> sorted(fk.KMeansEncoder(2).fit(X, y, sensitive_features=s).describe())
        ['typically x0 21', 'typically x0 61']
        """
        self._check_fitted()
        cells = [zip(self.columns_, typical, strict=True) for typical in self.typical_]
        texts = [", ".join(f"{c.name} {value_text(c, x)}" for c, x in cell) for cell in cells]
        return Rules([[[f"typically {text}"]] for text in texts])

    def _fit(self, rows: Rows) -> None:
        checks.whole_number("max_cells", self.max_cells, high=checks.MAX_CELLS)
        self.coordinates_ = Coordinates.learn(rows)
        points = self._features(rows.values)
        # Fewer distinct rows than centres only means fewer cells.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            kmeans = KMeans(min(self.max_cells, len(points)), random_state=self.seed).fit(points)
        used, cells = np.unique(kmeans.labels_, return_inverse=True)
        self.centres_ = kmeans.cluster_centers_[used]
        self.cell_counts_, self.typical_ = BinnedTable(rows).summary(cells, len(used))

    def _representatives(self) -> pd.DataFrame:
        return self._as_features(self.typical_)

    def _apply(self, points: np.ndarray) -> np.ndarray:
        # ‖x − c‖² = ‖x‖² − 2 x·c + ‖c‖², and the first term is the same for every centre.
        return np.argmin((self.centres_**2).sum(axis=1) - 2 * points @ self.centres_.T, axis=1)

    def _features(self, values: list[np.ndarray]) -> np.ndarray:
        numbers_first = [*self.coordinates_.scaling, *self.coordinates_.axes]
        return self.coordinates_.of(values, numbers_first).toarray()
