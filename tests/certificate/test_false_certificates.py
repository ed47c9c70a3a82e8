"""Ordinary slips that would make a certificate false. Each keeps the confidence, or is refused."""

import os
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import fairkit as fk
from fairkit import bounds
from fairkit.certificate import check_independent, diagnostics

pytestmark = pytest.mark.filterwarnings("error::fairkit.CertificateWarning")


def draw(n, seed):
    """Independent people. A score above 50 is 30 points more common in group 1."""
    rng = np.random.default_rng(seed)
    s = (rng.random(n) < 0.3).astype(int)
    high = rng.random(n) < 0.35 + 0.3 * s
    X = pd.DataFrame({"score": 50 * (high + rng.random(n)), "age": rng.integers(18, 80, n)})
    return fk.Dataset(X, (X.score + rng.normal(0, 20, n) > 50).astype(int), s)


class Above50:
    n_cells_, true_gap = 2, 0.3

    def apply(self, X):
        return (X.score > 50).astype(int)


def renumbered(data, positions=slice(None), person=None):
    rows = data.take(positions)
    return fk.Dataset(rows.X.reset_index(drop=True), rows.y.to_numpy(), rows.s.to_numpy(), person)


def oversampled(data, rng):
    smaller = np.flatnonzero(data.s == data.s.value_counts().idxmin())
    return np.r_[np.arange(len(data)), rng.choice(smaller, len(data) - 2 * len(smaller))]


COPIES = {
    "five each": lambda data, rng: np.arange(len(data)).repeat(5),
    "twelve each": lambda data, rng: np.arange(len(data)).repeat(12),
    "one to five": lambda data, rng: np.arange(len(data)).repeat(rng.integers(1, 6, len(data))),
    "oversampled": oversampled,
}


@pytest.mark.parametrize("copies", COPIES.values(), ids=COPIES)
def test_copies_are_refused_and_naming_the_person_restores_the_confidence(copies):
    runs, false_by_person = 12, 0
    for seed in range(runs):
        people = draw(400, seed)
        positions = copies(people, np.random.default_rng(seed))
        by_rows = renumbered(people, positions).split(seed=seed)
        with pytest.raises(fk.InputError, match="copies.*person=.*assume_independent=True"):
            fk.certify(Above50(), by_rows)
        named = renumbered(people, positions, positions).split(seed=seed)
        by_person = fk.certify(Above50(), named.held_out)
        assert by_person.rows == 148
        false_by_person += by_person.bound < Above50.true_gap
    stated = fk.certify(Above50(), by_rows, assume_independent=True)
    assert "different person: you stated this" in stated.assumptions[-1]
    assert false_by_person <= binom.ppf(0.99, runs, 0.05)


@pytest.mark.parametrize("copies", COPIES.values(), ids=COPIES)
def test_copies_show_among_the_chance_twins_of_a_census(adult, fit, copies):
    people = adult.sample(4000)
    split = renumbered(people, copies(people, np.random.default_rng(0))).split()
    with pytest.raises(fk.InputError, match="copies"):
        fk.certify(fit(fk.FairTree(), split.train), split)


def test_equal_numbers_of_copies_show_even_in_a_table_of_few_values(people):
    coarse = fk.Dataset(people.X[["age", "job"]], people.y, people.s)
    check_independent(coarse)
    with pytest.raises(fk.InputError, match="copies"):
        check_independent(renumbered(coarse, np.arange(len(coarse)).repeat(3)))


def visits(seed, people=300):
    """Twelve differing rows for each person, in any order; and whose row each is."""
    rng = np.random.default_rng(seed)
    who = rng.permutation(np.arange(people).repeat(12))
    rows = renumbered(draw(people, seed), who)
    return rows.X.assign(score=rows.X.score + rng.normal(size=len(who))), rows.y, rows.s, who


IDENTIFIED = {
    "column": lambda X, y, s, who: fk.Dataset(X.assign(customer_id=who), y, s),
    "column of any name": lambda X, y, s, who: fk.Dataset(X.assign(Kunde=who), y, s),
    "unused": lambda X, y, s, who: fk.Dataset(X, y, s, unused=pd.DataFrame({"id": map(str, who)})),
    "index": lambda X, y, s, who: fk.Dataset(X.set_axis(who), y.array, s.array),
    "level": lambda X, y, s, who: fk.Dataset(
        X.assign(patient=who).set_index("patient", append=True), y.array, s.array
    ),
}


