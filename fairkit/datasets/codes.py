"""Turn the codes and texts of a published table into named categories."""

from collections.abc import Mapping

import pandas as pd


def named(codes: pd.Series, names: Mapping[int, str]) -> pd.Series:
    """`codes` as named categories. A code without a name is called "code 17", and is not lost."""
    found = {code: names.get(code, f"code {code:g}") for code in codes.dropna().unique()}
    return codes.map(found).astype("category")


def two_groups(condition: pd.Series, otherwise: str, where_true: str, *, name: str) -> pd.Series:
    """A column of two named groups, divided by `condition`."""
    return condition.map({False: otherwise, True: where_true}).astype("category").rename(name)


def with_categories(table: pd.DataFrame) -> pd.DataFrame:
    """`table` with each column that holds no numbers as categories."""
    return table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category"))
