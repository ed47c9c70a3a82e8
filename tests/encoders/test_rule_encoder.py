"""The rule encoder against scikit-learn, brute force and populations whose answer is known."""

import itertools

import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import demographic_parity_difference
from matplotlib.figure import Figure
from sklearn.tree import DecisionTreeRegressor

import fairkit as fk
from fairkit.encoders.binning import BinnedTable
from fairkit.encoders.growth import grow
from fairkit.encoders.merging import Merger
from fairkit.encoders.regression import SquaredError, name_lengths, pruned
from fairkit.plots.tree import outline


def population(n=6000, shift=1.0, n_groups=2, seed=0):
    """Column 0 depends on the group, by `shift` standard deviations. Columns 0 and 1 give y."""
    rng = np.random.default_rng(seed)
    s, X = rng.integers(n_groups, size=n), rng.normal(size=(n, 3))
    X[:, 0] += shift * (s / (n_groups - 1) - 0.5)
    y = 2 * (X[:, 0] + X[:, 1]) + rng.logistic(size=n) > 0
    return fk.Dataset(pd.DataFrame(X.round(1)), y.astype(int), s)


def regression_tree(data, target, n_leaves):
    rows = fk.RuleEncoder()._learn(data.X, data.y, data.s)
    table = BinnedTable(rows)
    return grow(table, n_leaves, SquaredError(target, name_lengths(table), min_cell_size=20)), rows


def test_the_tree_is_scikit_learns_regression_tree():
    data, target = population(), np.array([[0.4, -0.4], [1.4, 0.6]])
    ours, rows = regression_tree(data, target, 16)
    theirs = DecisionTreeRegressor(max_leaf_nodes=16, min_samples_leaf=20)
    theirs.fit(data.X, target[data.y, data.s])
    assert len(set(zip(ours.apply(rows.values), theirs.apply(data.X), strict=True))) == 16


def test_pruning_finds_the_best_of_all_subtrees():
    tree, _ = regression_tree(population(), np.array([[0, 0], [1, 1]]), 9)
    rng = np.random.default_rng(0)

    def worth(counts):
        return counts.sum(axis=2).max(axis=1)

    def value(subtree, cost):
        return worth(subtree.cell_counts()).sum() - cost * len(subtree.splits)

    subtrees = [tree.subtree(kept) for kept in itertools.product([False, True], repeat=8)]
    for cost in rng.uniform(1, 300, 5):
        found = pruned(tree, worth(tree.counts).astype(float), np.full(8, cost))
        assert value(found, cost) == pytest.approx(max(value(each, cost) for each in subtrees))


def test_merging_mostly_finds_the_best_of_all_assignments():
    rng, shortfalls = np.random.default_rng(0), []
    every = np.array(list(itertools.product([0, 1], repeat=10)))

    def loss(accepted, leaves):
        cells = np.array([np.tensordot(side, leaves, 1) for side in (accepted, 1 - accepted)])
        no, yes = np.moveaxis(cells.sum(axis=-1), -1, 0)
        shares = cells[0].sum(axis=-2) / leaves.sum(axis=(0, 1))
        total = (np.minimum(no, yes) + 2 * no * yes / np.maximum(no + yes, 1)).sum(axis=0)
        return np.where(np.ptp(shares, axis=-1) <= 0.05, total / leaves.sum(), np.inf)

    for _ in range(20):
        leaves = rng.integers(1, 20, (10, 2, 2)) ** 2
        merger = Merger(leaves.sum(axis=0), [[0, 1]], gap=0.05, fewest=1, cut=0.5)
        cells = merger.cells(leaves, merger.payoffs(leaves, 2))
        shortfalls.append(loss(cells, leaves) - loss(every, leaves).min())
    # A local search may stop short of the best, but never at cells that break the constraint.
    assert np.sum(np.array(shortfalls) < 1e-9) >= 15 and np.isfinite(shortfalls).all()


