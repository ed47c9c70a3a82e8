"""How lists and problems are put into words, and results into JSON."""

import json
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from fairkit.support.errors import InputError, Option

Names = str | Sequence[str]


def question(problem: str, remedies: Mapping[str, Option | None]) -> InputError:
    """An error that states a `problem`, and then each remedy, with its option if it has one."""
    parts: list[str | Option] = [problem]
    for number, (remedy, option) in enumerate(remedies.items()):
        parts.append(f", or {remedy}" if number else f" {remedy}")
        parts += [" with ", option] if option else []
    return InputError(*parts, ".")


def counted(number: int, thing: str) -> str:
    """A number with its noun: 1 row, 2 rows."""
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def listed(names: Any) -> list[str]:
    """An option that takes one name or several, as a list."""
    if names is None:
        return []
    several = isinstance(names, Iterable) and not isinstance(names, str)
    return [str(name) for name in (names if several else [names])]


def all_of(*steps: Callable[[], Any]) -> list[Any]:
    """The results of `steps`, or one error with all their problems, to be mended in one go."""
    results, problems = [], []
    for step in steps:
        try:
            results.append(step())
        except InputError as error:
            problems.append(("\n", *error.args))
    if problems:
        more = [f"\nThere are {len(problems) - 10:,} more such columns."] if problems[10:] else []
        raise InputError(*[part for problem in problems[:10] for part in problem][1:], *more)
    return results


def json_values(values: Any) -> Any:
    """`values` as strict JSON holds them: whatever is undefined is None."""
    return json.loads(json.dumps(values), parse_constant=lambda _: None)


def wrapped(paragraphs: Iterable[str], indent: str = "    ") -> str:
    """Paragraphs for a terminal, each with its later lines indented."""
    wrapper = textwrap.TextWrapper(
        100, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(map(wrapper.fill, paragraphs))
