"""The columns with a role of their own: the label, the tasks, the person, and the groups."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from fairkit.datasets import inputs
from fairkit.datasets.tables.conventions import Conventions
from fairkit.datasets.tables.options import Thresholds
from fairkit.datasets.tables.text_column import TextColumn
from fairkit.datasets.tables.text_table import TextTable
from fairkit.support import checks
from fairkit.support.errors import InputError, Option
from fairkit.support.spelling import folded
from fairkit.support.wording import counted, question

# A label column with more values than this holds amounts or free text.
MAX_OUTCOMES = 20


def read_label(cells: TextColumn, positive: Any, notes: list[str]) -> tuple[pd.Series, Any]:
    """The labels, as whole numbers if they are such, and the positive one. Some may be missing."""
    y = _outcomes("label", cells, notes)
    labels = {folded(label): label for label in y.cat.categories}
    chosen = inputs.positive_of(list(labels)) if positive is None else folded(positive)
    mergeable = 2 < len(labels) <= MAX_OUTCOMES
    if mergeable and chosen in labels:
        return _one_against_rest(y, labels[chosen], notes), labels[chosen]
    if len(labels) != 2:
        raise _not_binary("label", cells, len(labels), y.cat.categories[-1] if mergeable else None)
    if chosen not in labels:
        one, other = labels.values()
        doubt = "which is the favourable one?" if positive is None else f"not {positive!r}."
        problem = f"The label column {cells.name!r} holds {one!r} and {other!r}: {doubt}"
        either = Option("positive", one), " or ", Option("positive", other)
        raise InputError(problem, " Name it with ", *either, ".")
    if all(key.removeprefix("-").isdecimal() and str(int(key)) == key for key in labels):
        numbers = y.cat.rename_categories([int(key) for key in labels])
        return numbers.astype("Int64" if y.hasnans else int), int(chosen)
    return y, labels[chosen]


def read_task(cells: TextColumn, notes: list[str]) -> pd.Series:
    """A further label, with 1 for yes. Where no value is plainly yes, its name says which is 1."""
    y = _outcomes("task", cells, notes)
    labels = {folded(label): label for label in y.cat.categories}
    if len(labels) != 2:
        raise _not_binary("task", cells, len(labels))
    plain = inputs.positive_of(list(labels))
    yes = labels.get(plain, y.cat.categories[-1])
    name = f"{cells.name} is {yes}" if plain is None else cells.name
    return (y == yes).astype(float).where(y.notna()).rename(name)


def _outcomes(role: str, cells: TextColumn, notes: list[str]) -> pd.Series:
    if len(cells.texts) > checks.MAX_CATEGORIES:  # To compare their spellings would take long.
        raise _not_binary(role, cells, (~cells.absent).sum())
    return cells.categories(notes)


def _not_binary(role: str, cells: TextColumn, n_values: int, single: Any = None) -> InputError:
    """The refusal of a label or a task. It offers to set the value `single` against the rest."""
    sizes = np.where(cells.absent, np.inf, cells.counts)
    rarest = np.arange(len(sizes)) == sizes.argmin()
    place = f" The rarest, {cells.texts[rarest].iloc[0]!r}, is {cells.where(rarest)}."
    merge = {"set one value against the rest, as": Option("positive", single)} if single else {}
    other_way = "choose another target" if role == "label" else "make it a yes-or-no column"
    return question(
        f"The {role} column {cells.name!r} must hold two different values, and it holds "
        f"{n_values:,}: {checks.listing(cells.texts[~cells.absent])}.{place * (n_values > 2)}",
        {"Correct the file": None, other_way: None, **merge},
    )


def _one_against_rest(y: pd.Series, positive: str, notes: list[str]) -> pd.Series:
    rest, sizes = f"not {positive}", y.value_counts(sort=False).drop(positive)
    merged = ", ".join(f"{label!r} ({counted(size, 'row')})" for label, size in sizes.items())
    notes.append(f"In {y.name!r}, merged all but {positive!r} into {rest!r}: {merged}.")
    return y.map(dict.fromkeys(sizes.index, rest) | {positive: positive}).astype("category")


def read_person(cells: TextColumn) -> pd.Series:
    """Whose row each is. Letter case does not count, and 007, 7 and 7.0 are one person."""
    names = cells.texts.str.lower().str.replace(r"^0*(\d+?)(?:\.0+)?$", r"\1", regex=True)
    return cells.by_row(names)


def thresholds(
    threshold: Thresholds | None, sheet: TextTable, sensitive: list[TextColumn]
) -> dict[str, list[float]]:
    """The sorted cut points of each sensitive column that has some."""
    if threshold is None:
        return {}
    if not isinstance(threshold, Mapping):
        numeric = [cells.name for cells in sensitive if cells.holds_numbers]
        if len(numeric) != 1:
            raise question(
                f"A threshold alone needs one sensitive column of numbers, not {len(numeric)}.",
                {"Leave it out": None, "name its column, as": Option("threshold", {"age": 25})},
            )
        threshold = {numeric[0]: threshold}
    cuts: dict[str, list[float]] = {}
    for name, given in threshold.items():
        column = sheet.find(name)
        if column not in [cells.name for cells in sensitive]:
            raise InputError(f"{column!r} has a threshold, but is not a sensitive column. Add it.")
        points = np.atleast_1d(np.asarray(given, dtype=object)).tolist()
        if not points or not all(isinstance(x, Real) and np.isfinite(float(x)) for x in points):
            raise InputError(f"The threshold of {column!r} must be a number, not {given!r}.")
        cuts[column] = sorted({*cuts.get(column, []), *map(float, points)})
    return cuts


def read_group(
    cells: TextColumn, cuts: list[float] | None, verbatim: bool, conventions: Conventions
) -> pd.Series:
    """One sensitive column as groups: its values, or the ranges between `cuts`."""
    if cuts:
        if verbatim:
            raise InputError(f"{cells.name!r} cannot be categorical and have a threshold. Choose.")
        return _ranges(conventions.numbers(cells), cuts)
    numeric = not verbatim and cells.holds_numbers
    if numeric and (values := conventions.numbers(cells)).nunique() > 2:
        median = float(f"{values.median():g}")
        cut = Option("threshold", {cells.name: int(median) if median.is_integer() else median})
        raise question(
            f"The sensitive column {cells.name!r} holds {values.nunique():,} different numbers.",
            {"Cut it in two, as": cut, "make each a group": Option("categorical", cells.name)},
        )
    groups = cells.categories(conventions.notes)
    what, mend = f"groups in {cells.name!r}", "Merge small groups in the file."
    checks.within_limit(len(groups.cat.categories), checks.MAX_GROUPS, what, mend)
    return groups


def _ranges(values: pd.Series, cuts: list[float]) -> pd.Series:
    shown = [f"{cut:.15g}" for cut in cuts]
    names = [
        f"{values.name} ≤ {shown[0]}",
        *(f"{low} < {values.name} ≤ {high}" for low, high in zip(shown, shown[1:], strict=False)),
        f"{values.name} > {shown[-1]}",
    ]
    codes = np.searchsorted(cuts, values)
    if empty := [name for code, name in enumerate(names) if code not in codes]:
        raise InputError(
            f"Nobody has {empty[0]}: the column runs from {values.min():g} to {values.max():g}. "
            "Choose another threshold."
        )
    return pd.Series(pd.Categorical.from_codes(codes, names), name=values.name)
