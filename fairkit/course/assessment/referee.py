"""Short audits of made-up cases, some with planted faults, for students to referee."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from fairkit import bounds
from fairkit.certificate.statement import rounded_up
from fairkit.course.assessment.question import generator
from fairkit.support.errors import InputError
from fairkit.support.templating import render

REPORTS_EACH = 4


class Aspect(NamedTuple):
    """One paragraph of a report. The sound wordings are meant to look suspicious too."""

    sound: Sequence[str]
    faulty: Sequence[str]
    why: str
    remedy: str


ASPECTS = {
    "repeated people": Aspect(
        [
            "Many {people} have several records. We kept one of each at random: {rows} in all.",
            "We drew {rows} {people} at random, with one record each. Some have the same features.",
        ],
        [
            "We took {rows} records: every {record} made by a random sample of {few} {people}.",
            "Women were scarce, so we drew their records with replacement, up to {rows} in all.",
        ],
        "The rows are not independent, so the margin is too small.",
        "Count each person once, before the split, and certify again.",
    ),
    "reused held-out rows": Aspect(
        [
            "We held out {held_out} rows, and compared {many} values of γ on the rest.",
            "We held out {held_out} rows. On the rest, we grew the tree until we liked it.",
        ],
        [
            "We held out {held_out} rows, and adjusted γ until their estimate stopped falling.",
            "To waste no data, we grew the tree on all rows, and then held out {held_out}.",
        ],
        "The encoder depends on the rows that certify it, so their gap is too low.",
        "Certify the final encoder on rows that had no part in making or choosing it.",
    ),
    "a cherry-picked seed": Aspect(
        [
            "We fixed {tries} seeds, certified each at ε = 0.05/{tries}, and show the best.",
            "Of {tries} seeds, we certified the one with the least training gap, at ε = 0.05.",
        ],
        [
            "We fixed {tries} seeds, certified each at ε = 0.05, and show the best.",
            "The bound at ε = 0.05 varies with the seed, so we show the least of {tries} runs.",
        ],
        "The least of several bounds fails more often than ε.",
        "Divide ε by the number of tries, or choose before looking at the held-out rows.",
    ),
    "an extra column": Aspect(
        [
            "The deployed model is a large network, whose inputs are the cell's typical features.",
            "The deployed model sees the cell. Postcodes are kept, to address the letters.",
        ],
        [
            "The deployed model never sees the sex. A postcode can overturn the cell's decision.",
            "The deployed model sees the cell, and within a cell it prefers higher incomes.",
        ],
        "The certificate covers only models that see nothing but the cell.",
        "Put that column into the encoder and certify again, or certify the model's own decisions.",
    ),
    "levelling down": Aspect(  # The words are the same, and only the table tells.
        ["The gap has narrowed greatly, and women's chances have improved."],
        ["The gap has narrowed greatly, and women's chances have improved."],
        "Fewer women are accepted than before. This breaks the conclusion, and not the bound.",
        "Report each group's rates, and set a floor on them beside the limit on the gap.",
    ),
}
CASES = [
    {
        "who": "A bank",
        "people": "applicants",
        "record": "application",
        "accepted": "offered a loan",
    },
    {"who": "A clinic", "people": "patients", "record": "visit", "accepted": "offered extra care"},
    {"who": "An agency", "people": "job seekers", "record": "enquiry", "accepted": "interviewed"},
    {"who": "A college", "people": "students", "record": "request", "accepted": "given a grant"},
]


@dataclass(frozen=True)
class Report:
    """`counts` are the held-out rows by [cell, group], and the last cell is accepted."""

    case: dict[str, str]
    paragraphs: list[str]
    faults: list[str]
    counts: np.ndarray
    before: list[float]
    epsilon: float

    @property
    def after(self) -> list[float]:
        return (self.counts[-1] / self.counts.sum(axis=0)).tolist()

    @property
    def bound(self) -> str:
        return rounded_up(100 * bounds.direct_bound(self.counts, self.epsilon), 1)


def report(rng: Generator, case: dict[str, str], faults: Sequence[str]) -> Report:
    """A report with these faults. Its counts are drawn from a made-up population."""
    held_out, tries = 1000 * int(rng.integers(6, 15)), int(rng.integers(8, 30))
    numbers = {
        "rows": f"{3 * held_out:,}",
        "held_out": f"{held_out:,}",
        "few": f"{held_out // 3:,}",
    }
    words = case | numbers | {"tries": tries, "many": int(rng.integers(20, 60))}
    chosen = [
        str(rng.choice(aspect.faulty if name in faults else aspect.sound))
        for name, aspect in ASPECTS.items()
    ]
    women = rng.uniform(0.12, 0.18)
    rate = women + (-0.07 if "levelling down" in faults else 0.07)
    cells = [[0.55 - r, 0.45, r] for r in (rate, rate + rng.uniform(0.005, 0.02))]
    counts = np.column_stack([rng.multinomial(held_out // 2, p) for p in cells])
    epsilon = 0.05 / tries if any("0.05/{tries}" in text for text in chosen) else 0.05
    paragraphs = [text.format(**words) for text in chosen]
    return Report(case, paragraphs, list(faults), counts, [women, women + 0.17], epsilon)


def reports_of(secret: str, student: str) -> list[Report]:
    """One student's reports. One or two have no fault, and the others one or two."""
    rng = generator(secret, "referee", student)
    sizes = rng.permutation([0, 1, 2, int(rng.integers(2))])
    faults = iter(rng.permutation(list(ASPECTS)).tolist())
    cases = [CASES[n] for n in rng.permutation(REPORTS_EACH)]
    planted = [[next(faults) for _ in range(size)] for size in sizes]
    return [report(rng, case, own) for case, own in zip(cases, planted, strict=True)]


def referee_pages(secret: str, students: Sequence[str]) -> dict[str, str]:
    """A page for each student, and the teacher's key with the rubric, by their file names."""
    for student in students:
        if not re.fullmatch(r"\w[\w.@-]{0,80}", student):
            raise InputError(f"{student!r} cannot name a file. Use IDs of letters and digits.")
    for student, times in Counter(student.casefold() for student in students).items():
        if times > 1:
            raise InputError(f"The student {student!r} is named {times} times. Name each once.")
    drawn = {student: reports_of(secret, student) for student in students}
    pages = {f"students/{student}.html": {student: own} for student, own in drawn.items()}
    return {
        name: render("referee.html", students=own, aspects=ASPECTS, solved=name == "key.html")
        for name, own in (pages | {"key.html": drawn}).items()
    }
