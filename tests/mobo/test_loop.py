import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.spatial.distance import pdist

from fairkit import InputError
from fairkit.mobo import (
    ACQUISITIONS,
    Categorical,
    Integer,
    Real,
    SearchWarning,
    UnmetLimitWarning,
    gp,
    recent_studies,
    safeguards,
)

MODELLED = [name for name in ACQUISITIONS if name != "random"]

# A search that goes well says nothing.
pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning", "error::UserWarning", "ignore::fairkit.mobo.UnmetLimitWarning"
)


@pytest.fixture
def far(monkeypatch):
    """The far draws that a search makes on purpose."""
    draws, original = [], safeguards.far_draw

    def recorded(*arguments):
        draws.append(original(*arguments))
        return draws[-1]

    monkeypatch.setattr(safeguards, "far_draw", recorded)
    return draws


def chosen(study, far=()):
    """The trials after the start, none of which may have fallen back on a random draw."""
    later = study.trials.query("step > 0")
    assert [t.params for t in study.history if t.source == "random"] == list(far)
    modelled = later.source[later.source != "random"]
    assert modelled.nunique() == 1 and modelled.iloc[0] in MODELLED
    return later


@pytest.mark.parametrize("acquisition", MODELLED)
def test_a_search_closes_in_on_a_known_front(search, far, acquisition):
    x = np.linspace(0.2, 0.6, 2001)
    u, v = 0.2 - (x - 0.2) ** 2, 0.2 - (x - 0.6) ** 2
    best = u @ np.diff(v, prepend=0)
    study = search(acquisition=acquisition, n_iter=12)
    control = search(acquisition="random", n_iter=12)
    assert control.hypervolume() < study.hypervolume() <= best
    assert study.hypervolume() > 0.85 * best
    assert len(chosen(study, far)) == 12


@pytest.mark.parametrize("acquisition", ACQUISITIONS)
def test_the_seed_alone_decides_the_trials(search, acquisition):
    first = search(acquisition=acquisition, n_iter=2, seed=3)
    torch.manual_seed(99)
    state = torch.get_rng_state()
    assert search(acquisition=acquisition, n_iter=2, seed=3).history == first.history
    assert torch.equal(torch.get_rng_state(), state)
    assert search(acquisition="random", seed=3).history[:4] == first.history[:4]
    assert search(n_iter=0, seed=4).history != first.history[:4]


def test_the_units_of_the_outcomes_do_not_matter(search, hills):
    def in_millions(x, k):
        return {name: value * 2**20 for name, value in hills(x, k).items()}

    scaled = search(in_millions, ref_point={"u": -0.2 * 2**20, "v": -0.2 * 2**20})
    pd.testing.assert_frame_equal(scaled.trials[["x", "k"]], search().trials[["x", "k"]])


@pytest.mark.parametrize("acquisition", ACQUISITIONS)
@pytest.mark.parametrize("size", [3, 40], ids=["listed", "searched"])
def test_no_configuration_comes_twice_after_rounding_or_in_a_batch(search, acquisition, size):
    study = search(
        lambda a, b: {"u": a + b, "v": a + b},  # one corner is best, and tempts every step
        space={"a": Integer(1, size), "b": Integer(1, size)},
        acquisition=acquisition,
        batch_size=3,
    )
    assert len(study.trials) == min(13, size**2)
    assert not study.trials.duplicated(["a", "b"]).any()


@pytest.mark.parametrize("acquisition", MODELLED)
def test_a_batch_spreads_out(search, acquisition):
    study = search(acquisition=acquisition, n_init=12, n_iter=1, batch_size=4)
    assert study.trials.step.tolist() == [0] * 12 + [1] * 4
    assert (
        pdist(chosen(study)[["x", "k"]].astype(float)).min() > 0.01
    )  # not four near-copies of the best


@pytest.mark.parametrize("acquisition", ACQUISITIONS)
def test_a_pool_is_used_up_and_never_left(search, acquisition):
    pool = pd.DataFrame({"x": [0.1, 0.3, 0.5, 0.7, 0.9, 1.0, 0.1], "k": 3, "note": "ignored"})
    study = search(acquisition=acquisition, candidates=pool, n_iter=10)
    assert sorted(study.trials.x) == [0.1, 0.3, 0.5, 0.7, 0.9, 1.0]
    as_dicts = pool[["x", "k"]].to_dict("records")
    assert search(acquisition=acquisition, candidates=as_dicts).history == study.history


