"""Does a certified encoder still meet its targets, on new rows with their groups?"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fairkit import metrics
from fairkit.certificate import Certificate, check_independent, statement, targets
from fairkit.checking.findings import Finding, finding
from fairkit.datasets import Dataset, inputs
from fairkit.datasets.fingerprint import Fingerprint, has_repeats
from fairkit.storage import SavedEncoder
from fairkit.support.checks import fraction, listing, whole_number
from fairkit.support.errors import InputError, Option
from fairkit.support.spelling import category_finder
from fairkit.support.wording import wrapped
from fairkit.tuning.scoring import accepted_cells
from fairkit.tuning.verdict import Result

_VERDICTS = {
    "holds": "HOLDS. With {} confidence, the encoder meets every target for people like these.",
    "broken": "BROKEN. With {} confidence, the encoder misses a target for people like these. Stop "
    "relying on its certificate, and fit and certify a new one on recent rows.",
    "undecided": "UNDECIDED. With {} confidence, these rows show neither that the encoder meets "
    "every target, nor that it misses one. This is no pass.",
}
_FRESH = "A recheck needs people who had no part in making or certifying the encoder."


@dataclass(frozen=True, repr=False, eq=False)
class Recheck:
    """What new rows say about a certified encoder. Printed, it explains itself.

    Parameters
    ----------
    findings : tuple of Finding
        For each target, the gap first: its `name`, `target` and `verdict`, the `estimate`, and the
        limits `low` and `high` on the true value.
    certificate : Certificate
        That of the new rows. Its `candidates` is the number of checks that share ε.
    cautions, assumptions : tuple of str
        What the verdict leaves unsaid, and what it rests on.
    selection_rates : Series
        The share of each group that the encoder's own decisions accept.

    Examples
    --------
    >>> import fairkit as fk
    >>> from fairkit.report import audit
    >>> split = fk.load("adult").split()
    >>> checked = fk.recheck(audit(split.train.sample(3000), gamma=0.9), split.held_out)
    >>> [each.name for each in checked.findings], checked.certificate.rows
    (['max_bound'], 18071)
    """

    findings: tuple[Finding, ...]
    certificate: Certificate
    cautions: tuple[str, ...]
    assumptions: tuple[str, ...]
    selection_rates: pd.Series

    @property
    def verdict(self) -> str:
        """It "holds" if every target does, is "broken" if any is, and is otherwise "undecided"."""
        found = {each.verdict for each in self.findings}
        return next(word for word in ("broken", "undecided", "holds") if word in found)

    @property
    def rows_needed(self) -> int | None:
        """If undecided, about how many new rows would decide. None if no likely number would."""
        left = [each for each in self.findings if each.verdict == "undecided"]
        needed = [each.rows_needed or math.inf for each in left]
        # One broken target decides, and otherwise all must hold.
        missed = [n for n, each in zip(needed, left, strict=True) if not each.meets(each.estimate)]
        rows = min([max(needed, default=math.inf), *missed])
        return None if self.verdict != "undecided" or rows == math.inf else int(rows)

    @property
    def headline(self) -> str:
        """The verdict in words."""
        new = self.certificate
        text = _VERDICTS[self.verdict].format(f"{100 * (1 - new.epsilon):.12g}%")
        if self.rows_needed:
            text += f" At these rates, about {self.rows_needed:,} rows in all should decide."
        elif self.verdict == "undecided":
            text += " At these rates no number of rows would decide, though the rates may change."
        return text

    def __repr__(self) -> str:
        new, metric = self.certificate, metrics.named(self.certificate.metric)
        counted = (
            f"{metric.title}, on {new.rows:,} new {'people' if new.per_person else 'rows'} of the "
            f"groups {listing(new.groups, 20)}{metric.among.format(positive=new.positive)}:"
        )
        repeats = (
            f"A check is wrong with a chance of at most {new.epsilon / new.candidates:.3g}, and "
            "those chances add up, also if you look again at a growing file. For a total of "
            f"{new.epsilon:g} over four planned checks, give each {Option('checks', 4)}. With no "
            "last one, give the n-th check n × (n + 1): 2, 6, 12, and so on."
        )
        known = self.selection_rates.dropna()
        rates = ", ".join(f"{x:.1%} of {group}" for group, x in known.items())
        parts = [
            [self.headline],
            [counted, *(f"- {each}" for each in self.findings)],
            [f"The encoder's own decisions accept {rates}."],
            [f"Caution: {text}" for text in self.cautions],
            [repeats],
            ["It assumes:", *(f"- {text}" for text in self.assumptions)],
        ]
        return "\n\n".join(wrapped(part, indent="  ") for part in parts if part)


def recheck(
    certified: SavedEncoder | Result,
    data: Dataset,
    epsilon: float | None = None,
    checks: int = 1,
    *,
    assume_independent: bool = False,
) -> Recheck:
    """Test on new rows whether a certified encoder still meets its targets.

    The targets are those that it was tuned for, or else the bound of its certificate. The verdict
    is wrong with a chance of at most `epsilon` / `checks`.

    Parameters
    ----------
    certified : Tuned, Audit or SavedEncoder
        The encoder with its certificate.
    data : Dataset
        New people, with their groups spelled as in training. So are their labels, which are read
        only if the metric or a floor needs them.
    epsilon : float, optional
        The chance of a wrong verdict in any of the checks. By default that of the certificate.
    checks : int
        How many checks share `epsilon`. Fix that number before the first.
    assume_independent : bool
        As in `certify`.

    Returns
    -------
    Recheck
        Its `verdict` is "holds", "broken" or "undecided".

    Raises
    ------
    InputError
        If the rows are not independent, or are seen to have fitted or certified the encoder.

    Examples
    --------
    >>> import fairkit as fk
    >>> from fairkit.report import audit
    >>> split = fk.load("adult").split()
    >>> result, new = audit(split.train.sample(3000), gamma=0.9), split.held_out
    >>> fk.recheck(result, new).verdict
    'holds'
    >>> drifted = new.take((new.s == "Female") | (new.y == 1))
    >>> fk.recheck(result, drifted).verdict
    'broken'
    """
    if not isinstance(data, Dataset):
        raise InputError(f"recheck needs new rows as Dataset(X, y, s), not {type(data).__name__}.")
    old, wanted = promised(certified)
    epsilon = old.epsilon if epsilon is None else fraction("epsilon", epsilon)
    whole_number("checks", checks)
    encoder, everybody, groups = certified.encoder, data.everybody(), list(old.groups)
    assumptions = _check_fresh(certified, everybody, assume_independent)

    # Count as `certify` does: a person once, and a row without a label only for parity.
    rows = everybody.one_row_per_person()
    labels = old.labels if isinstance(old, Certificate) else pd.Series(encoder.classes_).tolist()
    by_label = metrics.named(old.metric).uses_label or wanted.keys() & targets.LABEL_FLOORS
    y = _as_in_training(rows.y, labels, "label") if by_label else np.full(len(rows), len(labels))
    shape = (encoder.n_cells_, len(labels) + 1, len(groups))
    counts = inputs.tally(shape, encoder.apply(rows.X), y, _as_in_training(rows.s, groups, "group"))
    lacking = data.lacking
    if metrics.named(old.metric).uses_label:
        counts, lacking = counts[:, :-1], ("label",) * bool(counts[:, -1].any()) + lacking
    parts = np.stack([0 * counts, counts, 0 * counts])
    settings = groups, labels, old.positive, old.metric, "exact", epsilon, checks
    new = Certificate(parts, *settings, False, lacking=lacking, per_person=data.person is not None)
    _check_other_counts(certified, new)

    accepted = accepted_cells(encoder, labels, old.positive)
    found = tuple(finding(name, x, new, accepted, len(wanted)) for name, x in wanted.items())
    sizes = new.group_sizes.stack()
    cautions = [
        f"No row belongs to {group}{among}, and the targets cannot hold without some."
        for among, group in sizes.index[sizes == 0]
    ]
    if lacking:
        cautions.append(f"This covers only people with a recorded {' and '.join(lacking)}.")
    if wanted.keys() & targets.LABEL_FLOORS and counts[:, len(labels) :].any():
        cautions.append("The floors that need the label cover only people with one.")
    if found[0].verdict != "broken" and found[0].low > old.bound:
        bound = f"{statement.rounded_up(100 * old.bound, 1)} points"
        cautions.append(f"The gap is above {bound}, which the certificate gave beside its target.")
    selected, people = targets.fraction("selection_rate", new, accepted)
    return Recheck(found, new, tuple(cautions), assumptions, pd.Series(selected, groups) / people)


def promised(certified: Any) -> tuple[Any, dict[str, float]]:
    """(The certificate, each target's value by its name). With no target, the bound is one."""
    if not isinstance(certified, SavedEncoder | Result) or certified.certificate is None:
        raise InputError(
            "This encoder comes without a certificate, so there is nothing to check again. Use one "
            "from `fairkit certify --save`, or the result of `tune` or `audit`."
        )
    old: Any = certified.certificate
    if isinstance(certified, SavedEncoder):
        return old, {"max_bound": old.bound, **old.targets}
    gap = getattr(certified, "max_bound", None) or old.bound
    return old, {"max_bound": gap, **{t.name: t.value for t in certified.targets}}


def _check_fresh(certified: Any, rows: Dataset, assume_independent: bool) -> tuple[str, ...]:
    """Refuse rows that are seen to be no fresh sample, and give what remains to be assumed."""
    overlap = getattr(certified.encoder, "overlap", lambda X: "unknown")(rows.X)
    if overlap == "some":
        raise InputError(f"These rows include the encoder's training rows. {_FRESH}")
    if comparison := getattr(certified, "comparison", None):
        for used in (comparison.train, comparison.held_out):
            again = Fingerprint.of(used.X).overlap(rows.X.reindex(columns=used.X.columns)) == "some"
            people = [] if used.person is None else used.person
            if again or (rows.person is not None and rows.person.isin(people).any()):
                raise InputError(f"Some of these people fitted or certified the encoder. {_FRESH}")
    if has_repeats(rows.one_row_per_person().X):
        raise InputError("Some rows occur twice, with the same index and values. Drop the copies.")
    if not assume_independent:
        check_independent(rows)
    return (
        "The rows are independent draws from the population that the encoder serves now.",
        "None of them fitted, tuned or certified the encoder. fairkit notices only some such rows.",
        *[statement.STATED_INDEPENDENT] * assume_independent,
    )


def _check_other_counts(certified: Any, new: Certificate) -> None:
    """A file keeps nothing of the rows that certified it, but they give the same figures again."""
    if isinstance(certified, SavedEncoder):
        record = certified.extra["certificate"]
        same = math.isclose(record.get("estimate") or math.nan, new.estimate, rel_tol=1e-12)
        if same and record.get("held_out_rows") == new.rows:
            raise InputError(f"These are the rows that certified the encoder. {_FRESH}")


def _as_in_training(column: pd.Series, known: list[Any], what: str) -> np.ndarray:
    """The position of each value among the `known` ones, in any spelling. A missing one is last."""
    codes, values = pd.factorize(column)
    found = [*map(category_finder(known), values)]
    if strange := [value for value, places in zip(values, found, strict=True) if len(places) != 1]:
        mend = "name the favourable one" if what == "label" else "leave out a group that is new"
        raise InputError(
            f"The certificate is about the {what}s {listing(known, 20)}, and these rows "
            f"have {listing(strange)}. Spell and cut the {what}s as in training, or {mend}."
        )
    return np.array([*(places[0] for places in found), len(known)])[codes]
