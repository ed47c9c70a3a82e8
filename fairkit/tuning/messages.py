"""Say why `tune` found no encoder and what would help, or why the one it found may be of no use."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from fairkit import bounds, metrics
from fairkit.certificate import Target
from fairkit.certificate.statement import rounded_up
from fairkit.datasets import Dataset, inputs
from fairkit.support.errors import Option
from fairkit.tuning.result import TargetMissed
from fairkit.tuning.scoring import column
from fairkit.tuning.search import Search


class _Need(NamedTuple):
    rows: int | None  # In all, to meet the target. None if the smallest group has no rows.
    margin: float  # With the present rows.
    smallest: str  # That group, in words.


def target_missed(
    data: Dataset,
    search: Search,
    front: pd.DataFrame,
    shortlist: pd.DataFrame,
    limits: list[tuple[Target, ...]],
    epsilon: float,
    other: Option | None,
) -> TargetMissed:
    """The error for a shortlist on which nothing passed. `other` is what to try next."""
    data, max_bound = data.one_row_per_person(), search.targets["max_bound"]
    best = min(shortlist.loc[shortlist["useful"], "bound"], default=None)
    need = _rows_needed(data, search, max_bound)
    useful = [each for each, keep in zip(limits, shortlist["useful"], strict=True) if keep]
    missed = _missed(search, front, useful)
    if any(limit.name != "max_bound" for limit in missed):
        failed = "; ".join(map(str, missed))
        found = f"with every target. For the closest, all that is certain is: {failed}."
        hope = "may meet them"
        advice = "Or ask for less there. More rows would raise a limit towards its measured value."
    else:
        found, advice = _about_the_gap(len(data), max_bound, best, need)
        enough = need.margin < max_bound
        hope = "may meet it" if enough else "may come closer, though hardly close enough"
    what = "encoder" if other else "model"
    error = TargetMissed(
        f"No useful {what} could be certified {found}\nAnother {what} {hope}: try ",
        other or "a setting that trades accuracy for fairness",
        ". The chances of a wrong bound add up over tries on the same rows, so give it a share: ",
        Option("epsilon", epsilon / 2),
        f" makes {1.5 * epsilon:g} for both.\n{advice}",
    )
    error.max_bound, error.front, error.shortlist = max_bound, front, shortlist
    error.best_bound, error.rows_needed, error.missed = best, need.rows, missed
    error.judged_by = search.merit
    return error


def _missed(
    search: Search, front: pd.DataFrame, limits: list[tuple[Target, ...]]
) -> tuple[Target, ...]:
    """The targets that the closest encoder missed. Those that no trial reached are the cause."""
    closest = max(limits, key=search.margin, default=())
    missed = [limit for limit in closest if not limit.met]
    beyond = [x for x in missed if x.name != "max_bound" and front[column(x.name)].max() < x.value]
    return tuple(beyond or missed)


def _about_the_gap(n: int, max_bound: float, best: float | None, need: _Need) -> tuple[str, str]:
    """(What was found on `n` rows, what would help)"""
    rows, margin, smallest = need
    if best is not None:
        found = f"The best bound reached was {rounded_up(best)}."
        obstacle = "So this encoder's own gap is the obstacle, and not the number of rows."
    else:
        found = (
            "No encoder did better than giving everybody the same answer. The best bound, "
            f"about {margin:.3f}, is that of a single cell, which tells nothing."
        )
        obstacle = (
            "So the features may be the obstacle: this encoder found too little in them, beside "
            "what they say about the group, to beat that answer."
        )
    if rows is None:
        advice = (
            f"No number of such rows can meet the target, as one group is {smallest}. "
            "Merge it with another, or choose another metric."
        )
    else:
        if rows > n:
            obstacle = f"The smallest group is {smallest}. Collect more, or raise the target."
        advice = (
            f"The target needs about {rows:,} rows in all, for the margin of sampling error to "
            f"take only half of it. There are {n:,}, which give a margin of {margin:.3f}. "
            f"{obstacle}"
        )
    return f"at {max_bound:g}. {found}", advice


def within_chance(accuracy: float, baseline: float) -> str:
    """The warning for an encoder that meets the bound, but may be of no use."""
    return (
        f"The bound holds, but the encoder may be of no use for deciding: its accuracy, "
        f"{accuracy:.3f}, is within chance of the {baseline:.3f} that one answer for all scores."
    )


def _rows_needed(data: Dataset, search: Search, max_bound: float) -> _Need:
    terms = search.scorer.terms
    codes = inputs.numbered(data.y, data.labels), inputs.numbered(data.s, data.groups)
    counts = inputs.tally((len(data.labels), len(data.groups)), *codes)
    conditions = metrics.conditions(terms.metric, data.labels, data.positive)
    sizes = np.array([counts[labels].sum(axis=0) for labels in conditions])
    condition, group = np.unravel_index(sizes.argmin(), sizes.shape)
    smallest = f"{data.groups[group]}, with {sizes.min():,.0f} rows"
    if metrics.named(terms.metric).uses_label:
        smallest += f" labelled {data.labels[conditions[condition][0]]}"
    if sizes.min() == 0:
        return _Need(None, 1.0, smallest)

    untouched = np.sort(sizes)[:, :2] * search.scorer.scale * len(search.scorer.X) / len(data)
    margin = max(bounds.direct_margin(n_0, n_1, terms.epsilon) for n_0, n_1 in untouched)
    if terms.method == "exact":
        # It depends on the cells too. We take two that divide each group as the label does.
        rate = counts[1].sum() / counts.sum()
        tables = [np.ceil(np.outer([rate, 1 - rate], pair)) for pair in untouched]
        margin = max(
            bounds.exact_bound(t, terms.epsilon) - bounds.total_variation(t) for t in tables
        )
    # The margin falls as 1 / √rows. It may take half of the target, and the encoder's own gap
    # the other half. The gap measured here is no guide to that: on few rows it is mostly noise.
    rows = len(data) * (margin / (max_bound / 2)) ** 2
    unit = 10 ** max(len(str(int(rows))) - 2, 0)
    return _Need(math.ceil(rows / unit) * unit, min(margin, 1.0), smallest)