@pytest.mark.parametrize("acquisition", MODELLED)
def test_a_constraint_steers_the_search_and_limits_the_front(search, acquisition):
    study = search(
        lambda x, k: {"u": x, "v": k / 9, "margin": 1000 * (0.4 - x)},
        at_least={"margin": 0},
        acquisition=acquisition,
        n_init=6,
        n_iter=6,
    )
    assert (study.pareto_front().x <= 0.4).all()
    assert study.pareto_front().x.max() > 0.35
    # With no constraint, x = 1 would be best.
    assert study.trials.x[study.trials.source == acquisition].median() < 0.45
    assert 0.85 < study.hypervolume() / (0.6 * 1.2) <= 1


@pytest.mark.parametrize("acquisition", MODELLED)
def test_a_search_finds_a_feasible_region_that_no_starting_point_is_in(search, acquisition):
    study = search(
        lambda x, k: {"u": -x, "v": x + k / 900},
        ref_point={"u": -2, "v": 0},
        at_least={"v": 0.98},
        acquisition=acquisition,
        n_iter=4,
    )
    assert study.hypervolumes()[4] == 0 < study.hypervolume()


@pytest.mark.parametrize("acquisition", MODELLED)
def test_three_objectives(search, acquisition):
    study = search(
        lambda x, k: {"u": x, "v": 1 - x**2, "w": k},
        ref_point={"u": 0, "v": 0, "w": 0},
        acquisition=acquisition,
    )
    assert (chosen(study).k >= 8).any()
    assert study.hypervolume() > study.hypervolumes()[4]


@pytest.mark.parametrize("acquisition", MODELLED)
@pytest.mark.parametrize(
    "settings",
    [
        {"objective": lambda x, k: {"u": 0.0, "v": 0.7}, "plain": True},
        {"ref_point": {"u": 50, "v": 50}},
        {"at_least": {"u": 50}},
        {"n_init": 1},
    ],
    ids=["constant", "far reference", "never feasible", "one starting point"],
)
def test_a_model_with_little_to_go_on_still_chooses(search, acquisition, settings):
    study = search(acquisition=acquisition, n_iter=2, **settings)
    assert len(chosen(study)) == 2
    assert not study.trials.duplicated(["x", "k"]).any()


def test_ties_among_the_starting_points_prolong_the_start(search):
    study = search(lambda x, k: {"u": max(x, 0.85), "v": 1.0}, n_iter=6, seed=5)
    trials = study.trials
    first = trials.index[trials.u > 0.85][0]
    assert first > 4 and set(trials.source[4 : first + 1]) == {"random"}
    assert set(trials.source[first + 1 :]) == {"qnehvi"}


def test_a_failed_fit_gives_random_trials_and_one_warning(search, monkeypatch):
    def singular(X, y):
        raise np.linalg.LinAlgError("not positive definite")

    monkeypatch.setattr(gp, "fit_hyperparameters", singular)
    with pytest.warns(SearchWarning, match="3 trials .* random.*not positive definite") as caught:
        study = search()
    assert len(caught) == 1
    assert study.trials.source.tolist() == ["start"] * 4 + ["random"] * 3


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        (lambda: 1 / 0, "ZeroDivisionError"),
        (lambda: {"u": np.nan, "v": 0}, "u=nan"),
        (lambda: {"u": 0, "v": np.inf}, "v=inf"),
        (lambda: {"u": 0}, "must return a dict with 'u', 'v'"),
    ],
)
def test_a_failure_is_marked_and_the_search_goes_on(search, hills, failure, message):
    with pytest.warns(SearchWarning, match=message) as caught:
        study = search(lambda x, k: failure() if x > 0.5 else hills(x, k))
    trials, failed = study.trials, study.trials.x > 0.5
    assert len(caught) == 1 and len(trials) == 7 and failed.any()
    assert trials.status.tolist() == ["failed" if f else "ok" for f in failed]
    assert trials.u[failed].isna().all() and trials.error[failed].str.contains(message).all()
    assert (study.pareto_front().status == "ok").all()
    assert study.hypervolumes().iloc[-1] == pytest.approx(study.hypervolume())


@pytest.mark.parametrize("acquisition", MODELLED)
@pytest.mark.parametrize("slope", [-1, 1], ids=["best at the edge", "best inside"])
def test_a_search_leaves_a_failing_region_after_one_success(search, far, acquisition, slope):
    def objective(x, y):
        return {"u": y - slope * x if x < 0.6 else np.nan, "v": 1 - y**2}

    space = {"x": Real(0, 1), "y": Real(0, 1)}
    with pytest.warns(SearchWarning, match="trials failed"):
        study = search(
            objective, space=space, ref_point={"u": -1, "v": 0}, acquisition=acquisition,
            n_init=5, n_iter=10,
        )  # fmt: skip
    assert (study.trials.status[:5] == "failed").sum() == 4
    assert (chosen(study, far).status == "failed").sum() < 4  # At random, 4 of 10 would fail.


