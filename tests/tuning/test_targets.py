"""A ratio and floors beside the gap, tasks, and rare labels."""

from contextlib import suppress
from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

import fairkit as fk
from fairkit.plots import tuning as plots
from fairkit.tuning import encoder_search

QUICK = {"acquisition": "grid", "n_trials": 9, "method": "direct", "progress": False}

# A population of 48 kinds of people, in which both the label and the group depend on the kind.
KINDS = pd.DataFrame([(a, b) for a in range(8) for b in range(6)], columns=["skill", "district"])
P_GROUP = (0.3 + 0.08 * KINDS.district).to_numpy()
P_LABEL = (0.02 + 0.08 * KINDS.skill + 0.03 * KINDS.district).to_numpy()


def sample(rows, seed=0):
    rng = np.random.default_rng(seed)
    kind = rng.integers(len(KINDS), size=rows)
    y, s = (rng.random(rows) < chance[kind] for chance in (P_LABEL, P_GROUP))
    return fk.Dataset(KINDS.iloc[kind].reset_index(drop=True), y.astype(int), s.astype(int))


@pytest.mark.parametrize("encoder", ["rules", "score"])
def test_a_floor_moves_the_share_that_is_accepted(encoder):
    floor = {"selection_rate": 0.5}
    best = fk.tune(sample(6000), 0.15, min_ratio=0.6, at_least=floor, encoder=encoder, **QUICK)
    assert [each.name for each in best.targets] == ["max_bound", "min_ratio", "selection_rate"]
    assert all(each.met for each in best.targets) and best.params["threshold"] < 0.4
    rows, level = best.untouched, 1 - 0.05 / len(best.shortlist)
    accepted = pd.Series(best.encoder.predict(rows.X)).groupby(rows.s.to_numpy())
    tests = [binomtest(each.sum(), len(each), alternative="greater") for _, each in accepted]
    least = min(test.proportion_ci(level).low for test in tests)
    (chosen,) = best.shortlist.query("chosen").itertuples()
    assert best.targets[2].limit == chosen.least_selection_rate == pytest.approx(least)
    assert best.targets[1].limit == chosen.ratio_bound and str(best.targets[2]) in best.verdict[1]
    if encoder == "rules":  # No trial is spent on accepting nearly everybody, or nobody.
        assert best.front["least_selection_rate"].between(0.3, 0.8).all()


def test_a_floor_that_is_met_anyway_leaves_the_accurate_rules_in_reach():
    """Here a ratio of 0.8 is only just within reach, and accepting more people eases it."""
    data, floor = fk.load("adult").sample(30_000), {"selection_rate": 0.15}
    best = fk.tune(data, min_ratio=0.8, at_least=floor, seed=25, progress=False, n_trials=12)
    assert best.front.query("margin > 0")["accuracy"].max() > 0.825


def test_a_floor_that_needs_the_label_says_if_some_people_have_none():
    data, floors = sample(4000), {"accuracy": 0.3, "selection_rate": 0.02}
    data = fk.Dataset(data.X, data.y.mask(data.X.skill < 2), data.s, allow_unlabelled=True)
    best = fk.tune(data, 0.3, at_least=floors, encoder="tree", **QUICK | {"n_trials": 2})
    assert ["recorded label" in str(each) for each in best.targets] == [False, True, False]
    assert "recorded label" in best.verdict[1] and "recorded label" not in best.verdict[0]


def test_a_miss_names_the_target_that_failed():
    with pytest.raises(
        fk.TargetMissed, match=r"precision is at least 0\.\d+ \(target 0.9\)"
    ) as miss:
        fk.tune(sample(4000), 0.2, at_least={"precision": 0.9}, encoder="score", **QUICK)
    assert [each.name for each in miss.value.missed] == ["precision"]


