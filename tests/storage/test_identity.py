"""A certificate belongs to one fitted state, and is never kept or saved with another."""

import copy
import dataclasses
import gzip
import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.cluster import KMeans

import fairkit as fk
from fairkit import cli
from fairkit.report import audit
from fairkit.storage import encoder_file

RELEASE = Path(__file__).parents[1] / "released" / "43a456f"


def pickled(value):
    return pickle.loads(pickle.dumps(value))


@pytest.fixture
def saved(tmp_path):
    """saved(encoder, extra): the encoder after a save and a load."""

    def through_a_file(encoder, extra=None):
        fk.save_encoder(encoder, tmp_path / "encoder.json", extra)
        return fk.load_encoder(tmp_path / "encoder.json")

    return through_a_file


@pytest.fixture(
    params=[{"claim": "At most 3.8 points."}, "At most 3.8 points."], ids=["dict", "text"]
)
def loaded(request, people, fit, saved):
    return saved(fit(fk.FairTree(), people), {"certificate": request.param, "author": "Ada"})


@pytest.mark.parametrize("kind", [fk.FairTree, fk.RuleEncoder, fk.ScoreEncoder, fk.KMeansEncoder])
def test_a_digest_follows_the_fitted_state(kind, people, fit, saved):
    people.X = people.X.assign(day=pd.Timestamp("2020-01-01"), gap=None).mask(people.X.age < 20)
    encoder = fit(kind(), people.sample(800))
    digest = encoder.state_digest()
    same = [pickled(encoder), copy.deepcopy(encoder), saved(encoder, {"author": "Ada"})]
    assert {each.state_digest() for each in same} == {digest}
    assert encoder.set_params(max_cells=2).state_digest() == digest
    assert fit(encoder.set_params(max_cells=8), people.sample(801)).state_digest() != digest
    with pytest.raises(ValueError, match="not fitted"):
        sklearn.clone(encoder).state_digest()


def test_a_digest_covers_what_a_users_subclass_has_learnt(people, fit):
    encoder = fit(fk.FairTree(), people)
    encoder.model_ = KMeans(2, random_state=0).fit(people.X[["age"]])
    digest = encoder.state_digest()
    assert pickled(encoder).state_digest() == digest
    encoder.model_.fit(people.X[["income"]])
    assert encoder.state_digest() != digest


