"""What all encoders share: checking input, labelling cells, and scikit-learn's interface."""

import copy
import hashlib
import json
from collections.abc import Callable, Collection, Hashable
from typing import Any, ClassVar, Self

import joblib
import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from fairkit.datasets import inputs
from fairkit.datasets.fingerprint import Fingerprint, Overlap
from fairkit.encoders.columns import Column, Rows, read_columns
from fairkit.encoders.estimator import check_width, table_tags, training_data
from fairkit.encoders.rules import Rules, missing_note
from fairkit.encoders.search_space import SearchSpace
from fairkit.encoders.state import VERSION, tagged, untagged
from fairkit.support import checks
from fairkit.support.errors import InputError

# What every encoder learns: about its input, and about its rows.
_INPUT_STATE = ("columns_", "feature_names_in_", "n_features_in_", "named_input_")
_ROW_STATE = ("classes_", "groups_", "positive_", "fingerprint_", "cell_counts_")
# A column of unseen categories is refused from this many rows on, if it is that unlikely by chance.
_FEWEST_UNSEEN, _BY_CHANCE = 10, 1e-6


class CellEncoder(TransformerMixin, BaseEstimator):
    """The base class of encoders that send every row to one of `n_cells_` cells.

    It checks the input, notices training rows among held-out ones, and gives scikit-learn's
    interface. A subclass writes `_fit`, `_apply` and `describe`. Work that a whole `family` can
    share goes in `_prepare` and `_features`. An encoder that only has to be certified needs less:
    see `Encoder`. To be saved and tuned, a class declares `kind` to `search`, and joins `ENCODERS`.

    Attributes
    ----------
    cell_counts_ : array
        The training rows by [cell, label, group]. `_fit` sets it.
    representatives_ : DataFrame
        A row for each cell, which `transform` gives to all of the cell's members. Unless `_fit`
        sets it, it is the cell's share of the positive label.
    kind, title : str
        The value of the option `encoder` that chooses this class, and its name in a sentence.
    readable : bool
        Whether the cells are rules on the table's own columns.
    state : tuple of str
        The attributes that `_fit` and `_prepare` set, beside the two above. They may hold plain
        values, arrays and `storable` dataclasses.
    fairness_setting : str or None
        The setting that trades accuracy for fairness.
    family_settings : tuple of str
        The settings that `_prepare` does not depend on.
    search : SearchSpace or None
        What `tune` searches.

    Examples
    --------
    >>> import numpy as np
    >>> from fairkit.encoders import CellEncoder
    >>> class Halves(CellEncoder):
    ...     def _fit(self, rows):
    ...         self.median_ = np.median(rows.values[0])
    ...         self.cell_counts_ = np.zeros((2, 2, rows.n_groups), dtype=int)
    ...         np.add.at(self.cell_counts_, (self._apply(rows.values), rows.label, rows.group), 1)
    ...
    ...     def _apply(self, values):
    ...         return (values[0] > self.median_).astype(int)
    ...
    ...     def describe(self):
    ...         return ["the lower half", "the upper half"]
    >>> X, y, s = [[20], [30], [40], [50]], [0, 0, 1, 1], ["f", "m", "f", "m"]
    >>> Halves().fit(X, y, sensitive_features=s).predict([[25], [45]]).tolist()
    [0, 1]
    """

    cell_counts_: np.ndarray
    representatives_: pd.DataFrame
    _out_of_fold: Any  # What `_apply` gets for the training rows, if they are scored in folds.
    decision_cut_ = 0.5  # A cell gives the last label if over this share of its rows have it.
    extra_: dict[str, Any]  # Only an encoder from a file has it.

    kind: ClassVar[str]
    title: ClassVar[str]
    readable: ClassVar[bool] = False
    state: ClassVar[tuple[str, ...]] = ()
    fairness_setting: ClassVar[str | None] = None
    family_settings: ClassVar[tuple[str, ...]] = ()
    search: ClassVar[SearchSpace | None] = None

    # In a Pipeline with metadata routing, ask for the groups without being told to.
    __metadata_request__fit = {"sensitive_features": True}

    def fit(self, X: Any, y: Any, *, sensitive_features: Any) -> Self:
        """Learn the cells from these rows.

        Parameters
        ----------
        X : DataFrame or array
            The features. If the sensitive column is still among them, it is not used.
        y : array-like
            A binary label for each row.
        sensitive_features : array-like
            The group of each row.

        Returns
        -------
        self

        Examples
        --------
        >>> import fairkit as fk
        >>> X, y, s = [[20], [22], [60], [62]], [0, 0, 1, 1], ["f", "m", "f", "m"]
        >>> fk.KMeansEncoder(2).fit(X, y, sensitive_features=s).groups_
        ['f', 'm']
        """
        self._fit(self._prepare(self._learn(X, y, sensitive_features)))
        return self._represented()

    def family(
        self, X: Any, y: Any, *, sensitive_features: Any, **more: Any
    ) -> Callable[..., Self]:
        """Prepare training rows once, for fits with many settings.

        Parameters
        ----------
        X, y, sensitive_features, **more
            As for `fit`.

        Returns
        -------
        callable
            It takes any of `family_settings` as keywords, such as `max_cells` and `gamma`, and
            returns the encoder that `fit` would give with them.

        Examples
        --------
        >>> import fairkit as fk
        >>> data = fk.load("german")
        >>> family = fk.FairTree(max_cells=3).family(data.X, data.y, sensitive_features=data.s)
        >>> [family(gamma=gamma).n_cells_ for gamma in (0, 1)]
        [3, 1]
        """
        shared = copy.copy(self)
        prepared = shared._prepare(shared._learn(X, y, sensitive_features), **more)

        def member(**settings: Any) -> Any:
            for name in settings:
                checks.one_of("setting", name, self.family_settings)
            encoder = copy.copy(shared).set_params(**settings)
            encoder._fit(prepared)
            return encoder._represented()

        return member

    def family_apply(self, X: Any) -> Callable[[Self], np.ndarray]:
        """Read rows once, for all the encoders of this one's `family`.

        Parameters
        ----------
        X : DataFrame or array
            Rows with all the features.

        Returns
        -------
        callable
            It takes a member of the family, and gives what its `apply` would.
        """
        features = self._features(self._read(X))
        return lambda member: member._apply(features)

    @property
    def n_cells_(self) -> int:
        """The number of cells, which may be below `max_cells`."""
        self._check_fitted()
        return len(self.cell_counts_)

    @property
    def cell_labels_(self) -> np.ndarray:
        """Each cell's decision: its most common training label, unless a `threshold` is set."""
        self._check_fitted()
        by_label = self.cell_counts_.sum(axis=2)
        gives_last = by_label[:, 1] > self.decision_cut_ * by_label.sum(axis=1)
        return self.classes_[gives_last.astype(int)]

    @property
    def used_columns_(self) -> list[Hashable]:
        """The names of the features that the encoder reads. A DataFrame needs no others."""
        self._check_fitted()
        used = {self._inputs()[j].name for j in self._used()}
        return [column.name for column in self.columns_ if column.name in used]

    @property
    def missing_note(self) -> str:
        """Where readable rules put a missing number, if they leave that unsaid. Otherwise empty."""
        return missing_note(self._inputs()[j] for j in self._used()) if self.readable else ""

    def state_digest(self) -> str:
        """A hash of what the encoder has learnt. A certificate belongs to one such state.

        Copying, pickling, saving and loading keep it, and so does `set_params` until the next fit.
        Compare digests only within one version of fairkit.

        Returns
        -------
        str

        Examples
        --------
        >>> import fairkit as fk
        >>> X, y, s = [[20], [30], [40], [50]], ["no", "no", "yes", "yes"], ["f", "m", "f", "m"]
        >>> tree = fk.FairTree(min_cell_size=1).fit(X, y, sensitive_features=s)
        >>> tree.state_digest() == tree.prune(1).state_digest()
        False
        """
        self._check_fitted()
        # None of these three has a part in finding a row's cell.
        names = vars(self).keys() - {"extra_", "fingerprint_", "representatives_"}
        learnt = {name: vars(self)[name] for name in sorted(names) if name.endswith("_")}
        # joblib hashes such things as a scikit-learn model inside a user's own encoder.
        return hashlib.sha256(json.dumps(tagged(learnt, joblib.hash)).encode()).hexdigest()

    def apply(self, X: Any) -> np.ndarray:
        """The cell of each row.

        Parameters
        ----------
        X : DataFrame or array
            Columns are found by name if these rows and the training rows are both DataFrames, and
            otherwise by position. By name, only those in `used_columns_` are needed.

        Returns
        -------
        array of int
            From 0 to `n_cells_` − 1.

        Raises
        ------
        InputError
            If a column is of another kind than in training, such as codes in place of names, or if
            many rows have only categories that training did not show.

        Examples
        --------
        >>> import fairkit as fk
        >>> X, y, s = [[20], [30], [40], [50]], ["no", "no", "yes", "yes"], ["f", "m", "f", "m"]
        >>> tree = fk.FairTree(min_cell_size=1).fit(X, y, sensitive_features=s)
        >>> tree.apply([[25], [45]]).tolist()
        [0, 1]
        """
        self._check_fitted()
        values = self._read(X, only=self._used())
        self._check_seen(values)
        return self._apply(self._features(values))

    def apply_out_of_fold(self, X: Any) -> np.ndarray:
        """The cells to release for rows among which are the encoder's training rows.

        A model knows its training rows better than the new rows that a certificate is about. So
        the score and the balanced encoder place each of them by models that did not see it, moved
        towards the final models as far as that lowers their gap. Other encoders, and one from a
        file, have no such models and give the same cells as `apply`.

        Parameters
        ----------
        X : DataFrame or array
            Rows, as for `apply`. Training rows are known by their index and values.

        Returns
        -------
        array of int
        """
        cells = self.apply(X)
        if self.n_cells_ == 1 or not hasattr(self, "_out_of_fold"):
            return cells
        read, keys = self._training_keys
        once = ~pd.Index(keys).duplicated()
        wanted = _row_keys(self._read(X, only=read), read, self._named(X).index)
        place = pd.Index(keys[once]).get_indexer(wanted)
        # A few labels can agree by chance.
        if (place >= 0).sum() < min(len(cells), len(keys)) / 20 and self.overlap(X) == "some":
            raise InputError(
                "These are the encoder's training rows under other index labels, so their "
                "out-of-fold cells cannot be found. Pass them with the index that they had in fit."
            )
        return np.where(place >= 0, self._apply(self._out_of_fold)[once][place], cells)

    def unseen_shares(self, X: Any) -> dict[Hashable, float]:
        """The share of the rows whose category training did not show, in each column that is used.

        Parameters
        ----------
        X : DataFrame or array
            Rows, as for `apply`.

        Returns
        -------
        dict
            An entry for each column of categories in `used_columns_`.
        """
        used, frame = self.used_columns_, self._named(X)
        columns = [c for c in self.columns_ if c.is_category and c.name in used]
        return {
            column.name: np.count_nonzero(codes > len(column.categories)) / max(len(codes), 1)
            for column, codes in zip(columns, read_columns(columns, frame), strict=True)
        }

    def transform(self, X: Any) -> Any:
        """The representative of each row's cell.

        Parameters
        ----------
        X : DataFrame or array
            Rows, as for `apply`.

        Returns
        -------
        DataFrame or array
            A DataFrame with the index of `X` if that is one, and otherwise an array.

        Examples
        --------
        >>> import fairkit as fk
        >>> X, y, s = [[20], [30], [40], [50]], ["no", "no", "yes", "yes"], ["f", "m", "f", "m"]
        >>> tree = fk.FairTree(min_cell_size=1).fit(X, y, sensitive_features=s)
        >>> tree.transform([[21], [29], [48]]).tolist()
        [[25.0], [25.0], [45.0]]
        """
        cells = self.apply(X)
        encoded = self.representatives_.iloc[cells]
        return encoded.set_axis(X.index) if isinstance(X, pd.DataFrame) else encoded.to_numpy()

    def predict(self, X: Any) -> np.ndarray:
        """The most common training label in each row's cell.

        Parameters
        ----------
        X : DataFrame or array
            Rows, as for `apply`.

        Returns
        -------
        array
            Labels, spelled as in training.

        Examples
        --------
        >>> import fairkit as fk
        >>> X, y, s = [[20], [30], [40], [50]], ["no", "no", "yes", "yes"], ["f", "m", "f", "m"]
        >>> tree = fk.FairTree(min_cell_size=1).fit(X, y, sensitive_features=s)
        >>> tree.predict([[25], [45]]).tolist()
        ['no', 'yes']
        """
        return self.cell_labels_[self.apply(X)]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy of `predict`.

        Parameters
        ----------
        X : DataFrame or array
            Rows, as for `apply`.
        y : array-like
            The true label of each row.
        sample_weight : array-like, optional
            A weight for each row, by position.

        Returns
        -------
        float

        Examples
        --------
        >>> import fairkit as fk
        >>> X, y, s = [[20], [30], [40], [50]], ["no", "no", "yes", "yes"], ["f", "m", "f", "m"]
        >>> tree = fk.FairTree(min_cell_size=1).fit(X, y, sensitive_features=s)
        >>> tree.score([[25], [45]], ["no", "no"])
        0.5
        """
        rows = inputs.as_frame(X).index
        truth = inputs.as_column(y, rows, "The label y", labelled=isinstance(X, pd.DataFrame))
        return float(np.average(self.predict(X) == truth.to_numpy(), weights=sample_weight))

    def describe(self) -> Rules:
        """Each cell in words: a list with a text for each. Every subclass writes its own."""
        raise NotImplementedError

    def overlap(self, X: Any) -> Overlap:
        """Whether any of these rows were training rows, judged by their index and values.

        Parameters
        ----------
        X : DataFrame or array
            Rows, as for `apply`.

        Returns
        -------
        {"some", "none", "unknown"}
            It is "unknown" if the index may not identify the rows, or `X` lacks a feature.

        Examples
        --------
        >>> import fairkit as fk
        >>> split = fk.load("german").split()
        >>> tree = fk.FairTree().fit(split.train.X, split.train.y, sensitive_features=split.train.s)
        >>> tree.overlap(split.train.X), tree.overlap(split.test.X)
        ('some', 'none')
        """
        frame = self._named(X)
        if any(column.name not in frame for column in self.columns_):
            return "unknown"
        return self.fingerprint_.overlap(_frame(read_columns(self.columns_, frame), frame.index))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The names of the columns that `transform` returns.

        Parameters
        ----------
        input_features : optional
            Ignored. scikit-learn passes it.

        Returns
        -------
        array

        Examples
        --------
        >>> import fairkit as fk
        >>> X, y, s = [[20], [30], [40], [50]], ["no", "no", "yes", "yes"], ["f", "m", "f", "m"]
        >>> tree = fk.FairTree(min_cell_size=1).fit(X, y, sensitive_features=s)
        >>> tree.get_feature_names_out().tolist()
        ['x0']
        """
        self._check_fitted()
        return self.representatives_.columns.to_numpy(dtype=object)

    def __sklearn_tags__(self) -> Tags:
        return table_tags(super().__sklearn_tags__())

    def __copy__(self) -> Self:
        """Share what was learnt: a fit replaces it, and never changes it in place."""
        twin = object.__new__(type(self))
        twin.__dict__.update(vars(self))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """The state of a saved file, and any `other` attributes as they are."""
        state = self._state(otherwise=lambda value: value)
        # A DataFrame from one version of pandas may not open in another, so it is made again.
        derived = {"representatives_"} if "kind" in vars(type(self)) else set()
        other = {name: v for name, v in vars(self).items() if name not in {*state, *derived}}
        return {"fairkit-encoder": VERSION, "state": state, "other": other}

    def __setstate__(self, stored: dict[str, Any]) -> None:
        if stored["fairkit-encoder"] > VERSION:
            raise InputError("This encoder was pickled by a newer fairkit. Upgrade to use it.")
        self.__dict__.update(stored["other"])
        self.__dict__.update({name: untagged(value) for name, value in stored["state"].items()})
        if "cell_counts_" in vars(self):
            self._represented()

    def _state(self, **how: Any) -> dict[str, Any]:
        """What has been learnt so far, `tagged`."""
        names = (*_INPUT_STATE, *_ROW_STATE, *type(self).state)
        return {name: tagged(vars(self)[name], **how) for name in names if name in vars(self)}

    def _learn(self, X: Any, y: Any, sensitive_features: Any) -> Rows:
        """Check the training rows, and remember their columns, labels and groups."""
        data = training_data(X, y, sensitive_features, getattr(self, "positive", None))
        rows = Rows.of(data)

        self._forget_cells()
        self.columns_ = rows.columns
        self.feature_names_in_ = np.fromiter(inputs.as_frame(X).columns, dtype=object)
        self.n_features_in_ = len(self.feature_names_in_)
        self.named_input_ = isinstance(X, pd.DataFrame)
        self.classes_ = pd.Series(data.labels).to_numpy()
        self.groups_ = data.groups
        self.positive_ = data.positive
        self.fingerprint_ = Fingerprint.of(_frame(rows.values, rows.index))
        return rows

    def _prepare(self, rows: Rows) -> Any:
        """The part of a fit that `family_settings` do not affect. `_fit` gets the result.

        All the fits of a family get the same object, so it can also carry a warm start.
        """
        return rows

    def _fit(self, prepared: Any, /) -> None:
        raise NotImplementedError

    def _features(self, values: list[np.ndarray]) -> Any:
        """The part of `apply` that is the same for a whole family. `_apply` gets the result."""
        return values

    def _apply(self, features: Any, /) -> np.ndarray:
        raise NotImplementedError

    def _remember_rows(self, rows: Rows, read: Collection[int]) -> None:
        """Keep a key for each row of `_out_of_fold`, made from the columns `read`."""
        self._training_keys = sorted(read), _row_keys(rows.values, sorted(read), rows.index)

    def _inputs(self) -> list[Column]:
        """The columns whose values `_features` receives."""
        return self.columns_

    def _used(self) -> Collection[int]:
        """The positions in `_inputs` of the columns that decide a row's cell."""
        return range(len(self.columns_))

    def _representatives(self) -> pd.DataFrame:
        labels = self.classes_.tolist()
        positive = labels.index(self.positive_) if self.positive_ is not None else len(labels) - 1
        by_label = self.cell_counts_.sum(axis=2)
        return pd.DataFrame({"label rate": by_label[:, positive] / by_label.sum(axis=1)})

    def _represented(self) -> Self:
        if "representatives_" not in vars(self):
            self.representatives_ = self._representatives()
        return self

    def _forget_cells(self) -> None:
        """Drop the cells, and a loaded certificate with them, even if no new cells follow."""
        for name in ("cell_counts_", "representatives_"):
            self.__dict__.pop(name, None)
        if hasattr(self, "extra_"):
            self.extra_ = {key: v for key, v in self.extra_.items() if key != "certificate"}

    def _check_fitted(self) -> None:
        check_is_fitted(self, "cell_counts_")

    def _check_seen(self, values: list[np.ndarray]) -> None:
        """Refuse a column in which every row that has a value has an unseen one."""
        for column, codes in zip(self._inputs(), values, strict=True):
            k = len(column.categories)
            if k and codes.min(initial=k) == k:
                # n rows show at most k categories only once, so a new row's is new with
                # probability at most k / n (Good and Turing's estimate).
                unseen, chance = np.count_nonzero(codes > k), min(k / self.cell_counts_.sum(), 1)
                if unseen >= _FEWEST_UNSEEN and chance**unseen < _BY_CHANCE:
                    raise InputError(
                        f"None of the {unseen:,} values in the column {column.name!r} is a "
                        f"category of training ({checks.listing(column.categories, 3)}). Write "
                        "them as in training, or fit an encoder on rows like these."
                    )

    def _read(self, X: Any, only: Collection[int] | None = None) -> list[np.ndarray]:
        """The values of `_inputs` in `X`. Columns whose position `only` lacks are left missing."""
        frame, columns = self._named(X), self._inputs()
        wanted = range(len(columns)) if only is None else sorted(only)
        found = dict(zip(wanted, read_columns([columns[j] for j in wanted], frame), strict=True))
        missing = (len(column.categories) if column.is_category else np.nan for column in columns)
        return [found.get(j, np.broadcast_to(gap, len(frame))) for j, gap in enumerate(missing)]

    def _named(self, X: Any) -> pd.DataFrame:
        """`X` with the training names: its own if both tables have names, else by position."""
        self._check_fitted()
        if isinstance(X, pd.Series) and self.named_input_:
            X = X.to_frame().T
        frame = inputs.as_frame(X)
        if not (self.named_input_ and isinstance(X, pd.DataFrame)):
            check_width(self, frame)
            frame = frame.set_axis(list(self.feature_names_in_), axis="columns")
        return frame

    def _as_features(self, values: np.ndarray) -> pd.DataFrame:
        """A matrix of values as `Column.read` gives them, back in the user's terms."""
        written = [column.write(values[:, j]) for j, column in enumerate(self.columns_)]
        return pd.concat(written, axis=1, keys=[column.name for column in self.columns_])


def _row_keys(values: list[np.ndarray], read: list[int], index: pd.Index) -> np.ndarray:
    """A hash of each row's index label, and of its values in the columns `read`."""
    return pd.util.hash_pandas_object(_frame([values[j] for j in read], index)).to_numpy()


def _frame(values: list[np.ndarray], index: pd.Index) -> pd.DataFrame:
    return pd.DataFrame(dict(enumerate(values)), index=index, copy=False)
