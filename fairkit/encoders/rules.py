"""A tree's questions and cells in words.

The words are exact, given two conventions: a missing number counts as larger than any other, and
a category that a condition does not name is not among those that it names. Values are read as
`Column` reads them, whatever their spelling and to 12 digits.
"""

import json
from collections import Counter
from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

import numpy as np

from fairkit.encoders.columns import Column
from fairkit.encoders.growth import Nodes
from fairkit.encoders.headings import Headings
from fairkit.encoders.splits import Question
from fairkit.support.spelling import category_text
from fairkit.support.templating import render

Answer = tuple[Question, bool]
Path = list[Answer]

_SHORT_LIST, _LONG_LIST = 60, 200  # In characters.


class Rules(list[str]):
    """One description for each cell, printed in turn, and then the `note` if there is one.

    It is made from `conditions[cell][rule]`, the conditions that a row must all meet.
    """

    def __init__(self, conditions: list[list[list[str]]], note: str = "") -> None:
        super().__init__("\nor ".join("; and ".join(rule) for rule in cell) for cell in conditions)
        self._conditions, self.note = conditions, note

    def conditions(self) -> list[list[list[str]]]:
        """The conditions of each rule of each cell."""
        return self._conditions

    def __repr__(self) -> str:
        cells = [f"cell {cell}: {rule}".replace("\n", "\n     ") for cell, rule in enumerate(self)]
        return "\n".join([*cells, self.note]).rstrip("\n")

    def _repr_html_(self) -> str:
        return render("rules.html", cells=self._conditions, note=self.note)


class _Condition(NamedTuple):
    """A condition in words. One on categories can also be written as its `start` and a list."""

    text: str
    start: str = ""
    names: str = ""


def cell_rules(nodes: Nodes, columns: list[Column]) -> Rules:
    """For each leaf, the answers that lead to it, merged into one condition for each column."""
    return _worded([[_conditions(path, columns, by_training=True)] for path in paths_of(nodes)])


def merged_rules(nodes: Nodes, columns: list[Column]) -> Rules:
    """For each cell, the rules of its leaves, a line each and joined by "or".

    The cell that would take most words is "everyone else".
    """
    paths, cells, regions = paths_of(nodes), nodes.leaf_cells(), _Regions(nodes, columns)
    sizes = nodes.counts[nodes.leaves()].sum(axis=(1, 2))
    leaves = [regions.of(path) for path in paths]
    by_cell = []
    for cell in range(cells.max() + 1):
        others = [leaves[leaf] for leaf in np.flatnonzero(cells != cell)]
        own = sorted(np.flatnonzero(cells == cell), key=lambda leaf: -sizes[leaf])
        by_cell.append(regions.simplified([paths[leaf] for leaf in own], others))

    if len(by_cell) > 1:
        max(by_cell, key=lambda own: sum(map(len, own))).clear()
    note = missing_note(columns[question.column] for _, question in nodes.splits)
    return _worded([[_conditions(path, columns) for path in own] for own in by_cell], note)


def missing_note(asked: Iterable[Column]) -> str:
    """Where a missing number goes, if the rules leave that unsaid: training showed none."""
    unsaid = any(not column.is_category and not column.has_missing for column in asked)
    return "A missing number counts as larger than any other." if unsaid else ""


def condition(column: Column, answers: Path) -> str:
    """What these answers, all about one column, say together."""
    return _condition(column, answers).text


def value_text(column: Column, value: float, exact: bool = True) -> str:
    """One value of a column, as `Column.read` gives it. Unless `exact`, to 15 digits."""
    if column.is_category:
        known = value < len(column.categories)
        return category_text(column.categories[int(value)]) if known else "missing"
    if np.isnan(value):
        return "missing"
    if column.kind == "number":
        short = f"{value:.15g}"
        return repr(float(value)) if exact and float(short) != value else short
    return str(column.write(np.array([value]))[0]).removesuffix(" 00:00:00")


def category_name(column: Column, code: int) -> str:
    """A category in quotation marks, which set it apart from the words of a rule."""
    text = value_text(column, code)
    return json.dumps(text, ensure_ascii=False) if code < len(column.categories) else text


