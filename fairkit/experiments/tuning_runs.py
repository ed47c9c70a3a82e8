"""`tune`, repeated over seeds: what it reaches, and whether the choice of search matters."""

import itertools
from dataclasses import dataclass
from typing import Annotated

import pandas as pd
from sklearn.metrics import roc_auc_score

from fairkit.experiments.keys import Cells, Count, DatasetName, EncoderName, Metric, Share, among
from fairkit.experiments.kinds import Experiment, Row, Task, combinations
from fairkit.experiments.thesis.comparison import count_wins
from fairkit.mobo import hypervolume
from fairkit.tuning import TargetMissed, Tuned, tune
from fairkit.tuning.kinds import fairness_setting
from fairkit.tuning.search import METHODS, SEARCHES


@dataclass(frozen=True, kw_only=True)
class TuningRuns(Experiment):
    """One call of `tune` for every combination of the lists, with each of the first `n_seeds`.

    The seed splits the rows, so the searches of one seed meet the same rows and the same boosted
    models. A run that misses the target scores the accuracy of a constant answer. With `max_cells`,
    a run also gives the AUC of its cells and the length of their description.
    """

    dataset: tuple[DatasetName, ...]
    encoder: tuple[EncoderName, ...] = ("rules",)
    acquisition: tuple[Annotated[str, among("acquisition", SEARCHES)], ...] = ("grid",)
    n_trials: tuple[Count, ...] = (30,)
    n_seeds: Count = 5
    max_bound: Share = 0.05
    metric: Metric = "demographic_parity"
    method: tuple[Annotated[str, among("method", METHODS)], ...] | None = ("exact",)
    max_cells: tuple[Cells, ...] | None = None

    # A method of None is the direct bound, which the tasks and tables then do not name.
    version_1_defaults = {"encoder": ("score",), "acquisition": ("qnehvi",), "method": None}

    @property
    def _setting(self) -> list[str]:
        keys = ["dataset", "encoder", "n_trials", "method", "max_cells"]
        return [key for key in keys if getattr(self, key)]

    def tasks(self) -> list[Task]:
        lists = {key: getattr(self, key) for key in self._setting}
        return combinations(**lists, acquisition=self.acquisition, seed=range(self.n_seeds))

    def perform(self, task: Task) -> list[Row]:
        options: Task = {"method": "direct", "assume_independent": self.assume_independent} | task
        data = self.data(options.pop("dataset"))
        majority = data.y.value_counts(normalize=True).max()
        result: Tuned | TargetMissed
        try:
            result = tune(data, self.max_bound, metric=self.metric, progress=False, **options)
            row = self._scores(result)
        except TargetMissed as missed:
            result = missed
            row = {"passed": False, "accuracy": majority, "bound": missed.best_bound}
        points = result.front[["accuracy", "bound"]] * [1, -1]
        volume = hypervolume(points, [majority, -2 * self.max_bound])
        return [row | {"majority": majority, "hypervolume": volume}]

    def combine(self, rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
        runs = rows.groupby([*self._setting, "acquisition"], sort=False)
        accuracy = runs["accuracy"].agg(accuracy="median", lowest="min", highest="max")
        medians = [name for name in ("bound", "hypervolume", "auc", "characters") if name in rows]
        summary = pd.concat([runs["passed"].sum(), accuracy, runs[medians].median()], axis=1)
        tables = {"summary": summary.reset_index(), "runs": rows}
        if len(self.acquisition) > 1:
            tables["duels"] = self._pairwise_wins(rows)
        return tables

    def _scores(self, result: Tuned) -> Row:
        encoder, rows = result.encoder, result.untouched
        row = {"passed": True, "accuracy": result.accuracy, "bound": result.certificate.bound}
        row |= dict([("cells", encoder.n_cells_), fairness_setting(encoder)])
        if self.max_cells:
            by_label = encoder.cell_counts_.sum(axis=2)
            scores = (by_label[:, 1] / by_label.sum(axis=1))[encoder.apply(rows.X)]
            row["auc"] = roc_auc_score(rows.y, scores)
            row["characters"] = len(repr(encoder.describe()))
        return row

    def _pairwise_wins(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The first acquisition against each other one, seed by seed."""
        first, *others = self.acquisition
        table = []
        for setting, runs in rows.groupby(self._setting, sort=False):
            for score, other in itertools.product(["hypervolume", "accuracy"], others):
                by_search = runs.pivot_table(score, index="seed", columns="acquisition")
                lead = by_search[first] - by_search[other]
                facts = {"score": score, "against": other, **count_wins(lead), "lead": lead.mean()}
                table.append(dict(zip(self._setting, setting, strict=True)) | facts)
        return pd.DataFrame(table)