def test_it_merges_leaves_that_no_fair_tree_may_make(fit):
    # Each job is nearly all one group, but the good jobs together are half and half.
    rng = np.random.default_rng(0)
    job = rng.integers(4, size=4000)
    data = fk.Dataset(pd.DataFrame({"job": job}), job % 2, (job >= 2) ^ (rng.random(4000) < 0.05))
    rules = fit(fk.RuleEncoder(training_gap=0.05), data)
    assert rules.score(data.X, data.y) == 1 and rules.n_cells_ == 2
    assert fit(fk.FairTree(), data).score(data.X, data.y) < 0.8


@pytest.mark.parametrize("shift", [1, -1, 0.3])
def test_either_group_may_be_ahead_and_the_features_may_say_little_of_it(shift, fit):
    # Column 1 alone is fair, with accuracy about 0.72. Ignoring the gap gives about 0.83.
    train, fresh = population(20_000, shift), population(100_000, shift, seed=1)
    fair, free = (fit(fk.RuleEncoder(2, training_gap=gap), train) for gap in (0.01, 1))
    gaps = [
        demographic_parity_difference(fresh.y, each.predict(fresh.X), sensitive_features=fresh.s)
        for each in (fair, free)
    ]
    assert gaps[0] < 0.04 and gaps[1] > 0.07
    assert fair.score(fresh.X, fresh.y) > np.mean((fresh.X[1] > 0) == fresh.y) - 0.02


@pytest.mark.parametrize("metric", fk.metrics.METRICS)
@pytest.mark.parametrize("n_groups", [2, 4])
def test_the_training_gap_and_the_sizes_hold(metric, n_groups, fit):
    data = population(n_groups=n_groups)
    encoder = fk.RuleEncoder(3, 20, 0.05, 400, metric, max_characters=600)
    cells = pd.Series(fit(encoder, data).apply(data.X))
    compared = {"demographic_parity": [[0, 1]], "equal_opportunity": [[1]]}
    for labels in compared.get(metric, [[0], [1]]):
        rows = data.y.isin(labels)
        shares = pd.crosstab(cells[rows], data.s[rows], normalize="columns")
        for a, b in itertools.combinations(shares, 2):
            assert (shares[a] - shares[b]).abs().sum() / 2 <= 0.05 + 1e-9
    assert cells.value_counts().min() >= 400 and 2 <= encoder.n_cells_ <= 3
    assert len(encoder.nodes_.leaves()) <= 20 and len(repr(encoder.describe())) <= 600
    assert encoder.score(data.X, data.y) > 0.65
    rates = encoder.transform(data.X)["label rate"]
    assert np.allclose(rates, data.y.groupby(cells).transform("mean"))
    assert rates.groupby(cells).first().is_monotonic_increasing


def test_prune_and_family_give_what_a_fit_would_even_after_saving(fit, tmp_path):
    data = population(3000)
    family = fk.RuleEncoder().family(data.X, data.y, sensitive_features=data.s)
    fk.save_encoder(family(training_gap=0.05), tmp_path / "four.json")
    expected = fit(fk.RuleEncoder(2, training_gap=0.05), data)
    smaller = fk.load_encoder(tmp_path / "four.json").prune(2)
    for encoder in (smaller, family(max_cells=2, training_gap=0.05)):
        assert encoder.describe() == expected.describe()
        assert (encoder.nodes_.apply(encoder.tree_inputs(data.X)) == expected.apply(data.X)).all()
    assert family(max_cells=1).describe() == family(max_leaves=1).describe() == ["everyone"]


@pytest.mark.parametrize(
    "setting", [{"training_gap": -1}, {"max_leaves": 0}, {"max_characters": 5}, {"max_cells": 2.5}]
)
def test_a_bad_setting_is_named(setting, fit):
    with pytest.raises(fk.InputError, match=next(iter(setting))):
        fit(fk.RuleEncoder(**setting), population(200))


def test_its_picture_names_each_leafs_cell_and_then_the_cells(fit):
    encoder = fit(fk.RuleEncoder(2, 8, 0.05), population(2000))
    texts = [text.get_text() for text in outline(encoder, Figure().subplots()).texts]
    of_leaves = [int(text.split()[1]) for text in texts if text.startswith("cell ")]
    assert of_leaves == encoder.nodes_.leaf_cells().tolist() and len(of_leaves) > 2
    assert sum(text.startswith("all leaves of cell") for text in texts) == 2
