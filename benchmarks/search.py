"""The search beside Optuna's samplers on Branin–Currin, on one core: python benchmarks/search.py

Every method gets 5 random evaluations and 25 of its own choice, with five seeds. A run's score is
its hypervolume as a share of the largest possible, and its time is processor time.
"""

import time
from collections.abc import Callable
from functools import partial

import optuna
import pandas as pd
import torch
from botorch.test_functions.multi_objective import BraninCurrin
from optuna.samplers import BaseSampler, GPSampler, NSGAIISampler, TPESampler
from threadpoolctl import threadpool_limits

from fairkit.mobo import ACQUISITIONS, Real, hypervolume, optimize

PROBLEM = BraninCurrin(negate=True)
REFERENCE = dict(zip(["branin", "currin"], PROBLEM.ref_point.tolist(), strict=True))
START, STEPS = 5, 25


def objective(a: float, b: float) -> dict[str, float]:
    values = PROBLEM(torch.tensor([a, b], dtype=torch.double)).tolist()
    return dict(zip(REFERENCE, values, strict=True))


def ours(acquisition: str, seed: int, steps: int) -> float:
    space = {"a": Real(0, 1), "b": Real(0, 1)}
    settings = {"n_init": START, "n_iter": steps, "seed": seed, "progress": False}
    return optimize(objective, space, REFERENCE, acquisition=acquisition, **settings).hypervolume()


def optunas(sampler: Callable[..., BaseSampler], seed: int, steps: int) -> float:
    study = optuna.create_study(directions=["maximize"] * 2, sampler=sampler(seed=seed))
    study.optimize(
        lambda trial: list(objective(*(trial.suggest_float(x, 0, 1) for x in "ab")).values()),
        n_trials=START + steps,
    )
    return hypervolume([trial.values for trial in study.trials], list(REFERENCE.values()))


METHODS = {name: partial(ours, name) for name in ACQUISITIONS} | {
    "optuna GP": partial(optunas, partial(GPSampler, n_startup_trials=START)),
    "optuna TPE": partial(optunas, partial(TPESampler, n_startup_trials=START)),
    # With its usual 50, the first generation would outlast the whole budget.
    "optuna NSGA-II": partial(optunas, partial(NSGAIISampler, population_size=START)),
}


def main() -> None:
    runs = []
    for name, method in METHODS.items():
        method(seed=0, steps=1)  # imports are not timed
        for seed in range(5):
            start = time.process_time()
            share = method(seed=seed, steps=STEPS) / PROBLEM.max_hv
            runs.append({"method": name, "share": share, "seconds": time.process_time() - start})
    by_method = pd.DataFrame(runs).groupby("method", sort=False)
    results = by_method.median().assign(lowest_share=by_method.share.min())
    print(results.round(3).to_string())
    default, theirs = results.loc["qnehvi"], results.filter(like="optuna", axis=0)
    for target, met in {
        "a better median than each of Optuna's samplers": default.share > theirs.share.max(),
        "at least 0.93 of the maximum": default.share >= 0.93,
        "at most 2.5 times Optuna GP's time": default.seconds <= 2.5 * theirs.seconds["optuna GP"],
    }.items():
        print(f"{'met' if met else 'MISSED'}: {target}")


if __name__ == "__main__":
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    with threadpool_limits(1):
        main()
