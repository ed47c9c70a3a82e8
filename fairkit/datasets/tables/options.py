"""The options for reading a file, for Python, the command line, configs and the upload box."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any, Literal, NamedTuple

from fairkit.datasets.tables.notation import DATE_ORDERS, DECIMAL_MARKS
from fairkit.support import checks
from fairkit.support.wording import Names

Thresholds = float | Sequence[float] | Mapping[str, float | Sequence[float]]


class Usage(NamedTuple):
    """How an option is typed, and what it is about. One with no `metavar` is a flag."""

    about: Literal["roles", "features", "file"]
    metavar: str | None
    help: str
    several: bool = False
    choices: tuple[str, ...] | None = None


def _option(*usage: Any, **more: Any) -> Any:
    return field(default=None, hash=False, metadata={"usage": Usage(*usage, **more)})


_several = partial(_option, several=True)


@dataclass(frozen=True, kw_only=True)
class ReadingOptions:
    """What a user may say about a file. None is an option that is not given."""

    target: str | None = _option("roles", "COL", "the one column with the yes-or-no label")
    sensitive: Names | None = _several("roles", "COL", "the groups; several columns are combined")
    positive: Any = _option("roles", "LABEL", "the favourable label; all others are merged")
    threshold: Thresholds | None = _several("roles", "[COL=]X", "cut a sensitive number at X")
    person: str | None = _option("roles", "COL", "whose row each is, where people have several")
    categorical: Names | None = _several("roles", "COL", "read as categories")
    numeric: Names | None = _several("features", "COL", "read as numbers")
    dates: Names | None = _several("features", "COL", "read as dates")
    drop: Names | None = _several("features", "COL", "leave out")
    keep: Names | None = _several("file", "COL", "copy into --out; no certificate covers it")
    drop_group: Names | None = _several("roles", "NAME", "leave out this group")
    drop_incomplete: bool | None = _option("roles", None, "leave out rows with no label or group")
    missing: Names | None = _several("file", "TEXT", "one more text for missing")
    decimal: str | None = _option("file", "MARK", "'.' or ',', as in 1,234", choices=DECIMAL_MARKS)
    date_order: str | None = _option("file", "ORDER", "of 01/02/2024", choices=DATE_ORDERS)
    sheet: str | None = _option("file", "NAME", "the sheet of a workbook")
    encoding: str | None = _option("file", "NAME", "of a text file (default: detected)")
    header: bool | None = _option("file", None, "the first row is data; the columns are 1, 2, ...")


OPTIONS: dict[str, Usage] = {each.name: each.metadata["usage"] for each in fields(ReadingOptions)}

FILE_OPTIONS = [name for name, usage in OPTIONS.items() if usage.about == "file"]


def checked(options: Mapping[str, Any], known: Iterable[str] = OPTIONS) -> ReadingOptions:
    """The `options`, if each is among the `known` ones, and has a value that it can take."""
    for name, value in options.items():
        if (choices := OPTIONS[checks.one_of("option", name, known)].choices) and value is not None:
            checks.one_of(name.replace("_", " "), value, choices)
    return ReadingOptions(**options)
