"""The search of `tune`: try many settings, and score each on validation rows."""

import itertools
import math
import warnings
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fairkit.certificate import Target
from fairkit.comparison.ranking import with_tasks
from fairkit.datasets import Dataset, Split
from fairkit.mobo import ACQUISITIONS, Study, UnmetLimitWarning, non_dominated, optimize
from fairkit.mobo.space import Params, Space
from fairkit.support.errors import InputError
from fairkit.tuning.scoring import Scorer, column

SEARCHES = (*ACQUISITIONS, "grid")
METHODS = ("direct", "exact")
_STARTING_POINTS = 6
# A label that is rarer than this is judged by accuracy only if a decision gains at least that much.
_RARE, _LEAST_LEAD = 0.2, 0.005

Reader = Callable[[Any], np.ndarray]


class Search:
    """Fits on `train`, and predicts each certificate with `scorer`. Subclasses say what is fitted.

    It maximises the `merit`, "accuracy" or "auc", against the predicted bound. With more targets,
    it does so against the `margin` of the tightest.
    """

    merit, plain, default_acquisition = "accuracy", False, "qnehvi"
    log: str | Path | None = None
    hopeless = 3.0  # A trial that misses a target by this many standard errors is of no interest.

    def __init__(self, train: Dataset, scorer: Scorer, seed: int) -> None:
        self.train, self.scorer, self.seed = train, scorer, seed
        self.targets, self.noise = scorer.terms.targets, scorer.noise()

    def space(self) -> Mapping[str, Any]:
        """What is searched."""
        raise NotImplementedError

    def settings(self, point: Params) -> Params:
        """What is fitted with, at a point of the space."""
        return point

    def fitted(self, settings: Params) -> Any:
        """The encoder with these settings."""
        raise NotImplementedError

    def reader(self, X: pd.DataFrame) -> Reader:
        """A function from an encoder of this search to its cells of `X`."""
        return lambda encoder: encoder.apply(X)

    def scores(self, encoder: Any) -> tuple[dict[str, float], tuple[Target, ...]]:
        """What the scorer says of an encoder of this search."""
        return self.scorer(encoder, self._cells_of(encoder))

    @cached_property
    def _cells_of(self) -> Reader:
        return self.reader(self.scorer.X)

    def objective(self, **point: Any) -> dict[str, float]:
        """The accuracy and the AUC of one setting, and its fairness: 1 − the predicted bound."""
        encoder = self.fitted(self.settings(point))
        scores, limits = self.scores(encoder)
        scores |= {"fairness": 1 - limits[0].limit, "cells": encoder.n_cells_}
        scores["margin"] = self.margin(limits)
        return scores | {column(each.name): each.limit for each in limits[1:]}

    def margin(self, limits: tuple[Target, ...]) -> float:
        """How many standard errors the tightest target has to spare."""
        return min(each.slack / self.noise[each.name] for each in limits)

    def best_study(self, acquisition: str | None, n_trials: int, progress: bool) -> Study:
        """`run`, and go by the AUC if the label is so rare that accuracy tells nothing."""
        study = self.run(acquisition, n_trials, progress)
        front, baseline = self.front(study), self.scorer.baseline
        if baseline < 1 - _RARE or self.scorer.terms.has_floors:
            return study
        lead = front.loc[front["margin"] > 0, "accuracy"].max() - baseline
        # A decision differs from the constant one in about as many rows as have the rare label.
        if lead > max(3 * np.sqrt((1 - baseline) / len(self.scorer.rows)), _LEAST_LEAD):
            return study
        return self.run(acquisition, n_trials, progress) if self.turn_to_auc() else study

    def turn_to_auc(self) -> bool:
        """Judge by the AUC from now on. Return whether that calls for other trials."""
        self.merit = "auc"
        return False

    def run(self, acquisition: str | None, n_trials: int, progress: bool) -> Study:
        """Try `n_trials` settings."""
        acquisition, space = acquisition or self.default_acquisition, self.space()
        # Nothing is gained by an encoder that a constant answer matches, or far off a target.
        constant = self.merit == "accuracy" and not self.scorer.terms.has_floors
        worst = {self.merit: self.scorer.baseline if constant else 0.5}
        several = len(self.targets) > 1
        worst |= {"margin": -self.hopeless} if several else {"fairness": 1 - self.bound_range()[1]}
        n_init = min(_STARTING_POINTS, n_trials)
        # `tune` has its own messages for a target that no setting reaches.
        with warnings.catch_warnings(action="ignore", category=UnmetLimitWarning):
            return optimize(
                self.objective,
                space,
                ref_point=worst,
                acquisition="random" if acquisition == "grid" else acquisition,
                candidates=self.grid(n_trials, space) if acquisition == "grid" else None,
                n_init=n_init,
                n_iter=n_trials - n_init,
                plain=self.plain,
                seed=self.seed,
                log=self.log,
                progress=progress,
            )

    def front(self, study: Study) -> pd.DataFrame:
        """A row for each trial. `on_front` marks the Pareto front of those that beat a constant."""
        trials = study.trials.query("status == 'ok'")
        settings = [self.settings(study.history[trial].params) for trial in trials.index]
        table = pd.DataFrame(settings, trials.index).assign(cells=trials["cells"].astype(int))
        table = table.join(trials[["accuracy", "auc"]]).assign(bound=1 - trials["fairness"])
        limits = [column(name) for name in self.targets][1:]
        table = table.join(trials[[*limits, "margin"]])
        useful = table[self.scorer.useful(table, self.merit)]
        best = useful.index[non_dominated(useful[[self.merit, "margin"]])]
        return table.assign(on_front=table.index.isin(best))

    def bound_range(self) -> tuple[float, float]:
        """(The least bound that the rows allow, the largest that is of interest)."""
        least = self.scorer.certificate(np.zeros(len(self.scorer.X), dtype=int), 1).bound
        beyond = self.hopeless * self.noise["max_bound"]
        return least, max(self.targets["max_bound"], least) + beyond

    def grid(self, n_trials: int, space: Mapping[str, Any]) -> list[Params]:
        """At most `n_trials` points, in a grid."""
        axes = Space(space)
        points = np.array(list(itertools.product(*self.grid_steps(n_trials, len(axes)))))
        return list({repr(each): each for each in axes.decode(points)}.values())

    def grid_steps(self, n_trials: int, n_axes: int) -> list[np.ndarray]:
        """The places on each axis of the unit cube: equally many, and more on the first axes."""
        sizes: list[int] = []
        for left in range(n_axes, 0, -1):
            sizes.insert(0, int((n_trials / math.prod(sizes)) ** (1 / left) + 1e-9))
        return [(np.arange(size) + 0.5) / size for size in sizes]


def in_parts(
    data: Dataset, tasks: pd.DataFrame | None, test: float, seed: int
) -> tuple[Split, list[Any]]:
    """(The split of a search, and the tasks of each part's `one_row_per_person`, if any)."""
    split = data.split(0.3, test, seed)
    if tasks is None:
        return split, [None] * 3
    twin = with_tasks(data, tasks).split(0.3, test, seed)
    return split, [part.one_row_per_person().X for part in (twin.train, twin.validation, twin.test)]


def check_enough(train: Dataset, *others: Dataset) -> None:
    """Refuse parts of a table that are too small to search on."""
    if min(map(len, others)) == 0 or min(train.s.nunique(), train.y.nunique()) < 2:
        raise InputError(
            "There are too few rows to tune on: the training part needs both labels and at "
            "least two groups, with rows left over to validate and certify. Use more rows."
        )
