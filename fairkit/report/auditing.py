"""Fit an encoder on part of a table, and certify it on the rest: what `fairkit certify` does."""

import warnings
from collections.abc import Mapping
from typing import Any

from fairkit.certificate import METHODS, certify, check_independent
from fairkit.comparison import Comparison
from fairkit.comparison.ranking import with_tasks
from fairkit.datasets import Dataset
from fairkit.encoders.tasks import task_labels
from fairkit.report.result import Audit
from fairkit.support import checks
from fairkit.support.errors import InputError, Option
from fairkit.tuning import WithinChanceWarning, tune
from fairkit.tuning.kinds import new_encoder
from fairkit.tuning.shortlist import accuracy


def audit(
    data: Dataset,
    max_bound: float | None = None,
    *,
    min_ratio: float | None = None,
    at_least: Mapping[str, float] | None = None,
    encoder: str | None = None,
    tasks: Any = None,
    metric: str = "demographic_parity",
    method: str = "exact",
    epsilon: float = 0.05,
    seed: int = 0,
    assume_independent: bool = False,
    progress: bool = False,
    **settings: Any,
) -> Audit:
    """Fit and certify an encoder, or with a target search for the best one that meets it.

    The targets `max_bound`, `min_ratio` and `at_least`, and `encoder` and `tasks`, are as in
    `tune`. `tasks` are by default those that `read_table` read. The default encoder is "rules",
    with tasks "balanced", and with a `gamma` the tree. `settings` are those of that encoder, such
    as `max_cells`, and the `candidates` of `certify`. A search takes `max_cells` alone, and chooses
    the others itself.
    """
    tasks = getattr(data, "tasks", None) if tasks is None else tasks
    default = "tree" if "gamma" in settings else "rules"
    kind = encoder or (default if tasks is None else "balanced")
    if tasks is not None and kind != "balanced":
        leave_out = "Leave out ", Option("encoder", kind), ", or the tasks."
        raise InputError("Only a balanced encoder keeps other tasks. ", *leave_out)
    shared: dict[str, Any] = {"metric": metric, "method": method, "epsilon": epsilon}
    shared["assume_independent"] = assume_independent
    if max_bound is not None or min_ratio is not None or at_least:
        for name in settings.keys() - {"max_cells"}:
            why = "A search chooses the encoder's settings, and counts its own shortlist. "
            raise InputError(f"{why}Leave out ", Option(name, settings[name]), ", or the targets.")
        if max_bound is None and min_ratio is None and at_least and "selection_ratio" in at_least:
            ratio = checks.fraction("selection_ratio", at_least["selection_ratio"])
            max_bound = round(1 - ratio, 9)
        shared |= {"min_ratio": min_ratio, "at_least": at_least, "tasks": tasks, **settings}
        with warnings.catch_warnings(action="ignore", category=WithinChanceWarning):  # See verdict.
            best = tune(data, max_bound, encoder=kind, seed=seed, progress=progress, **shared)
        return Audit.of(best)

    # `certify` checks these again, but only after the slow part.
    checks.fraction("epsilon", epsilon)
    checks.one_of("method", method, METHODS)
    candidates = checks.whole_number("candidates", settings.pop("candidates", 1))
    model = new_encoder(kind, seed, metric=metric, positive=data.positive, **settings)
    if not assume_independent:
        check_independent(data)
    split, for_fit, of_held_out = data.split(seed=seed), {}, None
    if tasks is not None:
        tasks = task_labels(tasks, data.X.index)
        parts = with_tasks(data, tasks).split(seed=seed)
        for_fit, of_held_out = {"tasks": parts.train.one_row_per_person().X}, parts.held_out.X
    train = split.train.one_row_per_person()  # The encoder is judged per person, so it learns so.
    if train.s.nunique() < 2 or train.y.nunique() < 2:
        raise InputError(
            f"The {len(train):,} training rows lack a second group or a second label. Use "
            "more rows: a useful certificate takes thousands."
        )
    model.fit(train.X, train.y, sensitive_features=train.s, **for_fit)
    certificate = certify(model, split, candidates=candidates, **shared)
    comparison = Comparison(model, train, split.held_out, seed, of_held_out)
    found = model, certificate, accuracy(model, certificate), comparison, seed
    return Audit(data, *found, judged_by="accuracy" if tasks is None else "auc", tasks=tasks)
