"""Find the table in a file: its header, and the rows below it that describe people."""

import csv
import itertools
import re
from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from fairkit import checks
from fairkit.datasets.tables import formats
from fairkit.datasets.tables.formats import Source
from fairkit.datasets.tables.wording import Names, counted, folded, listed, option, tidy

# A row of nothing but these characters is empty, or a ruled line.
_BLANK = " \t\r\n\xa0\x00\x1a-=`"
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|totaal|totale):?")
_CELLS_AT_ONCE = 500_000


@dataclass
class Sheet:
    """A table of text, indexed by each row's number in the file, and what was done to get it."""

    name: str
    text: pd.DataFrame
    description: str
    separator: str | None = None
    encoding: str | None = None
    notes: list[str] = field(default_factory=list)

    def find(self, name: object) -> str:
        """The column that `name` means, whatever its letter case."""
        return self.find_all([name])[0]

    def chosen(self, names: Names) -> list[str]:
        """The columns that an option names, each once. "a,b" is two, unless it is one's name."""
        known = {folded(column) for column in self.text}
        parts = [[name] if folded(name) in known else name.split(",") for name in listed(names)]
        return list(dict.fromkeys(self.find_all([*itertools.chain(*parts)])))

    def find_all(self, names: Sequence[object]) -> list[str]:
        """The columns that `names` mean. The error lists every one that the table lacks."""
        known = {folded(column): column for column in self.text}
        absent = [name for name in names if folded(name) not in known]
        if absent:
            raise ValueError(
                f"{self.name} has no column {checks.listing(absent, most=30)}. Read as "
                f"{self.description}, its columns are {checks.listing(self.text, most=30)}."
            )
        return [known[folded(name)] for name in names]


def read_sheet(
    path: str | Path,
    wanted: Sequence[object] = (),
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    code_page: str = "cp1252",
) -> Sheet:
    """The table in a file. The `wanted` column names show its header, separator and sheet."""
    path = Path(path).expanduser()
    suffix = path.suffix.lower()
    if sheet is not None and suffix not in formats.WORKBOOKS:
        raise ValueError(f"{path.name} is no workbook: leave out {option('sheet', sheet)}.")
    if encoding is not None and suffix in formats.WORKBOOKS + formats.PARQUET:
        raise ValueError(f"{path.name} is no text file: leave out {option('encoding', encoding)}.")
    try:
        formats.check_file(path)
        if suffix in formats.PARQUET:
            names, columns = formats.parquet_columns(path)
            numbers = np.arange(len(columns[0]) if columns else 0) + 1
            found = Sheet(path.name, _frame(names, columns, numbers), "Parquet")
        elif suffix in formats.WORKBOOKS:
            with formats.workbook_sources(path, sheet) as sources:
                found = _table_in(path, sources, wanted)
        else:
            found = _table_in(path, formats.text_sources(path, encoding, code_page), wanted)
    except OSError as error:
        raise ValueError(
            f"Cannot read {path}: {error.strerror}. Close it in other programs, and check that "
            "you may read it."
        ) from None
    if len(found.text) == 0:
        raise ValueError(f"{path.name} has no rows below its header. Export the table again.")
    formats.check_shape(path, *found.text.shape)
    return found


def _table_in(path: Path, sources: list[Source], wanted: Sequence[object]) -> Sheet:
    source, above = _header(path, sources, {folded(name) for name in wanted})
    rows = source.rows()
    titles = [row for row in itertools.islice(rows, above) if not _is_blank(row)]
    names = next(rows)
    formats.check_shape(path, 0, len(names))
    notes = [f"Skipped {counted(len(titles), 'row')} above the header."] if titles else []
    columns, numbers = _body(path, source, rows, names, above + 1, notes)
    text = _frame(names, columns, numbers)
    return Sheet(path.name, text, source.description, source.separator, source.encoding, notes)


def _header(path: Path, sources: list[Source], wanted: set[str]) -> tuple[Source, int]:
    """The first row with the most `wanted` names, and then the most words: where it stands."""
    best: list[tuple[tuple[int, int], int, Source]] = []
    for source in sources:
        scores = []
        with suppress(csv.Error):  # Quotes make no sense under the wrong separator.
            for row in itertools.islice(source.rows(), formats.HEAD_ROWS):
                texts = {folded(cell) for cell in row[: checks.MAX_COLUMNS + 1]}
                words = sum(any(map(str.isalpha, text)) for text in texts)
                scores.append((len(texts & wanted), words))
        if scores:
            best.append((max(scores), scores.index(max(scores)), source))
    if not any(score > (0, 0) for score, _, _ in best):
        raise ValueError(
            f"{path.name} has no header in its first {formats.HEAD_ROWS} rows. Put a row of column "
            "names above the table."
        )
    fitting = [other.sheet for (named, _), _, other in best if other.sheet and named == len(wanted)]
    if wanted and len(fitting) > 1:
        raise ValueError(
            f"Several sheets of {path.name} have these columns: {checks.listing(fitting)}. Choose "
            f"one, as in {option('sheet', fitting[0])}."
        )
    _, above, source = max(best, key=lambda found: found[0])
    return source, above


