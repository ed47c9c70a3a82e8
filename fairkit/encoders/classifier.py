"""One fitted classifier as an encoder, so that the gap of its own decisions can be certified."""

import inspect
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, is_regressor
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from fairkit.support import checks
from fairkit.support.errors import InputError


@dataclass(frozen=True, eq=False)
class ClassifierCells:
    """A fitted binary classifier's decisions, as two cells.

    Its certificate bounds the gap of this classifier, and of whatever uses only its decisions. It
    says nothing of the classifier's scores or of another threshold. A classifier keeps no record of
    its training rows, so `certify` cannot check that the held-out rows were none of them.

    Parameters
    ----------
    model : classifier or Pipeline
        Fitted without the held-out rows. Its `predict` gives each row one of its two `classes_`,
        or 0 or 1 if it has no such attribute, and gives it the same one every time.
    assume_unseen : bool
        `certify` refuses a model that is right on nearly every held-out row, as one that was fitted
        on them is. If the task is that easy, state here that it never saw them. The certificate
        lists that among its assumptions.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> from sklearn.pipeline import make_pipeline
    >>> import fairkit as fk
    >>> from fairkit.datasets import numeric_features
    >>> from fairkit.encoders import ClassifierCells
    >>> split = fk.load("german").split()
    >>> model = make_pipeline(numeric_features(), LogisticRegression())
    >>> model = model.fit(split.train.X, split.train.y)
    >>> certificate = fk.certify(ClassifierCells(model), split)
    >>> certificate.n_cells, certificate.leakage_checked
    (2, False)
    """

    model: Any
    assume_unseen: bool = False

    n_cells_ = 2  # A cell for each decision.

    def __post_init__(self) -> None:
        self._classes()

    def apply(self, X: Any) -> np.ndarray:
        """The cell of each row: the position of its decision in the model's `classes_`.

        Parameters
        ----------
        X : DataFrame or array
            The rows. Columns that the model was not fitted on are left out.

        Returns
        -------
        array of int
            0 or 1.

        Examples
        --------
        >>> from sklearn.tree import DecisionTreeClassifier
        >>> from fairkit.encoders import ClassifierCells
        >>> model = DecisionTreeClassifier().fit([[20], [60]], ["no", "yes"])
        >>> ClassifierCells(model).apply([[70], [25]]).tolist()
        [1, 0]
        """
        X = self._features(X) if isinstance(X, pd.DataFrame) else np.asarray(X)
        classes, decisions = self._classes(), np.asarray(self.model.predict(X))
        if decisions.shape != (len(X),) or not pd.Series(decisions).isin(classes).all():
            raise InputError(
                f"The model's `predict` must give each row one of {checks.listing(classes)}. "
                "Turn scores into decisions with a threshold."
            )
        return (decisions != classes[0]).astype(int)

    def _classes(self) -> list[Any]:
        """The model's decisions, if it is a classifier that can be certified."""
        model, name = self.model, type(self.model).__name__
        is_estimator = isinstance(model, BaseEstimator)
        if isinstance(model, type) or not hasattr(model, "predict"):
            raise InputError(f"ClassifierCells needs a fitted classifier, not {model!r:.60}.")
        if is_estimator and is_regressor(model):
            raise InputError(f"{name} is a regressor. Use a classifier, which makes decisions.")
        if "random_state" in inspect.signature(model.predict).parameters:
            raise InputError(
                f"{name} makes its decisions at random, and a certificate needs a fixed decision "
                "for each row. Use a classifier that draws no random numbers when it predicts."
            )
        try:
            if is_estimator:
                check_is_fitted(model)
        except NotFittedError:
            raise InputError(f"The {name} is not fitted. Fit it on the training rows.") from None
        classes = list(getattr(model, "classes_", [0, 1]))
        if len(classes) > 2:
            raise InputError(
                f"The {name} has {len(classes):,} classes ({checks.listing(classes)}), and "
                "ClassifierCells takes two. Fit it on a binary label."
            )
        return classes

    def _features(self, X: pd.DataFrame) -> pd.DataFrame:
        names = list(getattr(self.model, "feature_names_in_", X.columns))
        if absent := [name for name in names if name not in X]:
            raise InputError(
                f"X lacks columns that the model was fitted on: {checks.listing(absent)}. A "
                "Dataset leaves its sensitive column out of X. If the model reads that column, "
                "pass a copy under another name as s."
            )
        return X[names]
