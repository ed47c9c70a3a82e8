"""What the commands share: how one is declared, the options of a file, and writing outputs."""

import argparse
import json
import os
import tempfile
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pandas as pd

from fairkit.datasets import LOADERS, Dataset, load
from fairkit.datasets.tables import FileDataset, column_names, read_table
from fairkit.datasets.tables.options import OPTIONS
from fairkit.datasets.tables.reading import read_roles
from fairkit.datasets.tables.writing import SUFFIXES
from fairkit.support import checks
from fairkit.support.errors import InputError
from fairkit.support.paths import written_whole
from fairkit.support.wording import json_values

# For a flag, which is None unless it is typed.
FLAG: dict[str, Any] = {"action": "store_true", "default": None}
_FORMATS = "a CSV, TSV, Excel or Parquet file"


def new_command(commands: Any, handler: Callable[..., int | None], usage: str | None = None) -> Any:
    """The parser of the command that `handler` carries out, which has its name and its help."""
    text, usage = handler.__doc__ or "", usage and f"%(prog)s {usage} [options]"
    summary = text.partition("\n")[0]
    command = commands.add_parser(handler.__name__, help=summary, description=text, usage=usage)
    command.set_defaults(handler=handler)
    return command


def add_source(command: Any, *about: str) -> Any:
    """Add the table, and those of its `OPTIONS` that are about these things. Give their group."""
    if "features" in about:  # A command that fits an encoder can take a named data set too.
        named = f"{_FORMATS}, or one of: {', '.join(LOADERS)}"
        command.add_argument("source", metavar="NAME_OR_FILE", help=named)
    else:
        command.add_argument("source", metavar="FILE", help=_FORMATS)
    add = (group := command.add_argument_group("the table")).add_argument
    for name, usage in OPTIONS.items():
        if usage.metavar is None:
            how: dict[str, Any] = {"action": "store_const", "const": name != "header"}
        else:  # A second --target must not silently replace the first.
            action = "append" if usage.several or name == "target" else "store"
            how = {"action": action, "metavar": usage.metavar, "choices": usage.choices}
        if usage.about in about:
            add(_flag(name), dest=name, help=usage.help, **how)
    if "roles" in about:
        add("--assume-independent", **FLAG, help="rows that look alike are different people")
    return group


def read_source(arguments: argparse.Namespace) -> Dataset:
    """The named data set, or the file, on which an encoder is to be fitted."""
    source, sensitive = arguments.source, arguments.sensitive or []
    if source not in LOADERS:
        path = Path(source).expanduser()
        if not path.exists() and not path.suffix and len(path.parts) == 1:
            checks.one_of("data set or file", source, LOADERS)
        return read_table(path, tasks=vars(arguments).get("task"), **reading_arguments(arguments))
    of_files = [name for name in (*OPTIONS, "task", "row_numbers") if name != "sensitive"]
    refuse(arguments, of_files, f"with the data set {source}, only with a file")
    if len(sensitive) > 1:
        raise InputError(f"The data set {source} takes one --sensitive column.")
    return load(source, sensitive=sensitive[0].lower()) if sensitive else load(source)


def read_people(arguments: argparse.Namespace, outputs: dict[str, str]) -> FileDataset:
    """The file's groups, its `outputs` as in `read_roles`, and its labels if a target is named."""
    roles = reading_arguments(arguments, needs_target=False)
    return read_roles(arguments.source, outputs=outputs, **roles)


def reading_arguments(arguments: argparse.Namespace, needs_target: bool = True) -> dict[str, Any]:
    """The reading options that were typed, as `read_table` takes them. `target` may be None."""
    target, *others = arguments.target or [None]
    if not arguments.sensitive or (needs_target and target is None):
        path = Path(arguments.source)
        names = column_names(path, **given(arguments, ["sheet", "encoding", "header"]))
        label = "the label, --target COL, and the one with " * needs_target
        raise InputError(
            f"Name the column with {label}the groups, --sensitive COL. The columns of {path.name} "
            f"are {checks.listing(names, most=40)}."
        )
    if others:
        more = " Name further labels with --task." if "task" in arguments else ""
        raise InputError(f"Give --target once: there is one main label.{more}")
    cuts = _thresholds(arguments.threshold or [])
    return given(arguments, OPTIONS) | {"target": target, "threshold": cuts}


def _thresholds(typed: list[str]) -> Any:
    """The values of --threshold, as `read_table` takes them."""
    cuts: dict[str, list[float]] = {}
    for text in typed:
        column, _, number = text.rpartition("=")
        try:
            cuts.setdefault(column, []).append(float(number))
        except ValueError:
            raise InputError(
                f"--threshold takes a number with a decimal point, as in 25 or age=25.5, not "
                f"{text!r}. For several cuts, give it several times."
            ) from None
    if "" in cuts and len(cuts) > 1:
        raise InputError("Name the column in every --threshold, or in none.")
    return cuts.get("", cuts or None)


def add_table_options(group: Any, required: bool) -> None:
    """The options of the encoded table."""
    formats = ", ".join(SUFFIXES)
    add = group.add_argument
    add("--out", metavar="FILE", required=required, help=f"write the encoded table ({formats})")
    add("--row-numbers", **FLAG, help="add each row's number to --out; it is not covered")


def given(arguments: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    """Those of the options `names` that the user typed."""
    return {name: value for name in names if (value := vars(arguments).get(name)) is not None}


def refuse(arguments: argparse.Namespace, names: Iterable[str], reason: str) -> None:
    """An error if any of the options `names` was typed."""
    if flags := [_flag(name) for name in given(arguments, names)]:
        raise InputError(f"{' and '.join(flags)} cannot be used {reason}.")


def _flag(name: str) -> str:
    return "--no-header" if name == "header" else f"--{name.replace('_', '-')}"


def with_row_numbers(kept: pd.DataFrame, arguments: argparse.Namespace) -> pd.DataFrame:
    """The columns to copy into the encoded table. `kept` is indexed by row number."""
    if not arguments.row_numbers:
        return kept
    return kept.reset_index(names="row in file" if "row" in kept else "row")


def output_paths(
    arguments: argparse.Namespace, names: Iterable[str], *inputs: str
) -> dict[str, Path]:
    """The paths that these options name, once it is clear that each can be written safely."""
    taken = {f"the input {path}": Path(path).expanduser() for path in inputs}
    paths = {name: Path(path).expanduser() for name, path in given(arguments, names).items()}
    for name, path in paths.items():
        for what, other in taken.items():
            if _same_file(path, other):
                raise InputError(f"--{name} {path} would overwrite {what}. Choose another name.")
        if path.exists() and not path.is_file():
            raise InputError(f"--{name} {path} is a folder or a device. Give the name of a file.")
        try:
            tempfile.TemporaryFile(dir=path.resolve().parent).close()
        except OSError as error:
            raise InputError(
                f"--{name} {path}: cannot write in the folder {path.parent} ({error.strerror}). "
                "Create it, or choose another."
            ) from None
        taken[f"the file of --{name}"] = path
    return paths


def _same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return os.path.normcase(one.resolve()) == os.path.normcase(other.resolve())


def write_all(paths: Mapping[str, Path], writers: Mapping[str, Callable[[Path], None]]) -> None:
    """Write every output as a draft first, so that a failure leaves none of them behind."""
    with ExitStack() as drafts:
        for name, path in paths.items():
            writers[name](drafts.enter_context(written_whole(path)))


def print_json(**values: Any) -> None:
    """Print one object of strict JSON."""
    print(json.dumps(json_values(values)))
