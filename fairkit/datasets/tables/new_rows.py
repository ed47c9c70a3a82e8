"""Read more rows for a fitted encoder, in the way that its training file was read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fairkit.datasets.tables import notation
from fairkit.datasets.tables.conventions import Conventions
from fairkit.datasets.tables.file_dataset import FILE_FORMAT_VERSION, FileFormat
from fairkit.datasets.tables.options import FILE_OPTIONS, checked
from fairkit.datasets.tables.stored_values import stored_numbers
from fairkit.datasets.tables.text_column import TextColumn
from fairkit.datasets.tables.text_table import TextTable, read_text_table
from fairkit.support import checks
from fairkit.support.errors import InputError
from fairkit.support.spelling import as_printed, category_finder, category_text
from fairkit.support.wording import all_of, counted, listed


@dataclass(frozen=True)
class NewRows:
    """Features for an encoder, with the `kept` columns and an `account` as in `FileDataset`."""

    X: pd.DataFrame
    kept: pd.DataFrame
    account: list[str]


def read_rows(
    path: str | Path,
    columns: Sequence[Any],
    habits: FileFormat | None = None,
    *,
    file_format: FileFormat | None = None,
    used: Sequence[Any] | None = None,
    **options: Any,
) -> NewRows:
    """Read rows for a fitted encoder, given its `columns_` and its training file's format.

    The format is a FileDataset's `file_format`, or a saved encoder's `extra_["habits"]`. Give it
    third, or under either name. No kind is guessed here: each column is read as in training,
    however few the rows. Given the encoder's `used_columns_` as `used`, the file needs only those,
    and the rest of `X` is left missing. The `options` are the `ReadingOptions` about the file.
    """
    training, given = file_format or habits or FileFormat(), checked(options, FILE_OPTIONS)
    if training.get("version", FILE_FORMAT_VERSION) != FILE_FORMAT_VERSION:
        raise InputError("The encoder was saved by a newer fairkit. Upgrade fairkit to use it.")
    wanted = [column.name for column in columns]
    table = read_text_table(path, wanted, given, training.get("encoding"))
    kept = table.copied(table.chosen(given.keep))
    if given.header not in (None, True):
        _name_by_position(table, wanted, training.get("names", wanted))
    needed = [column for column in columns if used is None or column.name in list(used)]

    numbers, texts = {}, []
    found = _find(table, [column.name for column in needed], training.get("names", wanted))
    table.require_computed(found)
    for column, name in zip(needed, found, strict=True):
        marks = [*training.get("missing", []), *column.missing, *listed(given.missing)]
        stored = stored_numbers(table.text[name], marks) if column.kind == "number" else None
        if stored is None:
            # An encoder with a precision takes an unseen "NA" for missing, whatever the route.
            verbatim = column.name in training.get("verbatim", []) and not column.precision
            texts.append((column, TextColumn(table.text[name], marks, verbatim)))
        else:  # as `read_table` took them, or else as pandas would
            numbers[column.name] = as_printed(stored.to_numpy()) if training else stored

    conventions = Conventions(table.separator, given.decimal, given.date_order, table.notes)
    conventions.learn(
        (cells for column, cells in texts if column.kind == "number"),
        (cells for column, cells in texts if column.kind == "date"),
    )
    if table.separator == training.get("separator"):  # Otherwise it comes from another program.
        conventions.decimal = conventions.decimal or training.get("decimal")
        conventions.date_order = conventions.date_order or training.get("date_order")
    steps = (partial(_as_in_training, *pair, conventions, bool(training)) for pair in texts)
    read = numbers | dict(zip((column.name for column, _ in texts), all_of(*steps), strict=True))
    rows = pd.RangeIndex(len(table.text))
    X = pd.DataFrame({name: read.get(name, np.nan) for name in wanted}, rows, copy=False)

    account = [f"Read {counted(len(X), 'row')} from {table.name}, as {table.description}."]
    if gaps := [f"{name} ({n:,})" for name, n in X.isna().sum().items() if n and name in read]:
        account.append(f"Missing values: {', '.join(gaps)}.")
    return NewRows(X, kept, account + table.notes)


def _name_by_position(table: TextTable, features: list[Any], in_training: list[Any]) -> None:
    """Name the columns of a table with no header: they are the training file's, or its features."""
    width = table.text.shape[1]
    if width not in (len(features), len(in_training)):
        raise InputError(
            f"{table.name} has {counted(width, 'column')} and no header, so it is unclear which is "
            f"which. Give it a header, or just these, in order: {checks.listing(features, 30)}."
        )
    names = features if width == len(features) else in_training
    table.text.columns = [str(name) for name in names]
    table.notes.append(f"Took the columns to be {checks.listing(table.text, 30)}, in that order.")


