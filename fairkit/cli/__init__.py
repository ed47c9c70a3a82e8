"""The `fairkit` command.

Each module here has an `add_to(commands)` that registers its commands. A command is a function of
the parsed arguments that returns an exit status, or None for 0. Its docstring is its help.
"""

import argparse
import codecs
import io
import os
import sys
from collections.abc import Sequence

from fairkit.cli import certify, course, doctor, encode, measure, recheck, run, teaching
from fairkit.support.errors import InputError

BAD_INPUT, INTERRUPTED = 2, 130
_SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "−": "-"})


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    codecs.register_error("in_ascii", _in_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="in_ascii")
    arguments = parser().parse_args(argv)
    try:
        status = arguments.handler(arguments) or 0
        sys.stdout.flush()
        return status
    except InputError as error:
        print(error.for_command_line(), file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:  # a full disk, or an output that is open in Excel
        print(f"{error}. Mend that, and run the command again.", file=sys.stderr)
        return BAD_INPUT


def parser() -> argparse.ArgumentParser:
    """The parser of every command."""
    top = argparse.ArgumentParser("fairkit", description="Fair machine learning with guarantees.")
    commands = top.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (course, teaching, doctor, certify, encode, measure, recheck, run):
        module.add_to(commands)
    return top


def _in_ascii(error: UnicodeError) -> tuple[str, int]:
    """What to print for characters that a Windows code page lacks."""
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_SIGNS)
    return text.encode("ascii", "backslashreplace").decode("ascii"), error.end
