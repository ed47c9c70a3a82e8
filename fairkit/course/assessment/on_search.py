"""Questions on lessons 10 to 14."""

import math

import numpy as np
from numpy.random import Generator

from fairkit.course.assessment.question import Part, Question, hundredths, kind, listed
from fairkit.mobo import hypervolume, non_dominated

NAMES = np.array(list("ABCDE"))


def _staircase(rng: Generator, n: int) -> np.ndarray:
    """`n` points with whole coordinates from 3 to 12, none of which dominates another."""
    x, y = (np.sort(rng.choice(np.arange(3, 13), n, replace=False)) for _ in range(2))
    return np.column_stack([x, y[::-1]])


def _table(points: np.ndarray, *heading: str) -> list[list[object]]:
    return [["", *heading], *([name, *row] for name, row in zip(NAMES, points, strict=False))]


@kind("10")
def front_and_volume(rng: Generator) -> Question:
    front, reference = _staircase(rng, 3), rng.integers(0, 3, size=2)
    points = rng.permutation([*front, *(front[:2] - rng.integers(1, 3, size=(2, 2)))])
    strips = np.diff([reference[0], *front[:, 0]]) * (front[:, 1] - reference[1])
    return Question(
        "Five models have two scores each. Higher is better in both.",
        {"points": points, "reference": reference},
        [
            Part(
                "Which are on the Pareto front?",
                listed(NAMES[non_dominated(points)]),
                "Each of the others is beaten in both scores by one of these.",
            ),
            Part(
                f"Find the hypervolume from the reference point ({listed(reference)}).",
                strips.sum(),
                f"In strips, from left to right: {listed(strips, ' + ')}.",
                3,
            ),
        ],
        _table(points, "first score", "second score"),
    )


@kind("10")
def weighted_sum(rng: Generator) -> Question:
    lead = 0.0
    while abs(lead) < 0.02:  # so that no rounding decides the answer
        (low, high), middle = hundredths(rng, 0.8, 1, 2), hundredths(rng, 0.25, 0.65, 2)
        tie = low / (low + high)
        lead = tie * middle[0] + (1 - tie) * middle[1] - tie * high
    points = np.array([[high, 0], [0, low], middle])
    return Question(
        "A model's score is w × accuracy + (1 − w) × fairness, for some w from 0 to 1. Use the "
        "table's numbers as they stand.",
        {"points": points},
        [
            Part("At which w do A and B tie?", tie, f"{high} w = {low} (1 − w)."),
            Part(
                "Is there a w at which C alone is best? Show why.",
                "yes" if lead > 0 else "no",
                f"Its best chance is at that tie, where its lead over the two is {lead:.3f}.",
            ),
        ],
        _table(points, "accuracy", "fairness"),
    )


@kind("11")
def gp_update(rng: Generator) -> Question:
    (kernel,), (noise,) = hundredths(rng, 0.3, 0.9, 1), hundredths(rng, 0.05, 0.5, 1)
    seen = int(rng.choice([-1, 1]) * rng.integers(5, 25)) / 10
    weight = kernel / (1 + noise)
    return Question(
        "A Gaussian process has the prior mean 0 and the prior variance 1 everywhere. One "
        "measurement, with a noise variance of {noise}, gives {seen}. The kernel between "
        "that configuration and a new one is {kernel}.",
        {"kernel": kernel, "noise": noise, "seen": seen},
        [
            Part(
                "Find the posterior mean at the new one.",
                weight * seen,
                f"The measurement has the weight {kernel} / (1 + {noise}) = {weight:.4g}.",
            ),
            Part(
                "Find the objective's posterior standard deviation there.",
                math.sqrt(1 - weight * kernel),
                f"The root of 1 − {weight:.4g} × {kernel}.",
            ),
        ],
    )


@kind("11")
def what_to_try(rng: Generator) -> Question:
    while True:  # until each part has a clear winner of its own
        mean, deviation = np.array([hundredths(rng, 0.7, 0.84, 3), hundredths(rng, 0.01, 0.09, 3)])
        lead, upper = (mean - 0.8) / deviation, mean + 2 * deviation
        if np.diff(np.sort([lead, upper])).min() > 0.005 and lead.argmax() != upper.argmax():
            break
    return Question(
        "The best accuracy so far is 0.8. The table has the posterior of three configurations.",
        {"mean": mean, "deviation": deviation},
        [
            Part(
                "Which has the highest probability of improvement?",
                NAMES[lead.argmax()],
                f"That rises with (μ − 0.8)/σ, which is {listed(lead)}.",
            ),
            Part(
                "Which does UCB pick, with β = 2?",
                NAMES[upper.argmax()],
                f"μ + 2σ: {listed(upper)}.",
            ),
        ],
        _table(np.column_stack([mean, deviation]), "mean", "standard deviation"),
    )


@kind("12")
def expected_gain(rng: Generator) -> Question:
    front = _staircase(rng, 2)
    draws = front[[0, 1, 0]] + np.array([rng.integers(1, 4, 2), rng.integers(1, 4, 2), [-1, -2]])
    draws = rng.permutation(draws)
    gains = [hypervolume([*front, v], [0, 0]) - hypervolume(front, [0, 0]) for v in draws]
    return Question(
        "The front so far is ({front[0][0]}, {front[0][1]}) and ({front[1][0]}, {front[1][1]}). "
        "Higher is better, and the reference point is (0, 0). The table has three draws from the "
        "posterior of one configuration.",
        {"front": front, "draws": draws},
        [
            Part(
                "Estimate its expected hypervolume improvement.",
                sum(gains) / 3,
                f"Each draw alone adds {listed(gains)}. Take the mean.",
                4,
            )
        ],
        _table(draws, "first score", "second score"),
    )


@kind("14")
def boxed_rule(rng: Generator) -> Question:
    q, (multiplier,) = float(rng.choice([0.2, 0.25, 0.4, 0.5])), hundredths(rng, 0.03, 0.12, 1)
    e = int(rng.choice([1, 7, 8, 9])) / 10
    u = e / q - (1 - e) / (1 - q)
    return Question(
        "A lender accepts a person if η − λu > ½, where η is the probability of repaying, and "
        "λ = {multiplier}. Group 1's share of the population is {q}. Given their features, one "
        "applicant is in group 1 with probability {e}.",
        {"q": q, "multiplier": multiplier, "e": e},
        [
            Part("Find this applicant's u.", u, f"{e}/{q} − (1 − {e})/(1 − {q})."),
            Part("Above which η are they accepted?", 0.5 + multiplier * u, "½ + λu.", 1),
        ],
    )
