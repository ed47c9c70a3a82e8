"""Questions on lessons 01 to 09."""

import math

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


@kind("01")
def three_gaps(rng: Generator) -> Question:
    while True:  # until the last answer needs the false-positive rates
        counts = np.array([shares(rng, 4, 400), shares(rng, 4, 500)])
        tp, fn, fp, tn = counts.T
        accepted, tpr, fpr = (tp + fp) / counts.sum(axis=1), tp / (tp + fn), fp / (fp + tn)
        if np.ptp(fpr) > np.ptp(tpr) + 0.01:
            break
    heading = [
        "",
        "repaid, accepted",
        "repaid, refused",
        "defaulted, accepted",
        "defaulted, refused",
    ]
    return Question(
        "A lender's model was tried on past borrowers. The positive label is to repay.",
        {"counts": counts},
        [
            Part("Find the parity gap.", np.ptp(accepted), f"Accepted: {listed(accepted)}."),
            Part("Find the opportunity gap.", np.ptp(tpr), f"True-positive rates: {listed(tpr)}."),
            Part(
                "Find the equalized-odds gap.",
                max(np.ptp(tpr), np.ptp(fpr)),
                f"False-positive rates: {listed(fpr)}. Take the larger of the two rates' gaps.",
            ),
        ],
        [heading, *([name, *row] for name, row in zip(GROUPS, counts, strict=True))],
    )


@kind("01")
def conflict(rng: Generator) -> Question:
    (tpr,), (fpr,) = hundredths(rng, 0.6, 0.95, 1), hundredths(rng, 0.05, 0.3, 1)
    r = np.array(hundredths(rng, 0.1, 0.6, 2))
    accepted = r * tpr + (1 - r) * fpr
    working = f"A group's acceptance rate is r·TPR + (1 − r)·FPR: {listed(accepted, ' and ')}."
    return Question(
        "A model has a true-positive rate of {tpr} and a false-positive rate of {fpr} in both "
        "groups. The groups' base rates are {r[0]} and {r[1]}.",
        {"tpr": tpr, "fpr": fpr, "r": r},
        [
            Part("Find its parity gap.", np.ptp(accepted), working, 3),
            Part(
                "Find that of a model with no errors.", np.ptp(r), "It accepts the base rates.", 1
            ),
        ],
    )


@kind("02")
def total_variation(rng: Generator) -> Question:
    counts = np.array([shares(rng, 4, 200), shares(rng, 4, 500)])
    p = counts / counts.sum(axis=1, keepdims=True)
    tv = np.abs(p[1] - p[0]).sum() / 2
    return Question(
        "The table counts a whole population by cell. A classifier sees only the cell.",
        {"counts": counts},
        [
            Part(
                "What is the largest parity gap that it can have?",
                tv,
                f"The groups' shares are {listed(p[0])} and {listed(p[1])}. TV = ½ Σ |p₁ − p₀|.",
                3,
            ),
            Part("Find the optimal adversary's balanced accuracy.", (1 + tv) / 2, "(1 + TV)/2.", 1),
        ],
        by_cell(GROUPS, counts),
    )


@kind("02")
def guessing(rng: Generator) -> Question:
    low, high = sorted(hundredths(rng, 0.1, 0.8, 2))
    return Question(
        "A classifier accepts the share {low} of group 0 and {high} of group 1. Somebody guesses "
        "group 1 for everybody whom it accepts, and group 0 for the others.",
        {"low": low, "high": high},
        [
            Part(
                "Find the balanced accuracy of that guess.",
                (1 - low + high) / 2,
                f"It is right for {1 - low:.2f} of group 0 and {high} of group 1: take the mean.",
                3,
            )
        ],
    )


@kind("03")
def hoeffding(rng: Generator) -> Question:
    n, epsilon = 100 * int(rng.integers(2, 30)), float(rng.choice([0.01, 0.05, 0.1]))
    (mean,), (margin,) = hundredths(rng, 0.2, 0.7, 1), hundredths(rng, 0.01, 0.04, 1)
    return Question(
        "{n} independent values between 0 and 1 have a mean of {mean}. Use Hoeffding's inequality, "
        "one-sided, with ε = {epsilon}.",
        {"n": n, "mean": mean, "epsilon": epsilon, "margin": margin},
        [
            Part(
                "Give an upper bound on the true mean.",
                mean + math.sqrt(math.log(1 / epsilon) / (2 * n)),
                f"{mean} + √(ln(1/ε) / 2n), with ln(1/ε) = {math.log(1 / epsilon):.4g}.",
            ),
            Part(
                f"How many values would bring the margin to {margin}?",
                math.ceil(math.log(1 / epsilon) / (2 * margin**2)),
                "n = ln(1/ε) / (2 · margin²), rounded up.",
            ),
        ],
    )