@pytest.mark.parametrize("identified", IDENTIFIED.values(), ids=IDENTIFIED)
def test_differing_rows_of_one_person_are_refused(identified):
    for seed in range(5):
        data = identified(*visits(seed))
        for rows in (data.split(seed=seed), data.split(seed=seed).held_out):
            with pytest.raises(fk.InputError, match="seems to name people") as refusal:
                fk.certify(Above50(), rows)
    assert [option.name for option in refusal.value.options] == ["person", "assume_independent"]
    said = refusal.value.for_command_line()
    assert "--person" in said and "--assume-independent" in said and "=" not in said
    assert fk.certify(Above50(), data, assume_independent=True).rows == len(data)
    if (offered := refusal.value.options[0].value) != "id":
        assert fk.certify(Above50(), fk.Dataset(data.X, data.y, data.s, offered)).rows == 300


def test_naming_another_column_as_the_person_does_not_hide_them():
    X, y, s, who = visits(0)
    check_independent(fk.Dataset(X.assign(customer_id=who, Kunde=who), y, s, person=who))
    with pytest.raises(fk.InputError, match="person='customer_id'"):
        check_independent(fk.Dataset(X.assign(customer_id=who), y, s, person=range(len(X))))


def test_ordinary_columns_name_nobody():
    data, rng = draw(3000, 0), np.random.default_rng(0)
    X, n = data.X, len(data)
    given = ["".join(rng.choice(list("abcdefg"), 6)) for _ in range(400)]
    first_name = np.array(given)[rng.integers(200, size=n) + 200 * data.s]
    ordinary = pd.DataFrame(
        {
            "first_name": first_name,
            "name": [f"{first} {rng.choice(given[:100])}" for first in first_name],
            "postcode": 10_000 + rng.integers(300, size=n) + 300 * data.s,
            "branch_id": rng.integers(60, size=n),
            "customer_id": np.where(rng.random(n) < 0.1, "", np.arange(n).astype(str)),
            "born": (pd.Timestamp(0) + pd.to_timedelta(rng.integers(900, size=n), "D")).astype(str),
            "salary": 1000 * rng.integers(20, 99, n),
            "notes": [[]] * n,
        }
    )
    check_independent(fk.Dataset(X.join(ordinary), data.y, data.s, unused=ordinary))
    check_independent(fk.Dataset(X[:800], data.y[:800], X.age[:800] > 45))
    two_files = X.set_axis(np.arange(n) % 1500)
    check_independent(fk.Dataset(two_files, data.y.array, data.s.array))


@pytest.mark.parametrize(
    "name", ["adult", "german", "communities", "compas", "acs_income_ca", "diabetes"]
)
def test_chance_twins_pass(name, fit):
    if name in ("acs_income_ca", "diabetes") and "FAIRKIT_DATA" not in os.environ:
        pytest.skip("needs the downloaded data")
    data = fk.load(name)
    split = data.split()
    tree = fit(fk.FairTree(), split.train)
    assert fk.certify(tree, split).leakage_checked
    assert (
        fk.certify(tree, split.held_out).leakage_checked or name == "compas"
    )  # It has many twins.
    check_independent(data)


def test_chance_twins_pass_in_any_few_columns(adult):
    rng = np.random.default_rng(0)
    for seed in range(30):
        rows = adult.sample(int(10 ** rng.uniform(2, 4)), seed)
        X = rows.X.sample(rng.integers(1, 8), axis="columns", random_state=seed)
        for table in (X, pd.get_dummies(X)) if seed % 5 == 0 else (X,):
            check_independent(fk.Dataset(table, rows.y, rows.s))


def test_oversampling_the_training_rows_alone_harms_only_the_lemmas():
    split = draw(2000, 0).split()
    train = split.train.take(oversampled(split.train, np.random.default_rng(0)))
    balanced = fk.Split(train, split.validation, split.test)
    assert fk.certify(Above50(), balanced).bound == fk.certify(Above50(), split).bound
    with pytest.raises(fk.InputError, match="oversampled"):
        fk.certify(Above50(), balanced, method="lemmas")
    thinned = split.train.take((split.train.s == 1) | (split.train.X.age < 30))
    with pytest.raises(fk.InputError, match="after resampling"):
        fk.certify(Above50(), fk.Split(thinned, split.test, split.validation), method="lemmas")


