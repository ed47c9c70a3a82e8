"""Find the table in a file: its header, and the rows below it that describe people."""

import csv
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from fairkit.datasets.tables import formats, header
from fairkit.datasets.tables.formats import Source
from fairkit.datasets.tables.options import ReadingOptions
from fairkit.datasets.tables.stored_values import as_text, parquet_columns
from fairkit.datasets.tables.workbooks import UNCOMPUTED, workbook_sources
from fairkit.support import checks
from fairkit.support.errors import InputError, Option
from fairkit.support.spelling import folded, tidy
from fairkit.support.wording import Names, counted, listed

# A row of nothing but these characters is empty, or a ruled line.
_BLANK = " \t\r\n\xa0\x00\x1a-=`"
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|totaal|totale):?")
_CELLS_AT_ONCE = 500_000


@dataclass
class TextTable:
    """A table of text, indexed by each row's number in the file, and what was done to get it.

    The columns of a Parquet file keep their types. Where columns share a name, the later ones are
    numbered as pandas numbers them, and `namesakes` leads from "debt.1" to "debt". `hidden` has the
    columns that a sheet does not show.
    """

    name: str
    text: pd.DataFrame
    description: str
    separator: str | None = None
    notes: list[str] = field(default_factory=list)
    namesakes: dict[str, str] = field(default_factory=dict)
    hidden: list[str] = field(default_factory=list)
    is_sheet: bool = False
    code_page: str | None = None

    def require_computed(self, names: Sequence[str]) -> None:
        """Refuse a formula with no stored result in any of these columns."""
        for name in names if self.is_sheet else ():
            if len(found := self.text[name][self.text[name].str.startswith(UNCOMPUTED)]):
                raise InputError(
                    f"The column {name!r} has {counted(len(found), 'formula')} with no stored "
                    f"result, first in cell {found.iloc[0].removeprefix(UNCOMPUTED)}. Open "
                    f"{self.name} in a spreadsheet program and save it, which computes them."
                )

    def copied(self, names: list[str]) -> pd.DataFrame:
        """These columns as text, for the encoded table."""
        self.require_computed(names)
        return pd.DataFrame({name: as_text(self.text[name]) for name in names}, self.text.index)

    def is_copy(self, name: str) -> bool:
        """Whether an earlier column has the same name and the same values."""
        first = self.namesakes.get(name)
        return first is not None and as_text(self.text[name]).equals(as_text(self.text[first]))

    def find(self, name: object) -> str:
        """The column that `name` means, whatever its letter case."""
        return self.find_all([name])[0]

    def chosen(self, names: Names | None) -> list[str]:
        """The columns that an option names, each once. "a,b" is two, unless it is one's name."""
        known = {folded(column) for column in self.text}
        parts = [[name] if folded(name) in known else name.split(",") for name in listed(names)]
        return list(dict.fromkeys(self.find_all([*itertools.chain(*parts)])))

    def find_all(self, names: Sequence[object]) -> list[str]:
        """The columns that `names` mean. The error lists every one that the table lacks."""
        known = {folded(column): column for column in self.text}
        absent = [name for name in names if folded(name) not in known]
        if absent:
            raise InputError(
                f"{self.name} has no column {checks.listing(absent, most=30)}. Read as "
                f"{self.description}, its columns are {checks.listing(self.text, most=30)}."
            )
        return [known[folded(name)] for name in names]


def read_text_table(
    path: str | Path, wanted: Iterable[Any], options: ReadingOptions, code_page: str | None = None
) -> TextTable:
    """The table in a file. The `wanted` column names show its header, separator and sheet."""
    path = Path(path).expanduser()
    suffix = path.suffix.lower()
    sheet, encoding, headed = options.sheet, options.encoding, options.header in (None, True)
    keys = {folded(name) for name in wanted}
    if sheet is not None and suffix not in formats.WORKBOOKS:
        raise InputError(f"{path.name} is no workbook: leave out ", Option("sheet", sheet), ".")
    if encoding is not None and suffix in formats.WORKBOOKS + formats.PARQUET:
        raise InputError(f"{path.name} is not text: leave out ", Option("encoding", encoding), ".")
    if not headed and suffix in formats.PARQUET:
        raise InputError(f"{path.name} names its columns: leave out ", Option("header", False), ".")
    try:
        formats.check_file(path)
        if suffix in formats.PARQUET:
            found = _named(path, "Parquet", *parquet_columns(path), first_row=1)
        elif suffix in formats.WORKBOOKS:
            with workbook_sources(path, sheet) as sources:
                found = _table_in(path, sources, keys, headed)
        else:
            found = _table_in(path, formats.text_sources(path, encoding, code_page), keys, headed)
    except OSError as error:
        raise InputError(
            f"Cannot read {path}: {error.strerror}. Close it in other programs, and check that "
            "you may read it."
        ) from None
    if len(found.text) == 0:
        raise InputError(f"{path.name} has no rows below its header. Export the table again.")
    formats.check_shape(path, *found.text.shape)
    return found


