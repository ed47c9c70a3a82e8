"""Whether new rows show that a target is still met, that it is missed, or neither."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from fairkit import bounds
from fairkit.certificate import Certificate, targets
from fairkit.certificate.statement import rounded_down, rounded_up

_MOST_TIMES = 1000  # Nobody will collect more than this many times the rows.


@dataclass(frozen=True)
class Finding:
    """What the new rows say about one `target`, by its `name` among those of `tune`.

    The true value is at least `low` and at most `high`, each with the check's confidence. If that
    decides nothing, about `rows_needed` rows would, unless it is None.
    """

    name: str
    target: float
    estimate: float
    low: float
    high: float
    rows_needed: int | None = None

    @property
    def verdict(self) -> str:
        """One of "holds", "broken" and "undecided"."""
        worst, best = (self.high, self.low) if self.name == "max_bound" else (self.low, self.high)
        return "holds" if self.meets(worst) else "undecided" if self.meets(best) else "broken"

    def meets(self, value: float) -> bool:
        return targets.Target(self.name, self.target, value).met

    def __str__(self) -> str:
        side, shown = ("most", rounded_up) if self.name == "max_bound" else ("least", rounded_down)
        return (
            f"{self.verdict.capitalize()}: {targets.TITLES[self.name]} was to be at {side} "
            f"{shown(self.target)}. These rows show {self.estimate:.3f}, and the truth lies from "
            f"{rounded_down(self.low)} to {rounded_up(self.high)}."
        )


def finding(
    name: str, target: float, new: Certificate, accepted: np.ndarray, among: int
) -> Finding:
    """Judge one of `among` targets on the rows of the certificate `new`."""

    def judged(rows: Certificate) -> Finding:
        # All must pass for "holds", so each has the whole ε. Any one gives "broken": they share it.
        estimate, best = _at_best(name, rows, accepted, rows.epsilon / rows.candidates / among)
        worst = targets.limit(name, rows, accepted)
        low, high = (best, worst) if name == "max_bound" else (worst, best)
        return Finding(name, target, estimate, low, high)

    def undecided(times: float) -> bool:
        return judged(replace(new, counts=np.round(times * new.counts))).verdict == "undecided"

    found = judged(new)
    if found.verdict != "undecided" or np.isnan(found.estimate):
        return found
    # The forecast allows for the noise that inflates a measured gap, which scaling would keep.
    if name == "max_bound" and (rows := new.rows_needed(target)):
        return replace(found, rows_needed=rows)
    few, many = 1.0, float(_MOST_TIMES)
    if undecided(many):
        return found
    while many > 1.05 * few:
        middle = np.sqrt(few * many)
        few, many = (middle, many) if undecided(middle) else (few, middle)
    return replace(found, rows_needed=int(float(f"{1.05 * many * new.rows:.2g}")))


def _at_best(
    name: str, new: Certificate, accepted: np.ndarray, epsilon: float
) -> tuple[float, float]:
    """(The measured value, a limit on how good the true one can be).

    The rows choose the pair, group or cell that looks worst, so all of those share ε.
    """
    pairs = list(combinations(range(len(new.groups)), 2))
    if name == "max_bound":
        tables = [table[:, pair] for table in new.compared for pair in pairs]
        return new.estimate, max(bounds.gap_lower_bound(t, epsilon / len(tables)) for t in tables)
    if name == "min_ratio":
        part = new.counts.sum(axis=(0, 2))
        whole = part.sum(axis=0)
    else:
        part, whole = targets.fraction(name, new, accepted)
    rates = part / np.where(whole, whole, np.nan)
    if not name.endswith("_ratio"):
        high = bounds.clopper_pearson(part, whole, min(2 * epsilon / len(whole), 0.999))[1]
        return float(rates.min()), float(high.min())
    rates = np.atleast_2d(rates)
    high = bounds.pair_limits(part, whole, epsilon / (2 * len(pairs) * len(rates)))[1]
    rates = rates[rates.any(axis=1)]
    estimate = min(rates.min(axis=1) / rates.max(axis=1), default=np.nan)
    return float(estimate), min(1.0, float(high.min()))