def test_a_person_stays_on_one_side(fit):
    people, rng = draw(1500, 0), np.random.default_rng(0)
    # People with a high score come far more often, and their rows differ a little.
    positions = np.arange(1500).repeat(np.where(people.X.score > 80, 12, 1))
    rows = people.take(positions)
    X = rows.X.assign(age=rows.X.age + rng.random(len(rows)), client=positions)
    X = X.reset_index(drop=True)
    data = fk.Dataset(X, rows.y.to_numpy(), rows.s.to_numpy(), person=X["client"])
    split = data.split()
    assert list(data.X) == ["score", "age"] and data.n_people == 1500
    assert len(split.train) + len(split.held_out) == len(data)
    assert set(split.train.person).isdisjoint(split.held_out.person)

    tree = fit(fk.FairTree(), split.train)
    certificate, counted = fk.certify(tree, split), split.held_out.one_row_per_person()
    table = pd.crosstab(tree.apply(counted.X), counted.s.to_numpy())
    assert certificate.bound == pytest.approx(bounds.exact_bound(table)) and len(counted) == 555
    assert certificate.leakage_checked and "per person" in certificate.claim
    over_rows = pd.crosstab(tree.apply(split.held_out.X), split.held_out.s.to_numpy())
    assert certificate.row_gap == pytest.approx(bounds.total_variation(over_rows))
    assert f"rows the gap is {100 * certificate.row_gap:.1f} points" in certificate.claim

    by_rows = fk.Split(*(data.take(np.arange(len(data)) % 3 == part) for part in range(3)))
    with pytest.raises(fk.InputError, match="people have rows both in training and"):
        fk.certify(Above50(), by_rows)
    with pytest.raises(fk.InputError, match="some do not"):
        fk.certify(Above50(), fk.Split(people, split.validation, split.test))


def scaled_tree(data, output="default"):
    pipeline = make_pipeline(StandardScaler(), fk.FairTree(4, 0.3)).set_output(transform=output)
    return pipeline.fit(data.X, data.y, fairtree__sensitive_features=data.s)


@pytest.mark.parametrize("output", ["default", "pandas"])
@pytest.mark.parametrize("method", ["direct", "lemmas"])
def test_a_pipeline_is_certified_whole(fit, method, output):
    data = draw(4000, 0)
    split = data.split()
    pipeline = scaled_tree(split.train, output)
    # Scaling does not change a tree's cells.
    expected = fk.certify(fit(fk.FairTree(4, 0.3), split.train), split.test)
    for model in (pipeline, make_pipeline(pipeline[0], make_pipeline(pipeline[1]))):
        found = fk.certify(model, split, method=method)
        assert (found.held_out_counts == expected.held_out_counts).all()
        assert found.estimate < found.bound < 1 and not found.leakage_checked
    with pytest.raises(fk.InputError, match="fitted on some of the held-out rows"):
        fk.certify(scaled_tree(data, output), split)


@pytest.mark.parametrize("output", ["default", "pandas"])
def test_the_last_step_of_a_pipeline_alone_is_refused(output):
    for seed in range(5):
        split = draw(2000, seed).split()
        for rows in (split, split.test):
            with pytest.raises(fk.InputError, match="has (9.|100)% of them.*whole Pipeline"):
                fk.certify(scaled_tree(split.train, output)[-1], rows)


def test_any_transformation_of_the_training_rows_is_refused_but_other_people_are_not(fit):
    split = draw(4000, 0).split()
    train, X = split.train, split.train.X
    tree = fk.FairTree(4, 0.3).fit(X * 1.5, train.y, sensitive_features=train.s)
    with pytest.raises(fk.InputError, match="transformed"):
        fk.certify(tree, split)
    others = draw(4000, 1)
    others = others.take((others.X.score > 50) | (others.X.age < 40))
    with pytest.warns(fk.CertificateWarning, match="only for people like the held-out ones"):
        assert str(fk.certify(fit(tree, train), others.split())).startswith("CAUTION")


@pytest.mark.parametrize("scaler", [StandardScaler, MinMaxScaler])
@pytest.mark.parametrize("model", [LogisticRegression(), DecisionTreeClassifier(max_depth=3)])
def test_a_classifier_of_scaled_features_is_refused_on_raw_rows(scaler, model):
    for seed in range(3):
        split = draw(1000, seed).split()
        whole = make_pipeline(scaler().set_output(transform="pandas"), model)
        whole.fit(split.train.X, split.train.y)
        assert fk.certify(fk.ClassifierCells(whole), split).estimate > 0.1
        with pytest.raises(fk.InputError, match="once they are scaled.*whole Pipeline"):
            fk.certify(fk.ClassifierCells(whole[-1]), split)


