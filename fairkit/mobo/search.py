"""A search that is driven from outside: `ask` for a configuration, and `tell` its outcomes."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import numpy as np
from tqdm.auto import tqdm

from fairkit.mobo import problems
from fairkit.mobo.domains import Candidates, Pool, domain_of
from fairkit.mobo.goal import Goal, Outcomes
from fairkit.mobo.log import TrialLog
from fairkit.mobo.options import MAX_BATCH, Options
from fairkit.mobo.space import Params, Space, key
from fairkit.mobo.study import RECENT, Study, Trial
from fairkit.support import checks
from fairkit.support.errors import InputError


class Search:
    """A search whose loop you write: `ask` for a configuration, evaluate it, `tell` the outcomes.

    It makes the same trials as `optimize` does with the same options. In a `with` block it also
    does the rest of what `optimize` does: it keeps its log locked, shows its progress, gives a
    `KeyboardInterrupt` the study, and ends with a warning if something went wrong.

    Parameters
    ----------
    space : dict
        The parameters by name: each a `Real`, an `Integer`, a `Categorical` or one fixed value.
    ref_point : dict of str to float
        The objectives, each with the worst value that is still of interest.
    n_iter : int, optional
        The number of steps after the start. By default there is no limit.
    progress : bool, default False
        Show a progress bar during a `with` block.
    acquisition, n_init, batch_size, minimize, at_least, at_most, candidates, seed, log
        As for `optimize`.
    plain, qehvi_front
        As for `optimize`.

    Attributes
    ----------
    study : Study
        The trials that have been told, and their Pareto front.

    Examples
    --------
    >>> from fairkit.mobo import Real, Search
    >>> search = Search({"x": Real(0, 1)}, ref_point={"u": 0, "v": 0})
    >>> for _ in range(6):
    ...     params = search.ask()
    ...     search.tell(params, {"u": params["x"], "v": 1 - params["x"]})
    >>> len(search.study.pareto_front())
    6
    """

    def __init__(
        self,
        space: Mapping[str, Any],
        ref_point: Outcomes,
        *,
        acquisition: str = "qnehvi",
        n_init: int = 5,
        n_iter: int | None = None,
        batch_size: int = 1,
        minimize: str | Iterable[str] | None = None,
        at_least: Outcomes | None = None,
        at_most: Outcomes | None = None,
        candidates: Candidates | None = None,
        plain: bool = False,
        qehvi_front: str = "measured",
        seed: int = 0,
        log: str | Path | None = None,
        progress: bool = False,
    ) -> None:
        self.study = Study(Space(space), Goal(ref_point, at_least, at_most, minimize), history=[])
        self._domain = domain_of(self.study.space, candidates)
        options = Options(acquisition, n_init, batch_size, seed, bool(plain), qehvi_front)
        options.check(len(self.study.goal.objectives), self._domain.size)
        steps = np.inf if n_iter is None else checks.whole_number("n_iter", n_iter, low=0)
        self._total = min(options.n_init + steps * options.batch_size, self._domain.size)
        self._options = options

        self._pending: dict[tuple, Trial] = {}  # asked for, and not yet told
        self._numerical_errors: list[Exception] = []
        self._progress, self._bar, self._log = progress, tqdm(disable=True), None
        if log is not None:
            self._log = TrialLog(Path(log), self.study, self._domain, options)
            logged = self._log.resume()
            # A search whose starting points all failed begins again: the objective may be mended.
            if not self._failed_to_start(logged):
                self.study.history = logged[: int(min(self._total, len(logged)))]

    def ask(self) -> Params:
        """Choose the next configuration to evaluate.

        You may ask again before you tell, to evaluate several at once. The next is then chosen to
        add most to those that are pending.

        Returns
        -------
        dict
            A value for each parameter.

        Examples
        --------
        >>> from fairkit.mobo import Integer, Search
        >>> search = Search({"k": Integer(1, 2), "loss": "log"}, ref_point={"accuracy": 0.5})
        >>> search.ask(), search.ask()
        ({'k': 2, 'loss': 'log'}, {'k': 1, 'loss': 'log'})
        """
        number, step = self._next_trial()
        # A choice depends only on the seed, its number and the trials of earlier steps. That is
        # why a resumed search, even one stopped inside a batch, goes on as if it had never stopped.
        rng = np.random.default_rng([self._options.seed, number])
        known = [trial for trial in self.study.history if trial.step < step]
        told = [trial for trial in self.study.history if trial.step >= step]
        params, source = self._choose(known, [*told, *self._pending.values()], rng)
        self._pending[key(params)] = Trial(params, step, source if step else "start")
        return dict(params)

    def tell(self, params: Mapping[str, Any], outcomes: Outcomes | Exception) -> None:
        """Append a trial to the study, and to the log if there is one.

        Parameters
        ----------
        params : dict
            A configuration from `ask`, or any other in the space that has not been told yet.
        outcomes : dict of str to float, or Exception
            The objectives, the constrained outcomes, and any other numbers to keep. A NaN among
            the first two, or an exception, marks the trial as failed. If every starting point
            fails, the last error is raised.

        Examples
        --------
        >>> from fairkit.mobo import Real, Search
        >>> search = Search({"lr": Real(0.001, 1, log=True)}, ref_point={"accuracy": 0.5})
        >>> search.tell({"lr": 0.1}, {"accuracy": 0.75})
        >>> search.study.hypervolume()
        0.25
        """
        params = self.study.space.checked(params)
        asked = self._pending.get(key(params)) or self._unasked(params)
        if not isinstance(outcomes, Exception):
            outcomes = self.study.goal.read(outcomes)
        # The study comes first, so that it has the trial even if the writing is interrupted.
        self.study.history.append(asked.with_result(outcomes))
        self._pending.pop(key(params), None)
        if self._log:
            self._log.write()
        self._bar.update()
        if isinstance(outcomes, Exception) and self._failed_to_start(self.study.history):
            outcomes.add_note(f"Every starting point failed, the last with {params}.")
            raise outcomes

    @property
    def finished(self) -> bool:
        """Whether nothing is left to ask for: `n_iter` is reached, or the space is used up.

        Returns
        -------
        bool
            True if the trials, told and pending, are all that the search may make.

        Examples
        --------
        >>> from fairkit.mobo import Categorical, Search
        >>> search = Search({"loss": Categorical(["log", "hinge"])}, ref_point={"accuracy": 0.5})
        >>> while not search.finished:
        ...     search.tell(search.ask(), {"accuracy": 0.8})
        >>> len(search.study.trials)
        2
        """
        return len(self.study.history) + len(self._pending) >= self._total

    def __enter__(self) -> Self:
        self._held = ExitStack()
        if self._log:
            self._held.enter_context(self._log.file.held())
        total, done = None if self._total == np.inf else self._total, len(self.study.history)
        bar = tqdm(total=total, initial=done, unit="trial", disable=not self._progress)
        self._bar = self._held.enter_context(bar)
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        RECENT.append(self.study)
        self.study.interrupted = isinstance(error, KeyboardInterrupt)
        if isinstance(error, KeyboardInterrupt):
            error.study = self.study  # type: ignore[attr-defined]
            error.add_note("The trials so far are kept in fairkit.mobo.recent_studies()[-1].")
        self._held.close()
        if error is None:
            problems.warn_of_problems(self.study, self._numerical_errors)

    def _choose(
        self, known: list[Trial], batch: list[Trial], rng: np.random.Generator
    ) -> tuple[Params, str]:
        """Fit a model and acquire a configuration by it, or else draw one. Also say which."""
        space, goal, domain, options = (
            self.study.space,
            self.study.goal,
            self._domain,
            self._options,
        )
        name, taken = options.acquisition, [trial.params for trial in known + batch]
        if name == "random" or all(trial.status == "failed" for trial in known):
            return domain.draw(taken, rng), "random"
        from fairkit.mobo import acquisition, model, safeguards  # These load torch.

        needed = min(len(space), options.n_init)
        if not options.plain and safeguards.too_many_ties(known, goal.outcomes, needed):
            return domain.draw(taken, rng), "random"
        mend = "Tell the outcomes of some first, with NaN for any that you gave up."
        checks.within_limit(len(batch) + 1, MAX_BATCH, "configurations in this batch", mend)
        with safeguards.surviving_numerical_errors(self._numerical_errors):
            surrogate = model.fit(space, goal, known, options.qehvi_front)
            may_be_stuck = not options.plain and safeguards.has_small_front(surrogate)
            if may_be_stuck and safeguards.has_stalled(self.study, known, batch, name):
                return safeguards.far_draw(domain, taken, rng), "random"
            weight = safeguards.log_weight(surrogate, not options.plain and name != "qnparego")
            if may_be_stuck:
                chosen = len(taken) - options.n_init
                distance = safeguards.least_distance(surrogate, domain, taken, chosen, rng)
                weight = safeguards.keeping_away(weight, space.inputs(taken), distance)
            pending = taken[len(known) :]
            return acquisition.acquire(name, surrogate, weight, domain, taken, pending, rng), name
        return domain.draw(taken, rng), "random"

    def _next_trial(self) -> tuple[int, int]:
        """The number and the step of the next trial."""
        number = len(self.study.history) + len(self._pending)
        if self.finished:
            raise InputError(
                f"The search is finished: its {number} trials are all that n_iter and the space "
                "allow. Loop with `while not search.finished`."
            )
        return number, max(0, 1 + (number - self._options.n_init) // self._options.batch_size)

    def _unasked(self, params: Params) -> Trial:
        """A trial for a configuration of the user's own choice."""
        if key(params) in (key(trial.params) for trial in self.study.history):
            raise InputError(f"The outcomes of {params} have been told. Ask for the next.")
        if isinstance(self._domain, Pool) and key(params) not in self._domain.members:
            raise InputError(f"{params} is not among the candidates.")
        return Trial(params, self._next_trial()[1], "user")

    def _failed_to_start(self, trials: list[Trial]) -> bool:
        return len(trials) >= self._options.n_init and all(t.status == "failed" for t in trials)
