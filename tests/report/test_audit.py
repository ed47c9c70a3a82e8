"""What an `Audit` and a `Tuned` say of their certificate, and the encoded table."""

import dataclasses
import json
import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fairkit as fk
from fairkit.certificate import Target
from fairkit.report import audit, encoded_table
from fairkit.report.page import page

QUICK = {"encoder": "tree", "acquisition": "grid", "n_trials": 6, "progress": False}


def repeated(people, times):
    rows = people.take(np.repeat(np.arange(len(people)), times))
    X, y, s = (part.reset_index(drop=True) for part in (rows.X, rows.y, rows.s))
    return fk.Dataset(X, y, s, rows.X.index.to_numpy())


def test_the_certified_encoder_cannot_be_fitted_again(people, fit):
    for result in (audit(people, gamma=0.85), fk.tune(people, 0.3, **QUICK)):
        before, cells = repr(result), result.encoder.apply(people.X)
        assert fit(result.encoder.set_params(gamma=1), people).n_cells_ == 1 < cells.max() + 1
        for each in (result, pickle.loads(pickle.dumps(result))):
            assert repr(each) == before and (each.encoder.apply(people.X) == cells).all()


def test_every_output_opens_with_the_verdict(people):
    result = audit(people)
    assert (result.encoder.kind, result.certificate.method) == ("rules", "exact")
    promise, cost, worse_off, use = result.verdict
    opening = repr(result).partition("\n\n")[0]
    assert opening.split() == " ".join(result.verdict).split() and opening.count("\n") == 3
    rates = result.comparison.tables["no encoder"]
    assert f"{np.average(rates.accuracy, weights=rates.rows):.1%} with no encoder" in cost
    assert f"{result.accuracy:.1%} of decisions" in cost and worse_off.startswith("Worse off")
    assert f"by {100 * (result.accuracy - result.baseline):.1f} points" in use
    html = result._repr_html_()
    assert html.index(promise) < html.index(use) < html.index(result.outcome)


@pytest.mark.parametrize("common", [0, 1])
def test_a_constant_decision_is_of_no_use_and_passes_no_rule(common, people):
    y = np.where(people.X.index % 5, common, 1 - common)
    result = audit(fk.Dataset(people.X, y, people.s), gamma=1)
    assert result.record()["rates"]["with_encoder"]["selection_ratio"] is None
    for shown in (repr(result), page(result), json.dumps(result.record())):
        assert f"everybody gets the decision {common}" in shown and "four-fifths" not in shown


def test_a_label_of_0_and_1_is_not_called_favourable(people):
    result = audit(fk.Dataset(people.X, people.y.rename("defaulted"), people.s), gamma=1)
    assert "if getting 1 is good" in result.verdict[2]
    assert "The favourable" not in repr(result) + page(result)


def test_people_are_counted_once(people):
    data = repeated(people, 3)
    result, tuned = audit(data, gamma=0.85), fk.tune(data, 0.3, **QUICK)
    assert "All 3,000 people were used: 1,890 fitted" in result.outcome
    assert "on 1,050 untouched people" in tuned.outcome
    for each in (result, tuned):
        table = each.comparison.tables["with encoder"]
        assert table.rows.sum() == each.certificate.rows and not each.cautions
        assert np.average(table.accuracy, weights=table.rows) == pytest.approx(each.accuracy)


def test_an_encoder_of_ones_own_gives_an_encoded_table(people):
    own = SimpleNamespace(n_cells_=2, apply=lambda X: X.age > 40)
    table = encoded_table(own, people.X[::-1], people.X[["job"]][::-1])
    assert table.columns.tolist() == ["job", "cell"]
    assert table.cell.tolist() == (people.X.age[::-1] > 40).astype(int).tolist()
    own.representatives_ = {"age": [30, 55]}
    assert (
        encoded_table(own, people.X).age.tolist() == np.where(own.apply(people.X), 55, 30).tolist()
    )
    with pytest.raises(fk.InputError, match="from 0 to 1"):
        encoded_table(SimpleNamespace(n_cells_=2, apply=lambda X: X.age), people.X)


def test_a_pipeline_gives_an_encoded_table(people):
    X = people.X[["age", "income"]]
    pipeline = make_pipeline(StandardScaler(), fk.FairTree())
    pipeline.fit(X, people.y, fairtree__sensitive_features=people.s)
    table = encoded_table(pipeline, X)
    assert (table.drop(columns="cell").to_numpy() == pipeline.transform(X)).all()


def test_frequent_visitors_neither_steer_the_encoder_nor_look_like_a_shift(adult):
    people = adult.sample(12_000)
    result = audit(repeated(people, np.where(people.y == 1, 6, 1)), gamma=0)
    assert result.accuracy > 0.82 and not result.cautions


def test_rules_that_only_rank_are_called_less_accurate_if_they_are(people, monkeypatch):
    result = audit(people, training_gap=0.1)
    floor = Target("precision", 0.5, 0.6, labelled_only=True)
    tuned = {"max_bound": 0.3, "targets": (Target("max_bound", 0.3, 0.2), floor)}
    below = dataclasses.replace(result, accuracy=result.baseline - 0.01, **tuned)
    level = dataclasses.replace(below, accuracy=result.baseline)
    assert "but less accurate than" in below.verdict[-1] and "--encoder score" in below.verdict[-1]
    assert "not clearly more accurate" in level.verdict[-1]
    monkeypatch.setattr("fairkit.report.page._picture", lambda result: None)  # There was no search.
    html = page(below)
    assert "No more are needed" in html and "only people with a recorded label." in html
