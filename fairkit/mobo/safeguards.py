"""What the search adds to the published acquisitions, so that it does not waste its trials."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import torch
from botorch.acquisition import LogExpectedImprovement
from scipy.spatial.distance import cdist

from fairkit.mobo.domains import Box, Pool, Score
from fairkit.mobo.gp import GaussianProcesses, scores
from fairkit.mobo.model import Surrogate
from fairkit.mobo.pareto import non_dominated
from fairkit.mobo.space import Params
from fairkit.mobo.study import Study, Trial
from fairkit.support.threads import one_thread

# If no draw from the model improves anywhere, the best score is merely the nearest miss, and a
# search that takes it returns there for ever. Wider draws show where a gain is least unlikely.
WIDENINGS = (1, 3, 9)
NO_GAIN = np.log(1e-5)  # a lower score comes from smoothing alone, not from a draw that improves
_FAR_DRAWS, _FAR_DRAWS_UNTIL, _SLOW_GROWTH = 2, 14, 1.1
_MOST_SPACED_TRIALS = 20
_SMALL_ERROR = 0.35  # in standard deviations of an outcome


def too_many_ties(trials: Sequence[Trial], outcomes: list[str], needed: int) -> bool:
    """Whether ties leave fewer than `needed` different results, so that chance chooses better.

    Trials that tie, as all constant classifiers do, say nothing of what matters. A model with
    fewer different results than parameters searches around the one or two exceptions.
    """
    results = [tuple(map(t.outcomes.get, outcomes)) for t in trials if t.status == "ok"]
    ties = len(results) - len(set(results))
    return ties > 0 and len(trials) - ties < needed


def has_small_front(model: Surrogate) -> bool:
    """Whether under half of the trials are on the front, so that the search may be stuck on those.

    Left alone, it polishes the first mediocre trial that beats the reference point, and its model
    never doubts that region. `least_distance` and `far_draw` work against that.
    """
    points = model.feasible_Y[(model.feasible_Y > model.ref_point).all(dim=1)].unique(dim=0)
    return 2 * non_dominated(points.numpy()).sum() < len(model.gp.X)


def least_distance(
    model: Surrogate, domain: Pool | Box, taken: list[Params], chosen: int, rng: np.random.Generator
) -> float:
    """How far the next trial must keep from all that are `taken`, once `chosen` have been chosen.

    The search begins with steps as long as a random trial's would be, and these shrink to nothing.
    A model that predicts each trial well from the others needs no limit.
    """
    span = min(3 * len(domain.space), _MOST_SPACED_TRIALS)
    if chosen >= span or model.gp.leave_one_out_errors().max() < _SMALL_ERROR:
        return 0.0
    usual = np.quantile(_draws_and_distances(domain, taken, 64, rng)[1], 0.25)
    return usual * min(1, 1.5 * (1 - chosen / span))


def keeping_away(log_weight: Score, taken: np.ndarray, distance: float) -> Score:
    """`log_weight`, but with no weight for an input within `distance` of a `taken` one."""
    return lambda X: np.where(cdist(X, taken).min(axis=1) < distance, -np.inf, log_weight(X))


def has_stalled(study: Study, known: list[Trial], batch: list[Trial], acquisition: str) -> bool:
    """Whether the next trial should be a `far_draw`, since the last three added too little.

    Long steps do not help a model that is sure of the wrong region: it takes them along parameters
    that do not matter. So chance gets up to two trials, early enough to follow up what they find.
    """
    chosen = [trial.source == acquisition for trial in known + batch]
    if len(known) < 4 or known[-3].step == 0 or not all(chosen[-3:]):
        return False
    since_first = chosen[chosen.index(True) :]
    if len(since_first) >= _FAR_DRAWS_UNTIL or since_first.count(False) >= _FAR_DRAWS:
        return False
    before, now = (replace(study, history=trials).hypervolume() for trials in (known[:-3], known))
    return now <= _SLOW_GROWTH * before


def far_draw(domain: Pool | Box, taken: list[Params], rng: np.random.Generator) -> Params:
    """Of 32 random configurations, the one that is farthest from its nearest `taken` one."""
    draws, distances = _draws_and_distances(domain, taken, 32, rng)
    return draws[distances.argmax()]


def _draws_and_distances(
    domain: Pool | Box, taken: list[Params], n: int, rng: np.random.Generator
) -> tuple[list[Params], np.ndarray]:
    """`n` random configurations, and how far each is from its nearest `taken` one."""
    draws = [domain.draw(taken, rng) for _ in range(n)]
    return draws, cdist(domain.space.inputs(draws), domain.space.inputs(taken)).min(axis=1)


@one_thread()
def log_weight(model: Surrogate, wanted: bool = True) -> Score:
    """The log of the weight of an input's gain: the square of its own expected volume.

    The objectives' models are independent. Where one objective is perfect because the other is
    useless, as with a constant classifier, they expect a large gain from a little luck in the
    second, and send trial after trial there. A model of their product knows better.
    """
    volumes = model.volumes
    if not wanted or len(model.ref_point) == 1 or np.ptp(volumes) <= 1e-12 * volumes.max():
        return lambda X: np.zeros(len(X))
    centre, spread = volumes.mean(), volumes.std()
    gp = GaussianProcesses(model.gp.X.numpy(), (volumes[:, None] - centre) / spread)
    # log E[max(volume, 0)]
    log_volume = LogExpectedImprovement(gp, best_f=torch.tensor(-centre / spread))
    return lambda X: 2 * scores(log_volume, torch.tensor(X)[:, None])


@contextmanager
def surviving_numerical_errors(errors: list[Exception]) -> Iterator[None]:
    """End the block at a numerical error, and add it to `errors`: a random trial still has use."""
    try:
        yield
    except (np.linalg.LinAlgError, torch.linalg.LinAlgError, FloatingPointError) as error:
        errors.append(error)