@pytest.mark.parametrize("metric", fk.metrics.METRICS)
def test_a_forest_that_knows_the_held_out_rows_is_refused(metric):
    for seed in range(3):
        data, forest = draw(2000, seed), RandomForestClassifier(20, random_state=seed)
        split = data.split()
        fk.certify(fk.ClassifierCells(forest.fit(split.train.X, split.train.y)), split, metric)
        with pytest.raises(fk.InputError, match="right on.*assume_unseen=True"):
            fk.certify(fk.ClassifierCells(forest.fit(data.X, data.y)), split, metric)


def test_a_shallow_forest_of_all_rows_is_refused_by_its_size():
    data = draw(1000, 0)
    forest = make_pipeline(RandomForestClassifier(5, max_depth=3)).fit(data.X, data.y)
    with pytest.raises(fk.InputError, match="as many rows as the whole split"):
        fk.certify(fk.ClassifierCells(forest), data.split())


def test_an_easy_task_is_stated_and_a_rare_label_need_not_be():
    data = draw(2000, 0)
    easy = fk.Dataset(data.X, data.X.score > 50, data.s).split()
    model = DecisionTreeClassifier().fit(easy.train.X, easy.train.y)
    certificate = fk.certify(fk.ClassifierCells(model, assume_unseen=True), easy)
    assert "never saw the held-out rows" in certificate.assumptions[-1]
    rare = fk.Dataset(data.X, np.arange(2000) % 50 == 0, data.s).split()
    model = LogisticRegression().fit(rare.train.X, rare.train.y)
    assert fk.certify(fk.ClassifierCells(model), rare).estimate == 0


class Tuned:
    """Of many random rules on the score, the one that looks fairest on the validation rows."""

    n_cells_ = 2

    def __init__(self, rows, seed):
        rng, band = np.random.default_rng(seed), rows.X.score.astype(int).to_numpy()
        # Each rule accepts 70% of the high scores and 30% of the low, so its true gap is 0.12.
        halves = [np.tile(np.arange(50) < accepted, (2000, 1)) for accepted in (15, 35)]
        rules = np.hstack([rng.permuted(half, axis=1) for half in halves])
        gaps = rules[:, band[rows.s == 1]].mean(axis=1) - rules[:, band[rows.s == 0]].mean(axis=1)
        self.rule = rules[np.abs(gaps).argmin()]

    def apply(self, X):
        return self.rule[X.score.astype(int)].astype(int)


def test_the_rows_that_tuned_a_model_of_ones_own_do_not_certify_it():
    runs, false_pooled, false = 20, 0, 0
    for seed in range(runs):
        split = draw(2000, seed).split()
        model = Tuned(split.validation, seed)
        certificate = fk.certify(model, split)
        assert certificate.bound == fk.certify(model, split.test).bound
        false += certificate.bound < 0.12
        false_pooled += fk.certify(model, split.held_out).bound < 0.12
    assert false <= binom.ppf(0.99, runs, 0.05) < false_pooled
    assert "validation rows are not counted" in certificate.assumptions[-1]
    lemmas = fk.certify(model, split, method="lemmas")
    assert lemmas.counts.sum(axis=(1, 2, 3)).tolist() == [1800, 146, 54]
    with pytest.raises(fk.InputError, match="test rows alone"):
        fk.certify(model, draw(2000, 0).split(test=0))


def test_a_cell_that_depends_on_the_other_rows_is_refused():
    class AboveMedian(Above50):
        def apply(self, X):
            return (X.age > X.age.median()).astype(int)

    with pytest.raises(fk.InputError, match="quantiles"):
        fk.certify(AboveMedian(), draw(500, 0))


def test_so_is_one_that_does_through_a_pipeline_or_a_subclass(fit):
    class Centred(fk.FairTree):
        def _features(self, values):
            return [column - np.mean(column) + 50 for column in values]

    split = draw(1000, 0).split()
    X, y, s = split.train.X, split.train.y, split.train.s
    ranked = make_pipeline(FunctionTransformer(lambda X: X.rank(pct=True)), fk.FairTree(2, 0))
    for model in (
        ranked.fit(X, y, fairtree__sensitive_features=s),
        fit(Centred(2, 0), split.train),
    ):
        with pytest.raises(fk.InputError, match="quantiles"):
            fk.certify(model, split)


def test_equalized_odds_is_not_certified_from_one_label():
    rows = draw(1000, 0)
    rows = rows.take(rows.y == 0)
    assert fk.certify(Above50(), rows, "equalized_odds").bound == 1
    with pytest.raises(fk.InputError, match="Every row is labelled 0"):
        fk.certify(Above50(), fk.Dataset(rows.X, rows.y, rows.s), "equalized_odds")


