"""The values that Excel and Parquet files store with a type, as text or as numbers."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairkit.datasets.tables.formats import check_shape, parser_errors
from fairkit.support.spelling import numbers_among

# A stored 1.234 becomes the text 1.2340, which nobody can take for a thousand and some.
_THREE_DECIMALS = r"^(-?\d{1,3}\.\d{3})$"


def parquet_columns(path: Path) -> tuple[list[str], list[pd.Series]]:
    """The names in a Parquet file, and its columns. The limits are checked before any is read."""
    from pyarrow import parquet

    with parser_errors(path):
        metadata = parquet.read_metadata(path)
        check_shape(path, metadata.num_rows, metadata.num_columns)
        # As a dictionary, a text takes its memory once, however many rows hold it.
        with parquet.ParquetFile(path, read_dictionary=range(metadata.num_columns)) as file:
            table = file.read(use_threads=False)
        # pandas stores the labels of its rows under such a name.
        used = [j for j, name in enumerate(table.column_names) if "__index_level_" not in name]
        return [table.column_names[j] for j in used], [_series(table[j]) for j in used]


def _series(column: pa.ChunkedArray) -> pd.Series:
    kind = column.type
    if pa.types.is_dictionary(kind):
        return column.to_pandas()
    if kind == pa.float16():  # Arrow computes little with these.
        column = pa.chunked_array([column.to_numpy().astype("float32")])
    elif not (pa.types.is_primitive(kind) or pa.types.is_decimal(kind)) or kind == pa.null():
        column = pa.chunked_array([map(value_text, column.to_pylist())], pa.large_string())
    return pd.Series(pd.arrays.ArrowExtensionArray(column))


def value_text(value: Any) -> str:
    """One stored value as text."""
    if isinstance(value, float):
        return re.sub(_THREE_DECIMALS, r"\g<1>0", repr(value).removesuffix(".0"))
    return "" if value is None else str(value)


def as_text(column: pd.Series) -> pd.Series:
    """A column of any type as text, which is empty where a value is missing."""
    values = pa.array(column)
    if pa.types.is_dictionary(values.type):
        values = values.cast(values.type.value_type)
    if pa.types.is_floating(values.type) or pa.types.is_decimal(values.type):
        values = pc.replace_substring_regex(values.cast(pa.string()), _THREE_DECIMALS, r"\10")
    elif column.dtype.kind not in "iub" and values.type not in (pa.string(), pa.large_string()):
        values = pa.array(map(value_text, values.to_pylist()), pa.large_string())
    text = pd.arrays.ArrowStringArray(values.cast(pa.large_string()).fill_null(""))
    return pd.Series(text, column.index, name=column.name)


def stored_numbers(column: pd.Series, missing: Sequence[str]) -> pd.Series | None:
    """A column of finite numbers in the type that the file gave it. None for any other column."""
    if column.dtype.kind not in "iuf":
        return None
    values = pa.array(column).to_numpy(zero_copy_only=False)
    if (marked := np.isin(values, numbers_among(missing))).any():
        values = np.where(marked, np.nan, values)
    return None if np.isinf(values).any() else pd.Series(values, name=column.name)