@pytest.mark.parametrize("bug", [ValueError, RuntimeError, ZeroDivisionError])
def test_a_bug_in_choosing_is_raised_and_the_trials_are_kept(search, monkeypatch, bug):
    def broken(X, y):
        raise bug("a slip")

    monkeypatch.setattr(gp, "fit_hyperparameters", broken)
    with pytest.raises(bug, match="a slip"):
        search()
    assert len(recent_studies()[-1].trials) == 4


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ref_point": {"u": 5, "v": -1}}, "no trial had u > 5\\."),
        ({"ref_point": {"u": -1, "v": -1}, "minimize": "v"}, "no trial had v < -1\\."),
        ({"at_most": {"v": -1}}, "no trial had v ≤ -1\\."),
        ({"ref_point": {"u": 0.5, "v": 0.5}}, "u > 0.5 and v > 0.5 together"),
    ],
)
def test_a_hypervolume_of_zero_is_explained_once(search, settings, message):
    with pytest.warns(UnmetLimitWarning, match=message) as caught:
        study = search(lambda x, k: {"u": x, "v": 1 - x}, n_iter=0, **settings)
    assert len(caught) == 1 and study.hypervolume() == 0


def test_ctrl_c_stops_a_loop_over_searches_and_loses_no_trial(search, hills):
    calls = []

    def impatient(x, k):
        calls.append(x)
        if len(calls) == 10:
            raise KeyboardInterrupt
        return hills(x, k)

    with pytest.raises(KeyboardInterrupt, match="recent_studies") as stop:
        [search(impatient, acquisition="random", seed=i) for i in range(3)]
    first, second = recent_studies()[-2:]
    assert stop.value.study is second
    assert (first.interrupted, second.interrupted, len(calls)) == (False, True, 10)
    assert [*first.trials.x, *second.trials.x] == calls[:9]


def test_ctrl_c_while_the_model_is_fitted_loses_no_trial(search, monkeypatch):
    def impatient(X, y):
        raise KeyboardInterrupt

    monkeypatch.setattr(gp, "fit_hyperparameters", impatient)
    with pytest.raises(KeyboardInterrupt) as stop:
        search()
    assert stop.value.study.history == search(n_iter=0).history


@pytest.mark.parametrize(
    "parameter",
    [
        Categorical([1, 0.5, None]),
        Categorical([1, 1.0, True]),
        Categorical([None, "balanced", (8, 4)]),
        Categorical([False, True]),
        Categorical([2**60 + 1, 0.5]),
        Integer(1, 3),
        1,
        None,
    ],
    ids=repr,
)
def test_every_way_to_read_a_trial_gives_what_the_objective_got(search, parameter, tmp_path):
    got = {}

    def objective(x, k):
        got[x] = repr(k)
        return {"u": x, "v": 1 - x}

    settings = {"space": {"x": Real(0, 1), "k": parameter}, "n_init": 12, "n_iter": 1}
    for _ in ("made", "resumed"):
        study = search(objective, log=tmp_path / "log", **settings)
        for table in (study.trials, study.pareto_front(), study.pareto_front()[["x", "k"]]):
            rows = [table.iloc[i] for i in range(13)] + [row for _, row in table.iterrows()]
            for row in rows + table.to_dict("records"):
                assert repr(row["k"]) == got[row["x"]]
    assert len(set(got.values())) == len(study.space.values["k"])


@pytest.mark.parametrize("acquisition", MODELLED)
def test_minimizing_and_upper_limits_mirror_maximizing_and_lower_ones(search, hills, acquisition):
    def mirrored(x, k):
        return {"u": hills(x, k)["u"], "v": -hills(x, k)["v"], "w": -x}

    settings = {"acquisition": acquisition, "n_iter": 2}
    plain = search(lambda x, k: hills(x, k) | {"w": x}, at_least={"w": 0.3, "v": -0.1}, **settings)
    turned = search(
        mirrored, ref_point={"u": -0.2, "v": 0.2}, minimize=["v"], at_most={"w": -0.3, "v": 0.1},
        **settings,
    )  # fmt: skip
    assert turned.trials.x.tolist() == plain.trials.x.tolist()
    assert turned.hypervolumes().equals(plain.hypervolumes()) and turned.hypervolume() > 0
    assert set(turned.pareto_front().index) == set(plain.pareto_front().index)


