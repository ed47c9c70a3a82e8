"""Exercises of lesson 05, the fair tree."""

from collections.abc import Callable

import numpy as np

from fairkit.course.exercises import Exercise, Mistake
from fairkit.encoders.splits import category_orderings, weighted_fair_gini


def _gini(values: np.ndarray) -> float:
    return 2 * values.mean() * (1 - values.mean())


def _fair_gini(y: np.ndarray, s: np.ndarray, gamma: float) -> float:
    counts = np.bincount(2 * y + s, minlength=4).reshape(2, 2).astype(float)
    return float(weighted_fair_gini(counts, gamma, [[0, 1]]) / len(y))


def _gain(y: np.ndarray, s: np.ndarray, left: np.ndarray, gamma: float) -> float:
    sides = sum(side.sum() * _fair_gini(y[side], s[side], gamma) for side in (left, ~left))
    return len(y) * _fair_gini(y, s, gamma) - sides


def _threshold(
    x: np.ndarray, y: np.ndarray, s: np.ndarray, gamma: float, pick: Callable[..., float] = max
) -> float:
    return pick(np.unique(x)[:-1], key=lambda value: _gain(y, s, x <= value, gamma))


def _splits_best(got: float, x: np.ndarray, y: np.ndarray, s: np.ndarray, gamma: float) -> bool:
    if not x.min() <= got < x.max():
        return False
    best = _gain(y, s, x <= _threshold(x, y, s, gamma), gamma)
    return bool(np.isclose(_gain(y, s, x <= got, gamma), best))


def _ordering(label_rate: np.ndarray, group_share: np.ndarray, parts: int) -> np.ndarray:
    by_label, by_group = (np.array([1 - share, share]) for share in (label_rate, group_share))
    counts = by_label[:, None] * by_group[None, :]
    orderings = category_orderings(counts, np.zeros(len(label_rate), dtype=int))
    return dict(zip((1, 2, 4), orderings, strict=True))[parts]


_Y = np.array([0, 0, 0, 1, 0, 1, 1, 1, 1, 1])
_S = np.array([0, 1, 0, 0, 0, 1, 1, 1, 0, 1])
_X = np.array([20, 25, 30, 35, 40, 45, 50, 55, 60, 65])
_EIGHT = (
    np.array([0.3, 0.1, 0.7, 0.5, 0.2, 0.9, 0.4, 0.6]),
    np.array([0.8, 0.3, 0.6, 0.1, 0.7, 0.9, 0.2, 0.4]),
)

