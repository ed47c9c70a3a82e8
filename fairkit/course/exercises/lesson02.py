"""Exercises of lesson 02, the optimal adversary."""

import itertools

import numpy as np

from fairkit import bounds
from fairkit.course.examples.town import random_table, town
from fairkit.course.exercises import Exercise, Mistake, either_sign

_TOWN = town().to_numpy()
_FEW_MEN = np.array([[50, 2], [30, 5], [20, 3]])
_AN_EMPTY_CELL = np.array([[10, 45], [0, 0], [25, 30], [5, 5], [60, 70]])
_TABLES = [(_TOWN,), (_FEW_MEN,), (np.array([[7, 0], [0, 9]]),), (_AN_EMPTY_CELL,)]
_DECISIONS = [
    (_TOWN, np.array([1, 0, 0, 0])),
    (_TOWN, np.array([0, 1, 1, 0])),
    (_TOWN, np.array([1, 1, 1, 1])),
    (_FEW_MEN, np.array([0, 1, 1])),
    (_AN_EMPTY_CELL, np.array([1, 1, 0, 0, 1])),
]


def _draw_table(rng: np.random.Generator) -> tuple[np.ndarray]:
    return (random_table(rng, int(rng.integers(2, 7)), 9) * rng.choice([1, 2, 5], 2),)