@pytest.mark.parametrize("acquisition", MODELLED)
def test_one_objective_between_two_limits(search, acquisition):
    study = search(
        lambda x: {"loss": 1 - x, "size": 10 * x},
        space={"x": Real(0, 1)},
        ref_point={"loss": 1},
        minimize="loss",
        at_least={"size": 2},
        at_most={"size": 5},
        acquisition=acquisition,
        n_iter=5,
    )
    (best,) = study.pareto_front().x
    assert 0.48 < best <= 0.5 and study.hypervolume() == pytest.approx(best)


def test_a_search_learns_the_best_category(search):
    penalties = {"a": 1, "b": 0.8, "c": 0, "d": 0.9}
    study = search(
        lambda x, kind: {"u": x - penalties[kind], "v": 1 - x**2 - penalties[kind]},
        space={"x": Real(0, 1), "kind": Categorical(list(penalties))},
        n_iter=10,
    )
    assert (chosen(study).kind == "c").sum() >= 7


@pytest.mark.parametrize("fixed", [3, Real(3, 3), Integer(3, 3), Categorical([3])], ids=repr)
def test_a_fixed_parameter_is_passed_on_and_not_searched(search, hills, fixed):
    study = search(space={"k": fixed, "x": Real(0, 1)}, n_iter=1)
    without = search(lambda x: hills(x, 3), space={"x": Real(0, 1)}, n_iter=1)
    assert (study.trials.k == 3).all() and study.trials.x.equals(without.trials.x)
    assert len(search(space={"k": fixed, "x": 0.5}).trials) == 1


def test_if_every_starting_point_fails_the_user_sees_that_error(search):
    calls = []
    with pytest.raises(KeyError, match="no such column"):
        search(lambda x, k: calls.append(x) or {}["no such column"])
    assert len(calls) == 4


def test_scalars_and_arrays_of_one_count_and_other_numbers_are_kept(search):
    def objective(x, k):
        return {
            "u": np.float32(x),
            "v": torch.tensor([k]),
            "cost": np.array([[2 * k]]),
            "model": object(),
        }

    trials = search(objective, n_iter=0).trials
    assert list(trials) == ["x", "k", "u", "v", "cost", "status", "step", "source", "error"]
    assert (trials.v == trials.k).all() and (trials.cost == 2 * trials.k).all()


def test_the_progress_bar_counts_trials(search, capsys):
    search(acquisition="random", progress=True)
    assert "7/7" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"acquisition": "qnehv"}, "Did you mean 'qnehvi'"),
        ({"batch_size": 9}, "from 1 to 8"),
        ({"n_init": 0}, "n_init"),
        ({"n_iter": 2.5}, "n_iter"),
        ({"seed": -1}, "seed"),
        ({"objective": 3}, "must be a function"),
        ({"space": {"x": (0, 1)}}, r"Real\(low, high\)"),
        ({"ref_point": {}}, "one or more"),
        ({"ref_point": dict.fromkeys("abcde", 0)}, "limit is 4. Use acquisition='qnparego'"),
        ({"minimize": ["w"]}, "objective to minimize 'w'"),
        ({"at_least": {"u": 1}, "at_most": {"u": 0}}, "at least 1 and at most 0"),
        ({"n_iter": None}, "n_iter"),
        ({"ref_point": [0, 0]}, "map names to finite numbers"),
        ({"ref_point": {"u": 0, "x": 0}}, "would be named 'x'"),
        ({"at_least": {"w": 0}}, "must return a dict with 'u', 'v', 'w'"),
        ({"candidates": []}, "empty"),
        ({"candidates": [{"x": 0.5}]}, "exactly 'x', 'k'"),
        ({"candidates": [{"x": 0.5, "k": 2.5}]}, "k=2.5"),
    ],
)
def test_bad_settings_are_refused(search, settings, message):
    with pytest.raises(InputError, match=message):
        search(**settings)


def test_a_fresh_kernel_prints_nothing_and_builds_no_extension():
    program = """
import sys
from fairkit.mobo import ACQUISITIONS, Real, optimize
for name in ACQUISITIONS:
    optimize(lambda x: {"u": x, "v": -x}, {"x": Real(0, 1)}, {"u": 0, "v": -1},
             acquisition=name, n_iter=1, progress=False)
assert "torch.utils.cpp_extension" not in sys.modules
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=False)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
