"""Lagrange multipliers that balance cells: what the score and the balanced encoder share.

If a row x costs cost_c(x) in cell c, the cheapest cells within a limit on their gaps are

    cell(x) = argmin_c  cost_c(x) + λ_c · u(x)

since the gap of a cell is the mean over everybody of u(x) · [x is in the cell]. Arrays have the
rows last: costs are [cell, row], u is [comparison, row], and λ is [cell, comparison].
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np
from scipy.optimize import minimize

T = TypeVar("T")
ScoresAndU = tuple[np.ndarray, np.ndarray]


def cheapest(costs: np.ndarray, multipliers: np.ndarray, u: np.ndarray) -> np.ndarray:
    """The cell of each row."""
    return (costs + multipliers.astype(costs.dtype) @ u.astype(costs.dtype)).argmin(axis=0)


def total_gap(gaps: np.ndarray) -> float:
    """The largest gap of any classifier on cells that have these gaps, by [cell, comparison]."""
    return float(np.abs(gaps).sum(axis=0).max(initial=0) / 2)


@dataclass(frozen=True)
class Balance:
    """What the training rows tell of the gaps that new rows will have.

    The rows' own groups would understate the gaps, as the models were fitted on them, and a model
    of the group errs. So we take the model's word, u(x), and add its bias in each cell: the mean
    of u(s) − u(x), where u(s) uses the true group, and both u(x) and the cell are out of fold.
    """

    u: np.ndarray
    u_out_of_fold: np.ndarray
    u_true: np.ndarray

    def gaps(self, cells: np.ndarray, out_of_fold: np.ndarray, n_cells: int) -> np.ndarray:
        """The gaps by [cell, comparison], given each row's final and out-of-fold cell."""
        return _means(cells, self.u, n_cells) + self._bias(out_of_fold, n_cells)

    def solve(
        self, costs: np.ndarray, in_folds: np.ndarray, start: np.ndarray, limit: float, width: float
    ) -> np.ndarray:
        """Go from `start` towards the multipliers within ±`limit` that close the gaps most.

        They maximise the Lagrange dual, the mean of min_c (cost_c + λ_c · u). It is concave, and
        its gradient is the cells' gaps. A softmin of this `width` makes it smooth. `in_folds`
        has the costs out of fold.
        """
        if not start.size:
            return start
        bias = self._bias(cheapest(in_folds, start, self.u_out_of_fold), len(start))
        u = self.u.astype(costs.dtype)

        def minus_dual(flat: np.ndarray) -> tuple[float, np.ndarray]:
            multipliers = flat.reshape(start.shape)
            priced = costs + multipliers.astype(costs.dtype) @ u
            least = priced.min(axis=0)
            # softmin = least − τ ln Σ_c exp((least − priced_c) / τ), where τ is the width
            weights = np.exp(np.maximum((least - priced) / width, -30))
            total = weights.sum(axis=0)
            dual = (least - width * np.log(total)).mean(dtype=float) + (bias * multipliers).sum()
            return -dual, -(weights @ (u / total).T / len(total) + bias).ravel()

        within, effort = [(-limit, limit)] * start.size, {"maxfun": 8}
        found = minimize(minus_dual, start.ravel(), jac=True, bounds=within, options=effort)
        return found.x.reshape(start.shape)

    def between(self, final: np.ndarray, folds: np.ndarray, t: float) -> ScoresAndU:
        """The training rows' (scores, u), a share `t` of the way from the folds' to the final."""
        return (1 - t) * folds + t * final, (1 - t) * self.u_out_of_fold + t * self.u

    def blended(self, at: Callable[[float], T], cells_of: Callable[[T], np.ndarray]) -> T:
        """The training rows' scores for a release: `at(t)`, between the folds' and the final ones.

        The final models know a training row better than they will know a new one, and the folds'
        models, which had fewer rows, know it less well. Either can leave a gap, so we take the
        weight between them that leaves the least.
        """

        def gap(t: float) -> float:
            cells = cells_of(at(t))
            return total_gap(_means(cells, self.u_true, cells.max() + 1))

        # Where the gaps are alike, the out-of-fold scores are the more honest about the label.
        return at(min(np.linspace(0, 1, 9).tolist(), key=lambda t: gap(t) + 0.02 * t))

    def _bias(self, out_of_fold: np.ndarray, n_cells: int) -> np.ndarray:
        return _means(out_of_fold, self.u_true - self.u_out_of_fold, n_cells)


def _means(cells: np.ndarray, u: np.ndarray, n_cells: int) -> np.ndarray:
    """The mean over everybody of u · [in the cell], by [cell, comparison]."""
    sums = [np.bincount(cells, each, n_cells) for each in u]
    return np.reshape(sums, (len(u), n_cells)).T / len(cells)


Step = tuple[np.ndarray, ...]


@dataclass
class Path:
    """Solutions for ever larger limits Λ on the multipliers, found only as far as they are needed.

    The least Λ that will do is also the safest: larger multipliers magnify the errors of u.
    """

    ahead: Iterator[Step]
    gap: Callable[[Step], float]
    seen: list[tuple[Step, float]] = field(default_factory=list)

    def within(self, limit: float) -> Step:
        """The first point on the path whose gap is within `limit`. Failing any, the fairest."""
        while all(gap > limit for _, gap in self.seen) and (step := next(self.ahead, None)):
            self.seen.append((step, self.gap(step)))
        last = int(np.argmin([max(gap, limit) for _, gap in self.seen]))
        before, after = self.seen[max(last - 1, 0)][0], self.seen[last][0]

        def between(t: float) -> Step:
            return tuple((1 - t) * a + t * b for a, b in zip(before, after, strict=True))

        return between(least_that(lambda t: self.gap(between(t)) <= limit))


def least_that(holds: Callable[[float], bool], steps: int = 7) -> float:
    """The least number from 0 to 1 for which `holds`, by bisection. Failing any, 1."""
    if holds(0):
        return 0
    low, high = 0.0, 1.0
    for _ in range(steps):
        middle = (low + high) / 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high
