import json
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

import fairkit as fk
from fairkit.comparison import Comparison, display, models
from fairkit.comparison.changes import Changes
from fairkit.report import audit

RATES = ["selection_rate", "true_positive_rate", "precision"]


def compared(data, **settings):
    return audit(data, encoder="tree", **settings).comparison


def test_the_tree_levels_down_on_adult(adult):
    result = audit(adult, encoder="tree")
    comparison, train, held_out = result.comparison, adult.split().train, adult.split().held_out
    tree, boosting = (table[RATES].to_numpy().T for table in comparison.tables.values())
    assert tree == pytest.approx(np.array([[0.035, 0.077], [0.24, 0.24], [0.77, 0.93]]), abs=0.006)
    theirs = (
        HistGradientBoostingClassifier(random_state=0).fit(train.X, train.y).predict(held_out.X)
    )
    expected = fk.metrics.by_group(held_out.y, theirs, sensitive_features=held_out.s)
    assert (abs(boosting - expected[RATES].to_numpy().T) < [[0.01], [0.03], [0.03]]).all()
    decisions = result.encoder.predict(held_out.X)
    measured = fk.metrics.by_group(held_out.y, decisions, sensitive_features=held_out.s)
    pd.testing.assert_frame_equal(comparison.rates.loc["with encoder"], measured)

    fewer, widened = comparison.findings[0], " ".join(comparison.findings[1:])
    assert "3.5% of Female in place of 8." in fewer and "both Female (from 8." in result.verdict[2]
    assert "gap in the precision has widened" in widened and "selection rate" not in widened
    facts = json.loads(json.dumps(result.record(), allow_nan=False))
    assert facts["rates"]["with_encoder"]["selection_ratio"] == pytest.approx(0.45, abs=0.01)
    assert facts["findings"] == comparison.findings and not facts["warnings"]
    for shown in (" ".join(repr(result).split()), result._repr_html_()):
        assert result.verdict[2] in shown and "3.5% (3-4)" in shown


@pytest.mark.parametrize(
    ("labels", "positive", "conclusion"),
    [
        (("denied", "approved"), None, "in the share getting approved: both north"),
        (("no", "yes"), None, "if getting yes is good, both north"),
        ((0, 1), None, "if getting 1 is good, both north"),
        ((0, 1), 0, "Worse off: no group"),
        (("stay", "leave"), "leave", "in the share getting leave: both north"),
        (("stay", "leave"), None, "; if bad, both north"),
    ],
)
def test_worse_off_is_never_a_guess(labels, positive, conclusion, people):
    data = fk.Dataset(people.X, people.y.map(dict(enumerate(labels))), people.s, positive=positive)
    assert conclusion in compared(data, gamma=1).worse_off


def test_of_many_groups_those_that_lose_most_are_named(people):
    comparison = compared(fk.Dataset(people.X, people.y, people.X.index % 8), gamma=1)
    after, before = (table.selection_rate for table in comparison.tables.values())
    first = (
        f"8 of the 8 groups, above all {after.iloc[0]:.1%} of {(after - before).abs().idxmax()} "
    )
    assert first in comparison.findings[0]


def joint_counts(rng, rows, n_groups, rates_after):
    """Two models that decide independently. The earlier one accepts 20% and 70% by label."""
    y, s = rng.integers(2, size=rows), rng.choice(n_groups, rows, p=rng.dirichlet([2] * n_groups))
    after, before = rng.random(rows) < rates_after(y, s), rng.random(rows) < 0.2 + 0.5 * y
    return np.histogramdd(np.c_[y, after, before, s], [range(3)] * 3 + [range(n_groups + 1)])[0]


@pytest.mark.parametrize(("rows", "n_groups"), [(40, 2), (2000, 2), (300, 6)])
def test_two_equal_models_are_rarely_told_apart(rows, n_groups):
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(100):
        changes = Changes(joint_counts(rng, rows, n_groups, lambda y, s: 0.2 + 0.5 * y))
        found = [changes.fallen("selection_rate"), changes.risen("selection_rate")]
        alarms += any([*found, *map(changes.widened, display.RATES)])
    assert alarms <= 8


def test_a_real_change_is_put_down_to_the_right_group():
    def rates(y, s):
        return 0.2 + y * np.where(s == 2, 0.3, 0.5)

    changes = Changes(joint_counts(np.random.default_rng(0), 12_000, 4, rates))
    assert changes.fallen("selection_rate") == changes.fallen("true_positive_rate") == [2]
    assert changes.widened("true_positive_rate")[1] == 2
    assert not changes.risen("selection_rate") and not changes.widened("false_positive_rate")


