"""The experiments of the FARE paper: tiny runs of each kind, and the recorded runs."""

import numpy as np
import pytest

import fairkit as fk
from fairkit.experiments.config import read_config
from fairkit.experiments.runner import read_result, read_settings, recorded, run
from fairkit.plots.results import save_figures
from fairkit.support.paths import DATA

TREES = "gammas: 0.5\ncells: [2, 4]\nmodels: logistic\nruns: 1\nsteps: 4\n"


@pytest.fixture
def ran(tmp_path):
    def ran(kind, text, dataset="german"):
        config = tmp_path / "config.yaml"
        config.write_text(f"experiment: {kind}\ndataset: {dataset}\n{text}", encoding="utf-8")
        results = run(config, tmp_path / "out")
        figures = save_figures(results)
        assert figures and all(path.stat().st_size > 5000 for path in figures)
        return results

    return ran


def test_tradeoff_sweeps_all_four_settings_and_certifies_as_certify_does(ran, fit):
    text = TREES + "leaf_sizes: [10, 150]\nvalidation_shares: [0.1, 0.5]\nlaftr: [0, 1]\nfnf: 0.5"
    points = ran("tradeoff", text).tables["points"]
    assert list(points["method"].unique()) == ["no encoder", "FARE", "LAFTR", "FNF"]
    assert "exact" not in points
    assert points["direct"].notna().equals(points["method"] == "FARE")
    trees = points[points["method"] == "FARE"]
    assert (trees[["validation", "leaf_size", "cells"]].nunique() > 1).all()
    for row in trees.itertuples():
        split = fk.load("german").split(row.validation, 0.2)
        tree = fit(fk.FairTree(int(row.cells), row.knob, int(row.leaf_size)), split.train)
        assert row.lemmas == pytest.approx(fk.certify(tree, split, method="lemmas").bound, abs=1e-5)


@pytest.mark.parametrize(("kind", "others"), [("tradeoff", 2), ("transfer", 8)])
def test_a_rivals_dimensions_can_be_set_by_name(tmp_path, kind, others):
    text = f"experiment: {kind}\ndataset: adult\n{TREES}laftr: 1\nsipm: 1\n"
    (tmp_path / "a.yaml").write_text(text + "rival_dimensions: {sipm: 60}", encoding="utf-8")
    experiment = read_config(tmp_path / "a.yaml")[1]
    assert [experiment.rival(task).dimensions for task in experiment.rival_tasks()] == [others, 60]


def test_every_validation_share_leaves_the_same_test_rows(people):
    assert people.split(0, 0.2).test.X.equals(people.split(0.5, 0.2).test.X)


def test_a_rarer_group_gets_a_wider_margin(ran):
    points = ran("tradeoff", TREES + "imbalances: [0.5, 0.9]\nrows: 450").tables["points"]
    margin = (points["direct"] - points["estimate"]).groupby(points["imbalance"]).mean()
    assert margin[0.9] > 1.3 * margin[0.5]


def test_transfer_scores_five_tasks_for_each_encoder(ran):
    points = ran("transfer", TREES + "sipm: 1\nlimits: 0.1", "adult").tables["points"]
    assert (points.groupby("method")["task"].nunique() == 5).all()
    married = points.query("task == 'is married' and method == 'no encoder'")
    assert married["accuracy"].item() > 0.95 > 0.55 > married["majority"].item()


def test_our_encoders_learn_from_the_imbalanced_rows_too(tmp_path):
    text = f"experiment: transfer\ndataset: adult\n{TREES}training_gaps: 0.1\nrows: 600\n"
    (tmp_path / "a.yaml").write_text(text + "imbalances: [0.5, 0.9]", encoding="utf-8")
    experiment = read_config(tmp_path / "a.yaml")[1]
    ours = [task for task in experiment.tasks() if task["method"] == "score encoder"]
    even, uneven = map(experiment.perform, ours)
    assert even != uneven