EXERCISES = {
    "gini": Exercise(
        solution=0.375,
        tolerance=0.006,
        mistakes=[
            Mistake(0.1875, "That is one of the two ways to differ. The other doubles it."),
            Mistake(0.25, "That is the label rate r. The impurity is 2 r (1 − r)."),
            Mistake(0.625, "That is the chance that two draws agree. Impurity is the opposite."),
        ],
        hints=["The label rate is 10 / 40."],
    ),
    "fair_gini": Exercise(
        solution=_fair_gini,
        cases=[(_Y[:4], _S[:4], 0.8), (_Y, _S, 0.3), (_Y[5:], _S[5:], 1.0), (_Y, _S, 0.0)],
        mistakes=[
            Mistake(
                lambda y, s, gamma: (1 - gamma) * _gini(y) + gamma * _gini(s),
                "This rewards cells that hold one group only. The second term is 0.5 − Gini_s.",
            ),
            Mistake(
                lambda y, s, gamma: _fair_gini(y, s, 1 - gamma),
                "The weights are swapped. γ is the weight of fairness, the term with s.",
            ),
            Mistake(
                lambda y, s, gamma: (1 - gamma) * _gini(y) / 2 + gamma * (1 - _gini(s)) / 2,
                "Gini is 2 r (1 − r). The 2 is missing.",
            ),
        ],
        hints=["The share of ones in `y` is `y.mean()`, and likewise for `s`."],
        library="encoders.splits.weighted_fair_gini",
    ),
    "gain": Exercise(
        solution=_gain,
        cases=[(_Y, _S, _X <= 30, 0.0), (_Y, _S, _X <= 40, 0.8), (_Y, _S, _X <= 55, 0.5)],
        mistakes=[
            Mistake(
                lambda y, s, left, gamma: _gain(y, s, left, gamma) / len(y),
                "This is the gain for each row. Keep the total: a large leaf counts for more.",
            ),
            Mistake(
                lambda y, s, left, gamma: -_gain(y, s, left, gamma),
                "The sign is turned. The gain is before minus after.",
            ),
            Mistake(
                lambda y, s, left, gamma: (
                    _fair_gini(y, s, gamma)
                    - sum(_fair_gini(y[side], s[side], gamma) for side in (left, ~left))
                ),
                "Multiply each FairGini by its number of rows.",
            ),
            Mistake(
                lambda y, s, left, gamma: (
                    len(y)
                    * (
                        _fair_gini(y, s, gamma)
                        - sum(_fair_gini(y[side], s[side], gamma) for side in (left, ~left))
                    )
                ),
                "`len(left)` counts everybody. The people on the left are `left.sum()`.",
            ),
        ],
        hints=["`y[left]` are the labels on the left, and `y[~left]` those on the right."],
    ),
    "threshold": Exercise(
        solution=_threshold,
        accepts=_splits_best,
        cases=[(_X, _Y, _S, 0.8), (_X, _Y, _S, 0.0), (_X[::-1], _Y, _S, 0.6)],
        mistakes=[
            Mistake(
                lambda x, y, s, gamma: _threshold(x, y, s, 0),
                "This is the best threshold for an ordinary tree. Pass `gamma` on to the gain.",
            ),
            Mistake(
                lambda x, y, s, gamma: _threshold(x, y, s, gamma, pick=min),
                "This threshold has the smallest gain. You want the largest.",
            ),
            Mistake(
                lambda x, y, s, gamma: np.sort(x).searchsorted(_threshold(x, y, s, gamma)),
                "This is the threshold's position. Return its value.",
            ),
            Mistake(
                lambda x, y, s, gamma: _gain(y, s, x <= _threshold(x, y, s, gamma), gamma),
                "This is the largest gain. Return the threshold that gives it.",
            ),
            Mistake(
                lambda x, y, s, gamma: x[x > _threshold(x, y, s, gamma)].min(),
                "This is one value too high. The question is `x <= threshold`, not `x < "
                "threshold`.",
            ),
            Mistake(
                lambda x, y, s, gamma: x.max(),
                "The largest value leaves nobody on the right, so its gain is NaN. Leave it out.",
            ),
        ],
        hints=[
            "The candidates are `np.unique(x)[:-1]`. The largest value would leave one side empty.",
            "`max(candidates, key=...)` returns the candidate for which the key is largest.",
        ],
    ),
    "ordering": Exercise(
        solution=_ordering,
        cases=[
            (np.array([0.1, 0.4, 0.5, 0.8]), np.array([0.15, 0.1, 0.85, 0.9]), 2),
            (*_EIGHT, 1),
            (*_EIGHT, 2),
            (*_EIGHT, 4),
        ],
        mistakes=[
            Mistake(
                lambda rate, share, parts: np.argsort(rate),
                "This is the plain order by label rate. Cut by group share first.",
            ),
            Mistake(
                lambda rate, share, parts: (
                    _ordering(rate, share, parts).reshape(-1, parts).T.ravel()
                ),
                "The parts are right, but stand one after another. Take one from each in turn.",
            ),
            Mistake(
                lambda rate, share, parts: np.argsort(share).reshape(parts, -1).T.ravel(),
                "Inside each part, the categories are still in order of group share. Sort them by "
                "label rate.",
            ),
        ],
        hints=[
            "`np.argsort(group_share).reshape(parts, -1)` has a row for each part.",
            "Sort each row by `label_rate`. Then read the table column by column: `.T.ravel()`.",
        ],
        library="encoders.splits.category_orderings",
    ),
}