@kind("03")
def no_successes(rng: Generator) -> Question:
    n, epsilon = int(rng.integers(8, 80)), float(rng.choice([0.01, 0.05, 0.1]))
    working = "The limit is the ρ at which no error has the chance ε: (1 − ρ)ⁿ = ε."
    return Question(
        "A model made no error on {n} independent people.",
        {"n": n, "epsilon": epsilon},
        [
            Part(
                f"Give the one-sided Clopper–Pearson bound on its error rate ρ, at ε = {epsilon}.",
                1 - epsilon ** (1 / n),
                working,
                3,
            )
        ],
    )


@kind("03")
def union_bound(rng: Generator) -> Question:
    m, (each,) = int(rng.integers(3, 13)), hundredths(rng, 0.01, 0.05, 1)
    return Question(
        "A report has {m} bounds, and each fails with a probability of at most {each}. Nothing is "
        "known of how they depend on each other.",
        {"m": m, "each": each},
        [
            Part(
                "With at least what confidence do they all hold?",
                1 - m * each,
                "The chances add, at most.",
            ),
            Part("What equal ε for each would make that 95%?", 0.05 / m, f"0.05 / {m}.", 1),
        ],
    )


@kind("04")
def lemmas_1_and_2(rng: Generator) -> Question:
    (q,), (inside,) = hundredths(rng, 0.3, 0.45, 1), hundredths(rng, 0.25, 0.65, 1)
    share, cell = [round(q - 0.02, 2), round(q + 0.02, 2)], [inside, round(inside + 0.1, 2)]
    weights = 1 / (2 * share[0]), 1 / (2 * (1 - share[1]))
    terms = weights[0] * cell[1], weights[1] * (1 - cell[0])
    return Question(
        "Group 0's share of the population lies between {share[0]} and {share[1]}. Among the "
        "people in one cell, it lies between {cell[0]} and {cell[1]}. Recall α_s = 1 / (2 q(s)).",
        {"share": share, "cell": cell},
        [
            Part("Bound α_1 from above.", weights[1], f"1 / (2 (1 − {share[1]}))."),
            Part(
                "Find Lemma 2's bound t for the cell.",
                max(terms),
                f"max({weights[0]:.4g} × {cell[1]}, {weights[1]:.4g} × (1 − {cell[0]})).",
                3,
            ),
        ],
    )


@kind("04")
def lemma_3(rng: Generator) -> Question:
    t = rng.permutation([hundredths(rng, low, low + 0.06, 1)[0] for low in (0.52, 0.6, 0.7)])
    rows = shares(rng, 3, 500)
    mean, margin = rows @ t / 500, np.ptp(t) * math.sqrt(math.log(1 / 0.005) / (2 * 500))
    working = f"The mean of t is {mean:.4g}. Add (max t − min t) √(ln(1/ε) / 2n) = {margin:.4g}."
    return Question(
        "Lemma 2 has given a bound t for each cell. Lemma 3 has ε = 0.005, and these test rows.",
        {"t": t, "rows": rows},
        [
            Part("Bound the optimal adversary's balanced accuracy.", mean + margin, working, 3),
            Part("Give the certificate T.", 2 * (mean + margin) - 1, "Twice that, less 1.", 1),
        ],
        by_cell(["t", "test rows"], [t, rows]),
    )


@kind("05")
def fair_gini(rng: Generator) -> Question:
    gamma, rows = int(rng.integers(2, 10)) / 10, np.array([40, 60])
    positives, of_group = rng.integers(4, rows - 4), rng.integers(4, rows - 4)
    label, group = (2 * m / rows * (1 - m / rows) for m in (positives, of_group))
    each = (1 - gamma) * label + gamma * (0.5 - group)
    working = f"Gini = 2p(1 − p) is {label[0]:.4g} for the label and {group[0]:.4g} for the group."
    return Question(
        "A question splits 100 rows into two cells. FairGini has γ = {gamma}.",
        {"gamma": gamma, "rows": rows, "positives": positives, "of_group": of_group},
        [
            Part(
                "Find cell 1's FairGini.", each[0], f"{working} (1 − γ) Gini_y + γ (0.5 − Gini_s)."
            ),
            Part(
                "Find the FairGini of the split, with the cells weighted by their share of rows.",
                rows @ each / 100,
                f"0.4 × {each[0]:.4g} + 0.6 × {each[1]:.4g}.",
            ),
        ],
        by_cell(["rows", "with label 1", "in group 1"], [rows, positives, of_group]),
    )


@kind("05")
def levelling_down(rng: Generator) -> Question:
    before = hundredths(rng, 0.14, 0.2, 1) + hundredths(rng, 0.35, 0.45, 1)
    lower = rng.permutation([True, False, *(rng.random(2) < 0.5)])
    first = np.where(lower, hundredths(rng, 0.03, 0.11, 4), hundredths(rng, 0.22, 0.3, 4))
    after = np.column_stack([first, first + hundredths(rng, 0.01, 0.05, 4)]).round(2)
    names = np.array(list("ABCD"))
    return Question(
        "Today's model accepts the share {before[0]} of group 0 and {before[1]} of group 1. The "
        "table has the acceptance rates of four models that narrow that gap.",
        {"before": before, "after": after},
        [
            Part(
                "Which of them level down, and how can you tell?",
                listed(names[lower]),
                "Under these, some group is worse off and none is better off.",
                3,
            )
        ],
        [["", *GROUPS], *([name, *row] for name, row in zip(names, after, strict=True))],
    )


