"""FairTree beside scikit-learn's tree, on one core: python benchmarks/tree.py

Both get the same rows and leaf limits. FairTree starts from the DataFrame, so its time includes
checking, binning and representatives; scikit-learn starts from a ready float32 matrix of codes.
"""

import time
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

import fairkit as fk


def seconds(work: Callable[[], object], repeats: int) -> float:
    """The least processor time of several runs."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def census(rows: int) -> fk.Dataset:
    """Adult, resampled."""
    return fk.load("adult").take(np.random.default_rng(0).integers(48_842, size=rows))


def continuous(rows: int) -> fk.Dataset:
    """Ten normal features, where no two values are equal."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 10))
    y = X[:, :4].sum(axis=1) + rng.normal(size=rows) > 0
    return fk.Dataset(X, y, X[:, 3:6].sum(axis=1) + rng.normal(size=rows) > 0)


def compare(data: fk.Dataset, cells: int) -> dict[str, float]:
    codes = data.X.apply(lambda c: c.cat.codes if c.dtype == "category" else c)
    matrix = codes.to_numpy(dtype=np.float32)
    ours = fk.FairTree(max_cells=cells, gamma=0.5, min_cell_size=100)
    theirs = DecisionTreeClassifier(max_leaf_nodes=cells, min_samples_leaf=100, random_state=0)
    fairkit = seconds(partial(ours.fit, data.X, data.y, sensitive_features=data.s), 5)
    sklearn = seconds(partial(theirs.fit, matrix, data.y), 3 if len(data) < 10**6 else 1)
    return {"grown": ours.n_cells_, "fairkit_s": fairkit, "sklearn_s": sklearn}


def main() -> None:
    results = pd.DataFrame(
        {"data": make.__name__, "cells": cells, "rows": rows, **compare(make(rows), cells)}
        for make in (census, continuous)
        for cells in (8, 200)
        for rows in (100_000, 1_000_000)
    )
    results["speed_up"] = results.sklearn_s / results.fairkit_s
    results["growth"] = results.fairkit_s / results.groupby(["data", "cells"]).fairkit_s.shift()
    print(results.round(3).to_string(index=False))
    for target, met in {
        "2 times faster at 8 cells": results.query("cells == 8").speed_up.min() >= 2,
        "no slower at 200 cells": results.query("cells == 200").speed_up.min() >= 1,
        "10 times the rows in 12 times the time": results.growth.max() <= 12,
    }.items():
        print(f"{'met' if met else 'MISSED'}: {target}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
