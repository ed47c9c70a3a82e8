"""The project's sealed rows, from `fairkit project seal` to each student's certificate."""

from pathlib import Path

import pandas as pd
import pytest

import fairkit as fk
from fairkit.cli import main
from fairkit.course.grading.project import Brief, Project, read_rows
from fairkit.support.paths import DATA

EXAMPLE = [str(DATA / "example.csv"), "--target", "Income", "--sensitive", "Sex"]


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("source/project").mkdir(parents=True)
    return Project(Path())


def hand_in(project, name, rows, **settings):
    tree = fk.FairTree(**settings).fit(rows.X, rows.y, sensitive_features=rows.s)
    fk.save_encoder(tree, project.encoders / f"{name}.json")
    return tree


def test_the_secret_halves_the_rows_and_changes_none(project):
    data, halves = fk.load("compas", sensitive="sex"), []
    for secret in ("one", "one", "two", None, None):
        project.seal(data, secret)
        halves.append(tuple(read_rows(project.open_rows).X.index))
    assert halves[0] == halves[1] and len(set(halves)) == 4
    both = [read_rows(project.open_rows), read_rows(project.sealed_rows)]
    pd.testing.assert_frame_equal(pd.concat(half.X for half in both).sort_index(), data.X)
    for part in "ys":
        joined = pd.concat(getattr(half, part) for half in both).sort_index()
        assert joined.tolist() == getattr(data, part).tolist()


def test_each_student_gets_one_certificate_on_the_sealed_rows(project, capsys):
    assert main(["project", "seal", "adult"]) == 0
    open_rows = read_rows(project.open_rows)
    tree = hand_in(project, "AB1234", open_rows.sample(3000))
    hand_in(project, "public", fk.load("adult").sample(3000))
    (project.encoders / "aa.json").write_text("{", encoding="utf-8")
    assert main(["project", "certify"]) == 0
    said = capsys.readouterr().out
    assert "aa: not certified" in said
    assert "public: not certified. The encoder was fitted on some of the held-out rows" in said

    (page,) = project.certificates.iterdir()
    others = fk.load("adult").take(read_rows(project.sealed_rows).X.index)
    bound = fk.certify(tree, others, Brief.of("ab1234", open_rows).metric).bound
    text = page.read_text(encoding="utf-8")
    assert f"a bound of {bound:.4f}" in text and tree.state_digest() in text

    hand_in(project, "AB1234", open_rows.sample(500), gamma=0.99)
    assert "AB1234: has had their one certificate" in "".join(project.certify_all())
    assert page.read_text(encoding="utf-8") == text


def test_a_teachers_own_file_serves_until_the_project_is_released(project, capsys):
    assert main(["project", "seal", *EXAMPLE, "--positive", "high", "--drop", "Person"]) == 0
    hand_in(project, "me", read_rows(project.open_rows))
    assert "with a bound of" in next(project.certify_all())
    project.release.mkdir(parents=True)
    assert main(["project", "seal", "compas", "--sensitive", "sex"]) == 2
    assert "is released" in capsys.readouterr().err


@pytest.mark.parametrize(
    "name, values, more, message",
    [
        ("until", ["2020-01-05", "9999-12-31"], "--dates until", "9999-12-31"),
        ("until", ["2020-01-05", "9999-12-31"], "--dates until --missing 9999-12-31", None),
        ("dose", [1.23456e-13, 2.5e-14], "", "would round 'dose' away"),
        ("sex (group)", ["a", "b"], "", "Rename that column"),
        ("(row)", [1, 2], "", "Rename that column"),
    ],
)
def test_no_column_is_sealed_that_would_come_back_changed(
    name, values, more, message, project, capsys
):
    table = pd.DataFrame({"ok": [0, 0, 1, 1] * 200, "sex": ["f", "m"] * 400, name: values * 400})
    table.to_csv("mine.csv", index=False)
    seal = f"project seal mine.csv --target ok --sensitive sex --assume-independent {more}"
    assert main(seal.split()) == (2 if message else 0)
    if message:
        assert message in capsys.readouterr().err and not project.open_rows.exists()
    else:
        assert set(read_rows(project.open_rows).X[name].dropna()) == {pd.Timestamp(values[0])}


def test_groups_that_are_too_small_are_refused(project, capsys):
    assert main(["project", "seal", "german"]) == main(["project", "certify"]) == 2
    assert "the project needs 200" in capsys.readouterr().err
    assert not project.open_rows.exists()
