"""Signs, in what a model does with the rows, that it knows them or was fitted on another scale."""

import warnings
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.pipeline import Pipeline

from fairkit.certificate.diagnostics import share_shift
from fairkit.certificate.preconditions import applied, final_encoder, trained_on
from fairkit.datasets import Dataset, inputs
from fairkit.support.errors import InputError, Option

_TRIED_ROWS = 5000
_OTHER_SCALE = (
    "So it seems to have been fitted on scaled or otherwise transformed features, and a bound from "
    "these rows would say nothing of it. Certify the whole Pipeline, or transform the rows first."
)


def check_classifier(model: Any, cells: np.ndarray, truth: pd.Series, everyone: Dataset) -> None:
    """Refuse a `ClassifierCells` that gives the held-out rows these `cells` for a wrong reason."""
    final: Any = final_encoder(model)
    labels, classes = inputs.distinct(truth), list(getattr(final.model, "classes_", []))
    if len(labels) < 2:
        return
    # Put the labels in the order of the cells. Where the model has other names for them, guess.
    first = inputs.numbered(truth, labels) == 0
    if set(classes) == set(labels):
        labels = classes
    elif cells[first].mean() > cells[~first].mean():
        labels.reverse()
    y = inputs.numbered(truth, labels)
    sizes, right = np.bincount(y), np.bincount(y, cells == y).astype(int)
    # A constant answer is nearly always right about a rare label, so each label must be found.
    perfect = right.sum() >= max(0.97 * sizes.sum(), 50) and (right >= 0.9 * sizes).all()
    fitted_on_all = len(truth) < everyone.y.count() == _training_size(final.model)
    if (perfect or fitted_on_all) and not final.assume_unseen:
        sign = f"is right on {right.sum():,} of {sizes.sum():,} held-out rows"
        raise InputError(
            f"The model {sign if perfect else 'learnt from as many rows as the whole split has'}, "
            "so it seems to have been fitted on the held-out rows. Its decisions there would not "
            "show how it treats new people. Fit it on the training rows only. If you did, "
            "state so with ClassifierCells(model, ",
            Option("assume_unseen"),
            "), which then stands among the assumptions.",
        )
    # A rule that was written has no training scale, and `tune` gave its model rows like these.
    if not isinstance(final.model, BaseEstimator) or hasattr(final, "labels"):
        return

    rows = everyone.take(everyone.y.notna())
    rows = rows.sample(min(len(rows), _TRIED_ROWS))
    y = inputs.numbered(rows.y, labels)
    raw = applied(model, rows.X) == y
    for scaled in _cells_when_scaled(model, rows.X):
        # Another threshold trades accuracy against balanced accuracy. The right scale gains both.
        gain = pd.Series((scaled == y) - raw.astype(float)).groupby(y)
        if (scaled == y).sum() >= raw.sum() and gain.mean().sum() > 3 * np.hypot.reduce(gain.sem()):
            raise InputError(
                f"The model is right on {raw.mean():.0%} of the rows as they are, and on "
                f"{(scaled == y).mean():.0%} once they are scaled. {_OTHER_SCALE}"
            )
    if np.mean(cells == sizes.argmin()) > 0.99 and sizes.min() < 0.4 * sizes.sum():
        raise InputError(f"The model gives nearly every row the rarer label. {_OTHER_SCALE}")


def check_shift(model: Any, cells: np.ndarray, train: Dataset, rows: Dataset) -> tuple[str, ...]:
    """Refuse `rows` on another scale than the training rows. Another population is a caution."""
    final = final_encoder(model)
    if not hasattr(final, "cell_counts_"):
        return ()
    trained = final.cell_counts_.sum(axis=(1, 2))
    # It may have been fitted on one row of each person, as `tune` and `audit` do.
    each_once = np.bincount(cells[rows.independent_rows()], minlength=len(trained))
    if share_shift(trained, each_once) is None:
        return ()
    # Several rows of one person carry less evidence than rows of several people.
    visits = np.ones(1) if rows.person is None else rows.person.value_counts().to_numpy()
    weight = visits.sum() / (visits**2).sum()

    def shift(found: np.ndarray) -> float | None:
        counts = np.bincount(found, minlength=len(trained))
        return share_shift(np.round(weight * trained), np.round(weight * counts))

    if (distance := shift(cells)) is None:
        return ()
    now, before = np.bincount(cells, minlength=len(trained)) / len(cells), trained / trained.sum()
    cell = np.abs(now - before).argmax()
    unlike = (
        f"The held-out rows are unlike the encoder's training rows: cell {cell} has "
        f"{now[cell]:.0%} of them, and had {before[cell]:.0%} in training."
    )
    # No change of population moves the training rows themselves, or is undone by scaling.
    moved = trained_on(final, train) and shift(applied(model, train.X))
    restored = (shift(scaled) is None for scaled in _cells_when_scaled(model, rows.X))
    if moved or (distance > 0.25 and (now.max() > 0.99 or any(restored))):
        raise InputError(f"{unlike} {_OTHER_SCALE}")
    return (f"{unlike} The bound holds only for people like the held-out ones.",)


def _training_size(model: Any) -> float | None:
    """How many rows a tree or a forest of scikit-learn learnt from."""
    if isinstance(model, Pipeline | RandomForestClassifier | ExtraTreesClassifier):
        return _training_size(model[-1])
    return model.tree_.weighted_n_node_samples[0] if hasattr(model, "tree_") else None


def _cells_when_scaled(model: Any, X: pd.DataFrame) -> list[np.ndarray]:
    """The cells of the rows with their numbers standardised, and with them scaled to [0, 1]."""
    numbers = X.select_dtypes("number").astype(float)
    low, high, found = numbers.min(), numbers.max(), []
    for centre, spread in [(numbers.mean(), numbers.std()), (low, high - low)]:
        scaled = X.copy()
        scaled[numbers.columns] = (numbers - centre) / spread.where(spread > 0, 1)
        # A model that cannot read such numbers was not fitted on them.
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):
            found.append(applied(model, scaled))
    return found
