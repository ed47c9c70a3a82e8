"""The loop: fit, acquire, evaluate, append."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from fairkit.mobo.domains import Candidates
from fairkit.mobo.goal import Goal, Outcomes
from fairkit.mobo.search import Search
from fairkit.mobo.space import Params
from fairkit.mobo.study import Study
from fairkit.support import checks
from fairkit.support.errors import InputError


def optimize(
    objective: Callable[..., Outcomes],
    space: Mapping[str, Any],
    ref_point: Outcomes,
    *,
    acquisition: str = "qnehvi",
    n_init: int = 5,
    n_iter: int = 15,
    batch_size: int = 1,
    minimize: str | Iterable[str] | None = None,
    at_least: Outcomes | None = None,
    at_most: Outcomes | None = None,
    candidates: Candidates | None = None,
    plain: bool = False,
    qehvi_front: str = "measured",
    seed: int = 0,
    log: str | Path | None = None,
    progress: bool = True,
) -> Study:
    """Search `space` for the configurations that are best in one or more objectives.

    The search evaluates `n_init` starting points, and then `n_iter` batches of `batch_size`. It
    ends early if no configuration is left.

    Parameters
    ----------
    objective : callable
        `objective(**params)` returns a dict of numbers, or of arrays or tensors of one element. If
        it raises or returns NaN, that trial is marked "failed" and the search goes on.
    space : dict
        The parameters by name: each a `Real`, an `Integer`, a `Categorical` or one fixed value.
    ref_point : dict of str to float
        The objectives, each with the worst value that is still of interest.
    acquisition : {"qnehvi", "qehvi", "qnparego", "random"}, default "qnehvi"
        How the next configuration is chosen.
    n_init : int, default 5
        The number of random starting points. They are the same for every acquisition.
    n_iter : int, default 15
        The number of steps after the start.
    batch_size : int, default 1
        The number of configurations in a step, at most 8. They are chosen together, and evaluated
        one by one.
    minimize : list of str, optional
        The objectives in which less is better. The others are maximised.
    at_least, at_most : dict of str to float, optional
        Limits on objectives, or on other numbers that are returned. Only trials that meet them can
        be on the front.
    candidates : DataFrame or list of dict, optional
        The only configurations that may be tried.
    plain : bool, default False
        Use the acquisitions as they were published, without four safeguards. One weights qNEHVI
        and qEHVI by the volume that a configuration is expected to cover on its own. One goes on
        drawing at random while ties leave too few different outcomes to fit a model to. One
        keeps the first chosen trials apart, and one draws a far one when the search stalls.
    qehvi_front : {"measured", "mean"}, default "measured"
        The front that "qehvi" improves on: that of the trials' outcomes, or of the model's
        posterior mean at the trials, as in the thesis's program.
    seed : int, default 0
        The same seed and outcomes give the same trials, on the same machine and library versions.
    log : str or Path, optional
        A file that gets each trial before the next starts. The same call resumes from it.
    progress : bool, default True
        Show a progress bar.

    Returns
    -------
    Study
        The trials, their Pareto front and its hypervolume.

    Raises
    ------
    KeyboardInterrupt
        On Ctrl-C. Its attribute `study` has the trials that are done, as has the log.

    Warns
    -----
    SearchWarning
        Once, if trials failed, the model failed or the hypervolume is 0.

    Examples
    --------
    >>> from fairkit.mobo import Real, optimize
    >>> def objective(x):
    ...     return {"u": x, "v": 1 - x**2}
    >>> study = optimize(objective, {"x": Real(0, 1)}, {"u": 0, "v": 0}, n_iter=2, progress=False)
    >>> study.trials["source"].tolist()
    ['start', 'start', 'start', 'start', 'start', 'qnehvi', 'qnehvi']
    """
    if not callable(objective):
        raise InputError(f"The objective must be a function, not {objective!r}.")
    search = Search(
        space,
        ref_point,
        acquisition=acquisition,
        n_init=n_init,
        n_iter=checks.whole_number("n_iter", n_iter, low=0),
        batch_size=batch_size,
        minimize=minimize,
        at_least=at_least,
        at_most=at_most,
        candidates=candidates,
        plain=plain,
        qehvi_front=qehvi_front,
        seed=seed,
        log=log,
        progress=progress,
    )
    with search:
        while not search.finished:
            params = search.ask()  # fit and acquire
            outcomes = _evaluate(objective, params, search.study.goal)
            search.tell(params, outcomes)  # append
    return search.study


def _evaluate(objective: Callable[..., Any], params: Params, goal: Goal) -> Outcomes | Exception:
    """The objective's outcomes, or the error that took their place."""
    try:
        return goal.read(objective(**params))
    except Exception as error:
        return error
