"""Give the numeric codes of a survey their names."""

from collections.abc import Mapping

import pandas as pd


def named(codes: pd.Series, names: Mapping[int, str]) -> pd.Series:
    """`codes` as named categories. A code without a name is called "code 17", and is not lost."""
    found = {code: names.get(code, f"code {code:g}") for code in codes.dropna().unique()}
    return codes.map(found).astype("category")
