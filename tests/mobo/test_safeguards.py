"""A search keeps its first trials apart, and looks elsewhere when it has stalled."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from fairkit.mobo import Real, Search, safeguards
from fairkit.mobo.gp import GaussianProcesses

pytestmark = pytest.mark.filterwarnings("ignore::fairkit.mobo.UnmetLimitWarning")
SQUARE = {"x": Real(0, 1), "y": Real(0, 1)}


def sources(study):
    return "".join(trial.source[0] for trial in study.history)


def hill_and_plateau(x, y):
    """A low hill near one corner, and no hint of the high plateau in the opposite one."""
    height = 0.3 * np.exp(-((x - 0.2) ** 2 + (y - 0.2) ** 2) / 0.08) + (x + y > 1.5)
    return {"u": height, "v": height}


def never_better(x, k):
    return {"u": -1 - x, "v": -1 - k}


def rugged(x, y):
    return {"u": 2 + np.sin(97 * x + 41 * y), "v": 2 + np.cos(53 * x - 89 * y)}


def steps(study):
    """How far each chosen trial lies from the nearest earlier one."""
    X = study.trials[["x", "y"]].to_numpy(float)
    chosen = np.flatnonzero(study.trials.step > 0)
    return np.array([cdist(X[[n]], X[:n]).min() for n in chosen])


@pytest.mark.parametrize("seed", [4, 5, 6])  # With no far draws, these stay on the hill.
def test_a_search_leaves_a_mediocre_hill(seed):
    search = Search(SQUARE, {"u": 0.1, "v": 0.1}, seed=seed)
    for x, y in [(0.1, 0.1), (0.3, 0.25), (0.6, 0.5), (0.1, 0.9), (0.9, 0.1)]:
        search.tell({"x": x, "y": y}, hill_and_plateau(x, y))
    for _ in range(8):
        params = search.ask()
        search.tell(params, hill_and_plateau(**params))
    assert search.study.hypervolume() > 0.8  # The hill gives 0.04.


def test_chance_gets_two_trials_at_most(search):
    study = search(never_better, acquisition="qnparego", n_iter=13)
    assert sources(study) == "ssss" + "qqqr" * 2 + "q" * 5


def test_a_plain_search_makes_no_far_draw(search):
    assert sources(search(never_better, n_iter=5, plain=True)) == "ssssqqqqq"


def test_a_search_that_gains_until_late_makes_no_far_draw(search):
    results = iter([*range(1, 17), *[0] * 6])
    study = search(lambda x, k: {"u": next(results), "v": 1}, acquisition="qnparego", n_iter=18)
    assert sources(study) == "ssss" + "q" * 18


def test_a_far_draw_lands_in_the_widest_gap(search):
    study = search(lambda x, y: never_better(x, y), space=SQUARE, n_iter=4)
    before = study.trials[["x", "y"]].to_numpy(float)[:-1]
    room = cdist(np.random.default_rng(0).random((2000, 2)), before).min(axis=1)
    assert sources(study)[-1] == "r" and steps(study)[-1] > np.quantile(room, 0.85)


def test_a_log_cut_inside_a_batch_resumes_to_the_same_far_draws(search, tmp_path):
    log = tmp_path / "log"
    settings = {"acquisition": "qnparego", "n_iter": 2, "batch_size": 5, "log": log}
    whole = search(never_better, **settings)
    assert sources(whole) == "ssss" + "qqqqq" + "rqqqr"
    log.write_bytes(b"".join(log.read_bytes().splitlines(keepends=True)[:11]))
    assert search(never_better, **settings).history == whole.history


@pytest.mark.parametrize("options", [{"n_iter": 3}, {"n_iter": 1, "batch_size": 3}])
def test_the_first_steps_are_long_where_the_model_predicts_badly(search, options):
    settings = {"space": SQUARE, "ref_point": {"u": 0, "v": 0}, "n_init": 8, **options}
    assert steps(search(rugged, **settings)).min() > 0.1
    assert steps(search(rugged, plain=True, **settings)).min() < 0.1


def test_the_distance_shrinks_to_nothing_and_a_good_model_needs_none(search, monkeypatch):
    distances, original = [], safeguards.least_distance

    def recorded(*arguments):
        distances.append(original(*arguments))
        return distances[-1]

    monkeypatch.setattr(safeguards, "least_distance", recorded)
    settings = {"space": SQUARE, "ref_point": {"u": 0, "v": 0}, "acquisition": "qnparego"}
    search(rugged, n_init=8, n_iter=8, **settings)
    assert distances[0] > distances[4] > distances[-1] == 0
    distances.clear()
    search(lambda x, y: {"u": x, "v": x + y}, n_init=8, n_iter=2, **settings)
    assert distances == [0, 0]


def test_a_search_whose_trials_are_all_on_the_front_is_left_alone(search):
    def trade_off(x, y):
        return {"u": 2 + np.sin(97 * x + 41 * y), "v": 2 - np.sin(97 * x + 41 * y)}

    settings = {"space": SQUARE, "ref_point": {"u": 0, "v": 0}, "acquisition": "qnparego"}
    ours, plain = (search(trade_off, n_iter=5, plain=flag, **settings) for flag in (False, True))
    assert ours.history == plain.history


def test_leave_one_out_errors_are_those_of_leaving_each_row_out():
    rng = np.random.default_rng(0)
    X = rng.random((12, 2))
    Y = np.column_stack([np.sin(4 * X[:, 0]), rng.normal(size=12)])
    gp = GaussianProcesses(X, Y)
    for j, found in enumerate(gp.leave_one_out_errors()):
        scaled, y = X / gp.lengths[j].numpy(), Y[:, j] - gp.constant[j].item()
        K = np.exp(-cdist(scaled, scaled, "sqeuclidean") / 2) + gp.noise[j].item() * np.eye(12)
        errors = []
        for i in range(12):
            rest = np.arange(12) != i
            errors.append(y[i] - K[i, rest] @ np.linalg.solve(K[rest][:, rest], y[rest]))
        assert found == pytest.approx(np.sqrt(np.mean(np.square(errors))))
