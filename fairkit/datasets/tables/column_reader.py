"""The columns of one table as labels, groups and features, under the conventions they share."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from fairkit.datasets import inputs
from fairkit.datasets.identifiers import ROWS_TO_TELL
from fairkit.datasets.tables import notation, roles
from fairkit.datasets.tables.conventions import Conventions
from fairkit.datasets.tables.options import ReadingOptions
from fairkit.datasets.tables.stored_values import stored_numbers
from fairkit.datasets.tables.text_column import TextColumn
from fairkit.datasets.tables.text_table import TextTable
from fairkit.support import checks
from fairkit.support.errors import Option
from fairkit.support.spelling import as_printed
from fairkit.support.wording import all_of, listed, question

_NUMBERING = re.compile(r"(?i:(^|[\W_])(id|uuid|index|key|no|nr|number)\.?$|^id[\W_])|[a-z]I[dD]$")


@dataclass
class ColumnReader:
    """The columns `with_roles` and the `features` of `table`, as it stands now.

    Features that the file stores as numbers are in `numbers`, and all other columns in `text`.
    `declared` has the option that names a column, if any, and `marks` the user's missing values.
    """

    table: TextTable
    declared: Mapping[str, str]
    options: ReadingOptions
    with_roles: list[str]
    features: list[str]
    notes: list[str]

    def __post_init__(self) -> None:
        table, given, notes = self.table, self.options, self.notes
        self.marks = listed(given.missing)
        self.numbers, self.text = {}, {}
        for name in self.with_roles + self.features:
            kind, column = self.declared.get(name), table.text[name]
            may_be_stored = name in self.features and kind in (None, "numeric")
            if may_be_stored and (values := stored_numbers(column, self.marks)) is not None:
                self.numbers[name] = values
            else:
                self.text[name] = TextColumn(column, self.marks, kind == "categorical")
        self.conventions = Conventions(table.separator, given.decimal, given.date_order, notes)
        kinds = [(self.declared.get(name), cells) for name, cells in self.text.items()]
        self.conventions.learn(
            (c for kind, c in kinds if kind != "categorical" and c.holds_numbers),
            (c for kind, c in kinds if kind == "dates"),
        )

    def is_empty(self, name: str) -> bool:
        absent = self.text[name].absent if name in self.text else self.numbers[name].isna()
        return bool(absent.all())

    def as_text(self, name: str) -> pd.Series:
        """A column that is not used, with nothing where it has no value."""
        cells = TextColumn(self.table.text[name], self.marks)
        return cells.by_row(cells.texts.where(cells.filled, ""))

    def groups(self, names: list[str], cuts: Mapping[str, list[float]]) -> pd.Series:
        """The group of each row, from the sensitive columns `names`."""
        read = partial(roles.read_group, conventions=self.conventions)
        steps = (partial(read, self.text[n], cuts.get(n), n in self.declared) for n in names)
        parts = all_of(*steps)
        return inputs.intersect(parts) if parts[1:] else parts[0]

    def label(self, name: str | None) -> tuple[pd.Series, Any]:
        """The label of each row, and the positive one. With no such column, it is 0 throughout."""
        if name is None:
            return pd.Series(0, range(len(self.table.text))), None
        return roles.read_label(self.text[name], self.options.positive, self.notes)

    def output(self, role: str, name: str) -> pd.Series:
        """A model's scores as numbers, or its decisions as categories."""
        cells = self.text[name]
        return self.conventions.numbers(cells) if role == "score" else cells.categories(self.notes)

    def feature(self, name: str) -> pd.Series:
        """One feature, as the kind that an option declares, or else as the kind that it looks."""
        kind = self.declared.get(name)
        if name in self.numbers:
            values = pd.Series(as_printed(self.numbers[name].to_numpy()), name=name)
        elif kind == "numeric" or (kind is None and self.text[name].holds_numbers):
            values = self.conventions.numbers(self.text[name], or_categories=kind is None)
        elif kind == "dates":
            return self.conventions.dates(self.text[name])
        else:
            return _categories(self.text[name], kind is not None, self.notes)
        if kind is None and _numbers_rows(values):
            raise question(
                f"The column {name!r} looks like an identifier: a whole number for each person.",
                _for_identifier(name) | {"use it": Option("numeric", name)},
            )
        return values


def _categories(cells: TextColumn, declared: bool, notes: list[str]) -> pd.Series:
    """A column of texts as categories, unless they are dates or only tell the rows apart."""
    drop, as_categories = Option("drop", cells.name), Option("categorical", cells.name)
    if not declared and cells.mostly(dates := notation.look_like_dates(cells.texts)):
        raise question(
            f"The column {cells.name!r} holds dates, such as {cells.texts[dates].iloc[0]!r}, and "
            "new rows may all be later than these.",
            {"Leave it out": drop, "split on the day": Option("dates", cells.name)},
        )

    distinct = cells.texts[~cells.absent].str.lower().nunique()
    rows = cells.counts[~cells.absent].sum()
    problem = f"The column {cells.name!r} has {distinct:,} different values in {rows:,} rows"
    if distinct > checks.MAX_CATEGORIES:
        problem += f", and the limit is {checks.MAX_CATEGORIES:,}. It is probably an identifier."
        raise question(problem, _for_identifier(cells.name))
    if not declared and rows >= ROWS_TO_TELL and distinct > 0.8 * rows:
        problem += ". It is probably an identifier."
        raise question(problem, _for_identifier(cells.name) | {"use it": as_categories})
    return cells.categories(notes)


def _for_identifier(name: str) -> dict[str, Option]:
    return {"Leave it out": Option("drop", name), "count each person once": Option("person", name)}


def _numbers_rows(column: pd.Series) -> bool:
    """Are these whole numbers, nearly all different, and close-packed, in order or so named?"""
    values = column.dropna().to_numpy(dtype=float)
    if len(values) < ROWS_TO_TELL or np.ptp(values) < len(values) / 4 or (values % 1).any():
        return False
    different = len(pd.unique(values)) / len(values)
    if _NUMBERING.search(str(column.name)):
        return different > 0.5
    return different > 0.99 and (np.ptp(values) < 2 * len(values) or (np.diff(values) > 0).all())
