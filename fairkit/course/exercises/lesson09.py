"""Exercises of lesson 09, tighter certificates."""

from typing import Any

import numpy as np

from fairkit import bounds
from fairkit.course.exercises import Exercise, Mistake

_SAMPLE = np.array([[410, 190], [240, 520], [230, 680], [120, 610]])
_EVEN = np.array([[520, 480], [470, 530]])
_FEW = np.array([[3, 0], [0, 0], [1, 5]])


def _lead(counts: np.ndarray) -> np.ndarray:
    """p_1(i) − p_0(i) for each cell."""
    return counts / counts.sum(axis=0) @ [-1, 1]


def _margin(counts: np.ndarray, epsilon: float) -> float:
    n_0, n_1 = counts.sum(axis=0)
    return bounds.direct_margin(n_0, n_1, epsilon)


def _with_margin(counts: np.ndarray, margin: float) -> float:
    return min(1, bounds.total_variation(counts) + margin)


def _best(tables: list[np.ndarray], epsilon: float) -> float:
    return min(bounds.direct_bound(table, epsilon) for table in tables)


def _finalists(search: list[np.ndarray], finalists: int) -> np.ndarray:
    return np.argsort([bounds.total_variation(table) for table in search])[:finalists]


def _shortlist(
    search: list[np.ndarray], fresh: list[np.ndarray], finalists: int, epsilon: float
) -> float:
    return _best([fresh[j] for j in _finalists(search, finalists)], epsilon / finalists)


def _draw_table(rng: np.random.Generator) -> np.ndarray:
    return rng.integers(50, 900, (rng.integers(2, 5), 2))


