"""The encoders that `tune` finds, beside Fairlearn's fair classifiers, with each group's rates."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd
from fairlearn import postprocessing, reductions
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.preprocessing import OrdinalEncoder

from fairkit import metrics
from fairkit.certificate import Certificate
from fairkit.datasets import Dataset, Split
from fairkit.datasets.dataset import joined
from fairkit.experiments.fare.measures import count
from fairkit.experiments.keys import Count, DatasetName, Metric, Share, among
from fairkit.experiments.kinds import Experiment, Row, Task, combinations
from fairkit.experiments.reading import with_dates_as_days, with_positive_as_one
from fairkit.support import checks
from fairkit.tuning import TargetMissed, tune
from fairkit.tuning.kinds import offered
from fairkit.tuning.search import METHODS

CLASSIFIERS = ("exponentiated_gradient", "threshold_optimizer", "boosting")
Model = Annotated[str, among("model", [*offered(), *CLASSIFIERS])]
RATES = ["selection_rate", "true_positive_rate", "false_positive_rate", "precision"]
_SETTING = ["dataset", "metric", "model"]
# For each metric, its names in Fairlearn's reductions and in its post-processing.
_CONSTRAINTS = {
    "demographic_parity": ("DemographicParity", "demographic_parity"),
    "equal_opportunity": ("TruePositiveRateParity", "true_positive_rate_parity"),
    "equalized_odds": ("EqualizedOdds", "equalized_odds"),
}


@dataclass(frozen=True, kw_only=True)
class ModelComparison(Experiment):
    """Each model's decisions on the rows that `tune` leaves untouched, for the first `n_seeds`.

    An encoder is tuned on a grid, and one that misses the target gives everybody the same answer.
    The other models are one fit each, whose two decisions get a certificate of their own.
    The columns in `without` are left out of the features.
    """

    dataset: tuple[DatasetName, ...]
    model: tuple[Model, ...] = ("score", "tree", "rules", *CLASSIFIERS)
    metric: tuple[Metric, ...] = ("demographic_parity",)
    without: tuple[str, ...] | None = None
    max_bound: Share = 0.05
    method: Annotated[str, among("method", METHODS)] = "exact"
    n_seeds: Count = 5

    def tasks(self) -> list[Task]:
        seeds = range(self.n_seeds)
        return combinations(dataset=self.dataset, metric=self.metric, model=self.model, seed=seeds)

    def perform(self, task: Task) -> list[Row]:
        data = with_positive_as_one(self.data(task["dataset"]))
        for name in self.without or ():
            data.X = data.X.drop(columns=checks.one_of("column", name, data.X))
        split = with_dates_as_days(data).split(validation=0.3, test=0.35, seed=task["seed"])
        rows, metric = split.test, task["metric"]
        if task["model"] not in CLASSIFIERS:
            decisions, facts = self._tuned(data, split, task)
        else:
            # The model has seen the training and validation rows, so only the test rows certify it.
            decisions = _decisions(task["model"], split, metric, self.max_bound / 2, task["seed"])
            about = count(decisions, 2, rows), rows.groups, rows.labels, rows.positive, metric
            bound = Certificate.from_counts(*about, method=self.method).bound
            facts = {"passed": bound <= self.max_bound, "bound": bound}
        facts["accuracy"] = np.mean(decisions == rows.y)
        facts["gap"] = metrics.gap(metric, rows.y, decisions, sensitive_features=rows.s)
        rates = metrics.by_group(rows.y, decisions, sensitive_features=rows.s)[RATES]
        return [facts | {"group": group, **own} for group, own in rates.iterrows()]

    def combine(self, rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
        runs = rows.drop_duplicates([*_SETTING, "seed"]).groupby(_SETTING, sort=False)
        medians = [name for name in ("accuracy", "gap", "bound", "characters") if name in rows]
        summary = runs.agg({"passed": "sum"} | dict.fromkeys(medians, "median"))
        rates = rows.groupby([*_SETTING, "group"], sort=False)[RATES].median()
        return {"summary": summary.reset_index(), "rates": rates.reset_index(), "runs": rows}

    def _tuned(self, data: Dataset, split: Split, task: Task) -> tuple[np.ndarray, Row]:
        options = {"encoder": task["model"], "metric": task["metric"], "seed": task["seed"]}
        options |= {"method": self.method, "assume_independent": self.assume_independent}
        try:
            best = tune(data, self.max_bound, acquisition="grid", progress=False, **options)
        except TargetMissed:
            constant = np.full(len(split.test), split.train.y.mode()[0])
            return constant, {"passed": False, "bound": None}
        facts = {"passed": True, "bound": best.certificate.bound}
        if best.encoder.readable:
            facts["characters"] = len(repr(best.encoder.describe()))
        return best.encoder.predict(best.untouched.X), facts


def _decisions(model: str, split: Split, metric: str, gap: float, seed: int) -> np.ndarray:
    """The test rows' decisions by boosting, alone or inside one of Fairlearn's methods."""
    known = joined(split.train, split.validation)
    # Boosting takes at most 255 categories a column, so the rarest share a code.
    named = known.X.select_dtypes(exclude="number").columns
    unknown = {"unknown_value": -1, "encoded_missing_value": -1}
    codes = OrdinalEncoder(handle_unknown="use_encoded_value", max_categories=250, **unknown)
    X, new = known.X, split.test.X
    if len(named):
        codes.set_output(transform="pandas").fit(X[named])
        X, new = (part.assign(**codes.transform(part[named])) for part in (X, new))
    boosting = HistGradientBoostingClassifier(
        learning_rate=0.2,
        max_iter=50,
        max_leaf_nodes=16,
        early_stopping=False,
        random_state=seed,
        categorical_features=X.columns.isin(named),
    )
    if model == "boosting":
        return boosting.fit(X, known.y).predict(new)

    moment, constraint = _CONSTRAINTS[metric]
    if model == "exponentiated_gradient":
        # Fairlearn limits each group's distance from everybody's rate. With two groups, that of
        # the smaller one is the gap times the larger one's share.
        compared = metrics.conditions(metric, known.labels, known.positive)
        share = min(known.s[known.y.isin(y)].value_counts(normalize=True).max() for y in compared)
        limit = getattr(reductions, moment)(difference_bound=gap * share)
        mixture = reductions.ExponentiatedGradient(boosting, limit, max_iter=20)
        return mixture.fit(X, known.y, sensitive_features=known.s).predict(new, random_state=seed)

    first, rest = slice(len(split.train)), slice(len(split.train), None)
    boosting.fit(X.iloc[first], split.train.y)
    thresholds = postprocessing.ThresholdOptimizer(
        estimator=boosting, constraints=constraint, prefit=True, predict_method="predict_proba"
    )
    thresholds.fit(X.iloc[rest], split.validation.y, sensitive_features=split.validation.s)
    return thresholds.predict(new, sensitive_features=split.test.s, random_state=seed)
