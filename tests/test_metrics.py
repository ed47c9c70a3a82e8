import fairlearn.metrics as fairlearn
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score

from fairkit import metrics

PAIRS = [
    (metrics.demographic_parity, fairlearn.demographic_parity_difference),
    (metrics.equal_opportunity, fairlearn.equal_opportunity_difference),
    (metrics.equalized_odds, fairlearn.equalized_odds_difference),
]


def sample(n_groups):
    rng = np.random.default_rng(n_groups)
    s, y = rng.integers(n_groups, size=500), rng.integers(2, size=500)
    return y, (rng.random(500) < 0.2 + 0.3 * y + 0.1 * s * (1 - y / 2)).astype(int), s


@pytest.mark.parametrize(("ours", "theirs"), PAIRS)
@pytest.mark.parametrize("n_groups", [2, 4])
def test_gaps_agree_with_fairlearn_however_labels_are_spelled(ours, theirs, n_groups):
    y, decision, s = sample(n_groups)
    expected = pytest.approx(theirs(y, decision, sensitive_features=s))
    assert ours(y, decision, sensitive_features=s) == expected
    assert ours(y, decision.astype(bool), sensitive_features=s.astype(str)) == expected
    words = np.array(["denied", "approved"])
    assert ours(pd.Series(words[y]), list(words[decision]), sensitive_features=s) == expected


def test_balanced_accuracy_agrees_with_scikit_learn():
    y, decision, _ = sample(2)
    expected = balanced_accuracy_score(y, decision)
    assert metrics.balanced_accuracy(y, decision) == pytest.approx(expected)


def test_opportunity_asks_which_label_is_positive():
    y, decision, s = sample(2)
    words = np.array(["stay", "leave"])
    with pytest.raises(ValueError, match="positive="):
        metrics.equal_opportunity(words[y], words[decision], sensitive_features=s)
    named = metrics.equal_opportunity(
        words[y], words[decision], sensitive_features=s, positive="leave"
    )
    assert named == pytest.approx(metrics.equal_opportunity(y, decision, sensitive_features=s))


@pytest.mark.parametrize(
    ("y", "decision", "s", "message"),
    [
        ([0, 1], [0, 1], ["a", "a"], "one group"),
        ([0, 1], [0], ["a", "b"], "lengths differ"),
        ([0, 1], [0.2, 0.7], ["a", "b"], "binary"),
        ([0, 1], [0, 1], ["a", "b"], "'a' has no row labelled 1"),
        (pd.Series([1, 1]), [0, 1], pd.Series(["a", "b"], index=[1, 0]), "another order"),
    ],
)
def test_bad_input(y, decision, s, message):
    with pytest.raises(ValueError, match=message):
        metrics.equal_opportunity(y, decision, sensitive_features=s)
