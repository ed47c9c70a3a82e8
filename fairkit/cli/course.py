"""`fairkit lab` and `fairkit progress`: taking the course."""

import argparse
import sys
from pathlib import Path
from typing import Any

from fairkit.cli.options import new_command
from fairkit.support import checks
from fairkit.support.errors import InputError
from fairkit.support.paths import ROOT

_FOLDER_HELP = "your copy of the course (default: this checkout, or ./fairkit-course)"


def add_to(commands: Any) -> None:
    add = new_command(commands, lab).add_argument
    add("folder", nargs="?", metavar="DIR", help=_FOLDER_HELP)
    add("--port", type=int, help="the port to try first (default: 8888)")
    add("--no-browser", action="store_true", help="only print the address")
    add("--copy-only", action="store_true", help="copy the course, and stop")
    add("--update", action="store_true", help="replace outdated files; yours stay as NAME-mine")

    add = new_command(commands, progress).add_argument
    add("folder", nargs="?", metavar="DIR", help=_FOLDER_HELP)


def lab(arguments: argparse.Namespace) -> None:
    """Open the course in JupyterLab.

    Files that DIR lacks are copied there first; without --update, none is replaced.
    """
    from fairkit.course.tools.lab import course_folder, open_lab

    if arguments.port is not None:
        checks.whole_number("--port", arguments.port, high=65_535)
    folder = course_folder(arguments.folder)
    if folder == ROOT:
        print(f"The course is in {folder}, which fairkit itself runs from: it is up to date.")
    else:
        _copy_course(folder, arguments.update)
    sys.stdout.flush()
    if not arguments.copy_only:
        open_lab(folder, arguments.port, browser=not arguments.no_browser)


def _copy_course(folder: Path, update: bool) -> None:
    from fairkit.course.tools.copies import Copy

    copy = Copy(folder)
    added, outdated = copy.add_missing(), copy.outdated()
    kept = copy.update() if update else []
    updated = len(outdated) if update else 0
    print(f"The course is in {folder}. Files added: {len(added)}; updated: {updated}.")
    for path in kept:
        print(f"Your work is kept in {path.relative_to(folder)}")
    if outdated and not update:
        print(
            f"\nYour copy is older than the installed course. Outdated files: {len(outdated)}.\n"
            f'Run `fairkit lab "{folder}" --update` to get the new ones, with their corrections.\n'
            "Your passes are kept, and so is each file that you have changed.\n"
        )


def progress(arguments: argparse.Namespace) -> None:
    """Show which exercises you have passed."""
    from fairkit.course.grading import progress as record
    from fairkit.course.tools.lab import course_folder

    folder = course_folder(arguments.folder)
    notebooks = folder / "notebooks" if (folder / "notebooks").is_dir() else folder
    if not any(notebooks.glob("*.ipynb")):
        raise InputError(f"There is no course in {folder}. Name the folder that you work in.")
    table = record.progress(notebooks)
    width = max(map(len, table.index))
    for title, passed, total, exercise in table.itertuples():
        to_do = f"   next: {exercise}" if passed and exercise else ""
        print(f"{title:<{width}}  {passed} of {total}{to_do}")
    print(f"\n{table['passed'].sum()} of {table['of'].sum()} exercises passed.")
