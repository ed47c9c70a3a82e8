"""Notice rows that were seen before, without keeping the rows.

Values alone cannot identify a row: many people in a census give the same answers. So a row is
known by its index label and its values together.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from pandas.util import hash_pandas_object

SAMPLE_SIZE = 4096

Overlap = Literal["some", "none", "unknown"]


@dataclass(frozen=True)
class Fingerprint:
    """Hashes of the index labels and of the values of a sample of rows.

    `positional` says that the labels were just 0, 1, 2, ..., as they are for an array or after
    `reset_index`, so that they may not identify anybody.
    """

    labels: np.ndarray
    values: np.ndarray
    positional: bool

    @classmethod
    def of(cls, rows: pd.DataFrame) -> "Fingerprint":
        """Remember a sample of `rows`."""
        chosen = np.random.default_rng(0).choice(len(rows), min(len(rows), SAMPLE_SIZE), False)
        sample = rows.iloc[np.sort(chosen)]
        return cls(_hashes(sample.index), _hashes(sample), _positional(rows.index))

    def overlap(self, rows: pd.DataFrame) -> Overlap:
        """Are any of `rows` among the remembered ones?"""
        labels = _hashes(rows.index)
        shared = pd.Index(labels).isin(self.labels)
        if not shared.any():
            return "unknown" if self.positional or _positional(rows.index) else "none"

        values = _hashes(rows[shared])
        # One number for a (label, values) pair; the factor keeps the two from cancelling.
        same = np.isin(3 * labels[shared] + values, 3 * self.labels + self.values)
        if self.positional and _positional(rows.index):
            # A few rows, or a run of equal ones, can agree by chance at the same positions.
            all_agree = same.all() and len(same) >= 20 and len(set(values)) > 1
        else:
            all_agree = same.all()
        # Where labels were reused for other people, only rare values are evidence.
        seen, times = np.unique(self.values, return_counts=True)
        rare_matches = np.isin(values[same], seen[times == 1]).sum()
        return "some" if all_agree or rare_matches >= max(5, len(same) / 10) else "unknown"


def has_repeats(rows: pd.DataFrame) -> bool:
    """Does a row stand in `rows` more than once?"""
    again = rows.index.duplicated()
    return bool(again.any()) and Fingerprint.of(rows[~again]).overlap(rows[again]) == "some"


def _hashes(rows: pd.DataFrame | pd.Index) -> np.ndarray:
    return hash_pandas_object(rows, index=False).to_numpy()


def _positional(index: pd.Index) -> bool:
    return index.equals(pd.RangeIndex(len(index)))
