"""A user's own table, from a file as people save it to a Dataset, and back to a file.

From a file to a table of text
    formats.py, workbooks.py               the limits, and the rows of a text file or a sheet
    stored_values.py                       what Excel stores with a type, and Parquet's columns
    header.py, text_table.py               the table among those rows
From text to values
    text_column.py                         a column's categories and missing values
    notation.py, conventions.py            numbers and dates: two readings, and the choice
    roles.py, row_selection.py             the label, the groups and the person; rows left out
    column_reader.py                       all columns of a table, and the kind of each feature
Putting these together
    options.py                             what a user may say about a file
    reading.py                             `read_table`
    file_dataset.py                        what it returns
    new_rows.py                            `read_rows`, for an encoder that is already fitted
    writing.py                             `write_table`
"""

from fairkit.datasets.tables.file_dataset import FileDataset, describe
from fairkit.datasets.tables.new_rows import read_rows
from fairkit.datasets.tables.reading import column_names, read_table
from fairkit.datasets.tables.writing import write_table

__all__ = ["FileDataset", "column_names", "describe", "read_rows", "read_table", "write_table"]
