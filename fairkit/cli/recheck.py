"""`fairkit recheck`: whether a saved encoder still meets its targets on new rows."""

import argparse
import copy
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import pandas as pd

from fairkit import checking
from fairkit.checking.rechecking import promised
from fairkit.cli import options
from fairkit.cli.encode import signs_of_shift
from fairkit.datasets.tables import column_names, read_rows
from fairkit.datasets.tables.options import FILE_OPTIONS
from fairkit.storage import SavedEncoder
from fairkit.support.errors import InputError
from fairkit.support.spelling import folded
from fairkit.support.wording import wrapped

BROKEN = 1


def add_to(commands: Any) -> None:
    usage = "ENCODER.json FILE --sensitive COL [--target COL]"
    command = options.new_command(commands, recheck, usage)
    command.add_argument("encoder", metavar="ENCODER.json", help="from `fairkit certify --save`")
    options.add_source(command, "roles", "file")
    add = command.add_argument_group("the verdict").add_argument
    add("--epsilon", type=float, metavar="E", help="its chance of being wrong (default: as saved)")
    add("--checks", type=int, default=1, metavar="N", help="how many checks share that chance")
    add("--json", action="store_true", help="print one JSON object in place of text")


def recheck(arguments: argparse.Namespace) -> int:
    """Test on new rows whether a saved encoder's certificate still holds.

    It says "holds", "broken" or "undecided" of the saved metric and targets. Only "broken" exits
    with 1. The table needs new people, with their groups.
    """
    saved = SavedEncoder.load(Path(arguments.encoder).expanduser())
    encoder, (old, wanted) = saved.encoder, promised(saved)
    labelled, labels = old.needs_label, pd.Series(encoder.classes_).tolist()
    if labelled and not arguments.target:
        raise InputError(
            f"The certificate ({old.metric}; {', '.join(wanted)}) depends on each person's true "
            "label. Name that column with --target COL."
        )
    if not labelled:
        arguments.target = arguments.positive = None
    # With --positive, the file may have other words for the labels than training had.
    renamed, positive = arguments.positive, labels[-1] if old.positive is None else old.positive
    if labelled and not renamed:
        arguments.positive = positive
    people = options.read_people(arguments, {})

    # Read every feature that the file has: the unused ones help to recognise the training rows.
    of_file = options.given(arguments, FILE_OPTIONS)
    names = column_names(arguments.source, **of_file)
    present = [c.name for c in encoder.columns_ if folded(c.name) in map(folded, names)]
    columns, used = (encoder.columns_, saved.file_format), [*encoder.used_columns_, *present]
    rows = read_rows(arguments.source, *columns, used=used, **of_file)

    # The first reading may have left rows out. It numbers the rest as `certify` does, by which the
    # training rows are known, and keeps the other columns for signs of repeats.
    data = copy.copy(people.everybody())
    X = rows.X.iloc[rows.kept.index.get_indexer(people.all_kept.index[data.X.index])]
    others = data.X.loc[:, ~data.X.columns.map(folded).isin(X.columns.map(folded))]
    data.X = pd.concat([X.set_axis(data.X.index), others], axis=1)
    if renamed:
        words = {True: positive, False: next(label for label in labels if label != positive)}
        data.y = (data.y == people.positive).map(words).where(data.y.notna())
    settings = options.given(arguments, ["epsilon", "checks", "assume_independent"])
    result = checking.recheck(saved, data, **settings)
    # A faulty export can put everybody in one cell, which has no gap.
    result = replace(result, cautions=(*result.cautions, *signs_of_shift(encoder, X)))

    reading = list(dict.fromkeys(people.account + rows.account[1:]))  # One count of rows will do.
    if arguments.json:
        new = result.certificate
        options.print_json(
            verdict=result.verdict,
            targets=[asdict(each) | {"verdict": each.verdict} for each in result.findings],
            rows_needed=result.rows_needed,
            **{key: getattr(new, key) for key in ("metric", "rows", "epsilon")},
            selection_rates={str(group): x for group, x in result.selection_rates.items()},
            checks=new.candidates,
            warnings=result.cautions,
            assumptions=result.assumptions,
            reading=reading,
        )
    else:
        print(f"{result!r}\n\n{wrapped(reading)}")
    return BROKEN if result.verdict == "broken" else 0
