"""Search for the most accurate encoder that can be certified at a given bound.

A search adapts to the rows that it scores on, so those rows cannot certify its winner. `tune`
sets other rows aside first, and uses them once, on a shortlist that was fixed without them.
"""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from fairkit import metrics
from fairkit.certificate import certify, check_independent, targets
from fairkit.comparison import Comparison
from fairkit.datasets import Dataset, Split
from fairkit.datasets.dataset import joined
from fairkit.encoders.tasks import task_labels
from fairkit.support import checks
from fairkit.support.errors import InputError, Option
from fairkit.tuning import messages
from fairkit.tuning.encoder_search import DecisionSearch, EncoderSearch
from fairkit.tuning.kinds import offered
from fairkit.tuning.own_model import ModelSearch
from fairkit.tuning.result import Tuned, WithinChanceWarning
from fairkit.tuning.scoring import Scorer, Terms, accepted_cells, counted_rows
from fairkit.tuning.search import METHODS, SEARCHES, Search, check_enough, in_parts
from fairkit.tuning.shortlist import accuracy, lead_error, shortlisted, with_results


def tune(
    data: Dataset,
    max_bound: float | None = 0.05,
    *,
    min_ratio: float | None = None,
    at_least: Mapping[str, float] | None = None,
    metric: str = "demographic_parity",
    encoder: str = "rules",
    epsilon: float = 0.05,
    method: str = "exact",
    max_cells: int | None = None,
    tasks: Any = None,
    fit: Callable[..., Any] | None = None,
    space: Mapping[str, Any] | None = None,
    log: str | Path | None = None,
    acquisition: str | None = None,
    n_trials: int = 30,
    candidates: int = 5,
    untouched: float = 0.35,
    seed: int = 0,
    assume_independent: bool = False,
    progress: bool = True,
) -> Tuned:
    """The best encoder found whose gap is at most `max_bound`, at confidence 1 − ε.

    Two cells are judged by their accuracy, and a `max_cells` above two by the mean AUC of their
    labels. So is a label that is too rare for any decision to beat a constant answer.

    The confidence holds for one call: to choose among n calls on the same data, give each ε / n.

    Parameters
    ----------
    data : Dataset
        All rows. `tune` makes its own split. With `person`, it uses one row of each person.
    max_bound : float or None
        The target: the largest bound that the certificate may have. None asks for no more than
        `min_ratio` implies, which is 1 − `min_ratio`.
    min_ratio : float, optional
        A further target: the least ratio of two groups' rates, for every classifier on the cells.
    at_least : dict, optional
        Further targets, for the encoder's own decisions in every group: floors on
        "selection_rate", "true_positive_rate", "precision", "accuracy" or "selection_ratio".
    metric : str
        "demographic_parity", "equal_opportunity" or "equalized_odds".
    encoder : str
        "rules" for a `RuleEncoder`; "score" for a `ScoreEncoder`, which is more accurate and not
        readable; "balanced" for a `BalancedEncoder`, which serves many tasks; or "tree" for a
        `FairTree`, which is far less accurate.
    epsilon : float
        The chance that the returned bound is wrong.
    method : str
        The certificate: "exact", or "direct", whose margin is larger. Choose before any call.
    max_cells : int, optional
        The most cells of every encoder tried. By default the rule and the score encoder have two,
        which makes them classifiers, the balanced encoder has 16, and the tree's are searched.
    tasks : DataFrame, optional
        More labels for a balanced encoder to keep: columns of 0 and 1, with `data`'s rows in order.
    fit : callable, optional
        To tune a model of your own, in place of an encoder. `fit(train, **params)` gets a `Dataset`
        and returns a fitted classifier. It must learn from no other rows of `data`. If it raises,
        that trial fails and the search goes on.
    space : dict, optional
        The `params` of `fit`, as for `fairkit.mobo.optimize`.
    log : str or Path, optional
        A file that gets each trial of `fit`. The same call resumes from it.
    acquisition : str, optional
        One of `fairkit.mobo.ACQUISITIONS`, or "grid". By default "qnehvi" for a tree, for `fit`
        and where further targets make the threshold a setting; otherwise "grid".
    n_trials : int
        How many settings to try.
    candidates : int
        The most encoders on the shortlist. They share ε.
    untouched : float
        The share of the rows that is kept for the certificates.
    seed : int
        Fixes the split and the search.
    assume_independent : bool
        Go on though rows look like copies, or people seem to recur. It is listed as an assumption.
    progress : bool
        Whether to show a progress bar.

    Returns
    -------
    Tuned
        The encoder, its certificate, how it was found, and what it does to each group's rates.

    Raises
    ------
    TargetMissed
        If no encoder meets every target and also beats a constant answer.
    InputError
        If the rows are not independent, before anything is fitted.

    Warns
    -----
    WithinChanceWarning
        If the encoder's lead over a constant answer is under two standard errors.

    Examples
    --------
    >>> import fairkit as fk
    >>> data = fk.load("adult").sample(8000)
    >>> best = fk.tune(data, 0.2, encoder="tree", acquisition="grid", n_trials=6, progress=False)
    >>> bool(best.certificate.bound <= 0.2), best.accuracy > best.baseline
    (True, True)
    """
    if not isinstance(data, Dataset):
        raise InputError(
            f"tune needs a Dataset, not {type(data).__name__}. Pass all rows as Dataset(X, y, s): "
            "it makes its own split."
        )
    for name, share in {"epsilon": epsilon, "untouched": untouched}.items():
        checks.fraction(name, share)
    if max_bound is None:
        if min_ratio is None:
            either = Option("max_bound", 0.05), " or ", Option("min_ratio", 0.8)
            raise InputError("Give a target for the gap or for the ratio, such as ", *either, ".")
        max_bound = round(1 - checks.fraction("min_ratio", min_ratio), 9)
    asked = targets.asked(max_bound, min_ratio, at_least)
    if at_least and data.positive is None:
        name_it = Option("positive", data.labels[-1])
        raise InputError("A floor needs the favourable label. Name it, as in ", name_it, ".")
    checks.one_of("encoder", encoder, offered())
    _check_together(encoder, max_cells, tasks, fit, space, log)
    if method == "lemmas":
        raise InputError(
            "A search keeps one set of rows for its certificates, and the lemmas need three. Use "
            'the method "direct" or "exact", or leave out the target.'
        )
    checks.one_of("method", method, METHODS)
    if max_cells is not None:
        checks.whole_number("max_cells", max_cells, 2, checks.MAX_CELLS)
    checks.one_of("acquisition", acquisition or "grid", SEARCHES)
    checks.whole_number("n_trials", n_trials)
    checks.whole_number("candidates", candidates)
    metrics.conditions(metric, data.labels, data.positive)
    if not assume_independent:
        check_independent(data)

    tasks = None if tasks is None else task_labels(tasks, data.X.index)
    split, labels = in_parts(data, tasks, untouched, seed)
    train, validation, rows = (
        part.one_row_per_person() for part in (split.train, split.validation, split.test)
    )
    check_enough(train, validation, rows)

    # The search is told how many untouched rows there are, and nothing else about them.
    terms = Terms(asked, metric, method, epsilon / candidates)
    kind, n_rows = EncoderSearch, len(counted_rows(rows, metric))
    if (encoder, max_cells or 2, len(data.groups), data.unlabelled) == ("score", 2, 2, None):
        train = validation = joined(train, validation)
        kind = DecisionSearch
    scorer = Scorer(validation, labels[1], terms, n_rows)
    search: Search
    if fit is not None and space is not None:
        search = ModelSearch(train, scorer, seed, fit, space, log)
    else:
        search = kind(train, scorer, seed, encoder, max_cells, labels[0])
    study = search.best_study(acquisition, n_trials, progress)
    front = search.front(study)
    trials = shortlisted(front, candidates, many_cells=search.merit == "auc")
    settings = [search.settings(study.history[trial].params) for trial in trials]
    encoders: list[Any] = [search.fitted(each) for each in settings]

    # The shortlist is fixed. Only from here on are the untouched rows read.
    scorer = Scorer(rows, labels[2], replace(terms, epsilon=epsilon / max(len(trials), 1)))
    shortlist, limits = with_results(front.loc[trials], encoders, search, scorer)
    if not shortlist["passed"].any():
        other = Option("encoder", next(each for each in offered() if each != encoder))
        if tasks is not None:  # No other encoder takes them.
            other = Option("max_cells", max(int(front["max_cells"].min()) // 2, 2))
        raise messages.target_missed(
            data, search, front, shortlist, limits, epsilon, None if fit else other
        )

    # `certify` counts the winner's cells again, and refuses whatever would void its limits.
    winner = int(shortlist["chosen"].argmax())
    best, searched = encoders[winner], joined(split.train, split.validation)
    split = Split(searched, rows.take(slice(0)), split.test)
    how = metric, method, epsilon, len(trials)
    certificate = certify(best, split, *how, assume_independent=assume_independent)
    met = targets.tested(asked, certificate, accepted_cells(best, data.labels, data.positive))
    if not all(each.met for each in met):
        raise InputError("The model decided differently a second time. Let predict draw nothing.")
    score, baseline, warning = accuracy(best, certificate), certificate.baseline, None
    by_accuracy = search.merit == "accuracy" and not at_least
    if by_accuracy and score - baseline < 2 * lead_error(best, certificate):
        warning = messages.within_chance(score, baseline)
        warnings.warn(warning, WithinChanceWarning, stacklevel=2)
    found = study, front, shortlist, rows, warning, Comparison(best, train, rows, seed, labels[2])
    chosen = met, settings[winner], search.merit, data
    return Tuned(best, certificate, score, baseline, max_bound, *found, *chosen)


def _check_together(
    encoder: str, max_cells: int | None, tasks: Any, fit: Any, space: Any, log: Any
) -> None:
    """Refuse options that do not go together, so that none is ignored."""
    if fit is None and (space is not None or log is not None):
        raise InputError(
            "space and log belong to a model of your own. Pass fit too, or leave them out."
        )
    if fit is not None and not (callable(fit) and space is not None):
        raise InputError(
            "To tune your own model, pass fit, a function fit(train, **params) that returns a "
            "fitted classifier, and space, such as {'C': Real(0.01, 100, log=True)}."
        )
    if fit is not None and (encoder != "rules" or max_cells is not None or tasks is not None):
        raise InputError(
            "fit takes the place of an encoder. Leave out encoder, max_cells and tasks."
        )
    if tasks is not None and encoder != "balanced":
        raise InputError(
            "Only a balanced encoder keeps other tasks. Add ", Option("encoder", "balanced"), "."
        )
