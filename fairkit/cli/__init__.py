"""The `fairkit` command.

Each module here has an `add_to(commands)` that registers its sub-parsers. A sub-parser sets the
default `handler`: a function of the parsed arguments that returns an exit status, or None for 0.
"""

import argparse
import io
import sys
from collections.abc import Sequence

from fairkit.cli import certify, run

BAD_INPUT, INTERRUPTED = 2, 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A Windows code page has no "≤".
    arguments = parser().parse_args(argv)
    try:
        return arguments.handler(arguments) or 0
    except ValueError as error:
        print(error, file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED


def parser() -> argparse.ArgumentParser:
    """The parser of every command."""
    top = argparse.ArgumentParser(
        prog="fairkit", description="Fair machine learning with guarantees."
    )
    commands = top.add_subparsers(title="commands", metavar="COMMAND", required=True)
    certify.add_to(commands)
    run.add_to(commands)
    return top