def _table_in(path: Path, sources: list[Source], keys: set[str], headed: bool) -> TextTable:
    notes = []
    if headed:
        source, above = header.find_header(path.name, sources, keys)
        rows = source.rows()
        if titles := [row for row in itertools.islice(rows, above) if not _is_blank(row)]:
            notes.append(f"Skipped {counted(len(titles), 'row')} above the header.")
        names, header_row = next(rows), above + 1
        if source.sheet:  # A sheet's last columns may have values and no name.
            longest = max(map(len, itertools.islice(source.rows(), formats.HEAD_ROWS)))
            names += [""] * (longest - len(names))
    else:
        source, width = header.find_table_without_header(path.name, sources)
        rows, names, header_row = source.rows(), [str(j + 1) for j in range(width)], 0
    formats.check_shape(path, source.lines - formats.HEAD_ROWS, len(names))
    columns, ragged = _body(path, source, rows, names, header_row)
    table = _named(path, source.description, names, columns, header_row + 1, source.hidden_columns)
    text = _without_empty_rows(table.text, notes)
    if headed:
        header.refuse_data_as_header(path.name, [tidy(name) for name in names], text, keys)
        if again := header.repeated_headers(path.name, text, table.namesakes, keys):
            first = f"first in row {again[0]:,}"
            notes.append(f"Skipped {counted(len(again), 'repeat')} of the header, {first}.")
            text = text.drop(index=again)
    footers = _footers(text)
    if number := min(ragged.keys() - footers.keys(), default=None):
        raise InputError(
            f"Row {number:,} of {path.name} has {counted(ragged[number], 'cell')}, and the table "
            f"has {counted(len(names), 'column')}. Give each row one cell for each. In a text "
            "file, put quotes around a value that holds the separator."
        )
    for number, first in sorted(footers.items()):
        notes.append(f"Skipped row {number:,} as a total or a remark at the end: {first[:40]!r}.")
    text = text.iloc[: len(text) - len(footers)]
    if unseen := text.index.isin(source.hidden_rows).sum():
        notes.append(f"Also read {counted(unseen, 'row')} that the sheet hides or filters out.")
    if table.hidden:
        notes.append(f"Hidden columns are read only where named: {checks.listing(table.hidden)}.")
    table.separator, table.code_page = source.separator, source.code_page
    return replace(table, text=text, notes=notes, is_sheet=bool(source.sheet))


def _body(
    path: Path, source: Source, rows: Iterator[list[str]], names: list[str], number: int
) -> tuple[list[pd.Series], dict[int, int]]:
    """The columns below the header in row `number`, and the lengths of the first ragged rows."""
    width = len(names)
    named = max(j + 1 for j, name in enumerate(names) if name.strip())
    chunks: list[pa.Array] = []
    cells: list[str] = []
    ragged: dict[int, int] = {}
    try:
        for row in rows:
            number += 1
            if len(row) != width:
                # A workbook omits the empty cells at a row's end. Text may have lost any cell.
                short = source.separator and len(row) < named and not _is_blank(row)
                if short or not _is_blank(row[width:]):
                    ragged[number] = len(row)
                if len(ragged) > formats.HEAD_ROWS:  # too many for remarks below the table
                    break
                row = (row + [""] * width)[:width]
            cells += row
            if len(cells) >= _CELLS_AT_ONCE:
                chunks += [pa.array(cells[j::width], pa.large_string()) for j in range(width)]
                cells = []
                formats.check_shape(path, number - formats.HEAD_ROWS, width)
    except csv.Error as error:
        raise InputError(
            f"Row {number + 1:,} of {path.name} has a quote mark that is not closed where its "
            f"value ends ({error}). Close it, and double any quote mark inside a value."
        ) from None
    chunks += [pa.array(cells[j::width], pa.large_string()) for j in range(width)]
    columns = (pa.chunked_array(chunks[j::width]) for j in range(width))
    return [pd.Series(pd.arrays.ArrowStringArray(column)) for column in columns], ragged


def _is_blank(row: list[str]) -> bool:
    return not "".join(row).strip(_BLANK)


def _without_empty_rows(text: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    empty = np.arange(len(text))
    for _, column in text.items():
        empty = empty[(column.iloc[empty].str.strip(_BLANK) == "").to_numpy(dtype=bool)]
    if len(empty):
        notes.append(f"Skipped {counted(len(empty), 'empty row')}.")
    return text.drop(index=text.index[empty]) if len(empty) else text


def _footers(text: pd.DataFrame) -> dict[int, str]:
    """The totals and remarks at the table's end, each by its number and its first text."""
    tail = text.iloc[-formats.HEAD_ROWS :]
    found: dict[int, str] = {}
    for position in range(len(tail) - 1, 0, -1):
        filled = {name: cell for name, cell in tail.iloc[position].map(tidy).items() if cell}
        name, first = next(iter(filled.items()), (text.columns[0], ""))
        remark = len(filled) == 1 and " " in first and text.shape[1] > 2
        # A value that other rows have too is a person's.
        if not (remark or _TOTAL.fullmatch(folded(first))) or (text[name] == first).sum() > 1:
            break
        found[tail.index[position]] = first
    return found


def _named(
    path: Path,
    description: str,
    names: list[str],
    columns: list[pd.Series],
    first_row: int,
    hidden: Sequence[int] = (),
) -> TextTable:
    """The columns under tidy and different names. The `hidden` positions count from 1.

    A column with no name is called by its position, unless it is empty too.
    """
    text, namesakes, at = {}, {}, {}
    first: dict[str, str] = {}
    taken = {folded(name) for name in names}
    for position, (name, column) in enumerate(zip(map(tidy, names), columns, strict=True), 1):
        if not name and (as_text(column).str.strip() == "").all():
            continue
        name = name or f"column {position}"
        if (key := folded(name)) in first:
            name = next(
                new for n in itertools.count(1) if folded(new := f"{name}.{n}") not in taken
            )
            taken.add(folded(name))
            namesakes[name] = first[key]
        first.setdefault(key, name)
        text[name], at[position] = column, name
    frame = pd.DataFrame(text, copy=False)
    frame.index = pd.RangeIndex(first_row, first_row + len(frame), name="row")
    unseen = [at[position] for position in hidden if position in at]
    return TextTable(path.name, frame, description, namesakes=namesakes, hidden=unseen)
