"""`fairkit measure`: each group's rates, for decisions that were already made."""

import argparse
from typing import Any

from fairkit.certificate import check_independent
from fairkit.checking.measuring import Measurement
from fairkit.cli import options
from fairkit.datasets import Dataset, inputs
from fairkit.support import checks
from fairkit.support.errors import InputError
from fairkit.support.spelling import folded
from fairkit.support.wording import wrapped

_FAVOURABLE = "the favourable decision, which stands for the positive label; repeat it for several"


def add_to(commands: Any) -> None:
    usage = "FILE --sensitive COL --decision COL [--target COL]"
    command = options.new_command(commands, measure, usage)
    add = options.add_source(command, "roles", "file").add_argument
    add("--decision", action="append", metavar="COL", required=True, help="the decisions")
    add("--positive-decision", action="append", metavar="VALUE", help=_FAVOURABLE)
    add("--score", metavar="COL", help="numbers, for the AUC and the calibration")
    add = command.add_argument_group("output").add_argument
    add("--report", metavar="FILE", help="write an HTML page")
    add("--epsilon", type=float, default=0.05, metavar="E", help="0.05 gives 95%% intervals")
    add("--json", action="store_true", help="print one JSON object in place of text")


def measure(arguments: argparse.Namespace) -> None:
    """Show each group's rates, for decisions that were already made.

    They are judged by the four-fifths rule. With the true labels, their errors are compared too.
    Nothing is fitted.
    """
    epsilon, labelled = checks.fraction("epsilon", arguments.epsilon), bool(arguments.target)
    if len(arguments.decision) > 1:
        raise InputError("Give --decision once: run the command again for another column.")
    if arguments.score and not labelled:
        raise InputError("A score is judged against the true label. Name it with --target COL.")
    paths = options.output_paths(arguments, ["report"], arguments.source)
    outputs = {"decision": arguments.decision[0], **options.given(arguments, ["score"])}
    data = options.read_people(arguments, outputs)
    positive = _positive_decisions(data.everybody(), labelled, arguments.positive_decision)
    if not arguments.assume_independent:  # The intervals need that, as a certificate does.
        check_independent(data)
    rows = data.everybody().one_row_per_person()
    decisions, score = rows.X.iloc[:, 0], rows.X.iloc[:, 1] if arguments.score else None
    truth = rows.y.isin([data.positive]).astype(float).where(rows.y.notna()) if labelled else None
    decision = " or ".join(positive) or "that is favourable"
    label = str(data.positive) if labelled else decision
    result = Measurement(rows.s, decisions.isin(positive), truth, score, decision, label, epsilon)

    which = f"decision for the label {data.positive}" if labelled else "favourable decision"
    reading = [
        *data.account,
        f"In {decisions.name!r}, the {which} is {checks.listing(positive) or 'given to nobody'}.",
        *(["The rows are assumed to be different people."] if arguments.assume_independent else []),
    ]
    page = {"report": lambda to: to.write_text(result.page(data.name, reading), encoding="utf-8")}
    options.write_all(paths, page)
    if arguments.json:
        read = {"positive_decisions": positive, "reading": reading, "warnings": data.cautions}
        options.print_json(**result.record(), **read)
    else:
        written = [f"Wrote the report to {path}." for path in paths.values()]
        print(f"{result}\n\n{wrapped(reading + written)}")


def _positive_decisions(data: Dataset, labelled: bool, named: list[str] | None) -> list[str]:
    """The values of the decision column that are favourable, or stand for the positive label."""
    column = data.X.iloc[:, 0]
    values = {folded(value): str(value) for value in inputs.distinct(column)}
    holds = f"The decision column {column.name!r} holds {checks.listing(values.values())}"
    labels, positive = [folded(label) for label in data.labels], folded(data.positive)
    if named:
        if absent := [value for value in named if folded(value) not in values]:
            raise InputError(f"{holds}, and not {absent[0]!r}. Correct --positive-decision.")
        return [value for key, value in values.items() if key in map(folded, named)]
    if labelled and values.keys() <= set(labels):
        return [values[positive]] if positive in values else []
    # Pairs such as 0/1 and no/yes match each other, unless the user has turned the labels round.
    obvious = inputs.positive_of(list(values))
    if obvious is not None and (not labelled or inputs.positive_of(labels) == positive):
        return [values[obvious]]
    if not labelled and len(values) == 1:
        return []
    which = "Say which is the favourable one"
    if labelled:
        holds += f", and the labels are {checks.listing(data.labels)}"
        which = f"Say which decision stands for the label {data.positive}"
    raise InputError(
        f"{holds}. {which} with --positive-decision VALUE, repeated if need be. Scores must first "
        "be turned into decisions."
    )
