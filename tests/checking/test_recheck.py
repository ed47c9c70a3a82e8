"""`fk.recheck` and `fairkit recheck`."""

import dataclasses
import json
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import fairkit as fk
from fairkit import cli
from fairkit.certificate import Target
from fairkit.checking.findings import finding
from fairkit.datasets.fingerprint import Fingerprint
from fairkit.mobo import Real
from fairkit.report import audit


def people(n, seed, drift=0):
    """Incomes decide, and are alike in both groups until the women's fall by `drift`."""
    rng = np.random.default_rng(seed)
    sex = rng.choice(["female", "male"], n)
    income = (rng.uniform(10, 90, n) - drift * (sex == "female")).round(2)
    repaid = np.where(income + rng.normal(0, 10, n) > 50, "yes", "no")
    other = {"age": rng.integers(18, 70, n), "sex": sex, "repaid": repaid}
    return pd.DataFrame({"income": income, **other})


def dataset(table):
    return fk.Dataset(table[["income", "age"]], table.repaid, table.sex)


@pytest.fixture(scope="module")
def results():
    data, metrics = dataset(people(3000, 0)), ("demographic_parity", "equal_opportunity")
    return [audit(data, gamma=0.1, max_cells=2, metric=metric) for metric in metrics]


@pytest.fixture
def run(results, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    results[0].save("parity.json")
    results[1].save("opportunity.json")

    def run(table, more="", status=0, encoder="parity.json"):
        table.to_csv("new.csv", index=False)
        typed = ["recheck", str(encoder), "new.csv", "--sensitive", "sex", *shlex.split(more)]
        assert cli.main(typed) == status
        text = capsys.readouterr()[status == 2]
        return json.loads(text) if "--json" in more else " ".join(text.split())

    return run


def test_the_three_verdicts(run, results):
    assert run(people(8000, 1)).startswith("HOLDS")
    drifted = people(3000, 1, drift=15.6)  # It opens a gap of 19.5 points.
    facts = run(drifted.drop(columns=["repaid", "age"]), "--json", status=1)
    (gap,) = facts["targets"]
    assert facts["verdict"] == "broken" and gap["target"] < gap["low"] < 0.195 < gap["high"]
    assert gap["low"] == fk.recheck(results[0], dataset(drifted)).findings[0].low
    assert "UNDECIDED" in run(people(150, 1))


@pytest.mark.parametrize(("drift", "verdict"), [(0, "holds"), (15, "broken")])
def test_the_rows_that_it_asks_for_decide(results, drift, verdict):
    table = people(200, 4, drift)
    rows = fk.recheck(results[0], dataset(table)).rows_needed
    assert 200 < rows < 20_000
    assert fk.recheck(results[0], dataset(people(3 * rows, 2, drift))).verdict == verdict


def test_a_faulty_export_does_not_hold_in_silence(run):
    assert "'income', which is blank in every row" in run(people(600, 1).assign(income=None))


@pytest.mark.parametrize("own", [False, True])
def test_every_target_of_a_tuned_result_is_checked(own):
    def fit(train, C):
        return LogisticRegression(C=C).fit(train.X, train.y)

    how = {"fit": fit, "space": {"C": Real(0.1, 1)}} if own else {"encoder": "tree", "max_cells": 2}
    floors = {"selection_rate": 0.35, "precision": 0.7}
    search = {"acquisition": "random", "n_trials": 4, "progress": False}
    best = fk.tune(dataset(people(6000, 0)), 0.15, min_ratio=0.7, at_least=floors, **search, **how)
    table = people(4000, 1)
    assert fk.recheck(best, dataset(table)).verdict == "holds"
    # All incomes fall alike: the gap stays shut, and fewer of everybody are accepted.
    poorer = fk.recheck(best, dataset(table.assign(income=table.income - 20)))
    found = {each.name: each.verdict for each in poorer.findings}
    assert list(found) == ["max_bound", "min_ratio", *floors] and poorer.verdict == "broken"
    assert (found["max_bound"], found["selection_rate"]) == ("holds", "broken")
    with pytest.raises(fk.InputError, match="fitted or certified"):
        fk.recheck(best, best.untouched)


def test_checks_share_epsilon(run):
    shared, alone = (run(people(500, 1), f"--json {x}") for x in ("--checks 5", "--epsilon 0.01"))
    assert shared["targets"] == alone["targets"] != run(people(500, 1), "--json")["targets"]


def test_an_untidy_file_gives_the_same_result(run):
    table, encoder = people(1000, 1).assign(id=range(1000)), "opportunity.json"
    clean = run(table, "--target repaid --json", encoder=encoder)
    strays = people(30, 2).assign(sex=["other", None, "male"] * 10, repaid=None, id=range(-30, 0))
    untidy = pd.concat([strays, table, table]).rename(columns=str.upper)
    untidy["SEX"], untidy["REPAID"] = untidy.SEX.str.title(), untidy.REPAID.replace("yes", "Paid")
    more = "--target repaid --positive paid --drop-group other --drop-incomplete --person id"
    found = run(untidy, f"{more} --json", encoder=encoder)
    assert found["rows"] == clean["rows"] and found["targets"] == clean["targets"]
    assert "only people with a recorded label and group" in found["warnings"][0]


def test_what_is_refused(run, results):
    old, new = people(3000, 0), people(600, 1)
    assert "training rows" in run(old, status=2)
    assert "training rows" in run(pd.concat([new, old.sample(500, random_state=0)]), status=2)
    assert "rows that certified" in run(old.loc[results[0].comparison.held_out.X.index], status=2)
    assert "--person" in run(pd.concat([new, new]), status=2)
    assert "--person client_id" in run(new.assign(client_id=np.arange(600) // 3), status=2)
    assert "'female', 'male', and these rows have" in run(new.replace("male", "M"), status=2)
    assert "no column 'income'" in run(new.drop(columns="income"), status=2)
    assert "--target COL" in run(new, status=2, encoder="opportunity.json")
    assert "checks must be" in run(new, "--checks 0", status=2)
    with pytest.raises(fk.InputError, match="fitted or certified"):
        fk.recheck(results[0], results[0].comparison.held_out.sample(400))
    with pytest.raises(fk.InputError, match="without a certificate"):
        fk.recheck(fk.SavedEncoder(results[0].encoder), dataset(new))


def test_training_rows_are_known_where_many_people_have_a_twin(run, adult):
    rows = adult.sample(12_000)
    table = rows.X[["age", "occupation", "hours-per-week", "race"]].assign(sex=rows.s, y=rows.y)
    old, new = table[:6000].copy(), table[6000:]
    old.iloc[::500, old.columns.get_loc("sex")] = None  # Leaving these out renumbers the rest.
    for name, features in [("many", []), ("few", ["age", "hours-per-week"])]:
        old.to_csv("old.csv", index=False)
        data = fk.read_table("old.csv", "y", "sex", drop=features, drop_incomplete=True)
        audit(data, gamma=0.5).save(f"{name}.json")
        assert "training rows" in run(old, "--drop-incomplete", 2, f"{name}.json")
    mixed = pd.concat([old.dropna(subset="sex")[:4000], new[:2000]]).sample(frac=1, random_state=0)
    assert "training rows" in run(mixed, status=2, encoder="many.json")
    assert "new rows" in run(new, encoder="many.json")


def test_separate_people_are_not_taken_for_training_rows_in_any_population():
    rng = np.random.default_rng(0)
    for _ in range(60):
        ours, theirs = (
            pd.DataFrame({"x": rng.zipf(rng.uniform(1.1, 2), rng.choice([200, 4000])) % 3000})
            for _ in range(2)
        )
        theirs.index += len(ours)
        assert Fingerprint.of(ours).overlap(theirs) != "some"


def test_a_broken_check_names_the_groups_rates_and_reads_the_file_once(run):
    table = people(3000, 1, drift=15.6)
    cells = fk.load_encoder("parity.json").predict(table) == "yes"
    table.loc[:9, "sex"] = None
    said, rates = run(table, "--drop-incomplete", 1), pd.Series(cells).groupby(table.sex).mean()
    assert f"accept {rates.female:.1%} of female, {rates.male:.1%} of male" in said
    assert f"show {100 * (rates.male - rates.female):.1f} points" in said
    assert "each with 95% confidence" in said and said.count("Read ") == 1


def test_a_floor_names_its_lowest_group_and_whom_it_covers(results):
    floor = Target("precision", 0.5, 0.6)
    result = dataclasses.replace(results[0], targets=(Target("max_bound", 0.2, 0.1), floor))
    table = people(2000, 1)
    table["repaid"] = table.repaid.mask((table.sex == "male") & (table.age < 30), "no")
    y = table.repaid.mask(table.age > 65)
    checked = fk.recheck(result, fk.Dataset(dataset(table).X, y, table.sex, allow_unlabelled=True))
    assert checked.findings[1].group == "male" and "% for male." in str(checked.findings[1])
    assert checked.cautions[0] == "The floors that need the label cover only people with one."


def test_a_group_that_is_absent_cannot_pass():
    three = people(3000, 0).assign(sex=list("abc") * 1000)
    result = audit(dataset(three), gamma=0.1, max_cells=2)
    checked = fk.recheck(result, dataset(people(8000, 1).assign(sex=list("ab") * 4000)))
    assert (checked.verdict, checked.rows_needed) == ("undecided", None)
    assert "No row belongs to c" in repr(checked)


@pytest.mark.parametrize("release", ["43a456f", "3385f07"])
def test_an_encoder_of_an_earlier_release(run, release):
    path = Path(__file__).parents[1] / "released" / release / "from-command.json"
    adult = fk.load("adult")  # The releases were fitted on part of this sample of it.
    rows = adult.take(~adult.X.index.isin(adult.sample(6000).X.index)).take(slice(-4000, None))
    (gap,) = run(rows.X.assign(sex=rows.s), "--json", encoder=path)["targets"]
    cells = pd.crosstab(fk.load_encoder(path).apply(rows.X), rows.s.to_numpy())
    assert gap["estimate"] == pytest.approx(fk.bounds.total_variation(cells))
    assert gap["target"] == fk.SavedEncoder.load(path).certificate.bound


# A population by [cell, label, group]. The second cell is accepted.
SHARES = np.array([[[0.5, 0.35], [0.1, 0.15]], [[0.1, 0.1], [0.3, 0.4]]])
TRUTH = {"max_bound": 0.1, "min_ratio": 0.8, "selection_rate": 0.4, "selection_ratio": 0.8}
TRUTH |= {"true_positive_rate": 0.4 / 0.55, "precision": 0.75, "accuracy": 0.75}


@pytest.mark.parametrize("name", TRUTH)
def test_each_limit_is_on_the_wrong_side_of_the_truth_less_often_than_epsilon(name):
    """At a target next to the truth, "holds" and "broken" are as often wrong as they can be."""
    rng, wrong, accepted = np.random.default_rng(0), np.zeros(2), np.array([False, True])
    for _ in range(60):
        drawn = [rng.multinomial(300, SHARES[..., s].ravel()).reshape(2, 2) for s in range(2)]
        new = fk.Certificate.from_counts(np.stack(drawn, -1), [0, 1], [0, 1], 1, epsilon=0.2)
        # A target that is plainly met spares the search for the rows needed.
        found = finding(name, float(name == "max_bound"), new, accepted, among=1)
        wrong += found.low > TRUTH[name], found.high < TRUTH[name]
        assert found.low <= found.estimate <= found.high < found.low + 0.45
    assert (wrong / 60 <= 0.2 + 2 * np.sqrt(0.2 * 0.8 / 60)).all()
