"""Read a user's table, to fit and certify an encoder on it."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from fairkit.datasets import inputs
from fairkit.datasets.tables import roles, row_selection
from fairkit.datasets.tables.column_reader import ColumnReader
from fairkit.datasets.tables.file_dataset import FILE_FORMAT_VERSION, FileDataset, describe
from fairkit.datasets.tables.options import ReadingOptions, checked
from fairkit.datasets.tables.text_table import TextTable, read_text_table
from fairkit.support.errors import InputError, Option
from fairkit.support.spelling import folded
from fairkit.support.wording import Names, all_of, counted, listed, question


def read_table(
    path: str | Path,
    target: str,
    sensitive: Names,
    *,
    decision: str | None = None,
    tasks: Names | None = None,
    **options: Any,
) -> FileDataset:
    """Read a CSV, TSV, Excel or Parquet file with a row for each person.

    Where the file can be read in two ways, an InputError names the column and the option to give.

    Parameters
    ----------
    path : str or Path
        The file. Its extension gives the format.
    target : str
        The column with the yes-or-no label.
    sensitive : str or list of str
        The column with the groups. Several make a group of each combination.
    decision : str, optional
        A column of decisions already made. It comes first in `X`, and no feature is read: the other
        columns follow as text, in which copied rows can be noticed.
    tasks : str or list of str, optional
        Columns with more yes-or-no labels. They are no features, and become the result's `tasks`.
    **options
        Any other of the `ReadingOptions`, which are those of `fairkit certify --help`, such as
        `positive="yes"`, `threshold={"age": 25}`, `drop=["name", "phone"]` or `header=False`.

    Returns
    -------
    FileDataset
        A Dataset which, when printed, says how each column was read and what was skipped.

    Examples
    --------
    >>> import fairkit as fk
    >>> from fairkit.support.paths import DATA
    >>> data = fk.read_table(DATA / "example.csv", "Income", "Sex", positive="high", keep="Person")
    >>> len(data), data.groups
    (12000, ['Female', 'Male'])
    """
    if not isinstance(target, str | int) or not listed(sensitive):
        raise InputError("Name one column as the target, and at least one as sensitive.")
    outputs = None if decision is None else {"decision": decision}
    return read_roles(path, target, sensitive, outputs, tasks, **options)


def read_roles(
    path: str | Path,
    target: str | None,
    sensitive: Names,
    outputs: Mapping[str, str] | None,
    tasks: Names | None = None,
    **options: Any,
) -> FileDataset:
    """As `read_table`. Unless `outputs` is None, no feature is read, and no label is needed.

    `outputs` may name a model's "decision" and "score", which then come first in `X`. The other
    columns follow as text. With no `target`, `y` is 0 throughout, and means nothing.
    """
    given = checked(options)
    if target is None and given.positive is not None:
        raise InputError(Option("positive", given.positive), " names a label, and needs a target.")
    if given.date_order is not None and not listed(given.dates):
        raise InputError(Option("date_order", given.date_order), " needs a column read as dates.")

    # Which column is what.
    table = read_text_table(path, [*listed(target), *listed(sensitive)], given)
    target, person = (None if n is None else table.find(n) for n in (target, given.person))
    grouping, made = table.chosen(sensitive), {k: table.find(n) for k, n in (outputs or {}).items()}
    declared, kept = _declared(table, given), table.chosen(given.keep)
    tasks = table.chosen(tasks)
    named = {"label": target, "group": grouping, "person": person, "task": tasks, **made}
    role_of = _roles(named, declared, kept)
    unused = [name for name in table.text if declared.get(name) == "drop" or name in kept]
    unused += [name for name in table.hidden if name not in (*declared, *kept)]
    unused = [name for name in unused if name not in role_of]
    copies = _copies(table, role_of, unused)
    others = [name for name in table.text if name not in (*role_of, *unused, *copies)]
    features, unread = (others, []) if outputs is None else ([], others)
    table.require_computed([*role_of, *features])

    # Which rows count. The columns are read anew from the rows that remain.
    read = partial(ColumnReader, table, declared, given, [*role_of])
    columns = read([], [])
    cuts = roles.thresholds(given.threshold, table, [columns.text[name] for name in grouping])
    with_roles = {columns.text[name]: role for name, role in role_of.items()}
    lacking = row_selection.require_complete(table, with_roles, cuts, bool(given.drop_incomplete))
    if groups := listed(given.drop_group):
        row_selection.drop_groups(table, read(features, []).groups(grouping, cuts), groups)
    columns = read(features, table.notes)
    empty = [name for name in features if columns.is_empty(name)]
    features = [name for name in features if name not in empty]
    if outputs is None and not features:
        raise InputError(f"{table.name} has no column left to learn from. Add some features.")

    # The values, with the problems of all columns in one error.
    (y, positive), s, *parts = all_of(
        partial(columns.label, target),
        partial(columns.groups, grouping, cuts),
        *(partial(columns.feature, name) for name in features),
        *(partial(columns.output, role, name) for role, name in made.items()),
    )
    read_tasks = all_of(*(partial(roles.read_task, columns.text[n], table.notes) for n in tasks))
    if any(task.hasnans for task in read_tasks):  # Such a row counts as one with no label.
        y = y.convert_dtypes().mask(pd.concat(read_tasks, axis=1).isna().any(axis=1))
    texts = [columns.as_text(name).astype("category") for name in unread]
    X = pd.concat(parts + texts or [pd.DataFrame(index=s.index)], axis=1)
    if columns.marks:  # An encoder that is fitted on X takes these over.
        X.attrs["missing"] = columns.marks
    people = roles.read_person(columns.text[person]) if person else None
    aside = pd.DataFrame({name: columns.as_text(name) for name in unused}, X.index)
    data = FileDataset(
        X, y, s, people, positive=positive, name=table.name, unused=aside, allow_unlabelled=True
    )

    # How the file was read.
    data.favourable = given.positive is not None or inputs.is_favourable(folded(positive))
    data.lacking, data.path = lacking, Path(path).expanduser()
    data.all_kept = table.copied(kept)
    data.kept = data.all_kept[y.notna().to_numpy()]
    if tasks:
        data.tasks = pd.concat(read_tasks, axis=1).loc[data.X.index].astype(int)
    left_out = [*unused, *(f"{name} (empty)" for name in empty)]
    data.account = [
        f"Read {counted(len(X), 'row')} from {table.name}, as {table.description}.",
        *describe(data, columns=len(parts))[target is None :],
        *([f"Not used as features: {', '.join(left_out)}."] if left_out else []),
        *table.notes,
    ]
    data.cautions = row_selection.tiny_group_cautions(s) if outputs is None else []
    data.file_format = {
        "version": FILE_FORMAT_VERSION,
        "names": list(table.text),
        "missing": columns.marks,
        "verbatim": [name for name in features if declared.get(name) == "categorical"],
        "separator": table.separator,
        "decimal": columns.conventions.decimal,
        "date_order": columns.conventions.date_order,
        "encoding": table.code_page,
    }
    return data


def column_names(path: str | Path, **options: Any) -> list[str]:
    """The columns of the table in a file, to choose the target and the groups from."""
    return list(read_text_table(path, (), checked(options)).text)


def _declared(table: TextTable, options: ReadingOptions) -> dict[str, str]:
    """For each column that an option names, that option."""
    declared: dict[str, str] = {}
    for name in ("categorical", "numeric", "dates", "drop"):
        for column in table.chosen(getattr(options, name)):
            if declared.setdefault(column, name) != name:
                both = Option(declared[column], column), " and ", Option(name, column)
                raise InputError(*both, " contradict each other. Give one of them.")
    return declared


def _roles(named: dict[str, Any], declared: dict[str, str], kept: list[str]) -> dict[str, str]:
    """The role of each column that is no feature, once it is clear that the options agree."""
    role_of: dict[str, str] = {}
    for role, columns in named.items():
        for column in listed(columns):
            if (other := role_of.setdefault(column, role)) != role:
                raise InputError(f"{column!r} is both the {other} and the {role}. Choose one.")
    for column, name in declared.items():
        if column in role_of and name != "categorical":
            reason = f"the {role_of[column]}"
        elif column in kept and column not in role_of and name != "drop":
            reason = "kept, and so no feature"
        else:
            continue
        raise InputError(f"{column!r} is {reason}: leave out ", Option(name, column), ".")
    return role_of


def _copies(table: TextTable, role_of: dict[str, str], unused: list[str]) -> list[str]:
    """The columns that only repeat an earlier one. The notes say what became of each namesake."""
    copies = []
    for name, first in table.namesakes.items():
        if table.is_copy(name) and name not in role_of and name not in unused:
            copies.append(name)
            table.notes.append(f"The column {first!r} stands twice. Left out the copy, {name!r}.")
        elif first in role_of and name not in role_of and name not in unused:
            raise question(
                f"Two different columns are named {first!r}, and one is the {role_of[first]}.",
                {"Leave out the later one": Option("drop", name), f"call it {name!r}": None},
            )
        else:
            table.notes.append(f"Two columns are named {first!r}. The later one is {name!r} here.")
    return copies