def _body(
    path: Path,
    source: Source,
    rows: Iterator[list[str]],
    names: list[str],
    header_row: int,
    notes: list[str],
) -> tuple[list[pa.ChunkedArray], np.ndarray]:
    """The columns of the rows below the header, and the number of each row that they hold."""
    width = len(names)
    named = max(j + 1 for j, name in enumerate(names) if name.strip())
    chunks: list[list[pa.Array]] = [[] for _ in names]
    cells: list[str] = []
    numbers = array("q")

    def store() -> None:
        for j, column in enumerate(chunks):
            column.append(pa.array(cells[j::width], pa.large_string()))
        cells.clear()

    for number, row in _people(path, rows, header_row, named, notes):
        if len(row) != width:
            # A workbook omits the empty cells at a row's end. Text may have lost any cell.
            if not _is_blank(row[width:]) or (source.separator and len(row) < named):
                raise ValueError(
                    f"Row {number:,} of {path.name} has {counted(len(row), 'cell')}, and the "
                    f"header has {width:,}. Give each row one cell for each column name. In a text "
                    "file, put quotes around a value that holds the separator."
                )
            row = (row + [""] * width)[:width]
        cells += row
        numbers.append(number)
        if len(cells) >= _CELLS_AT_ONCE:
            store()
    store()
    return [pa.chunked_array(column) for column in chunks], np.asarray(numbers)


def _people(
    path: Path, rows: Iterator[list[str]], number: int, width: int, notes: list[str]
) -> Iterator[tuple[int, list[str]]]:
    """The numbered rows, without empty ones and without totals or remarks at the very end."""
    empty = 0
    last: list[tuple[int, list[str]]] = []  # held back, until we know that the table goes on
    try:
        for row in rows:
            number += 1
            if _is_blank(row):
                empty += 1
                continue
            last.append((number, row))
            if len(last) > formats.HEAD_ROWS:
                yield last.pop(0)
    except csv.Error as error:
        raise ValueError(
            f"Row {number + 1:,} of {path.name} has a quote mark that is not closed where its "
            f"value ends ({error}). Close it, and double any quote mark inside a value."
        ) from None
    footers = []
    while len(last) > 1 and _is_footer(last, width):
        footers.append(last.pop())
    yield from last
    if empty:
        notes.append(f"Skipped {counted(empty, 'empty row')}.")
    for at, row in reversed(footers):
        first = next(filter(None, map(tidy, row)), "")
        notes.append(f"Skipped row {at:,} as a total or a remark below the table: {first[:40]!r}.")


def _is_blank(row: list[str]) -> bool:
    return not "".join(row).strip(_BLANK)


def _is_footer(last: list[tuple[int, list[str]]], width: int) -> bool:
    """Is the final row a lone remark, or does it open with a word for "total" as no other does?"""
    *others, (_, row) = last
    filled = [(j, text) for j, text in enumerate(map(folded, row)) if text]
    if not filled:
        return True
    j, first = filled[0]
    if any(j < len(other) and folded(other[j]) == first for _, other in others):
        return False
    return bool(_TOTAL.fullmatch(first)) or (width > 2 and len(filled) == 1 and " " in first)


def _frame(names: list[str], columns: list[pa.ChunkedArray], numbers: np.ndarray) -> pd.DataFrame:
    """The columns under tidy names. One with no name is called by its position, if it is used."""
    text: dict[str, pd.Series] = {}
    seen: dict[str, int] = {}
    for position, (name, column) in enumerate(zip(map(tidy, names), columns, strict=True), 1):
        values = pd.Series(pd.arrays.ArrowStringArray(column))
        if not name and (values.str.strip() == "").all():
            continue
        name = name or f"column {position}"
        if (first := seen.setdefault(folded(name), position)) != position:
            raise ValueError(
                f"Columns {first} and {position} are both named {name!r}, letter case aside. "
                "Rename or delete one."
            )
        text[name] = values
    return pd.DataFrame(text, copy=False).set_axis(pd.Index(numbers, name="row"))
