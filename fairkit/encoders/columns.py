"""Read a feature of any dtype as plain numbers, and turn such numbers back into values."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from fairkit.datasets import Dataset, inputs
from fairkit.encoders.precision import date_precision, number_precision, read_dates, read_numbers
from fairkit.encoders.state import storable
from fairkit.support import checks, spelling
from fairkit.support.errors import InputError
from fairkit.support.spelling import category_text, numbers_among, parsed

# What pandas finds in a column decides its kind. Whatever has no order is a category.
_KINDS = {
    **dict.fromkeys(["integer", "floating", "mixed-integer-float", "decimal"], "number"),
    **dict.fromkeys(["datetime64", "datetime", "date", "period"], "date"),
    **dict.fromkeys(["timedelta64", "timedelta"], "duration"),
}
_EPOCH = pd.Timestamp(0, unit="s", tz="UTC")
_GAPS_TO_PANDAS = {"", "None", "NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "NaN", "nan"}


@storable
@dataclass(frozen=True)
class Column:
    """A feature as the training rows showed it: a number, date, duration or category.

    Numbers are read as floats, dates and durations as seconds, and a missing one as NaN.
    Categories are read as their position in `categories`. The next code means "missing", and the
    one after it "not seen in training".

    `precision` says which values count as one, so that a row gets the same cell from memory and
    from any file: see `precision.py`. For categories it is "spelling", and "MALE " is then "Male"
    unless training had both. An encoder from fairkit's first release has None, and reads exactly.
    `missing` has the marks that `read_table` was told to take for missing values.
    """

    name: Hashable
    kind: str
    categories: tuple[Any, ...] = ()
    has_missing: bool = False
    precision: str | None = None
    missing: tuple[str, ...] = ()

    @classmethod
    def learn(cls, series: pd.Series) -> tuple["Column", np.ndarray]:
        """The column that describes `series`, and its values as `read` gives them."""
        kind, marks = _kind(series), tuple(series.attrs.get("missing", ()))
        if kind != "category":
            learn = {"number": number_precision, "date": date_precision}.get(kind)
            precision = learn(series) if learn else None
            column = cls(series.name, kind, precision=precision, missing=marks)
            values = column.read(series)
            return replace(column, has_missing=bool(np.isnan(values).any())), values
        codes, found = _factorized(series)
        what = f"categories in the column {series.name!r}"
        mend = "It is probably an identifier: drop it."
        checks.within_limit(len(found), checks.MAX_CATEGORIES, what, mend)
        by_text = {category_text(value): value for value in found}
        categories = tuple(by_text[text] for text in sorted(by_text, key=inputs.alphabetical))
        column = cls(series.name, kind, categories, bool((codes < 0).any()), "spelling", marks)
        return column, column._codes(codes, found)

    @property
    def is_category(self) -> bool:
        return self.kind == "category"

    def read(self, series: pd.Series) -> np.ndarray:
        """`series` as floats or as category codes."""
        if self.is_category:
            return self._codes(*_factorized(series))
        if self.missing:
            series = series.mask(series.isin([*self.missing, *numbers_among(self.missing)]))
        try:
            # A number and a date would each pass for the other, as a count of nanoseconds.
            if _kind(series) not in (self.kind, "category") and series.notna().any():
                raise TypeError(f"{_kind(series)}s")
            if self.precision is None:
                return _exactly(series, self.kind)
            return (read_dates if self.kind == "date" else read_numbers)(series, self.precision)
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(
                f"The column {series.name!r} held {self.kind}s in training, and now holds "
                f"something else ({error}). Convert it, or leave those values missing."
            ) from None

    def write(self, values: np.ndarray) -> pd.Series:
        """The reverse of `read`."""
        if self.is_category:
            codes = np.where(values < len(self.categories), values, -1).astype(int)
            return pd.Series(pd.Categorical.from_codes(codes, pd.Index(list(self.categories))))
        if self.kind == "date":
            return pd.Series(pd.to_datetime(values, unit="s"))
        return pd.Series(pd.to_timedelta(values, unit="s") if self.kind == "duration" else values)

    def _codes(self, codes: np.ndarray, found: list[Any]) -> np.ndarray:
        missing, unseen = len(self.categories), len(self.categories) + 1
        if self.precision is None:
            known = {category_text(value): code for code, value in enumerate(self.categories)}
            ours = [known.get(category_text(value), unseen) for value in found]
        else:
            missing = self._missing_code() if (codes < 0).any() else missing
            ours = self._matched(found)
        if unseen in ours and self.categories and min(ours) >= len(self.categories):
            self._check_kind([v for v, code in zip(found, ours, strict=True) if code == unseen])
        # pandas marks a missing value with -1, which picks the last entry.
        return np.array([*ours, missing], dtype=np.uint16).take(codes)

    def _check_kind(self, values: list[Any]) -> None:
        """Refuse `values` that are all numbers if the categories are all names, and the reverse."""
        then, now = _numeric_share(self.categories), _numeric_share(values)
        if {then, now} == {0, 1}:
            held, holds = ("numbers", "names") if then else ("names", "numbers")
            raise InputError(
                f"The column {self.name!r} held {held} in training "
                f"({checks.listing(self.categories, 3)}), and now holds {holds} "
                f"({checks.listing(values, 3)}). Write its categories as in training."
            )

    def _matched(self, values: list[Any]) -> list[int]:
        """The code of each of `values`, whatever its spelling."""
        find = spelling.category_finder(self.categories)
        marks = {*map(parsed, ["", *spelling.MISSING, *self.missing])}
        codes = []
        for value in values:
            fitting = find(value)
            if len(fitting) > 1 and not isinstance(value, str):
                raise InputError(
                    f"In the column {self.name!r}, {value!r} could be any of the categories "
                    f"{checks.listing(self.categories[j] for j in fitting)}. Read it as text."
                )
            if not fitting and parsed(str(value)) in marks:
                fitting = [self._missing_code()]
            codes.append(fitting[0] if len(fitting) == 1 else len(self.categories) + 1)
        return codes

    def _missing_code(self) -> int:
        """The code of a gap. If training had none, it is the category that pandas reads as one."""
        texts = [] if self.has_missing else [category_text(value) for value in self.categories]
        lost = [code for code, text in enumerate(texts) if text in _GAPS_TO_PANDAS]
        return lost[0] if len(lost) == 1 else len(self.categories)


@dataclass(frozen=True)
class Rows:
    """Checked training rows as arrays: `values[j]` is column j, and labels and groups are codes."""

    columns: list[Column]
    values: list[np.ndarray]
    label: np.ndarray
    group: np.ndarray
    n_groups: int
    index: pd.Index

    @classmethod
    def of(cls, data: Dataset) -> Self:
        """Learn the columns of `data`, and read its rows."""
        columns, values = zip(*(Column.learn(data.X[name]) for name in data.X), strict=True)
        label, group = inputs.numbered(data.y, data.labels), inputs.numbered(data.s, data.groups)
        return cls(list(columns), list(values), label, group, len(data.groups), data.X.index)

    def counts(self, members: np.ndarray | slice = slice(None)) -> np.ndarray:
        """The rows at `members`, by default all, counted by [label, group]."""
        return inputs.tally((2, self.n_groups), self.label[members], self.group[members])


def read_columns(columns: list[Column], frame: pd.DataFrame) -> list[np.ndarray]:
    """Each of `columns`, found in `frame` by its name and read as in training."""
    if absent := [column.name for column in columns if column.name not in frame]:
        raise InputError(
            f"X lacks columns that the encoder was fitted on: {checks.listing(absent)}. "
            "Add them; their values may be missing."
        )
    return [column.read(frame[column.name]) for column in columns]


def _kind(series: pd.Series) -> str:
    return _KINDS.get(pd.api.types.infer_dtype(series, skipna=True), "category")


def _numeric_share(values: Sequence[Any]) -> float:
    return len(numbers_among(parsed(str(value)) for value in values)) / len(values)


def _factorized(series: pd.Series) -> tuple[np.ndarray, list[Any]]:
    try:
        codes, found = pd.factorize(series)
    except TypeError:
        raise InputError(
            f"The column {series.name!r} holds lists or other containers. Give one value a row."
        ) from None
    return codes, found.tolist()


def _exactly(series: pd.Series, kind: str) -> np.ndarray:
    if kind == "date":
        is_period = isinstance(series.dtype, pd.PeriodDtype)
        moments = series.dt.start_time if is_period else series.astype(object)
        series = (pd.to_datetime(moments, utc=True) - _EPOCH).dt.total_seconds()
    elif kind == "duration":
        series = pd.to_timedelta(series.astype(object)).dt.total_seconds()
    elif isinstance(series.dtype, pd.CategoricalDtype):
        series = series.astype(object)
    return series.to_numpy(dtype=float, na_value=np.nan)