def _find(table: TextTable, names: list[Any], expected: list[Any]) -> list[str]:
    """The table's column for each of `names`, if it is clear which that is.

    Columns that share a name are in order if the training file's did: those are `expected`.
    """
    found = table.find_all(names)
    unknown = [name for name in table.namesakes if name not in expected]
    doubled = [table.namesakes[name] for name in unknown if not table.is_copy(name)]
    for name in found:
        if found.count(name) > 1 or name in doubled:
            raise InputError(
                f"It is unclear which column of {table.name} the encoder's {name!r} is, since two "
                "have that name, letter case aside. Rename or delete the other."
            )
    return found


def _as_in_training(
    column: Any, cells: TextColumn, conventions: Conventions, fitted_on_file: bool
) -> pd.Series:
    """`cells` as the kind that `column` had in training."""
    if column.kind == "number":
        return conventions.numbers(cells)
    if column.kind == "date":
        days = conventions.dates(cells)
        to_the_day = column.precision == "day" if column.precision else fitted_on_file
        return days if to_the_day else _with_times(days, cells)
    if column.kind == "category":
        return _categories(column, cells, conventions)
    raise InputError(
        f"The column {cells.name!r} held {column.kind}s in training, which fairkit does not "
        "read from files. Load the rows with pandas, and call the encoder's `transform`."
    )


def _with_times(days: pd.Series, cells: TextColumn) -> pd.Series:
    """The `days` of a column, each with the time and the time zone that its text has."""
    moments = []
    first_rows = np.unique(cells.codes, return_index=True)[1]
    for text, day in zip(cells.texts, days[first_rows], strict=True):
        try:
            time = notation.time_of_day(text)
            moments.append(day if pd.isna(day) else pd.Timestamp(f"{day.date()} {time}"))
        except ValueError:
            raise InputError(
                f"Cannot read the time in {text!r}, in the column {cells.name!r}. Write it as in "
                "2024-01-31 09:30:00+01:00."
            ) from None
    return cells.by_row(moments)


def _categories(column: Any, cells: TextColumn, conventions: Conventions) -> pd.Series:
    """`cells` in the spellings of training. A text that could be two categories is refused."""
    find, known = category_finder(column.categories), column.categories
    texts = [category_text(value) for value in known]
    # In a text file, the spaces after a separator are no part of the value.
    padded = [j for j, text in enumerate(texts) if conventions.separator and text.startswith(" ")]
    values, unseen = [], np.zeros(len(cells.texts), dtype=bool)
    for i, text in enumerate(cells.untidied):
        fitting = {*find(text), *(j for j in padded if texts[j].lstrip(" ") == text)}
        meanings = [repr(texts[j]) for j in sorted(fitting)]
        if not text and fitting and column.has_missing:
            meanings.append("a missing value")
        if len(meanings) > 1:
            raise InputError(
                f"In the column {cells.name!r}, {text!r} could be {' or '.join(meanings[:3])}, "
                "which the encoder tells apart. Load the rows with pandas and call its "
                "`transform`, or give those values clearly different names and fit again."
            )
        unseen[i] = not fitting and not cells.absent[i]
        values.append(known[min(fitting)] if fitting else cells.texts[i] if unseen[i] else None)
    if unseen.any():
        conventions.notes.append(
            f"The column {cells.name!r} has values that training did not show {cells.where(unseen)}"
            f": {checks.listing(cells.texts[unseen], 4)}. The encoder treats all such values alike."
        )
    return cells.spelled(values)
