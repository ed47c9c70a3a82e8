"""`fairkit run`: an experiment from its YAML file to tables and figures."""

import argparse
from typing import Any

from fairkit.cli.options import new_command


def add_to(commands: Any) -> None:
    command = new_command(commands, run)
    command.add_argument("config", metavar="CONFIG.yaml")
    command.add_argument("--out", metavar="DIR", help="for the results (default: runs/CONFIG)")
    add = command.add_mutually_exclusive_group().add_argument
    add("--jobs", type=int, default=1, metavar="N", help="processes to use (default: 1)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def run(arguments: argparse.Namespace) -> None:
    """Run the experiment in a YAML file.

    The same command resumes a stopped run.
    """
    from fairkit.experiments import runner

    results = runner.run(arguments.config, arguments.out, arguments.jobs, arguments.scheduler)
    print(results.summary.to_string(index=False, float_format="{:.4g}".format))
    print(f"\nResults: {results.folder}")

    from fairkit.plots.results import save_figures

    for path in save_figures(results):
        print(f"Figure: {path}")
