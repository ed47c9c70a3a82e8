"""Many fair trees and their certificates, at the cost of one fit and one count for each γ."""

import dataclasses
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from fairkit.certificate import Certificate, certify
from fairkit.datasets import Split
from fairkit.encoders import FairTree

GAMMAS = (0.1, 0.3, 0.5, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99, 0.999)
CELLS = (2, 3, 4, 6, 8, 10, 20, 50)


def sweep(
    split: Split,
    gammas: Sequence[float] = GAMMAS,
    cells: Sequence[int] = CELLS,
    min_cell_size: int = 100,
) -> pd.DataFrame:
    """A row for each γ and each limit on the cells, for demographic parity.

    `accuracy` and `gap` are those of the cells' majority labels on the held-out rows. `estimate` is
    the largest gap of any classifier there, and `direct` and `lemmas` are the two bounds. Each
    bound holds singly: to pick a tree by its bound, certify it with `candidates`.
    """
    rows = []
    for gamma in gammas:
        for tree, certificate in pruned_trees(split, gamma, cells, min_cell_size):
            held_out = certificate.counts[1:].sum(axis=0)  # [cell, label, group]
            votes = tree.cell_counts_.sum(axis=2).argmax(axis=1)
            rates = votes @ held_out.sum(axis=1) / held_out.sum(axis=(0, 1))
            rows.append(
                {
                    "gamma": gamma,
                    "max_cells": tree.max_cells,
                    "cells": tree.n_cells_,
                    "accuracy": held_out[np.arange(len(votes)), votes].sum() / held_out.sum(),
                    "gap": np.ptp(rates),
                    **both_bounds(certificate),
                }
            )
    return pd.DataFrame(rows)


def pruned_trees(
    split: Split, gamma: float, cells: Sequence[int], min_cell_size: int = 100
) -> Iterator[tuple[FairTree, Certificate]]:
    """For each limit in `cells`, the tree and the certificate that `certify` would give it."""
    train = split.train
    largest = FairTree(max(cells), gamma, min_cell_size)
    certificate = certify(largest.fit(train.X, train.y, sensitive_features=train.s), split)
    for limit in cells:
        tree = largest.prune(limit)
        # Cells run from left to right, so a cell of the smaller tree is a run of the largest's.
        starts = _rows_before(largest).searchsorted(_rows_before(tree))
        counts = np.add.reduceat(certificate.counts, starts, axis=1)
        yield tree, dataclasses.replace(certificate, counts=counts)


def both_bounds(certificate: Certificate, times: float = 1) -> dict[str, float]:
    """The estimate, and each method's bound from the same counts, or its forecast for more."""
    return {
        "estimate": certificate.estimate,
        "direct": dataclasses.replace(certificate, method="direct").forecast(times),
        "lemmas": dataclasses.replace(certificate, method="lemmas").forecast(times),
    }


def _rows_before(tree: FairTree) -> np.ndarray:
    """For each cell, the number of training rows in the cells to its left."""
    sizes = tree.cell_counts_.sum(axis=(1, 2))
    return sizes.cumsum() - sizes