def test_a_false_release_is_rarer_than_epsilon(monkeypatch):
    """Every encoder has the same cells, which miss the floor by a hair, in one group."""
    rng, searches, released = np.random.default_rng(0), [], []

    def people(n):
        s = rng.integers(2, size=n)
        x = rng.random(n) < np.where(s, 0.5, 0.399)
        return pd.DataFrame({"x": 1 * x, "y": 1 * (rng.random(n) < 0.1 + 0.7 * x), "s": s})

    def searched_once(*arguments):
        if not searches:
            searches.append(encoder_search.EncoderSearch(*arguments))
            searches[0].best_study = cache(searches[0].best_study)
        return searches[0]

    monkeypatch.setattr("fairkit.tuning.selection.EncoderSearch", searched_once)
    table, settings = people(2000), QUICK | {"n_trials": 1, "epsilon": 0.15, "encoder": "tree"}
    untouched = fk.Dataset(table[["x"]], table.y, table.s).split(test=0.35).test.X.index
    for floor in [0.4] * 30 + [0.3]:
        table.loc[untouched] = people(len(untouched)).to_numpy()
        with suppress(fk.TargetMissed):
            data = fk.Dataset(table[["x"]], table.y, table.s)
            fk.tune(data, 0.3, min_ratio=0.5, at_least={"selection_rate": floor}, **settings)
            released.append(floor)
    assert released.count(0.4) <= 0.15 * 30 and 0.3 in released


@pytest.mark.filterwarnings("ignore::fairkit.tuning.WithinChanceWarning")
def test_a_ratio_alone_asks_for_the_gap_that_it_implies():
    best = fk.tune(sample(3000), None, min_ratio=0.4, encoder="score", **QUICK)
    assert best.max_bound == 0.6 and best.certificate.ratio_bound >= 0.4


@pytest.mark.parametrize("encoder", ["rules", "score", "tree", "balanced"])
def test_a_rare_label_is_judged_by_its_auc(encoder):
    rng = np.random.default_rng(0)
    y, s = rng.random(12000) < 0.01, rng.random(12000) < 0.5
    X = pd.DataFrame({"sign": rng.normal(2.2 * y), "other": rng.normal(1.0 * s)})
    best = fk.tune(fk.Dataset(X, y, s), 0.1, encoder=encoder, **QUICK | {"n_trials": 4})
    assert best.judged_by == "auc" and best.auc["label"] > 0.75 and best.warning is None
    assert best.verdict[-1].startswith("Of use for ranking")
    assert plots.front(best).get_ylabel() == "AUC"


def test_tasks_go_by_position_and_each_gets_its_auc():
    data, rng = sample(4000), np.random.default_rng(1)
    X = data.X.assign(taste=rng.normal(size=4000)).set_axis(np.arange(4000) // 2)
    likes = rng.normal(X["taste"].to_numpy(), 0.3) > 0
    data = fk.Dataset(X, data.y.to_numpy(), data.s.to_numpy())
    settings = QUICK | {"n_trials": 2, "encoder": "balanced", "metric": "equal_opportunity"}
    best = fk.tune(data, 0.4, max_cells=6, tasks={"likes": likes}, **settings)
    rows = best.untouched
    truth = pd.Series(likes, X["taste"])[rows.X["taste"]]
    released = best.encoder.transform(rows.X)
    expected = [roc_auc_score(rows.y, released["label rate"])]
    expected += [roc_auc_score(truth, released["likes rate"])]
    assert best.auc.tolist() == pytest.approx(expected) and best.auc["likes"] > 0.85
    assert best.comparison.auc.loc["likes", "no encoder"] > best.auc["likes"]
    assert "mean AUC" in best.verdict[1] and "likes" in best._repr_html_()
    assert "main label only" in " ".join(repr(best).split())


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"tasks": {"a": np.arange(200) % 2}}, "encoder='balanced'"),
        ({"tasks": {"a": [0, 1]}, "encoder": "balanced"}, "tasks has 2 rows"),
        ({"min_ratio": 80}, "min_ratio"),
        ({"at_least": {"selection": 0.2}}, "selection_rate"),
        ({"max_bound": None}, "Give a target"),
        (
            {"data": fk.Dataset([[0], [1]], ["a", "b"], [0, 1]), "at_least": {"accuracy": 0.5}},
            "positive=",
        ),
    ],
)
def test_bad_input(settings, message):
    with pytest.raises(ValueError, match=message):
        fk.tune(**{"data": sample(200)} | settings)