def test_attacks_take_the_knob_whose_gap_is_nearest(ran):
    results = ran(
        "attacks", "gamma: 1\ncells: 2\nfcrl: [0, 20]\nsteps: 60\nmodels: logistic", "communities"
    )
    assert list(results.summary["knob"]) == [1, 20]
    assert list(results.tables["models"]["predicts"]) == ["label", "group"] * 2


def test_the_forecast_starts_at_the_real_bound_and_halves_its_margin(ran):
    text = "gammas: 0.5\ncells: 2\nsizes: [250, 1000]\nrepeats: 1\nruns: 1"
    small, large = ran("data_size", text).tables["samples"].dropna().itertuples()
    assert (small.direct_forecast, small.lemmas_forecast) == (small.direct, small.lemmas)
    margin = small.direct - small.estimate
    assert large.direct_forecast == pytest.approx(small.estimate + margin / 2, abs=1e-4)


@pytest.mark.parametrize(
    ("kind", "text", "table"),
    [
        ("tradeoff", TREES, "points"),
        ("certified_front", "gammas: 0.5\ncells: 2\nsplits: 1\n", "points"),
        ("attacks", "gamma: 0.5\ncells: 2\nmodels: logistic\n", "models"),
        ("data_size", "gammas: 0.5\ncells: 2\nsizes: 1000\nrepeats: 1\nruns: 1\n", "samples"),
        ("small_tree", "gamma: 0.3\ncells: 3\n", "classifiers"),
    ],
    ids=lambda value: value.split(":")[0],
)
def test_the_exact_bound_is_added_on_request(ran, kind, text, table):
    results = ran(kind, text + "exact: true")
    trees = results.tables[table].dropna(subset="direct")
    assert len(trees) and trees.eval("estimate < exact < direct").all()
    assert read_settings(results.folder)["exact"] is True
    assert kind == "small_tree" or "exact" in results.summary.to_string()


def test_a_small_tree_is_stored_as_rules_and_classifiers(ran):
    folder = ran("small_tree", "gamma: 0.3\ncells: 3").folder
    assert read_result(folder)["rule"].nunique() == 3
    assert list(read_result(folder, "classifiers")["accepts"][:4]) == ["no cell", "0", "1", "0 1"]


def test_a_front_has_no_mean_where_a_split_has_no_tree(ran):
    results = ran("certified_front", "gammas: 0.5\ncells: 2\nsplits: 2\nlimits: [0.01, 1]")
    best = results.summary.set_index("method").loc["FARE, direct bound"]
    assert np.isnan(best["gap ≤ 0.01"])
    assert best["gap ≤ 1"] == pytest.approx(results.tables["points"]["accuracy"].mean(), abs=1e-4)


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("tradeoff", "gammas: 2\ncells: 2", "gamma must be"),
        ("tradeoff", "gammas: 0\ncells: 2\nmodels: forrest", "Did you mean"),
        ("tradeoff", "gammas: 0\ncells: 2\nfnf: 2", "gamma must be"),
        ("tradeoff", "gammas: 0\ncells: 2\nimbalances: 0.9", "go together"),
        ("tradeoff", "gammas: 0\ncells: 2\nrival_dimensions: {laftre: 3}", "mean 'laftr'"),
        ("tradeoff", "gammas: 0\ncells: 2\nrival_dimensions: 3", "name: value"),
        ("transfer", "gammas: 0\ncells: 2", "transfer tasks"),
        ("small_tree", "gamma: 0\ncells: 21", "20"),
        ("data_size", "gammas: [0, 1]\ncells: 2\nsizes: 100", "one entry each"),
    ],
)
def test_a_bad_config_is_refused_before_any_work(ran, tmp_path, kind, text, message):
    with pytest.raises(ValueError, match=message):
        ran(kind, text)
    assert not (tmp_path / "out").exists()


def test_the_recorded_front_on_adult_is_what_the_code_gives_now(tmp_path):
    again = run(DATA / "configs" / "front-adult.yaml", tmp_path).summary
    np.testing.assert_allclose(again.iloc[:, 1:], recorded("front-adult").iloc[:, 1:], atol=0.002)
