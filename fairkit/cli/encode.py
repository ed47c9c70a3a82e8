"""`fairkit encode`: apply a saved encoder to new rows."""

import argparse
import shlex
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fairkit.certificate.diagnostics import share_shift
from fairkit.cli import options
from fairkit.datasets.tables import write_table
from fairkit.datasets.tables.options import OPTIONS
from fairkit.datasets.tables.writing import check_table_path
from fairkit.encoders import CellEncoder
from fairkit.report.table import coverage, encoded_table
from fairkit.storage import SavedEncoder
from fairkit.support.errors import CertificateWarning
from fairkit.support.wording import counted, wrapped

# Shares of the rows. Over the first are blank where training had no gap, or in new categories
# beyond chance; over the second are in new categories, however many training had.
_NOTABLE, _MANY = 0.1, 0.3


def add_to(commands: Any) -> None:
    command = options.new_command(commands, encode, "ENCODER.json FILE --out FILE")
    command.add_argument("encoder", metavar="ENCODER.json", help="from `fairkit certify --save`")
    options.add_table_options(command.add_argument_group("output"), required=True)
    options.add_source(command, "file")


def encode(arguments: argparse.Namespace) -> None:
    """Apply a saved encoder to new rows.

    Each row is replaced by its cell. The table needs the columns that the encoder reads, and
    neither a label nor a group.
    """
    out = options.output_paths(arguments, ["out"], arguments.encoder, arguments.source)["out"]
    check_table_path(out)
    with warnings.catch_warnings(record=True, action="always", category=CertificateWarning) as old:
        saved = SavedEncoder.load(Path(arguments.encoder).expanduser())
    encoder, certificate = saved.encoder, saved.certificate
    rows = saved.read_rows(arguments.source, **options.given(arguments, OPTIONS))
    kept, signs = options.with_row_numbers(rows.kept, arguments), signs_of_shift(encoder, rows.X)
    write_table(encoded_table(encoder, rows.X, kept), out)

    lines = [*rows.account, f"Wrote {counted(len(rows.X), 'encoded row')} to {out}."]
    lines += [f"Caution: {warning.message}" for warning in old]
    if certificate is None:
        lines.append("This encoder comes without a valid certificate from `fairkit certify`.")
    elif not signs:
        lines += [f"Caution: {text}" for text in certificate.cautions]
        lines += [f"It was certified on earlier rows, not on these: {certificate.claim}"]
        lines += ["It assumes:", *(f"- {text}" for text in certificate.assumptions), coverage(kept)]
    print(wrapped(lines))
    if signs:
        headline = "CAUTION: these rows are unlike those that the encoder was fitted on"
        headline += ", so its certificate says nothing about them." if certificate else "."
        advice = "Check the file's columns, spellings and units, or certify on rows like these."
        print(f"\n{wrapped([headline, *(f'- {sign}' for sign in signs), advice])}")
    if certificate:
        files = shlex.join([arguments.encoder, arguments.source])
        target = " --target COL" * certificate.needs_label
        print("\nWhether the certificate holds for these rows was NOT checked. Given their groups:")
        print(f"    fairkit recheck {files} --sensitive COL{target}")


def signs_of_shift(encoder: CellEncoder, X: pd.DataFrame) -> list[str]:
    """What shows that the rows `X` come from another population than the training rows.

    A few rows cannot show that the cells' shares have moved, but they can show a useless column.
    """
    signs, used, unseen = [], encoder.used_columns_, encoder.unseen_shares(X)
    trained = encoder.cell_counts_.sum(axis=(1, 2))
    for column in (column for column in encoder.columns_ if column.name in used):
        blank = X[column.name].isna()
        where = f"The encoder reads the column {column.name!r}, which"
        if blank.all():
            signs.append(f"{where} is blank in every row.")
        elif blank.mean() > _NOTABLE and not column.has_missing:
            signs.append(f"{where} is blank in {blank.mean():.0%} of rows, and in no training row.")
        elif column.is_category:
            # By Good and Turing, chance makes as many new as training had categories of one row.
            by_chance = len(column.categories) / trained.sum()
            if (share := unseen[column.name]) > min(_NOTABLE + by_chance, _MANY):
                signs.append(f"{where} has new categories in {share:.0%} of rows.")
    counts = np.bincount(encoder.apply(X), minlength=len(trained))
    if share_shift(trained, counts) is not None:
        before, now = trained / trained.sum(), counts / counts.sum()
        cell = np.abs(now - before).argmax()
        was = f"Cell {cell} held {before[cell]:.1%} of the training rows"
        signs.append(f"{was}, and holds {now[cell]:.1%} of these.")
    return signs