def _draw_decisions(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    (counts,) = _draw_table(rng)
    return counts, rng.integers(0, 2, len(counts))


def _difference(counts: np.ndarray) -> np.ndarray:
    """p_1(i) − p_0(i)."""
    return (counts / counts.sum(axis=0)) @ [-1, 1]


def _balanced_accuracy(counts: np.ndarray, guess: np.ndarray) -> float:
    return (1 + guess @ _difference(counts)) / 2


def _is_optimal(guess: np.ndarray, counts: np.ndarray) -> bool:
    best = (1 + bounds.total_variation(counts)) / 2
    reached = _balanced_accuracy(counts, np.asarray(guess, dtype=float))
    return bool(np.isin(guess, [0, 1]).all() and np.isclose(reached, best))


def _merged(counts: np.ndarray, neighbours_only: bool = False) -> list[float]:
    """The TV after merging each pair of cells."""
    return [
        bounds.total_variation([*np.delete(counts, [i, j], axis=0), counts[i] + counts[j]])
        for i, j in itertools.combinations(range(len(counts)), 2)
        if j == i + 1 or not neighbours_only
    ]


EXERCISES = {
    "by_hand": Exercise(
        solution=0.1,
        mistakes=[
            Mistake(-0.1, "A gap has no sign: take the absolute value."),
            Mistake(10, "That is right in percentage points. Give it as a share, from 0 to 1."),
            Mistake(70, "That compares numbers of people. Compare shares of each group."),
            Mistake(70 / 300, "Divide each group's count by that group's own size, not by 300."),
        ],
        hints=["Of the 100 women, 30 + 20 are accepted. How many of the 200 men are?"],
        praise="50% of the women and 60% of the men are accepted.",
    ),
    "gap": Exercise(
        solution=lambda counts, accept: abs(accept @ _difference(counts)),
        cases=_DECISIONS,
        draw=_draw_decisions,
        mistakes=[
            *either_sign(
                lambda counts, accept: accept @ _difference(counts),
                "A gap is never negative: take the absolute value.",
            ),
            Mistake(
                lambda counts, accept: abs(accept @ counts @ [-1, 1]) / counts.sum(),
                "You divided by everybody. Divide each column by its own sum.",
            ),
            Mistake(
                lambda counts, accept: accept @ np.abs(_difference(counts)),
                "Add over the cells first, and take the absolute value last: differences of "
                "opposite sign cancel.",
            ),
            Mistake(
                lambda counts, accept: abs(_difference(counts)[accept].sum()),
                "As an index, `accept` picks rows number 0 and 1. Use `accept == 1` to pick the "
                "accepted cells.",
            ),
            Mistake(
                lambda counts, accept: abs(accept @ (counts @ [-1, 1] / counts.sum(axis=1))),
                "You divided each row by its sum. A share of a group needs the column's sum.",
            ),
        ],
        hints=[
            "`counts / counts.sum(axis=0)` turns each column into shares.",
            "`accept @ p` adds up the accepted rows of `p`: one acceptance rate for each group.",
        ],
    ),
    "balanced_accuracy": Exercise(
        solution=_balanced_accuracy,
        cases=_DECISIONS,
        draw=_draw_decisions,
        mistakes=[
            Mistake(
                lambda counts, guess: counts[np.arange(len(guess)), guess].sum() / counts.sum(),
                "This is plain accuracy, in which the larger group counts for more. Score each "
                "group apart, then average the two.",
            ),
            Mistake(
                lambda counts, guess: 1 - _balanced_accuracy(counts, guess),
                "This is the share of wrong guesses. Group 0 is right where `guess` is 0.",
            ),
            Mistake(
                lambda counts, guess: 2 * _balanced_accuracy(counts, guess),
                "You added the two groups' scores. Their mean is half of that.",
            ),
        ],
        hints=[
            "Group 1 scores `guess @ p[:, 1]`. Group 0 is right in the other cells, `1 - guess`."
        ],
    ),
    "optimal_adversary": Exercise(
        solution=bounds.optimal_adversary,
        cases=_TABLES,
        draw=_draw_table,
        accepts=_is_optimal,
        mistakes=[
            Mistake(
                lambda counts: counts.argmax(axis=1),
                "This guesses the majority of each cell. Compare shares of each group, not counts.",
            ),
            Mistake(
                lambda counts: (_difference(counts) < 0).astype(int),
                "This is the worst guess. Say 1 where group 1 has the larger share.",
            ),
            Mistake(
                lambda counts: (counts / counts.sum(axis=0)).max(axis=1),
                "These are the larger shares. Return which group has them: 0 or 1.",
            ),
        ],
        hints=["Make the shares `p`, and compare their two columns. A tie may go either way."],
        library="bounds.optimal_adversary",
    ),
    "total_variation": Exercise(
        solution=bounds.total_variation,
        cases=_TABLES,
        draw=_draw_table,
        mistakes=[
            Mistake(
                lambda counts: 2 * bounds.total_variation(counts),
                "This is twice too large. Add only the cells where one group leads, or take half.",
            ),
            Mistake(
                lambda counts: 1 + 2 * bounds.total_variation(counts),
                "The best balanced accuracy is half the sum of the larger shares. Take half.",
            ),
            Mistake(
                lambda counts: 0.0,
                "The differences cancel, since both columns of shares add up to 1. Take the "
                "absolute value of each before you add.",
            ),
            Mistake(
                lambda counts: np.abs(counts @ [-1, 1]).sum() / counts.sum() / 2,
                "You divided by everybody. Divide each column by its own sum.",
            ),
            Mistake(
                lambda counts: (1 + bounds.total_variation(counts)) / 2,
                "This is the best balanced accuracy. The largest gap is twice that, less 1.",
            ),
        ],
        hints=["Find the best balanced accuracy from the shares. Double it, and take away 1."],
        library="bounds.total_variation",
    ),
    "best_merge": Exercise(
        solution=lambda counts: min(_merged(counts)),
        cases=_TABLES,
        draw=_draw_table,
        mistakes=[
            Mistake(
                lambda counts: min(_merged(counts, neighbours_only=True)),
                "You merged neighbouring rows only. The order of the cells means nothing.",
            ),
            Mistake(
                bounds.total_variation,
                "This is the TV without a merge. Did you merge two cells in which the same group "
                "is over-represented?",
            ),
            Mistake(
                lambda counts: max(_merged(counts)),
                "This is the largest TV that a merge can leave. Return the smallest.",
            ),
            Mistake(
                lambda counts: bounds.total_variation(counts) - min(_merged(counts)),
                "This is how much the TV falls. Return the TV that is left.",
            ),
        ],
        hints=[
            "Brute force works: `itertools.combinations` lists the pairs, `np.delete` drops rows.",
            "There is also a formula. Merging cells with differences 0.3 and −0.2 cancels 0.2 of "
            "each, so TV falls by 0.2. Which pair cancels most?",
        ],
        praise="The best merge joins the cells in which each group is most over-represented.",
    ),
}
