"""Which differences between two models' rates, on the same people, are more than chance.

A difference counts if it is so many standard errors that, of all those examined, even one would
arise by chance in about 5% of samples. That is a normal approximation, and no certificate.
"""

import numpy as np
from scipy.special import ndtri

from fairkit import metrics

_FALSE_ALARM = 0.05
_DRAWS = 500


class Changes:
    """The changes from one model to another.

    `counts[label, decision after, decision before, group]` counts the people, with 1 for positive.
    """

    def __init__(self, counts: np.ndarray) -> None:
        # A Bayesian bootstrap gives the standard errors. Both models are judged on each draw, as
        # they are on the same people. The added quarter leaves a rate such as 0 of 2 uncertain.
        sample = counts[..., None]
        draws = np.random.default_rng(0).gamma(sample + 0.25, size=(*counts.shape, _DRAWS))
        both = np.concatenate([sample, draws], axis=-1)
        # Each rate by [group, draw], where draw 0 is the sample itself.
        self._after, self._before = _rates(both.sum(axis=2)), _rates(both.sum(axis=1))
        n_groups = counts.shape[-1]
        examined = 3 * n_groups + len(self._after) * n_groups * (n_groups - 1)
        self._errors = -ndtri(_FALSE_ALARM / examined)

    def fallen(self, rate: str) -> list[int]:
        """The groups in which this rate is lower than before."""
        return np.flatnonzero(self._clear(self._before[rate] - self._after[rate])).tolist()

    def risen(self, rate: str) -> list[int]:
        """The groups in which this rate is higher than before."""
        return np.flatnonzero(self._clear(self._after[rate] - self._before[rate])).tolist()

    def widened(self, rate: str) -> tuple[int, int] | None:
        """The two groups, higher and lower, whose gap in this rate has widened most, if any has."""
        after, before = (each[rate][:, None] - each[rate] for each in (self._after, self._before))
        # The gap must exceed the former one, whichever of the two groups was ahead then.
        clear = self._clear(after - before) & self._clear(after + before)
        growth = np.where(clear, after[..., 0] - np.abs(before[..., 0]), 0)
        return divmod(int(growth.argmax()), len(growth)) if clear.any() else None

    def _clear(self, difference: np.ndarray) -> np.ndarray:
        """Where the sample's difference is above 0 beyond chance. An undefined one never is."""
        return difference[..., 0] > self._errors * difference[..., 1:].std(axis=-1)


def _rates(counts: np.ndarray) -> dict[str, np.ndarray]:
    with np.errstate(invalid="ignore"):
        return {rate: part / whole for rate, (part, whole) in metrics.fractions(counts).items()}