@pytest.mark.parametrize(("times", "unsure"), [(1, True), (10_000, False)])
def test_a_ratio_under_four_fifths_is_not_rounded_up_and_may_be_chance(times, unsure):
    table = fk.metrics.by_group_of_counts(
        times * np.array([[[301, 250], [199, 250]]] * 2), ["a", "b"]
    )
    assert "is 0.79 (0.79 with no encoder)" in display.ratio_in_words(table, table)
    assert ("may be chance" in display.ratio_in_words(table, table)) == unsure


def test_a_gap_that_only_changes_sides_has_not_widened():
    counts = np.zeros((2, 2, 2, 2))
    counts[:, 0, 1, 0] = counts[:, 1, 0, 1] = 1000
    counts[:, 0, 0] = 2000
    assert Changes(counts).widened("selection_rate") is None


def test_boosting_is_fitted_late_once_and_on_training_rows_only(people, monkeypatch):
    calls, boosted = [], models.boosted
    monkeypatch.setattr(models, "boosted", lambda *a: calls.append(a) or boosted(*a))
    result = audit(people, encoder="tree")
    assert not calls
    repr(result), result.record(), pickle.loads(pickle.dumps(result)).record()
    ((train, X, _),) = calls
    assert len(train) + len(X) == len(people) and train.X.index.intersection(X.index).empty


def test_a_large_table_is_sampled(people, fit, monkeypatch):
    monkeypatch.setattr("fairkit.comparison.result._FITTED", 500)
    monkeypatch.setattr("fairkit.comparison.result._COMPARED", 300)
    comparison = compared(people)
    assert len(comparison.train) == 500 and "among 300 labelled held-out" in repr(comparison)
    wide = fk.Dataset(np.zeros((1000, 400)), people.y[:1000], people.s[:1000])
    assert len(models.at_most(wide, 800, seed=0)) == 200


def test_every_kind_of_column_is_used(people, fit):
    rng, n = np.random.default_rng(0), len(people)
    days = pd.to_timedelta(rng.integers(1000, size=n), unit="D")
    X = pd.DataFrame(
        {
            "when": pd.Timestamp("2020-01-01", tz="UTC") + days,
            "how long": days,
            "flag": pd.array(rng.choice([True, False, None], n), dtype="boolean"),
            "huge": rng.choice([np.inf, -np.inf, np.nan, 1e300], n),
            "empty": np.nan,
            "town": rng.integers(900, size=n).astype(str),
            7: pd.Categorical(rng.choice(["a", None], n)),
        }
    )
    split = fk.Dataset(X, (days.days > 500) ^ (rng.random(n) < 0.1), people.s).split()
    comparison = Comparison(fit(fk.FairTree(), split.train), split.train, split.held_out)
    assert comparison.tables["no encoder"].accuracy.min() > 0.85 and not comparison.cautions


def test_a_group_with_nobody_held_out_has_no_rates(people):
    s = people.s.copy()
    s.loc[people.split().train.X.index[:3]] = "west"
    comparison = compared(fk.Dataset(people.X, people.y, s))
    *_, west = display.as_json(comparison.tables["no encoder"])["groups"]
    assert (west["group"], west["rows"], west["accuracy"]) == ("west", 0, None)
    assert "nan" not in repr(comparison).lower()


@pytest.mark.parametrize(
    "leak",
    [
        lambda y, noise: y,
        lambda y, noise: np.where(y, "paid out", np.where(noise > 0, "closed", None)),
        lambda y, noise: np.where(y, noise, np.nan),
        lambda y, noise: np.where(y, noise, np.sign(noise) * 10),
        lambda y, noise: pd.to_datetime(1.7e9 + y, unit="s"),
    ],
)
def test_a_column_that_gives_the_label_away_is_named(leak, people):
    noise = np.random.default_rng(0).normal(size=len(people))
    X = people.X.assign(status=leak(people.y.to_numpy(), noise))
    (caution,) = audit(fk.Dataset(X, people.y, people.s), encoder="tree").cautions
    assert "'status' gives the label away" in caution and "--drop status" in caution


def test_a_rare_label_is_not_given_away_by_every_column(people):
    assert not compared(fk.Dataset(people.X, people.X.index % 70 == 0, people.s)).cautions
