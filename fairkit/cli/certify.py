"""`fairkit certify`: fit an encoder on part of a table, and certify it on the rest."""

import argparse
import re
import sys
from typing import Any

from fairkit import report
from fairkit.certificate import METHODS
from fairkit.certificate.targets import FLOORS
from fairkit.cli import options
from fairkit.datasets import LOADERS
from fairkit.datasets.tables import FileDataset, write_table
from fairkit.datasets.tables.writing import check_table_path
from fairkit.metrics import METRICS
from fairkit.report.table import HELD_OUT, coverage
from fairkit.support import checks
from fairkit.support.errors import InputError
from fairkit.support.wording import wrapped
from fairkit.tuning.kinds import offered

_OF_AUDIT = ("encoder", "metric", "method", "epsilon", "seed", "assume_independent")
_OF_ENCODER = ("max_cells", "gamma", "training_gap", "max_leaves", "min_cell_size", "candidates")
_MAX_CELLS = "the most cells (rules: 4, or 2 with a target; balanced: 16; others: 8, or searched)"
_TERMS = (
    "The encoder puts each person in one of a few cells, and a model sees only the cell. The AUC "
    "says how well people are ranked by their label: 0.5 is a coin toss, and 1 is perfect."
)
_ENCODER = "default: rules; balanced with --task, tree with --gamma"
_TRAINING_GAP = "to aim at, for rules (0.02), score and balanced (0.03)"
_TASK = "one more yes-or-no label, which the cells should predict too; it is no feature"
_FLOOR = f"a floor for the encoder's own decisions in every group, on: {', '.join(FLOORS)}"


def add_to(commands: Any) -> None:
    command = options.new_command(commands, certify, "NAME_OR_FILE [--target COL --sensitive COL]")
    add = options.add_source(command, "roles", "features", "file").add_argument
    add("--task", action="append", metavar="COL", help=_TASK)

    add = command.add_argument_group("targets: search for the best that meets all").add_argument
    add("--max-bound", type=float, metavar="T", help="the largest gap of any model on the cells")
    add("--min-ratio", type=float, metavar="R", help="its least ratio of selection rates, as 0.8")
    add("--at-least", action="append", metavar="NAME=X", help=_FLOOR)

    add = command.add_argument_group("the encoder and its certificate").add_argument
    add("--metric", type=_name, metavar="M", help=f"{', '.join(METRICS)} (default: the first)")
    add("--encoder", choices=offered(), help=_ENCODER)
    add("--epsilon", type=float, metavar="E", help="the chance of a wrong bound (default: 0.05)")
    add("--seed", type=int, metavar="N", help="of the random split and the search (default: 0)")
    add("--method", choices=METHODS, help="the certificate (default: exact, the tightest)")
    add("--max-cells", type=int, metavar="K", help=_MAX_CELLS)

    add = command.add_argument_group("without a target").add_argument
    add("--gamma", type=float, metavar="G", help="for tree and score: fairness, 0 to 1 (0.85)")
    add("--training-gap", type=float, metavar="D", help=_TRAINING_GAP)
    add("--max-leaves", type=int, metavar="L", help="for rules: the most rules (32)")
    add("--min-cell-size", type=int, metavar="N", help="the fewest training rows in a cell (100)")
    add("--candidates", type=int, metavar="M", help="how many runs you choose from (1)")

    add = (outputs := command.add_argument_group("outputs")).add_argument
    options.add_table_options(outputs, required=False)
    add("--mark-held-out", **options.FLAG, help="mark in --out the rows that were held out")
    add("--save", metavar="FILE", help="write the encoder as JSON, for `encode`")
    add("--report", metavar="FILE", help="write a one-page HTML report")
    add("--json", action="store_true", help="print one JSON object in place of text")


def certify(arguments: argparse.Namespace) -> None:
    """Fit a fair encoder on part of a table, and certify it on the rest.

    An option that takes COL takes several as a,b or by being repeated.
    """
    inputs = [] if arguments.source in LOADERS else [arguments.source]
    paths = options.output_paths(arguments, ["out", "save", "report"], *inputs)
    if "out" in paths:
        check_table_path(paths["out"])
    else:
        added = ["keep", "row_numbers", "mark_held_out"]
        options.refuse(arguments, added, "without --out: they add to the encoded table")
    settings = options.given(arguments, ["max_bound", "min_ratio", *_OF_AUDIT, *_OF_ENCODER])
    settings["at_least"] = _floors(arguments.at_least or [])

    data = options.read_source(arguments)
    if "out" in paths:
        check_table_path(paths["out"], len(data.everybody()))
    result = report.audit(data, progress=sys.stderr.isatty(), **settings)

    kept, marked = None, bool(arguments.mark_held_out)
    if isinstance(data, FileDataset):
        kept = options.with_row_numbers(data.all_kept, arguments)
    writers = {
        "out": lambda to: write_table(result.table(kept, marked), to),
        "save": result.save,
        "report": lambda to: report.write_report(result, to),
    }
    options.write_all(paths, writers)
    if arguments.json:
        options.print_json(**result.record(), written={name: str(paths[name]) for name in paths})
        return
    verdict, _, details = repr(result).partition("\n\n")
    print(verdict, "", wrapped([_TERMS], indent=""), details, sep="\n")
    what = {"out": "the encoded table", "save": "the encoder", "report": "the report"}
    lines = [f"Wrote {what[name]} to {path}." for name, path in paths.items()]
    if "out" in paths:
        lines[0] += f" {coverage([*([] if kept is None else kept), *[HELD_OUT] * marked])}"
    if lines:
        print(f"\n{wrapped(lines)}")


def _name(typed: str) -> str:
    return typed.strip().lower().replace("-", "_")


def _floors(typed: list[str]) -> dict[str, float]:
    """The values of --at-least, as `tune` takes them."""
    floors: dict[str, float] = {}
    for text in (part for each in typed for part in re.split(r",(?!\d)", each)):
        name, _, number = text.partition("=")
        try:
            floor = float(number)
        except ValueError:
            raise InputError(
                "--at-least takes a name and a share, as in selection_rate=0.25, not "
                f"{text!r}. The names are {', '.join(FLOORS)}."
            ) from None
        name = checks.one_of("floor", _name(name), FLOORS)
        if floors.setdefault(name, checks.fraction(name, floor)) != floor:
            raise InputError(f"--at-least gives {name} two floors. Keep one.")
    return floors