@kind("06")
def cost_of_a_limit(rng: Generator) -> Question:
    accuracy = np.sort(hundredths(rng, 0.76, 0.88, 4))
    gap = rng.integers(1, 4, 4).cumsum() / 100  # so close that it would allow one more encoder
    margin, last = hundredths(rng, 0.03, 0.05, 1)[0], int(rng.integers(3))
    bound = (gap + margin).round(2)
    order, limit = rng.permutation(4), float(bound[last])
    return Question(
        "Four encoders were fixed beforehand, and certified with a quarter of ε each. A regulator "
        "asks for proof of a gap of at most {limit}.",
        {"limit": limit, "accuracy": accuracy, "bound": bound},
        [
            Part(
                "How many more errors in 1,000 does that cost, against the most accurate encoder?",
                round(1000 * (accuracy[-1] - accuracy[last])),
                f"Go by the bound, and not the measured gap: {accuracy[-1]} − {accuracy[last]}.",
                3,
            )
        ],
        [["accuracy", "measured gap", "bound"], *np.column_stack([accuracy, gap, bound])[order]],
    )


@kind("08")
def many_groups(rng: Generator) -> Question:
    table = np.reshape(hundredths(rng, 0.03, 0.2, 6), (2, 3))
    table = table[np.argsort(-table.max(axis=1))]  # so that the two answers differ
    why = "Label 1's largest. It fails only if the worst pair's bound does, so ε is not split."
    return Question(
        "Each entry bounds the gap of every classifier on the cells, for one pair of three groups, "
        "among people with one label. Each holds with 95% confidence on its own.",
        {"table": table},
        [
            Part(
                "Give a 95% bound for equal opportunity, and say why it holds.", table[1].max(), why
            ),
            Part("Give one for equalized odds.", table.max(), "The largest, over both labels.", 1),
        ],
        [["", "A and B", "A and C", "B and C"], ["label 0", *table[0]], ["label 1", *table[1]]],
    )


@kind("09")
def direct_bound(rng: Generator) -> Question:
    sizes = 500 * rng.integers(1, 9, size=2)
    counts, m = np.array([shares(rng, 3, n) for n in sizes]), int(rng.integers(2, 21))
    estimate = np.abs(counts[0] / sizes[0] - counts[1] / sizes[1]).sum() / 2
    one, best = (math.sqrt((1 / sizes).sum() * math.log(1 / e) / 2) for e in (0.05, 0.05 / m))
    working = f"The estimate of TV is {estimate:.4g}. Add √((1/n₀ + 1/n₁) ln(1/ε) / 2) = {one:.4g}."
    return Question(
        "The table counts held-out rows. Use the direct bound, at 95% confidence.",
        {"counts": counts, "m": m},
        [
            Part("Certify the encoder.", estimate + one, working, 3),
            Part(
                f"It turns out to be the best of {m} that were fixed beforehand. Mend the bound.",
                estimate + best,
                f"With ε/{m} for ε, the margin is {best:.4g}.",
            ),
        ],
        by_cell(GROUPS, counts),
    )


STEPS = {  # What was done, and why it does or does not void a certificate of parity.
    "The encoder is fitted again on all rows, and then released.": "It is another encoder.",
    "Ten seeds are tried at 95% each, and the least bound is shown.": "Ten tries need ε/10 each.",
    "Each held-out row is copied five times, to shrink the margin.": "Copies are not independent.",
    "The classifier is given each person's postcode too.": "It sees more than the cell.",
    "The encoder is used in another country.": "That is another population.",
    "γ is raised until the held-out bound is low enough.": "The search adapts to those rows.",
    "Patients with many visits have a held-out row for each.": "Their rows are not independent.",
    "The cells are used to predict another label.": "",
    "A huge network is trained on the cells.": "",
    "The classifier's author tries to make it as unfair as possible.": "",
    "Fifty values of γ are compared on the training rows alone.": "",
    "The best of five encoders, fixed beforehand, is taken, with ε/5 each.": "",
    "One group is much smaller than the other.": "",
    "The classifier decides at random within each cell.": "",
}


@kind("09")
def what_voids(rng: Generator) -> Question:
    steps = dict(zip("ABCDEF", rng.choice(list(STEPS), 6, replace=False).tolist(), strict=True))
    void = {letter: STEPS[step] for letter, step in steps.items() if STEPS[step]}
    reasons = " ".join(f"{letter}: {reason}" for letter, reason in void.items())
    return Question(
        "An encoder has a certificate of demographic parity. Take each of these on its own.",
        {"steps": steps},
        [
            Part(
                "Say of each whether it voids the claim, and if so why.",
                listed(void),
                f"These void it. {reasons} The proof covers the others. A mark each.",
                6,
            )
        ],
        [["", "what happens"], *steps.items()],
    )
