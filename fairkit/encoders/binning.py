"""Bin every column once, so that the rest of the tree works on counts and not on rows."""

import numpy as np
import pandas as pd

from fairkit.encoders.columns import Rows

MAX_BINS = 255
# A fair tree names any of the census's 530 occupations, as in the FARE paper. Of a column with
# more categories than POOL_ABOVE it names only the UNPOOLED most common.
POOL_ABOVE, UNPOOLED = 540, 30
_CHUNK = 2**18  # Entries counted at a time: few enough to stay in the processor's cache.


class BinnedTable:
    """The training rows, with the bins of all columns numbered in one sequence.

    Column j owns the bins from `start[j]` up to `start[j + 1]`, and the last of them holds its
    missing values. A category has a bin to itself. A number's bin b holds the values up to
    `edges[j][b]`, which are single values if `exact[j]`.

    The `pooled` bins are the rare categories of a column that has very many.
    """

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.edges: dict[int, np.ndarray] = {}
        self.exact: dict[int, bool] = {}
        bins, widths = [], []
        for j, (column, values) in enumerate(zip(rows.columns, rows.values, strict=True)):
            if column.is_category:
                bins.append(values)
                widths.append(len(column.categories) + 1)
            else:
                self.edges[j], self.exact[j], in_bin = _bin_numbers(values)
                bins.append(in_bin)
                widths.append(len(self.edges[j]) + 1)

        self.start = np.cumsum([0, *widths])
        self.column_of = np.repeat(np.arange(len(widths)), widths)
        self.is_category = np.repeat([column.is_category for column in rows.columns], widths)
        self.shape = (2, rows.n_groups, int(self.start[-1]))
        self._n_keys = int(np.prod(self.shape))
        self.pooled = np.zeros(self.shape[2], dtype=bool)
        for j in np.flatnonzero(np.array(widths) > POOL_ABOVE + 1).tolist():
            by_size = np.argsort(-np.bincount(bins[j], minlength=widths[j]), kind="stable")
            self.pooled[self.start[j] + by_size[UNPOOLED:]] = True

        # keys[row, j] is the place of (label, group, bin) in the flattened table of counts.
        small = np.min_scalar_type(self._n_keys)
        offset = ((rows.label * rows.n_groups + rows.group) * self.shape[2]).astype(small)
        keys = np.array(bins, dtype=small)
        keys += offset
        keys += self.start[:-1, None].astype(small)
        self._keys = np.ascontiguousarray(keys.T)

    def count(self, members: np.ndarray) -> np.ndarray:
        """counts[label, group, bin] of the rows at `members`."""
        counts = np.zeros(self._n_keys, dtype=np.int64)
        step = max(_CHUNK, self._n_keys) // len(self.rows.columns)
        for first in range(0, len(members), step):
            keys = self._keys.take(members[first : first + step], axis=0)
            counts += np.bincount(keys.ravel(), minlength=self._n_keys)
        return counts.reshape(self.shape)

    def typical(self, members: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """Each column's median or mode over `members`, or NaN where all of them are missing."""
        sizes = counts.sum(axis=(0, 1))
        typical = np.full(len(self.rows.columns), np.nan)
        for j in range(len(typical)):
            present = sizes[self.start[j] : self.start[j + 1] - 1]
            if present.any():
                is_number = j in self.edges
                typical[j] = self._median(j, members, present) if is_number else present.argmax()
        return typical

    def summary(self, cells: np.ndarray, n_cells: int) -> tuple[np.ndarray, np.ndarray]:
        """(The rows by [cell, label, group], the typical values by [cell, column])."""
        members = [np.flatnonzero(cells == cell) for cell in range(n_cells)]
        typical = [self.typical(each, self.count(each)) for each in members]
        return np.array([self.rows.counts(each) for each in members]), np.array(typical)

    def _median(self, j: int, members: np.ndarray, sizes: np.ndarray) -> float:
        """The counts tell which bins hold the middle values, so only those need sorting."""
        edges, running = self.edges[j], sizes.cumsum()
        middle = np.array([running[-1] - 1, running[-1]]) // 2
        first, last = running.searchsorted(middle, side="right")
        low, high = edges[first], edges[last]
        if not self.exact[j]:
            values = self.rows.values[j].take(members)
            inside = (values <= high) & (values > edges[first - 1] if first else True)
            low, high = np.sort(values[inside])[middle - (running[first] - sizes[first])]
        return low if low == high else low / 2 + high / 2


def _bin_numbers(values: np.ndarray) -> tuple[np.ndarray, bool, np.ndarray]:
    """(each bin's largest value, whether each bin is a single value, each row's bin)."""
    # Hashing is quickest for a column of few values, and its first rows rule most others out.
    if len(pd.unique(values[:4096])) <= MAX_BINS + 1:
        codes, found = pd.factorize(values)
        if len(found) <= MAX_BINS:
            edges = np.sort(found)
            # NaN sorts after every edge, and pandas codes it as -1, which picks the last entry.
            bins = edges.searchsorted(np.append(found, np.nan)).astype(np.uint8)
            return edges, True, bins.take(codes)
    ordered = np.sort(values)
    n = ordered.searchsorted(np.nan)
    edges = np.unique(ordered[np.arange(1, MAX_BINS + 1) * n // MAX_BINS - 1])
    return edges, False, edges.searchsorted(values).astype(np.uint8)
