"""One column of a file. All work is done once for each distinct text, however many rows hold it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from fairkit.datasets.tables import notation
from fairkit.datasets.tables.stored_values import as_text
from fairkit.support import checks
from fairkit.support.spelling import MISSING, folded, tidy
from fairkit.support.wording import counted

# Among categories, these are answers like any other.
MISSING_NUMBER = ("-", "–", "—", ".", "none", "missing")


class TextColumn:
    """A column as its distinct `texts`, and for each row the position of its text, `codes`.

    `untidied` has the texts with their stray spaces.
    `missing` adds to the usual marks of a missing value, and `verbatim` turns the usual ones off.
    """

    def __init__(self, column: pd.Series, missing: Sequence[str], verbatim: bool = False) -> None:
        self.name = str(column.name)
        self.rows = column.index
        codes, found = pd.factorize(column, use_na_sentinel=False)
        self.codes = codes.astype(np.min_scalar_type(len(found)))
        self.counts = np.bincount(codes)
        self.texts = self.untidied = as_text(pd.Series(found))
        untidy = ~notation.matches(self.texts, "(?:[!-~]+(?: [!-~]+)*)?")
        if untidy.any():
            self.texts = notation.replaced(self.texts, untidy, [*map(tidy, self.texts[untidy])])
        # A column of decimals writes the code -999 as -999.0.
        marks = [mark + end for mark in missing for end in ("", ".0", ",0", ".00", ",00")]
        self.absent = self._among(["", *marks, *(() if verbatim else MISSING)])

    @cached_property
    def numbers(self) -> notation.Readings:
        return notation.as_numbers(self.texts.where(~self.absent, ""))

    @cached_property
    def dates(self) -> notation.Readings:
        return notation.as_dates(self.texts.where(~self.absent, ""))

    @cached_property
    def filled(self) -> np.ndarray:
        """The texts that must be values, if this is a column of numbers or dates."""
        return ~(self.absent | self._among(MISSING_NUMBER))

    @cached_property
    def numeric(self) -> np.ndarray:
        """The texts that are numbers in either notation."""
        return ~(np.isnan(self.numbers["."]) & np.isnan(self.numbers[","]))

    @property
    def holds_numbers(self) -> bool:
        return self.mostly(self.numeric)

    def mostly(self, chosen: np.ndarray) -> bool:
        """Are the `chosen` texts most of the filled rows, or most of the distinct values?"""
        in_rows = 2 * self.counts[chosen].sum() > self.counts[self.filled].sum()
        return bool(in_rows or 2 * chosen.sum() > self.filled.sum())

    def where(self, chosen: np.ndarray) -> str:
        """How many rows hold the `chosen` texts and which is first, for a message."""
        rows = self.rows[chosen[self.codes]]
        if len(rows) == 1:
            return f"in row {rows[0]:,}"
        return f"in {len(rows):,} rows, first in row {rows[0]:,}"

    def categories(self, notes: list[str]) -> pd.Series:
        """The column as categories, each in its most common spelling."""
        spellings: dict[str, list[str]] = {}
        present = np.flatnonzero(~self.absent)
        uses = pd.Series(self.counts[present]).groupby(self.texts.iloc[present].tolist()).sum()
        for text in uses.sort_values(ascending=False, kind="stable").index:
            spellings.setdefault(folded(text), []).append(text)
        merged = [
            f"{checks.listing(others, most=3)} as {usual!r}"
            for usual, *others in spellings.values()
            if others
        ]
        if merged:
            more = f"; and {counted(len(merged) - 3, 'more value')}" if len(merged) > 3 else ""
            notes.append(f"In {self.name!r}, read {'; '.join(merged[:3])}{more}.")
        usual = {text: same[0] for same in spellings.values() for text in same}
        texts = zip(self.texts, self.absent, strict=True)
        return self.spelled([None if absent else usual[text] for text, absent in texts])

    def by_row(self, values: Any) -> pd.Series:
        """The column with one of `values` in place of each of its `texts`."""
        return pd.Series(pd.Series(values).array.take(self.codes), name=self.name)

    def spelled(self, values: list[Any]) -> pd.Series:
        """The column as categories, given the value of each text, or None where it is missing."""
        names = sorted(dict.fromkeys(value for value in values if value is not None), key=folded)
        position = {name: code for code, name in enumerate(names)}
        return self.by_row(pd.Categorical.from_codes([position.get(v, -1) for v in values], names))

    def _among(self, marks: Sequence[str]) -> np.ndarray:
        lower = [tidy(mark).lower() for mark in marks]
        return self.texts.str.lower().isin(lower).to_numpy(dtype=bool)
