"""What `certify` refuses: an encoder with no finite cells, and rows that are no fresh sample."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from fairkit.datasets import Dataset, Split
from fairkit.datasets.dataset import joined
from fairkit.datasets.fingerprint import has_repeats
from fairkit.encoders import ENCODERS, Encoder
from fairkit.support import checks
from fairkit.support.errors import InputError


def final_encoder(model: Encoder | Pipeline) -> Encoder:
    """The fitted encoder that `model` is, or that its pipeline ends in."""
    if isinstance(model, Pipeline):
        cells_at = [hasattr(type(step), "n_cells_") for _, step in model.steps]
        if any(cells_at) and not cells_at[-1] and hasattr(model[-1], "predict"):
            raise InputError(
                "The pipeline must end in its encoder. Certify the steps up to it, such as "
                "pipeline[:-1]: the bound then holds for whatever comes after."
            )
        return final_encoder(model[-1])
    name = type(model).__name__
    if hasattr(model, "predict_proba") and not hasattr(model, "n_cells_"):
        raise InputError(
            f"{name} is a classifier, not an encoder. To bound the gap of its decisions, certify "
            "ClassifierCells(model)."
        )
    if not hasattr(model, "apply"):
        raise InputError(
            f"{name} cannot be certified: it has no `apply` that sends each row to one of a few "
            "cells. A certificate counts the groups inside each cell. In a continuous encoding "
            "nearly every person has a point to themselves, so no finite sample can rule out a "
            "classifier that tells the groups apart. Use FairTree, or cluster the encoding with "
            "KMeansEncoder and release only the clusters. For a classifier's decisions, use "
            "ClassifierCells(model)."
        )
    if not hasattr(model, "n_cells_"):
        raise InputError("The encoder has no `n_cells_`. Fit it on the training rows first.")
    checks.whole_number("n_cells_", model.n_cells_, high=checks.MAX_CELLS)
    return model


def encoder_input(model: Encoder | Pipeline, X: pd.DataFrame) -> Any:
    """`X` as the final encoder receives it: after the earlier steps, if `model` is a pipeline."""
    while isinstance(model, Pipeline):
        X, model = model[:-1].transform(X) if len(model) > 1 else X, model[-1]
    return X


def applied(model: Encoder | Pipeline, X: Any) -> np.ndarray:
    """What `model` gives as the cell of each row."""
    return np.asarray(final_encoder(model).apply(encoder_input(model, X)))


def cells_of(model: Encoder | Pipeline, X: Any, n_rows: int) -> np.ndarray:
    """The cell of each row, if it is one of the model's cells and depends on that row alone."""
    cells, n_cells = applied(model, X), final_encoder(model).n_cells_
    if cells.shape != (n_rows,) or not np.isin(cells, np.arange(n_cells)).all():
        raise InputError(
            "The encoder's `apply` must give each row one whole number from 0 to "
            f"{n_cells - 1}, which is n_cells_ − 1."
        )
    cells = cells.astype(np.intp)
    if type(model) not in ENCODERS.values() and n_rows and hasattr(X, "take"):
        # Ask again about the rows of the largest cell alone, in another order.
        largest = np.bincount(cells).argmax()
        again = np.random.default_rng(0).permutation(np.flatnonzero(cells == largest))
        if (applied(model, X.take(again, axis=0)) != largest).any():
            raise InputError(
                "The model placed some rows differently a second time. A certificate needs a fixed "
                "cell for each row: draw no random numbers, and use nothing of the other rows, "
                "such as their ranks or quantiles."
            )
    return cells


def as_split(data: Split | Dataset, method: str) -> Split:
    """`data` as a split. A Dataset is all held out."""
    if isinstance(data, Split):
        return data
    if not isinstance(data, Dataset):
        raise InputError(
            f"certify needs a Split or a Dataset, not {type(data).__name__}. "
            "Wrap held-out rows as Dataset(X, y, s)."
        )
    if method == "lemmas":
        raise InputError(
            'The lemmas need three separate sets of rows. Pass data.split(), or use method="exact".'
        )
    nobody = data.take(slice(0))
    return Split(nobody, nobody, data)


def untouched(model: Encoder | Pipeline, split: Split, method: str) -> Split:
    """`split` with the rows that may have shaped `model` as its training part.

    A model of one's own, or a step of a pipeline, is usually tuned or stopped early on the
    validation rows, and keeps no record of that. So only the test rows certify it.
    """
    while isinstance(model, Pipeline) and len(model) == 1:
        model = model[0]
    if hasattr(model, "overlap"):
        return split
    if not len(split.test):
        raise InputError(
            "Of a split, a model that fairkit did not fit is certified on the test rows alone, and "
            "there are none. If the validation rows had no part in choosing it, pass those."
        )
    used = joined(split.train, split.validation)
    if method != "lemmas":
        return Split(used, split.test.take(slice(0)), split.test)
    halves = split.test.split(validation=0, test=0.27)  # In the paper's ratio of the two parts.
    return Split(used, halves.train, halves.test)


def trained_on(encoder: Encoder, data: Dataset) -> bool:
    """Did the encoder learn from exactly as many rows of each label and group as `data` has?"""
    if not hasattr(encoder, "cell_counts_"):
        return False
    learnt = encoder.cell_counts_.sum(axis=0)
    found = pd.DataFrame({"y": data.y.array, "s": data.s.array}).value_counts()
    return sorted(learnt[learnt > 0]) == sorted(found[found > 0])


def check_unseen(model: Encoder | Pipeline, train: Dataset, held_out: Dataset) -> bool:
    """Refuse held-out rows that are no fresh sample. Return whether that could be checked."""
    encoder, X = final_encoder(model), encoder_input(model, held_out.X)
    overlap_of = getattr(encoder, "overlap", lambda rows: "unknown")
    overlap = overlap_of(X if isinstance(X, pd.DataFrame) else pd.DataFrame(X, held_out.X.index))
    if overlap == "some" or (len(train) and trained_on(encoder, joined(train, held_out))):
        raise InputError(
            "The encoder was fitted on some of the held-out rows, which voids a certificate. "
            "Fit it on split.train only, and certify with that same split."
        )
    if has_repeats(held_out.one_row_per_person().X):
        raise InputError(
            "Some held-out rows occur twice, with the same index and values. A certificate needs "
            "independent rows: drop the copies, and keep validation and test apart."
        )
    trained = [] if train.person is None else train.person
    if held_out.person is not None and (both := held_out.person.isin(trained)).any():
        raise InputError(
            f"{held_out.person[both].nunique():,} people have rows both in training and among the "
            "held-out rows, which voids a certificate. Split with Dataset(X, y, s, person).split()."
        )
    # A pipeline's earlier steps keep no record of the rows that they were fitted on.
    if overlap != "none" or isinstance(model, Pipeline):
        return False
    if len(train):
        # Finding no held-out row means something only if the same search finds the training rows.
        return overlap_of(train.X) == "some"
    # With no training rows to try, renumbered rows would pass where most people have a twin, and
    # so would other rows of the same people.
    return held_out.n_people == len(held_out) and held_out.X.duplicated().mean() < 0.25
