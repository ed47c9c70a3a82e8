"""Time `read_table` on Adult repeated to several sizes, beside `pandas.read_csv`.

One column of all-different decimals is added, since the reader's work grows with distinct values.
Times are CPU seconds. Run it as `python benchmarks/reading.py`.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import fairkit as fk


def seconds(function, *arguments, **options):
    start = time.process_time()
    function(*arguments, **options)
    return time.process_time() - start


def main():
    adult = fk.load("adult")
    table = adult.X.assign(sex=adult.s, income=adult.y)
    print(f"{'rows':>10} {'MB':>5} {'read_table':>11} {'read_csv':>9}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "people.csv")
        for rows in (100_000, 1_000_000):
            people = table.sample(rows, replace=True, random_state=0)
            people["score"] = np.random.default_rng(0).normal(size=rows).round(9)
            people.to_csv(path, index=False, sep=";", decimal=",")
            ours = seconds(fk.read_table, path, "income", "sex")
            plain = seconds(pd.read_csv, path, sep=";", decimal=",")
            print(f"{rows:>10,} {path.stat().st_size / 1e6:>5.0f} {ours:>11.2f} {plain:>9.2f}")


if __name__ == "__main__":
    main()
