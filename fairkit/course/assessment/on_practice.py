"""Questions on lessons 16 and later."""

import numpy as np
from numpy.random import Generator

from fairkit.course.assessment.question import (
    GROUPS,
    Part,
    Question,
    by_cell,
    hundredths,
    kind,
    listed,
    shares,
)


@kind("16")
def precision(rng: Generator) -> Question:
    (tpr,), (fpr,) = hundredths(rng, 0.55, 0.85, 1), hundredths(rng, 0.15, 0.4, 1)
    r = np.array(hundredths(rng, 0.2, 0.55, 2))
    ppv = r * tpr / (r * tpr + (1 - r) * fpr)
    working = f"PPV = r·TPR / (r·TPR + (1 − r)·FPR), which is {listed(ppv, ' and ')}."
    return Question(
        "A risk score has a true-positive rate of {tpr} and a false-positive rate of {fpr} in both "
        "groups. Their base rates are {r[0]} and {r[1]}.",
        {"tpr": tpr, "fpr": fpr, "r": r},
        [Part("By how much do the groups' precisions (PPV) differ?", np.ptp(ppv), working, 4)],
    )


@kind("17")
def reweighing(rng: Generator) -> Question:
    counts = shares(rng, 4, 1000).reshape(2, 2)
    group, label = counts[0].sum(), counts[:, 1].sum()
    return Question(
        "Reweighing gives each training row a weight, so that each group has the overall "
        "label rate, and keeps its total.",
        {"counts": counts},
        [
            Part(
                "Find the weight of a row of group 0 with label 1.",
                group * label / 1000 / counts[0, 1],
                f"It should be {group} × {label} / 1000 rows, in place of {counts[0, 1]}.",
                3,
            )
        ],
        [["", "label 0", "label 1"], [GROUPS[0], *counts[0]], [GROUPS[1], *counts[1]]],
    )


@kind("18")
def merged_leaves(rng: Generator) -> Question:
    counts = np.array([shares(rng, 4, 500), shares(rng, 4, 500)])
    gaps = (counts[1] - counts[0]) / 500
    pairs = np.abs(gaps[0] + gaps[1:])
    return Question(
        "A tree has four leaves, and each is a cell of its own. They are to be merged in pairs.",
        {"counts": counts},
        [
            Part(
                "Find the TV before.", np.abs(gaps).sum() / 2, f"The cells' gaps: {listed(gaps)}."
            ),
            Part(
                "Find the least TV that two cells of two leaves each can have.",
                pairs.min(),
                f"Gaps add. With the first leaf joined to each other in turn: {listed(pairs)}.",
            ),
        ],
        by_cell(GROUPS, counts),
    )


@kind("20")
def simpson(rng: Generator) -> Question:
    easy, hard = 5 * rng.integers(12, 17), 5 * rng.integers(2, 6)
    rates = np.array([[easy, hard], [easy, hard] + 5 * rng.integers(1, 3, 2)]) / 100
    applied = 100 * np.array([[rng.integers(6, 10), 2], [2, rng.integers(6, 10)]])
    admitted = (rates * applied).round().astype(int)
    overall, mix = admitted.sum(axis=1) / applied.sum(axis=1), applied.sum(axis=0) / applied.sum()
    cells = [
        [f"{m} of {n}" for m, n in zip(*row, strict=True)]
        for row in zip(admitted, applied, strict=True)
    ]
    return Question(
        "The table shows how many applicants two departments admitted. Give each gap as group 1's "
        "rate less group 0's.",
        {"applied": applied, "admitted": admitted},
        [
            Part("Find the gap over both.", overall[1] - overall[0], f"Rates: {listed(overall)}."),
            Part(
                "Find it if each group had chosen departments as all applicants did.",
                mix @ (rates[1] - rates[0]),
                f"Weigh the departments' gaps, {listed(rates[1] - rates[0])}, by {listed(mix)}.",
                3,
            ),
        ],
        [["", "law", "medicine"], [GROUPS[0], *cells[0]], [GROUPS[1], *cells[1]]],
    )


@kind("21")
def four_fifths(rng: Generator) -> Question:
    applied, rates = 100 * rng.integers(1, 6, 3), np.sort(hundredths(rng, 0.2, 0.4, 3))
    order = rng.permutation(3)
    hired = (applied * rates[order]).round().astype(int)
    ratio = rates[0] / rates[-1]
    return Question(
        "An employer's test was taken by three groups.",
        {"applied": applied, "hired": hired},
        [
            Part("Find the lowest impact ratio.", ratio, "Least rate / highest."),
            Part(
                "Does the four-fifths rule flag it?",
                "no" if ratio > 0.8 - 1e-9 else "yes",
                "Below 0.8 it is.",
                1,
            ),
        ],
        [["", "A", "B", "C"], ["took it", *applied], ["passed", *hired]],
    )


@kind("22")
def balanced_cell(rng: Generator) -> Question:
    centres, (multiplier,) = sorted(hundredths(rng, 0.1, 0.9, 2)), hundredths(rng, 0.01, 0.05, 1)
    u = float(rng.choice([-2, -1.5, -1, 1, 1.5, 2]))
    return Question(
        "A balanced encoder sends a person to the cell with the least (ψ − μ)² + λu. Cell 1 has "
        "μ = {centres[0]} and λ = 0. Cell 2 has μ = {centres[1]} and λ = {multiplier}.",
        {"centres": centres, "multiplier": multiplier, "u": u},
        [
            Part(
                f"Above which ψ does a person with u = {u:g} go to cell 2?",
                np.mean(centres) + multiplier * u / (2 * np.ptp(centres)),
                "Set the two costs equal: ψ = (μ₁ + μ₂)/2 + λu / (2 (μ₂ − μ₁)).",
                3,
            )
        ],
    )


@kind("23")
def least_ratio(rng: Generator) -> Question:
    counts = np.array([shares(rng, 3, 400), shares(rng, 3, 500)])
    p = counts / counts.sum(axis=1, keepdims=True)
    ratios = p.min(axis=0) / p.max(axis=0)
    return Question(
        "The table counts a whole population by cell. A classifier sees only the cell, and accepts "
        "somebody.",
        {"counts": counts},
        [
            Part(
                "How low can the lower acceptance rate be, divided by the higher?",
                ratios.min(),
                f"A ratio of sums is at least the least ratio of its terms: {listed(ratios)}.",
                3,
            )
        ],
        by_cell(GROUPS, counts),
    )
