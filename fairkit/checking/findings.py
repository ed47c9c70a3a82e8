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

    The true value is at least `low` and at most `high`, each with this `confidence`. If that
    decides nothing, about `rows_needed` rows would, unless it is None. For a floor on each group's
    rate, `group` is the one with the lowest.
    """

    name: str
    target: float
    estimate: float
    low: float
    high: float
    confidence: float
    group: str | None
    rows_needed: int | None = None

    @property
    def verdict(self) -> str:
        """One of "holds", "broken" and "undecided"."""
        worst, best = (self.high, self.low) if self.name == "max_bound" else (self.low, self.high)
        return "holds" if self.meets(worst) else "undecided" if self.meets(best) else "broken"

    def meets(self, value: float) -> bool:
        return targets.Target(self.name, self.target, value).met

    def __str__(self) -> str:
        is_gap, is_ratio = self.name == "max_bound", self.name.endswith("_ratio")
        scale, digits, unit = (1, 3, "") if is_ratio else (100, 1, " points" if is_gap else "%")
        side, rounded = ("most", rounded_up) if is_gap else ("least", rounded_down)
        whose = "" if self.group is None else f" for {self.group}"
        return (
            f"{self.verdict.capitalize()}: {targets.TITLES[self.name]} was to be at {side} "
            f"{rounded(scale * self.target, digits)}{unit}. These rows show "
            f"{scale * self.estimate:.{digits}f}{unit}{whose}. The truth is at least "
            f"{rounded_down(scale * self.low, digits)}{unit}, and at most "
            f"{rounded_up(scale * self.high, digits)}{unit}, each with "
            f"{100 * self.confidence:.6g}% confidence."
        )


def finding(
    name: str, target: float, new: Certificate, accepted: np.ndarray, among: int
) -> Finding:
    """Judge one of `among` targets on the rows of the certificate `new`."""
    epsilon = new.epsilon / new.candidates

    def judged(rows: Certificate) -> Finding:
        # All must pass for "holds", so each has the whole ε. Any one gives "broken": they share it.
        estimate, best, group = _at_best(name, rows, accepted, epsilon / among)
        worst = targets.limit(name, rows, accepted)
        low, high = (best, worst) if name == "max_bound" else (worst, best)
        return Finding(name, target, estimate, low, high, 1 - epsilon, group)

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
) -> tuple[float, float, str | None]:
    """(The measured value, a limit on how good the true one can be, a floor's lowest group).

    The rows choose the pair, group or cell that looks worst, so all of those share ε.
    """
    pairs = list(combinations(range(len(new.groups)), 2))
    if name == "max_bound":
        tables = [table[:, pair] for table in new.compared for pair in pairs]
        low = max(bounds.gap_lower_bound(table, epsilon / len(tables)) for table in tables)
        return new.estimate, low, None
    if name == "min_ratio":
        part = new.counts.sum(axis=(0, 2))
        whole = part.sum(axis=0)
    else:
        part, whole = targets.fraction(name, new, accepted)
    rates = part / np.where(whole, whole, np.nan)
    if not name.endswith("_ratio"):
        high = bounds.clopper_pearson(part, whole, min(2 * epsilon / len(whole), 0.999))[1]
        return float(rates.min()), float(high.min()), str(new.groups[rates.argmin()])
    rates = np.atleast_2d(rates)
    high = bounds.pair_limits(part, whole, epsilon / (2 * len(pairs) * len(rates)))[1]
    rates = rates[rates.any(axis=1)]
    estimate = min(rates.min(axis=1) / rates.max(axis=1), default=np.nan)
    return float(estimate), min(1.0, float(high.min())), None