class _Regions:
    """The rows that give some answers, as the values that they may have in each column.

    A region maps a column to a whole number, with a bit for each value that the tree tells apart.
    """

    def __init__(self, nodes: Nodes, columns: list[Column]) -> None:
        questions = [question for _, question in nodes.splits]
        self._bits: dict[Answer, int] = {}
        for question in questions:
            j = question.column
            values = np.array([*(q.threshold for q in questions if q.column == j), np.nan])
            if columns[j].is_category:
                values = np.arange(len(columns[j].categories) + 2)
            for passed in (True, False):
                inside = question.passes(values) == passed
                self._bits[question, passed] = int.from_bytes(np.packbits(inside).tobytes())

    def of(self, path: Path) -> dict[int, int]:
        region: dict[int, int] = {}
        for answer in path:
            region[answer[0].column] = region.get(answer[0].column, -1) & self._bits[answer]
        return region

    def simplified(self, paths: list[Path], others: list[dict[int, int]]) -> list[Path]:
        """The same rows as `paths` in fewer words, where `others` are all the other leaves.

        An answer can go if the rule, without it, still takes in no row of the other leaves. Then
        a rule can go if another one holds all of its rows.
        """

        def is_clear(path: Path) -> bool:
            region = self.of(path).items()
            return not any(all(bits & leaf.get(j, -1) for j, bits in region) for leaf in others)

        def shortened(path: Path, answer: Answer) -> Path:
            without = [other for other in path if other is not answer]
            return without if is_clear(without) else path

        def holds(wide: Path, narrow: Path) -> bool:
            return self.of([*wide, *narrow]) == self.of(narrow)

        rules: list[Path] = []
        for path in paths:
            if not any(holds(rule, path) for rule in rules):
                short = reduce(shortened, path, path)
                rules = [*(rule for rule in rules if not holds(short, rule)), short]
        return rules


def paths_of(nodes: Nodes) -> list[Path]:
    """For each leaf, the answers that lead to it."""
    path: dict[int, Path] = {0: []}
    for m, (node, question) in enumerate(nodes.splits):
        path[2 * m + 1] = [*path[node], (question, True)]
        path[2 * m + 2] = [*path[node], (question, False)]
    return [path[leaf] for leaf in nodes.leaves()]


def _worded(conditions: list[list[list[_Condition]]], note: str = "") -> Rules:
    """Join the conditions of each cell's rules. A long list that recurs is printed only once."""
    uses = Counter(c.names for cell in conditions for rule in cell for c in rule)
    numbers: dict[str, int] = {}

    def words(condition: _Condition) -> str:
        names = condition.names
        if uses[names] == 1 or len(names) <= _SHORT_LIST:
            return condition.text
        members = "" if names in numbers else f" ({names})"
        return f"{condition.start} list {numbers.setdefault(names, len(numbers) + 1)}{members}"

    cells = [[[*map(words, rule)] or ["everyone"] for rule in cell] for cell in conditions]
    return Rules([rules or [["everyone else"]] for rules in cells], note)


def _conditions(path: Path, columns: list[Column], by_training: bool = False) -> list[_Condition]:
    """A condition for each column. A very long list stays apart, so that it can recur."""
    about: dict[tuple[int, Question | None], Path] = {}
    for question, passed in path:
        is_long = len(_names(columns[question.column], question.categories)) > _LONG_LIST
        topic = (question.column, question if is_long else None)
        about.setdefault(topic, []).append((question, passed))
    return [_condition(columns[j], answers, by_training) for (j, _), answers in about.items()]


def _condition(column: Column, answers: Path, by_training: bool = False) -> _Condition:
    """With `by_training` it may name the other categories that training showed, if that is shorter.

    Whoever applies such a rule has to know which categories those were.
    """
    if not column.is_category:
        return _Condition(interval(column, answers))
    named = [set(question.categories) for question, passed in answers if passed]
    barred = {code for question, passed in answers if not passed for code in question.categories}
    codes = set.intersection(*named) - barred if named else barred
    verb, names = "starts with" if isinstance(column, Headings) else "is", _names(column, codes)
    start = f"{column.name} {verb} {'one' if named else 'none'} of"
    text = f"{column.name} {verb} {_names(column, codes, ' or ')}" if named else f"{start} {names}"
    if not named and len(codes) == 1 and verb == "is":
        text = f"{column.name} is not {names}"

    known = set(range(len(column.categories) + column.has_missing))
    if by_training and (others := _names(column, known - codes)):
        turned = "any value seen in training but {}" if named else "{} or unseen in training"
        if len(turned) + len(others) < len(names):
            return _Condition(f"{column.name} is {turned.format(others)}")
    return _Condition(text, start, names)


def interval(column: Column, answers: Path, exact: bool = True) -> str:
    """What these answers about a column of numbers say together."""
    # A later question about a column always narrows the interval, so the last of each kind counts.
    limit = {
        passed: value_text(column, question.threshold, exact)
        for question, passed in answers
        if question.threshold is not None
    }
    if True not in limit:
        return f"{column.name} > {limit[False]}" + (" or missing" if column.has_missing else "")
    lower = f"{limit[False]} < " if False in limit else ""
    return f"{lower}{column.name} ≤ {limit[True]}"


def _names(column: Column, codes: Iterable[int], last: str = ", ") -> str:
    names = [category_name(column, code) for code in sorted(codes)]
    return last.join([", ".join(names[:-1]), names[-1]]) if len(names) > 1 else "".join(names)
