"""The encoded table: what may be handed on in place of the people's records."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from fairkit.certificate import Certificate, preconditions
from fairkit.certificate.statement import rounded_up
from fairkit.datasets import Dataset, inputs
from fairkit.encoders import CellEncoder, Encoder
from fairkit.storage import SavedEncoder
from fairkit.support.errors import InputError, Option

HELD_OUT = "held out"


def encoded_table(
    encoder: Encoder | Pipeline,
    X: pd.DataFrame,
    kept: pd.DataFrame | None = None,
    held_out: np.ndarray | None = None,
) -> pd.DataFrame:
    """A row for each row of `X`: the `kept` columns, the `cell` and the cell's representative.

    A certificate covers the cell and the representative. It does not cover what is kept, nor the
    column "held out", which is 1 in the rows that `held_out` marks.
    A score encoder's training rows get their out-of-fold cells, as its models remember them.
    An encoder of one's own gives only the cell, unless it has `representatives_`: a table with a
    row for each cell.
    """
    final, rows = preconditions.final_encoder(encoder), preconditions.encoder_input(encoder, X)
    if isinstance(final, CellEncoder):
        SavedEncoder(final).check_rows(rows)
        cells = final.apply_out_of_fold(rows)
    else:
        cells = preconditions.cells_of(final, rows, len(X))
    representatives = getattr(final, "representatives_", pd.DataFrame(index=range(final.n_cells_)))
    covered = pd.DataFrame(representatives).iloc[cells].reset_index(drop=True)
    covered.insert(0, _unused("cell", covered, "number"), cells)
    if held_out is not None:
        covered.insert(0, _unused(HELD_OUT, covered, "mark"), held_out.astype(int))
    if kept is None:
        return covered
    if len(kept) != len(X):
        raise InputError(f"There are {len(kept):,} kept rows for {len(X):,} rows of X. Match them.")
    copies = kept.rename(columns=lambda name: _unused(name, covered, "kept"))
    return pd.concat([copies.reset_index(drop=True), covered], axis=1)


def check_gap(encoder: CellEncoder, rows: Dataset, certificate: Certificate) -> None:
    """Refuse if the cells that `rows` would be written with have a gap clearly above the bound.

    A certificate is about people whom the encoder never saw, and it may treat the others unlike.
    """
    groups, labels = certificate.groups, certificate.labels
    # Where a label is missing the metric needs none, so any will do.
    codes = (rows.y == labels[-1]).to_numpy(dtype=int, na_value=0), inputs.numbered(rows.s, groups)
    cells = getattr(encoder, "apply_out_of_fold", encoder.apply)(rows.X)
    counts = inputs.tally((encoder.n_cells_, len(labels), len(groups)), cells, *codes)
    settings = certificate.positive, certificate.metric
    own = Certificate.from_counts(counts, groups, labels, *settings, method="direct")
    if own.estimate - (own.bound - own.estimate) > certificate.bound:  # less its margin
        raise InputError(
            "The encoded table would not keep its certificate: the encoder has learnt its training "
            f"rows by heart, and their cells have a gap of {own.estimate:.3f}, against a bound of "
            f"{rounded_up(certificate.bound)} for new people. Save the encoder and encode only new "
            "rows, or leave out the columns with very many values, with ",
            Option("drop", "COL"),
            ".",
        )


def coverage(kept: Iterable[Any]) -> str:
    """What a certificate says, and does not say, about an encoded table with these kept columns."""
    covered = "The certificate covers models that see only the cell and its representative."
    if names := ", ".join(map(str, kept)):
        return f"{covered} It does not cover a model that takes as input what was kept: {names}."
    return f"{covered} The table holds nothing else: no identifier, label or group."


def _unused(name: Any, taken: Iterable[Any], remark: str) -> Any:
    while name in list(taken):
        name = f"{name} ({remark})"
    return name
