"""`fairkit certify`: fit an encoder on part of a table, and certify it on the rest."""

import argparse
import json
from typing import Any

import fairkit as fk
from fairkit.certificate import METHODS


def add_to(commands: Any) -> None:
    command = commands.add_parser("certify", help="fit a fair encoder and certify it")
    command.add_argument("source", metavar="NAME", help="a data set, such as adult")
    command.add_argument("--max-cells", type=int, default=8, metavar="K")
    command.add_argument("--gamma", type=float, default=0.85, metavar="G")
    command.add_argument("--method", choices=METHODS, default="direct")
    command.add_argument("--seed", type=int, default=0, metavar="N")
    command.add_argument("--json", action="store_true", help="print one JSON object")
    command.set_defaults(handler=certify)


def certify(arguments: argparse.Namespace) -> None:
    data = fk.load(arguments.source)
    split = data.split(seed=arguments.seed)
    tree = fk.FairTree(arguments.max_cells, arguments.gamma)
    tree.fit(split.train.X, split.train.y, sensitive_features=split.train.s)
    certificate = fk.certify(tree, split, method=arguments.method)
    accuracy = tree.score(split.held_out.X, split.held_out.y)
    if arguments.json:
        facts = {
            "bound": certificate.bound,
            "estimate": certificate.estimate,
            "accuracy": accuracy,
            "cells": certificate.n_cells,
            "rows": len(data),
            "held_out_rows": certificate.rows,
        }
        print(json.dumps(facts))
        return
    print(f"{data.name}: {len(data):,} rows, of which {certificate.rows:,} are held out.")
    print(f"Accuracy {accuracy:.3f}\n\n{certificate!r}\n\n{tree.describe()!r}")
