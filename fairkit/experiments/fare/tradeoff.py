"""Accuracy against the parity gap: FARE, its rivals and no encoder, by the paper's protocol."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import pandas as pd

from fairkit.datasets import Dataset, transfer_tasks
from fairkit.encoders import BalancedEncoder, ScoreEncoder
from fairkit.experiments.fare.base import RivalExperiment
from fairkit.experiments.fare.downstream import STANDARD, Downstream, ModelName
from fairkit.experiments.fare.measures import NO_ENCODER, best_by_method
from fairkit.experiments.fare.samples import imbalanced
from fairkit.experiments.fare.sweep import bound_columns
from fairkit.experiments.keys import Cells, Count, Gamma, Share, TransferDataset
from fairkit.experiments.kinds import Row, Task, combinations
from fairkit.rivals import Rival
from fairkit.support.errors import InputError

_transfer_tasks = lru_cache(maxsize=1)(transfer_tasks)
_OURS = {  # (The class, its cells, whether it is told the tasks)
    "score encoder": (ScoreEncoder, 8, False),
    "balanced, tasks unknown": (BalancedEncoder, 24, False),
    "balanced, tasks known": (BalancedEncoder, 24, True),
}


@dataclass(frozen=True, kw_only=True)
class Tradeoff(RivalExperiment):
    """Every encoder is scored by training each of `models` on its output, `runs` times.

    FARE takes every combination of `gammas`, `cells`, `leaf_sizes` and `validation_shares`. The
    others train on the validation rows too. All are measured on the same test rows.

    With `imbalances`, encoders and models learn from `rows` rows in which the larger group has each
    of those shares. The test rows keep the natural shares.
    """

    gammas: tuple[Gamma, ...]
    cells: tuple[Cells, ...]
    leaf_sizes: tuple[Count, ...] = (100,)
    validation_shares: tuple[Share, ...] = (0.3,)
    test: Share = 0.2
    models: tuple[ModelName, ...] = (STANDARD,)
    runs: Count = 5
    imbalances: tuple[Share, ...] | None = None
    rows: Count | None = None
    limits: tuple[float, ...] = (0.02, 0.05, 0.1, 0.15, 0.2, 1.0)

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.imbalances is None) != (self.rows is None):
            raise InputError("imbalances and rows go together. Give both, or neither.")

    def tasks(self) -> list[Task]:
        if self.imbalances is None:
            return self._methods()
        return [{"imbalance": x} | task for x in self.imbalances for task in self._methods()]

    def perform(self, task: Task) -> list[Row]:
        data = self.data()
        split = data.split(0, self.test, self.seed)
        train, test = split.train, split.test
        if "imbalance" in task:
            data = train = imbalanced(train, task["imbalance"], self.rows or 0, self.seed)
        if task["method"] == "FARE":
            return self._trees(task, data, test)
        return self._others(task, train, test)

    def combine(self, rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
        by = [key for key in ("imbalance", "model", "task", "majority") if key in rows]
        return {"summary": best_by_method(rows, self.limits, by), "points": rows.round(5)}

    def _methods(self) -> list[Task]:
        trees = combinations(method=["FARE"], knob=self.gammas, validation=self.validation_shares)
        return [{"method": NO_ENCODER}, *trees, *self.rival_tasks()]

    def _others(self, task: Task, train: Dataset, test: Dataset) -> list[Row]:
        encoder = None
        if task["method"] != NO_ENCODER:
            encoder = self.rival(task).fit(train.X, train.y, sensitive_features=train.s)
        return self._scores(Downstream(encoder, train, test))

    def _trees(self, task: Task, data: Dataset, test: Dataset) -> list[Row]:
        # The same seed draws the same test rows, whatever the validation share.
        split = data.split(task["validation"], self.test, self.seed)
        rows, seen = [], set()
        for leaf_size in self.leaf_sizes:
            for tree, certificate in self.trees(split, task["knob"], self.cells, leaf_size):
                if tuple(tree.describe()) in seen:  # Different settings often grow the same tree.
                    continue
                seen.add(tuple(tree.describe()))
                facts: Row = {"leaf_size": leaf_size, "cells": tree.n_cells_}
                facts |= bound_columns(certificate, self.exact)
                rows += [facts | row for row in self._scores(Downstream(tree, split.train, test))]
        return rows

    def _scores(self, downstream: Downstream) -> list[Row]:
        return [{"model": m, **downstream.score(m, self.runs, self.seed)} for m in self.models]


@dataclass(frozen=True, kw_only=True)
class Transfer(Tradeoff):
    """The trade-off experiment, with each transfer task in turn as the downstream label.

    An encoding that is meant for reuse should keep more than one task needs. So every rival gets
    `dimensions` numbers, and those with an optional decoder weigh it by `reconstruction`. With
    `training_gaps`, our own encoders take part too, at each of those.
    """

    dataset: TransferDataset
    dimensions: int = 8
    reconstruction: float = 0.1
    limits: tuple[float, ...] = (0.05, 0.1, 0.15, 0.2, 0.3)
    training_gaps: tuple[Gamma, ...] | None = None

    def _methods(self) -> list[Task]:
        return super()._methods() + [{"method": name} for name in _OURS if self.training_gaps]

    def _others(self, task: Task, train: Dataset, test: Dataset) -> list[Row]:
        if task["method"] not in _OURS:
            return super()._others(task, train, test)
        cls, cells, told = _OURS[task["method"]]
        unfitted = cls(cells, seed=self.seed)
        known = {"tasks": _transfer_tasks(self.dataset)[1].loc[train.X.index]} if told else {}
        family = unfitted.family(train.X, train.y, sensitive_features=train.s, **known)
        return [
            {"knob": gap} | row
            for gap in self.training_gaps or ()
            for row in self._scores(Downstream(family(training_gap=gap), train, test))
        ]

    def load(self, name: str) -> Dataset:
        return _transfer_tasks(name)[0]

    def rival(self, task: Task, **settings: Any) -> Rival:
        rival = super().rival(task, dimensions=self.dimensions)
        if "reconstruction" in rival.get_params():
            rival.set_params(reconstruction=self.reconstruction)
        return rival

    def _scores(self, downstream: Downstream) -> list[Row]:
        tasks = _transfer_tasks(self.dataset)[1]
        rates = tasks.loc[downstream.test.X.index].mean()
        return [
            {"model": model, "task": task, "majority": max(rates[task], 1 - rates[task])}
            | dict(downstream.score(model, self.runs, self.seed, labels))
            for model in self.models
            for task, labels in tasks.items()
        ]