def selectively_labelled(seed, person=None):
    """Most low scores of group 0 have no label, so the labelled rows show hardly any gap."""
    data = draw(3000, seed)
    hidden = (data.X.score < 50) & (data.s == 0) & (np.arange(3000) % 10 < 7)
    y = data.y.astype("Int64").mask(hidden)
    return data, fk.Dataset(data.X, y, data.s, person, allow_unlabelled=True)


def test_parity_counts_the_rows_without_a_label(fit):
    for seed, method in enumerate(["exact", "direct", "lemmas"]):
        whole, data = selectively_labelled(seed)
        whole = whole.take(data.everybody().X.index)
        split = data.split(seed=seed)
        tree = fit(fk.FairTree(2, 0), split.train)
        certificate = fk.certify(tree, split, method=method)
        # They count exactly as they would with their labels.
        with pytest.warns(fk.CertificateWarning, match="unlike"):
            expected = fk.certify(tree, whole.split(seed=seed), method=method)
        assert certificate.bound == expected.bound
        assert certificate.bound > 0.25 and "covers only" not in certificate.claim
    assert certificate.rows == 1110 > certificate.held_out_counts.sum() == len(split.held_out)
    assert data.y.dtype == int and len(data) + len(data.unlabelled) == 3000

    covered = "It covers only people with a recorded label."
    assert covered in fk.certify(tree, split, "equal_opportunity").claim
    labelled = fk.certify(Above50(), data.sample(len(data)))
    assert labelled.bound < 0.15 and covered in labelled.claim and "label" in labelled.promise


def test_a_person_counts_once_whether_or_not_their_rows_have_labels():
    data = selectively_labelled(0, person=np.arange(3000) // 3)[1]
    split = data.split()
    assert set(split.train.everybody().person).isdisjoint(split.held_out.everybody().person)
    assert fk.certify(Above50(), split.held_out).rows == 370
    assert fk.certify(Above50(), data.one_row_per_person()).rows == 1000


def test_a_classifier_gets_advice_that_fits():
    split = draw(500, 0).split()
    for classifier in (LogisticRegression(), DecisionTreeClassifier()):
        with pytest.raises(fk.InputError, match=r"ClassifierCells\(model\)"):
            fk.certify(classifier.fit(split.train.X, split.train.y), split)
        with pytest.raises(fk.InputError, match=r"pipeline\[:-1\]"):
            fk.certify(make_pipeline(fk.FairTree(), classifier), split)


def test_samples_of_one_population_show_no_shift():
    rng = np.random.default_rng(0)
    for _ in range(300):
        shares = rng.dirichlet(np.full(rng.choice([2, 8, 200]), 0.5))
        samples = (rng.multinomial(10 ** rng.integers(1, 6), shares) for _ in range(2))
        assert diagnostics.share_shift(*samples) is None
    # Only 4% of the rows have moved, but they were all that a small cell held.
    assert diagnostics.share_shift([9600, 400], [5000, 0]) == pytest.approx(0.04)


@pytest.mark.parametrize("columns", [["age", "income", "job"], ["age", "job"], ["job"], "census"])
@pytest.mark.parametrize("labels", ["P{}".format, lambda row: 10**6 + row, lambda row: row + 1])
def test_renumbering_never_makes_a_leak_look_checked(people, adult, fit, columns, labels):
    data = adult.sample(10_000) if columns == "census" else people
    X = data.X if columns == "census" else data.X[columns]
    with_ids = fk.Dataset(X.set_axis(map(labels, range(len(X)))), data.y.array, data.s.array)
    tree, split = fit(fk.FairTree(), with_ids), renumbered(with_ids).split()
    for rows in (split, split.held_out):
        try:
            with warnings.catch_warnings(action="ignore"):
                said = fk.certify(tree, rows).assumptions[1]
        except fk.InputError as error:
            said = str(error)
        refused = "fitted on some of the held-out rows" in said
        assert refused or ("could not check" in said and "income" not in X and rows is not split)


def test_the_worst_pair_is_named():
    counts = np.array([[[500, 600, 400]], [[500, 400, 600]]]) * 10
    certificate = fk.Certificate.from_counts(counts, ["east", "north", "south"], [0])
    assert certificate.worst_pair == ("north", "south")
    assert "The pair that sets this bound is north and south." in certificate.claim


def test_a_tiny_group_is_blamed_for_the_bound_that_it_causes():
    counts = [[[500, 500, 1]], [[500, 500, 0]]]
    warning = fk.Certificate.from_counts(counts, ["F", "M", "Unknown"], [0]).warning
    assert "only one held-out row belongs to Unknown" in warning and "fairness" not in warning
