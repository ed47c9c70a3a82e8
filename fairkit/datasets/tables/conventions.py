"""Choose between the two readings of a column of numbers or dates, or ask the user to."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from fairkit.datasets.tables.notation import Readings
from fairkit.datasets.tables.text_column import TextColumn
from fairkit.support import checks
from fairkit.support.errors import Option
from fairkit.support.wording import question


@dataclass
class Conventions:
    """How a file writes its numbers and dates, as far as that is known.

    A column that fits only one reading needs no convention. For the others, the user's word counts
    first, then what the file's other columns show, then what the training file showed.
    """

    separator: str | None
    decimal: str | None = None
    date_order: str | None = None
    notes: list[str] = field(default_factory=list)

    def learn(self, numbers: Iterable[TextColumn], dates: Iterable[TextColumn]) -> None:
        """Take up each convention on which the columns that show it agree."""
        self.decimal = self.decimal or _agreed(cells.numbers for cells in numbers)
        self.date_order = self.date_order or _agreed(cells.dates for cells in dates)

    def numbers(self, cells: TextColumn, or_categories: bool = False) -> pd.Series:
        """A column of numbers. `or_categories` says that one with words could be read as such."""
        # Where commas separate the cells, or nothing does, 1.234 has a decimal point.
        point = self.separator in (",", None) and not cells.texts.str.contains(",").any()
        mark, other = self.decimal or ("." if point else None), Option("categorical", cells.name)
        more = {"the column as categories": other} if or_categories else {}
        return self._read(cells, "numbers", mark, more)

    def dates(self, cells: TextColumn) -> pd.Series:
        """A column of dates."""
        serial = "give days that a spreadsheet shows as numbers a date format there"
        more = {serial: None} if cells.holds_numbers else {}
        return self._read(cells, "dates", self.date_order, more)

    def _read(self, cells: TextColumn, kind: str, convention: str | None, more: dict) -> pd.Series:
        readings = cells.numbers if kind == "numbers" else cells.dates
        setting = "decimal" if kind == "numbers" else "date_order"
        (one, first), (other, second) = readings.items()
        fitting = _better(readings)
        values = readings[fitting or convention or one]
        invalid = cells.filled & np.isnan(values)
        if invalid.any():
            missing = Option("missing", cells.texts[invalid].iloc[0])
            raise question(
                f"The column {cells.name!r} should hold {kind} in one notation, but has "
                f"{checks.listing(cells.texts[invalid].unique(), most=4)} {cells.where(invalid)}.",
                {"Correct the file": None, "read such a value as missing": missing, **more},
            )
        unclear = cells.filled & (first != second)
        if fitting is None and unclear.any():
            at = unclear.argmax()
            example = cells.texts.iloc[at]
            if convention is None:
                raise question(
                    f"The column {cells.name!r} can be read in two ways {cells.where(unclear)}.",
                    {
                        f"Read {example!r} as {_shown(first[at])}": Option(setting, one),
                        f"as {_shown(second[at])}": Option(setting, other),
                    },
                )
            if _shown(values[at]) != example:
                self.notes.append(f"In {cells.name!r}, read {example!r} as {_shown(values[at])}.")
        return cells.by_row(values)


def _better(readings: Readings) -> str | None:
    """The reading that fits more of the texts; None if both fit as many."""
    gaps = {name: np.isnan(values).sum() for name, values in readings.items()}
    return min(gaps, key=gaps.__getitem__) if len(set(gaps.values())) > 1 else None


def _agreed(columns: Iterable[Readings]) -> str | None:
    shown = {_better(readings) for readings in columns} - {None}
    return shown.pop() if len(shown) == 1 else None


def _shown(value: np.generic) -> str:
    return str(value)[:10] if isinstance(value, np.datetime64) else f"{value:.15g}"
