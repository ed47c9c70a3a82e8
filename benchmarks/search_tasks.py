"""The tasks of benchmarks/search.py: three real models, and three standard test problems."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import torch
from botorch.test_functions.multi_objective import DTLZ2, ZDT1, BraninCurrin
from sklearn.ensemble import RandomForestRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import StandardScaler

import fairkit as fk
from fairkit.course.examples import boosting
from fairkit.mobo import Integer, Real


@dataclass(frozen=True)
class Task:
    """What to maximise, and in how many evaluations. A score is a hypervolume over `unit`."""

    objective: Callable[..., dict[str, float]]
    space: dict[str, Real]
    ref_point: dict[str, float]
    n_init: int
    n_iter: int
    unit: float


def adult_boosting() -> Task:
    return Task(boosting.BoostingObjective(), boosting.SPACE, boosting.REF_POINT, 8, 22, 0.001)


def california_forest() -> Task:
    """Another model on another table."""
    rows = boosting.ParityTask(fk.load("acs_income_ca"), n_train=5_000)

    def objective(penalty: float, **settings: float) -> dict[str, float]:
        model = RandomForestRegressor(random_state=0, **settings)
        model.fit(rows.X_train, rows.worth(penalty))
        return rows.scores(model.predict(rows.X_score) > 0)

    space = {
        "penalty": Real(0, 0.5),
        "n_estimators": Integer(1, 30, log=True),
        "max_leaf_nodes": Integer(2, 512, log=True),
        "min_samples_leaf": Integer(1, 500, log=True),
        "max_features": Real(0.1, 1.0),
        "max_samples": Real(0.05, 1.0, log=True),
    }
    return Task(objective, space, {"accuracy": 0.7, "fairness": 0.85}, 8, 16, 0.001)


def communities_network() -> Task:
    """A rugged task: a barely trained network is sometimes good by luck, which holds a search."""
    rows = boosting.ParityTask(fk.load("communities"), n_train=1_000)
    scale = StandardScaler().fit(rows.X_train).transform

    def objective(penalty: float, units: int, **settings: float) -> dict[str, float]:
        model = MLPRegressor(hidden_layer_sizes=[units], random_state=0, **settings)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(scale(rows.X_train), rows.worth(penalty))
        return rows.scores(model.predict(scale(rows.X_score)) > 0)

    space = {
        "penalty": Real(0, 0.5),
        "units": Integer(2, 64, log=True),
        "learning_rate_init": Real(1e-4, 1, log=True),
        "alpha": Real(1e-4, 100, log=True),
        "max_iter": Integer(1, 20, log=True),
        "batch_size": Integer(64, 512, log=True),
    }
    return Task(objective, space, {"accuracy": 0.6, "fairness": 0.6}, 5, 19, 0.001)


def standard(problem: BraninCurrin | DTLZ2 | ZDT1, n_init: int, n_iter: int) -> Task:
    """One of BoTorch's problems, scored as a share of the largest possible hypervolume."""
    ref_point = {f"f{i}": value for i, value in enumerate(problem.ref_point.tolist())}

    def objective(**params: float) -> dict[str, float]:
        values = problem(torch.tensor(list(params.values()), dtype=torch.double))
        return dict(zip(ref_point, values.tolist(), strict=True))

    space = {f"x{i}": Real(0, 1) for i in range(problem.dim)}
    return Task(objective, space, ref_point, n_init, n_iter, problem.max_hv)


TASKS: dict[str, Callable[[], Task]] = {
    "adult-boosting": cache(adult_boosting),
    "california-forest": cache(california_forest),
    "communities-network": cache(communities_network),
    "branin-currin": lambda: standard(BraninCurrin(negate=True), 5, 25),
    "dtlz2": lambda: standard(DTLZ2(dim=4, num_objectives=3, negate=True), 6, 14),
    "zdt1": lambda: standard(ZDT1(dim=6, negate=True), 8, 12),
}
