import json

import numpy as np
import pandas as pd
import pytest

from fairkit import bounds
from fairkit.course import check, exercises, explore, progress, require_all_passed
from fairkit.course.exercises import Exercise, Mistake
from fairkit.course.explorers import controls
from fairkit.course.grading import progress as record
from fairkit.course.grading.checking import judge, same
from fairkit.course.tools.catalogue import moved


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "got", [0.5, np.float32(0.5), np.array(0.5), np.array([0.5]), pd.Series([0.5], index=["a"])]
)
def test_a_number_is_right_in_any_container(got):
    assert same(got, 0.5)


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        ([0.5, 0.5], 0.5),
        (0.5, np.array([0.5, 0.5])),
        (None, 0.5),
        (np.nan, 0.5),
        ("half", 0.5),
        ((1, 2), (1, 2, 3)),
        ({"a": 1}, {"a": 1, "b": 2}),
        (print, "b"),
    ],
)
def test_other_shapes_and_kinds_are_wrong_and_raise_nothing(got, expected):
    assert not same(got, expected)


@pytest.mark.parametrize(
    "answer", [..., lambda counts: ..., lambda counts: (..., ...), lambda counts: 2 * ...]
)
def test_dots_mean_not_attempted(answer):
    feedback = check("02.total_variation", answer)
    assert repr(feedback).startswith("Not attempted yet")
    assert "<details><summary>Hint 1" in feedback._repr_html_()


def test_a_wrong_answer_shows_the_input_both_results_and_the_mistake():
    text = repr(check("02.total_variation", lambda table: 2 * bounds.total_variation(table)))
    for part in ("twice too large", "table: array([[40, 20]", "returned: 0.7", "expected: 0.35"):
        assert part in text


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (lambda counts: None, "`return`"),
        (lambda counts: 1 / 0, "ZeroDivisionError"),
        (0.35, "without calling it"),
        (lambda counts: counts[:, 0], "4 value(s), and the answer has 1"),
        (lambda counts: "35%", "percent sign"),
    ],
)
def test_slips_of_python_are_named(answer, advice):
    assert advice in repr(check("02.total_variation", answer))


def test_a_function_that_returns_none_on_purpose_is_not_asked_for_its_return():
    def none_if_small(counts):
        if counts.sum() > 1e9:
            return 1.0
        return None

    message = check("02.total_variation", none_if_small).message
    assert "`None`" in message and "`return`" not in message


@pytest.mark.parametrize(
    ("right", "answer", "words"),
    [
        (1 / 3, 0.33, "rounded"),
        ((2 / 3, 1 / 7), [0.667, 0.143], "rounded"),
        ({"a": 1 / 3, "b": 0.5}, {"b": 0.5, "a": 0.333}, "rounded"),
        (0.22, 22, "percentage"),
        (1 / 3, 33.3, "percentage"),
        (22, 0.22, "hundredth"),
        (1 / 3, 0.34, "again"),
        (0.17, 0.2, "again"),
        (0.003, 0, "again"),
        (5, 500, "again"),
        (np.nan, None, "again"),
        ("b", "a", "again"),
        (np.array([]), [[]] * 2 + [1], "value(s)"),
    ],
)
def test_a_rounded_or_rescaled_answer_is_named(right, answer, words):
    feedback = judge(Exercise(right, [], []), answer)
    assert not feedback.passed and words in feedback.message


def test_an_exercises_own_diagnosis_serves_where_no_known_mistake_does():
    exercise = Exercise("a", [Mistake("b", "Known.")], [], diagnose=lambda got: f"Not {got}.")
    assert [judge(exercise, got).message for got in "bc"] == ["Known.", "Not c."]


def test_a_function_that_rounds_is_told_so():
    rounded = check("02.total_variation", lambda counts: round(bounds.total_variation(counts), 2))
    assert "rounded" in rounded.message


def test_what_has_moved_keeps_its_old_name_and_its_pass(tmp_path, monkeypatch):
    monkeypatch.setattr(exercises, "moved", lambda _: {"98.old": "00.gap", "98.b": "00.covered"})
    monkeypatch.setattr(controls, "moved", lambda _: {"98.old": "02.adversary"})
    (tmp_path / record.FILE_NAME).write_text(json.dumps({"version": 1, "passed": ["98.old"]}))
    assert check("98.b", "b").passed
    require_all_passed("98", ["b"])
    assert progress().loc["00 · The tour"].tolist() == [2, 4, "2. read the bound"]
    assert controls.find("98.old") is controls.find("02.adversary")


@pytest.mark.parametrize("module", [exercises, controls])
def test_every_move_leads_somewhere_and_no_old_name_is_used_again(module):
    for old, new in moved(module.__package__).items():
        assert new in module.of_lesson(new.partition(".")[0])
        assert old not in module.of_lesson(old.partition(".")[0])


def test_a_learners_text_stays_text():
    assert "<script>" not in check("00.covered", "<script>alert(1)</script>")._repr_html_()


def test_an_answer_that_changes_its_input_spoils_no_later_check():
    check("02.total_variation", lambda counts: counts.fill(0))
    assert check("02.total_variation", bounds.total_variation).passed


def test_a_mistyped_name_gets_the_nearest():
    assert "Did you mean '02.gap'" in check("02.gaps", 1).message
    with pytest.raises(ValueError, match="Did you mean '02.adversary'"):
        explore("02.adversery")


def test_an_exercise_of_an_older_copy_says_how_to_get_the_lesson_and_keeps_its_pass(tmp_path):
    path = tmp_path / record.FILE_NAME
    path.write_text(json.dumps({"version": 1, "passed": ["05.gini"]}))
    feedback = check("05.gini", lambda y: 0)
    assert not feedback.passed
    assert "has been revised" in feedback.message and "--update" in feedback.message
    check("00.covered", "b")
    assert json.loads(path.read_text())["passed"] == ["00.covered", "05.gini"]


def test_a_pass_is_recorded_and_never_taken_back():
    check("00.covered", " B ")
    check("00.covered", "a")
    assert progress().loc["00 · The tour"].tolist() == [1, 4, "1. the gap"]
    with pytest.raises(AssertionError, match="00.gap"):
        require_all_passed("00")


@pytest.mark.parametrize(
    ("stored", "cause"), [("{", "damaged"), (json.dumps({"version": 2}), "Upgrade")]
)
def test_a_record_that_cannot_be_read_is_kept(tmp_path, stored, cause):
    (tmp_path / record.FILE_NAME).write_text(stored)
    feedback = check("00.covered", "b")
    assert feedback.passed and cause in feedback.message
    assert (tmp_path / record.FILE_NAME).read_text() == stored


def test_moving_a_control_redraws():
    explorer = explore("02.adversary")
    before = bytes(explorer.image.value)
    explorer.controls["technical"].value = True
    assert bytes(explorer.image.value) == explorer.picture(technical=True) != before
