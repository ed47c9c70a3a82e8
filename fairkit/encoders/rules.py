"""A tree's questions and cells in words."""

import numpy as np

from fairkit.encoders.base import Rules
from fairkit.encoders.columns import Column, category_text
from fairkit.encoders.growth import Nodes
from fairkit.encoders.splits import Question

Answer = tuple[Question, bool]


def cell_rules(nodes: Nodes, columns: list[Column]) -> Rules:
    """For each cell, the answers that lead to it, merged into one condition for each column."""
    path: dict[int, list[Answer]] = {0: []}
    for m, (node, question) in enumerate(nodes.splits):
        path[2 * m + 1] = [*path[node], (question, True)]
        path[2 * m + 2] = [*path[node], (question, False)]

    rules = Rules()
    for leaf in nodes.leaves():
        by_column: dict[int, list[Answer]] = {}
        for question, passed in path[leaf]:
            by_column.setdefault(question.column, []).append((question, passed))
        conditions = [condition(columns[j], answers) for j, answers in by_column.items()]
        rules.append("; and ".join(conditions) or "everyone")
    return rules


def condition(column: Column, answers: list[Answer]) -> str:
    """What these answers, all about one column, say together."""
    return _category_set(column, answers) if column.is_category else _interval(column, answers)


def value_text(column: Column, value: float) -> str:
    """One value of a column, as `Column.read` gives it, in words."""
    if column.is_category:
        known = value < len(column.categories)
        return category_text(column.categories[int(value)]) if known else "missing"
    if np.isnan(value):
        return "missing"
    if column.kind == "number":
        return f"{value:.15g}"
    return str(column.write(np.array([value]))[0]).removesuffix(" 00:00:00")


def _interval(column: Column, answers: list[Answer]) -> str:
    # A later question about a column always narrows the interval, so the last of each kind counts.
    limit = {
        passed: value_text(column, question.threshold)
        for question, passed in answers
        if question.threshold is not None
    }
    if True not in limit:
        return f"{column.name} > {limit[False]}" + (" or missing" if column.has_missing else "")
    lower = f"{limit[False]} < " if False in limit else ""
    return f"{lower}{column.name} ≤ {limit[True]}"


def _category_set(column: Column, answers: list[Answer]) -> str:
    known = set(range(len(column.categories) + column.has_missing))
    inside = set(known)
    for question, passed in answers:
        named = set(question.categories)
        inside = inside & named if passed else inside - named

    def names(codes: set[int]) -> list[str]:
        return [value_text(column, code) for code in sorted(codes)]

    if any(passed for _, passed in answers):
        return f"{column.name} is {_either(names(inside))}"
    if len(known - inside) <= len(inside) + 1:
        return f"{column.name} is not {_either(names(known - inside))}"
    return f"{column.name} is {_either([*names(inside), 'unseen in training'])}"


def _either(names: list[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} or {names[-1]}"
