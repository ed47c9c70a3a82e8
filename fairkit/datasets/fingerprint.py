"""Notice rows that were seen before, without keeping the rows.

Values alone cannot identify a row: many people in a census give the same answers. So a row is
known by its index label and its values together. Labels change, as with `reset_index`, so the
values are also checked for more matches than chance gives.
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
        labels, values = _hashes(rows.index), _hashes(rows)
        by_values = self._overlap_of_values(values)
        shared = pd.Index(labels).isin(self.labels)
        if by_values == "some":
            return "some"
        if not shared.any():
            return "unknown" if self.positional or _positional(rows.index) else by_values
        return "some" if self._same_rows(labels[shared], values[shared], rows.index) else "unknown"

    def _overlap_of_values(self, values: np.ndarray) -> Overlap:
        """What the values alone say, by comparing their matches with the twins inside each set."""
        ours, theirs = (pd.Series(each).value_counts() for each in (self.values, values))
        matches = theirs.reindex(ours.index, fill_value=0)
        if not matches.any():
            return "none"
        # Two independent rows agree with probability Σ p q ≤ √(Σ p² Σ q²), even if the sets are
        # from different populations.
        by_chance = np.sqrt(_twin_pairs(ours) * _twin_pairs(theirs))
        if ours @ matches > 10 + 3 * by_chance or _rare_values_shared(ours, theirs):
            return "some"
        # In one population, a remembered row has a twin among these as often as one of them has.
        found, twinned = (
            ours[matches > 0].sum() / ours.sum(),
            theirs[theirs > 1].sum() / len(values),
        )
        error = np.sqrt(twinned * (1 - twinned) * (1 / len(self.values) + 2 / len(values)))
        return "none" if found <= twinned + 3.5 * error + 2 / len(self.values) else "unknown"

    def _same_rows(self, labels: np.ndarray, values: np.ndarray, index: pd.Index) -> bool:
        """Do rows that have remembered labels have the remembered values too?"""
        # One number for a (label, values) pair; the factor keeps the two from cancelling.
        same = np.isin(3 * labels + values, 3 * self.labels + self.values)
        if self.positional and _positional(index):
            # A few rows, or a run of equal ones, can agree by chance at the same positions.
            all_agree = same.all() and len(same) >= 20 and len(set(values)) > 1
        else:
            all_agree = same.all()
        # Where labels were reused for other people, only rare values are evidence.
        seen, times = np.unique(self.values, return_counts=True)
        rare_matches = np.isin(values[same], seen[times == 1]).sum()
        return bool(all_agree or rare_matches >= max(5, len(same) / 10))


def has_repeats(rows: pd.DataFrame) -> bool:
    """Does a row stand in `rows` more than once?"""
    again = rows.index.duplicated()
    return bool(again.any()) and Fingerprint.of(rows[~again]).overlap(rows[again]) == "some"


def _rare_values_shared(ours: pd.Series, theirs: pd.Series) -> bool:
    """Of the values that occur twice in all, are too many once in each set for separate people?

    Common values would drown this sign. If a value's counts are Poisson with the means a and b,
    it is split 1 + 1, 2 + 0 and 0 + 2 with chances in the ratio ab : a²/2 : b²/2. So in any two
    populations, by Cauchy and Schwarz, E[split] ≤ 2 √(E[both ours] E[both theirs]).
    """
    twice = ours.add(theirs, fill_value=0).loc[lambda times: times == 2].index
    counts = np.bincount(ours.reindex(twice, fill_value=0), minlength=3)
    # The root of a count has a standard error of ½, and each is given four of those.
    both_theirs, split, both_ours = np.sqrt(counts + 1)
    return bool(split - 2 > np.sqrt(2 * (both_ours + 2) * (both_theirs + 2)))


def _twin_pairs(times: pd.Series) -> float:
    """n² Σ p², estimated on the high side from how many times each value occurs in n rows."""
    return float(times @ (times - 1)) + 6


def _hashes(rows: pd.DataFrame | pd.Index) -> np.ndarray:
    return hash_pandas_object(rows, index=False).to_numpy()


def _positional(index: pd.Index) -> bool:
    return index.equals(pd.RangeIndex(len(index)))