def _draw_set(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    counts = _draw_table(rng)
    return counts, rng.random(len(counts)) < 0.5


def _draw_tables(rng: np.random.Generator) -> tuple[list[np.ndarray], float]:
    return [_draw_table(rng) for _ in range(rng.integers(1, 5))], rng.choice([0.01, 0.05])


def _draw_search(rng: np.random.Generator) -> tuple[Any, ...]:
    search, fresh = rng.integers(400, 600, (2, 4, 2, 2))
    return list(search), list(fresh), int(rng.integers(1, 4)), 0.05


# Three encoders, of which the one that looked best in the search is second best on fresh rows.
_SEARCHED = [np.array([[500, 500 + lead], [500, 500 - lead]]) for lead in (90, 10, 40)]
_FRESH = [np.array([[500, 500 + lead], [500, 500 - lead]]) for lead in (20, 70, 50)]

EXERCISES = {
    "set_gap": Exercise(
        solution=lambda counts, chosen: _lead(counts) @ chosen,
        cases=[
            (_SAMPLE, np.array([False, False, True, True])),
            (_SAMPLE, np.array([True, True, False, False])),
            (_FEW, np.array([False, True, True])),
        ],
        draw=_draw_set,
        mistakes=[
            Mistake(
                lambda counts, chosen: abs(_lead(counts) @ chosen),
                "Keep the sign this time: a set that holds more of the women has a negative value.",
            ),
            Mistake(
                lambda counts, chosen: -_lead(counts) @ chosen,
                "The sign is turned. Take group 1's share first: column 1 minus column 0.",
            ),
            Mistake(
                lambda counts, chosen: counts[chosen].sum(axis=0) @ [-1, 1] / counts.sum(),
                "These are shares of everybody. Divide each group's count by that group's size.",
            ),
        ],
        hints=["`counts[chosen].sum(axis=0)` is the number of each group's rows in the set."],
    ),
    "recruit": Exercise(
        solution=0.0433,
        tolerance=0.0006,
        mistakes=[
            Mistake(0.075, "That is the margin before anybody is added."),
            Mistake(
                0.0739, "That is the margin with 900 more men. Which term of the sum is larger?"
            ),
            Mistake(
                0.0503, "That is the margin with 450 more of each. Another choice does better."
            ),
            Mistake(0.065, "That keeps the groups' proportions. You are free to change them."),
        ],
        hints=["Which lowers 1/n_0 + 1/n_1 more: one more woman, or one more man?"],
        praise="All 900 should be women. With 900 more men, it falls only from 0.075 to 0.074.",
    ),
    "direct_bound": Exercise(
        solution=bounds.direct_bound,
        cases=[(_SAMPLE, 0.05), (_EVEN, 0.001), (_FEW, 0.05)],
        draw=lambda rng: (_draw_table(rng), rng.choice([0.01, 0.05])),
        mistakes=[
            Mistake(
                lambda counts, epsilon: bounds.total_variation(counts),
                "This is the estimate alone, which is too low about half of the time.",
            ),
            Mistake(_margin, "This is the margin alone. Add it to the estimate."),
            Mistake(
                lambda counts, e: _with_margin(counts, _margin(counts, e) ** 2),
                "This adds d². Take its square root.",
            ),
            Mistake(
                lambda counts, e: _with_margin(counts, 2**0.5 * _margin(counts, e)),
                "This margin is √2 times too wide: the exponent is −2d²/V, with a 2.",
            ),
            Mistake(
                lambda counts, e: _with_margin(counts, bounds.hoeffding(counts.sum(), e)),
                "This margin counts all rows as one sample. It needs 1/n_0 + 1/n_1.",
            ),
            Mistake(
                lambda counts, epsilon: bounds.direct_bound(counts, epsilon / len(counts)),
                "Valid, but wasteful. The proof uses one set, so the cells need not share ε.",
            ),
            Mistake(
                lambda counts, e: bounds.total_variation(counts) + _margin(counts, e),
                "Nearly. No gap exceeds 1, so clip the result.",
            ),
        ],
        hints=[
            "`n_0, n_1 = counts.sum(axis=0)`. The estimate is `bounds.total_variation(counts)`.",
            "`log(epsilon)` is negative, and has no square root. You need `log(1 / epsilon)`.",
        ],
        library="bounds.direct_bound",
    ),
    "best_of": Exercise(
        solution=lambda tables, epsilon: _best(tables, epsilon / len(tables)),
        cases=[
            ([_SAMPLE, _SAMPLE[:2], _EVEN], 0.05),
            ([_EVEN, 2 * _EVEN + [[0, 9]], _SAMPLE[1:], _SAMPLE[2:], _FEW], 0.1),
            ([_SAMPLE], 0.05),
        ],
        draw=_draw_tables,
        mistakes=[
            Mistake(_best, "This is cherry-picking. The candidates must share ε."),
            Mistake(
                lambda tables, e: max(bounds.direct_bound(t, e / len(tables)) for t in tables),
                "This is the worst encoder's bound. After the correction you may pick the best.",
            ),
            Mistake(
                lambda tables, epsilon: _best(tables, epsilon / len(tables[0])),
                "ε is divided by the number of cells here. Divide by the number of encoders.",
            ),
            Mistake(
                lambda tables, epsilon: _best(tables, epsilon * len(tables)),
                "A larger ε allows more failures. Each candidate needs a smaller one.",
            ),
        ],
        hints=["There are `len(tables)` candidates. Call `bounds.direct_bound` on each."],
        library="certify(..., candidates=M)",
    ),
    "shortlist": Exercise(
        solution=_shortlist,
        cases=[(_SEARCHED, _FRESH, finalists, 0.05) for finalists in (1, 2, 3)],
        draw=_draw_search,
        mistakes=[
            Mistake(
                lambda search, fresh, finalists, e: _shortlist(search, search, finalists, e),
                "These bounds count the rows that guided the search. Certify on the fresh ones.",
            ),
            Mistake(
                lambda search, fresh, finalists, e: _shortlist(fresh, fresh, finalists, e),
                "You chose the finalists on the fresh rows, which makes every encoder a candidate.",
            ),
            Mistake(
                lambda search, fresh, finalists, e: _shortlist(
                    search, fresh, finalists, e * finalists
                ),
                "You pick the best finalist on the fresh rows, so the finalists must share ε.",
            ),
            Mistake(
                lambda search, fresh, finalists, e: _shortlist(
                    search, fresh, finalists, e * finalists / len(search)
                ),
                "Valid, but wasteful. Only the finalists meet the fresh rows, so they share ε.",
            ),
        ],
        hints=[
            "`np.argsort` of the TVs on the search rows puts the finalists first.",
            "For the fresh rows, the finalists are a list that was fixed beforehand: exercise 4.",
        ],
        praise="`fk.tune` certifies its finalists in the same way.",
    ),
}