CHANGES = {
    "refit": lambda tree, fit, data: fit(tree.set_params(gamma=0), data),
    "other rows": lambda tree, fit, data: fit(tree, data.sample(2000)),
    "copy": lambda tree, fit, data: fit(copy.copy(tree).set_params(gamma=0), data),
    "pickle": lambda tree, fit, data: fit(pickled(tree).set_params(gamma=0), data),
    "prune": lambda tree, fit, data: tree.prune(1),
    "family": lambda tree, fit, data: tree.family(data.X, data.y, sensitive_features=data.s)(
        gamma=0
    ),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_new_state_loses_the_certificate_and_nothing_else(change, loaded, people, fit, saved):
    changed = CHANGES[change](loaded, fit, people)
    assert changed.extra_ == saved(changed).extra_ == {"author": "Ada"}
    assert changed is loaded or "certificate" in loaded.extra_


def test_the_same_state_keeps_it(loaded, saved):
    extra = dict(loaded.extra_)
    for same in (pickled(loaded), copy.copy(loaded), loaded.set_params(gamma=0)):
        assert saved(same).extra_ == extra and "certificate" in extra


def test_a_failed_refit_loses_it(loaded, people, fit):
    with pytest.raises(ValueError, match="gamma"):
        fit(loaded.set_params(gamma=2), people)
    assert loaded.extra_ == {"author": "Ada"}


def test_it_cannot_be_passed_to_another_encoder(loaded, people, fit, saved):
    other = fit(fk.FairTree(gamma=0), people)
    stamped = {"certificate": {"state_digest": loaded.state_digest()}, "author": "Ada"}
    assert saved(loaded, stamped).extra_ == stamped
    with pytest.warns(fk.CertificateWarning, match="another encoder.*not saved"):
        assert saved(other, stamped).extra_ == {"author": "Ada"}
    with pytest.raises(fk.InputError, match="another encoder"):
        fk.SavedEncoder(other, stamped["certificate"])


def test_nothing_changes_a_saved_encoder(people, fit, tmp_path):
    saved = fk.SavedEncoder.load(RELEASE / "from-command.json")
    before = saved.encoder.state_digest(), saved.certificate, saved.file_format
    assert fit(saved.encoder.set_params(positive=None), people).state_digest() != before[0]
    saved.extra["certificate"]["bound"] = saved.file_format["separator"] = 0
    for name in ("encoder", "certificate", "file_format"):
        with pytest.raises(AttributeError):
            setattr(saved, name, None)
    with pytest.raises(dataclasses.FrozenInstanceError):
        saved.certificate.bound = 0
    saved.save(tmp_path / "again.json")
    for same in (saved, pickled(saved), fk.SavedEncoder.load(tmp_path / "again.json")):
        assert (same.encoder.state_digest(), same.certificate, same.file_format) == before


def test_training_rows_are_refused_if_their_cells_break_the_bound(tmp_path):
    """A tree learns the labels, and so the groups, of its own rows from a column of noise."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"code": [f"c{n}" for n in rng.integers(500, size=4000)], "unused": 1})
    s = rng.random(4000) < 0.5
    audit(fk.Dataset(X, s ^ (rng.random(4000) < 0.1), s), gamma=0).save(tmp_path / "tree.json")
    X.to_csv(tmp_path / "all.csv", index=False)
    X[["code"]].head(1).to_csv(tmp_path / "new.csv", index=False)
    saved = fk.SavedEncoder.load(tmp_path / "tree.json")
    saved.check_rows(saved.read_rows(tmp_path / "new.csv").X)
    with pytest.raises(fk.InputError, match="training rows.*above the certified"):
        saved.check_rows(saved.read_rows(tmp_path / "all.csv").X)


def test_a_users_own_record_of_a_certificate_is_saved_as_it_is(people, fit, saved):
    tree = fit(fk.FairTree(), people)
    extra = {"certificate": {"cells": {"0": 0.5}, "rules": str(tree.describe())}}
    assert saved(tree, extra).extra_ == extra


def test_a_file_of_version_1_keeps_its_own_certificate(saved):
    document = json.loads((RELEASE / "from-command.json").read_bytes())
    encoder = fk.load_encoder(RELEASE / "from-command.json")
    document["extra"]["certificate"]["state_digest"] = encoder.state_digest()
    assert encoder.extra_ == saved(encoder).extra_ == document["extra"]
    assert saved(encoder, {**encoder.extra_}).extra_ == document["extra"]


@pytest.mark.parametrize("fact", [{"gamma": 0.99}, {"cells": 3}, {"rules": ["age ≤ 32"] * 8}])
def test_a_file_of_version_1_with_another_fits_certificate(fact, tmp_path, capsys):
    document = json.loads((RELEASE / "from-command.json").read_bytes())
    document["extra"]["certificate"] |= fact
    document["sha256"] = encoder_file._digest({key: document[key] for key in ("extra", "encoder")})
    path = tmp_path / "stale.json"
    path.write_text(json.dumps(document), encoding="utf-8")
    with pytest.warns(fk.CertificateWarning, match="earlier fit.*ignored"):
        assert fk.load_encoder(path).extra_ == {"habits": document["extra"]["habits"]}
        cli.main(["encode", str(path), str(RELEASE / "rows.csv"), "--out", str(tmp_path / "o.csv")])
    printed = capsys.readouterr().out
    assert "encoded rows" in printed and "confidence" not in printed


VOIDING = COPIES, RECURRING, SHIFTED = [
    "Do not rely on this bound: 1,650 of the 1,800 rows are copies of another row, far more.",
    "The column 'id' has only 150 different values in 1,800 rows. If it names people, some "
    "occur more than once, and no bound or interval holds: say --person id (person='id').",
    "The held-out rows are unlike the encoder's training rows: cell 0 has 90% of them, and had "
    "10% in training. The bound holds only for rows like the held-out ones.",
]


@pytest.mark.skipif(pd.__version__ < "3", reason="pickled with pandas 3")
@pytest.mark.parametrize(
    "name, caution",
    [("audit", COPIES), ("audit", RECURRING), ("audit", SHIFTED), ("tuned", COPIES)],
)
def test_a_released_pickle_that_its_own_caution_voids_claims_nothing(name, caution):
    path = RELEASE.with_name("3385f07") / f"pickles/{name}.pickle.gz"
    result = pickle.loads(gzip.decompress(path.read_bytes()))
    assert "confidence" in repr(result)
    if caution == RECURRING:  # That release kept this one with the file, not with the certificate.
        vars(result.data).update(kept=pd.DataFrame(), cautions=[caution])
    else:
        vars(result.certificate).update(cautions=(caution,))
        with pytest.warns(fk.CertificateWarning, match="is void"):
            assert not hasattr(pickled(result.certificate), "claim")
    with pytest.warns(fk.CertificateWarning, match="is void"):
        opened = pickled(result)
    for thing in (opened, opened.certificate, pickled(opened)):
        assert caution in repr(thing) and "confidence" not in repr(thing)
        assert not any(hasattr(thing, name) for name in ("claim", "verdict", "save", "_repr_html_"))
    assert opened.encoder.describe() == result.encoder.describe()
    assert (opened.certificate.counts == result.certificate.counts).all()


@pytest.mark.parametrize("caution", VOIDING)
def test_a_released_claim_that_its_own_caution_voids_is_withheld(caution, tmp_path, capsys):
    release, old, again = RELEASE.with_name("3385f07"), tmp_path / "old.json", tmp_path / "new.json"
    document = json.loads((release / "from-command.json").read_bytes())
    document["extra"]["certificate"]["warnings"] = [caution]
    document["sha256"] = encoder_file._digest({key: document[key] for key in ("extra", "encoder")})
    old.write_text(json.dumps(document), encoding="utf-8")
    for path in (old, again):
        with pytest.warns(fk.CertificateWarning, match="is void"):
            saved = fk.SavedEncoder.load(path)
        assert saved.certificate is None and saved.extra["certificate"]["warnings"] == [caution]
        saved.save(again)
    out = tmp_path / "out.csv"
    assert cli.main(["encode", str(old), str(release / "rows.csv"), "--out", str(out)]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert caution in printed and "confidence" not in printed and out.exists()
