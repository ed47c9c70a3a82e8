"""Rows as points, for k-means and the networks: numbers are scaled, and categories one-hot encoded.

Both this and `datasets.numeric_features` leave the encoding to scikit-learn's `OneHotEncoder`. This
one keeps what it has learnt in plain arrays, so that it can be saved.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.preprocessing import OneHotEncoder

from fairkit.encoders.columns import Rows
from fairkit.encoders.state import storable

_MAX_CATEGORIES = 50  # A column's rarer categories share one coordinate.


@storable
@dataclass(frozen=True)
class Coordinates:
    """Where the values of each column go.

    A number in column j is standardised by `scaling[j]`: (what stands in for a missing one, mean,
    standard deviation). A category gets a 1 on the axis `axes[j][code]`, or on none if that is −1.
    """

    scaling: dict[int, np.ndarray]
    axes: dict[int, np.ndarray]

    @classmethod
    def learn(cls, rows: Rows) -> Self:
        """A missing number becomes the median, and a column's categories go from common to rare."""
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
                deviation = filled.std() if np.ptp(filled) else 1
                scaling[j] = np.array([median, filled.mean(), deviation])
        return cls(scaling, axes)

    def of(self, values: list[np.ndarray], order: Iterable[int]) -> sparse.csr_array:
        """A point for each row, where `values[j]` is column j, with the columns in `order`."""
        return sparse.csr_array(sparse.hstack([self._block(j, values[j]) for j in order]))

    def _block(self, j: int, values: np.ndarray) -> sparse.csr_array:
        if j in self.scaling:
            stand_in, mean, deviation = self.scaling[j]
            scaled = (np.where(np.isfinite(values), values, stand_in) - mean) / deviation
            rows = np.arange(len(values), dtype=np.int32)
            return sparse.csr_array((scaled, (rows, 0 * rows)), (len(values), 1))
        axes = self.axes[j]
        one_hot = OneHotEncoder(categories=[range(axes.max() + 1)], handle_unknown="ignore")
        # Encode each code once, and look the rows up.
        return one_hot.set_output(transform="default").fit_transform(axes[:, None])[values]
