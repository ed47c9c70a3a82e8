"""Check the held-out rows, and count them by cell, label and group."""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from fairkit import metrics
from fairkit.certificate import diagnostics, misuse, preconditions, statement
from fairkit.certificate.certificate import METHODS, Certificate
from fairkit.datasets import Dataset, Split, inputs
from fairkit.datasets.dataset import joined
from fairkit.encoders import ClassifierCells, Encoder
from fairkit.support import checks
from fairkit.support.errors import CertificateWarning, InputError


def certify(
    encoder: Encoder | Pipeline,
    data: Split | Dataset,
    metric: str = "demographic_parity",
    method: str = "exact",
    epsilon: float = 0.05,
    candidates: int = 1,
    *,
    assume_independent: bool = False,
) -> Certificate:
    """Bound the gap of every classifier that sees only the encoder's cell.

    Parameters
    ----------
    encoder : Encoder or Pipeline
        Anything with `apply` and `n_cells_`, or a pipeline that ends in it, fitted without the
        held-out rows. For one classifier, pass `ClassifierCells(model)`.
    data : Split or Dataset
        The rows to count. Of a `Split`, fairkit's encoders are certified on the validation and test
        rows, and any other model or pipeline on the test rows alone. A `Dataset` is taken to be
        all held out, and the lemmas refuse it.
    metric : {"demographic_parity", "equal_opportunity", "equalized_odds"}
        The gap to bound.
    method : {"exact", "direct", "lemmas"}
        The exact bound; the simpler direct one, which needs about twice the rows; or the looser
        bound of the FARE paper. Choose before you see any of them.
    epsilon : float
        The chance that the bound is wrong.
    candidates : int
        How many certificates you will choose from. Other encoders, seeds and methods all count,
        and must be fixed before you look at any.
    assume_independent : bool
        State that rows which look alike are different people. It stands among the assumptions.

    Returns
    -------
    Certificate
        The bound, with the counts and the assumptions behind it.

    Raises
    ------
    InputError
        If the certificate is seen to be void: the rows are not independent, the model was fitted
        on them, or they are not scaled as its training rows were.

    Warns
    -----
    CertificateWarning
        If the rows are from another population than the training rows. The bound holds for
        theirs, and the certificate keeps the text in `cautions`.

    Examples
    --------
    >>> import fairkit as fk
    >>> split = fk.load("adult").split()
    >>> tree = fk.FairTree().fit(split.train.X, split.train.y, sensitive_features=split.train.s)
    >>> print(fk.certify(tree, split).summary)
    Demographic parity: bound 0.074, estimate 0.062 (exact method, 8 cells, 18,071 held-out rows)
    """
    checks.one_of("method", method, METHODS)
    checks.fraction("epsilon", epsilon)
    checks.whole_number("candidates", candidates)
    final = preconditions.final_encoder(encoder)
    given = preconditions.as_split(data, method)
    split = preconditions.untouched(encoder, given, method)
    parts = [each.everybody() for each in (split.train, split.validation, split.test)]
    train, held_out, everyone = parts[0], joined(*parts[1:]), joined(*parts)
    part = np.repeat([0, 1, 2], [len(each) for each in parts])
    groups = inputs.groups_of(pd.Series(everyone.groups))
    labels = inputs.labels_of(pd.Series(everyone.labels))
    named = [train.positive, held_out.positive, getattr(final, "positive", None)]
    positive = next((label for label in named if label in labels), None)
    metrics.conditions(metric, labels, positive)

    # Refuse what would void the bound. Copies among the training rows harm only the lemmas.
    checked = preconditions.check_unseen(encoder, train, held_out)
    if not assume_independent:
        diagnostics.check_independent(everyone, None if method == "lemmas" else part > 0)
    cells = preconditions.cells_of(encoder, held_out.X, len(held_out))
    known = held_out.y.notna().to_numpy()
    if isinstance(final, ClassifierCells):
        misuse.check_classifier(encoder, cells[known], held_out.y[known], everyone)
    cautions = misuse.check_shift(encoder, cells[known], given.train, held_out.take(known))

    # Parity needs no label, so rows without one count too, in a place after the last label.
    lacking, places = held_out.lacking, len(labels)
    if not known.all() and "label" not in lacking:
        if metrics.named(metric).uses_label:
            lacking = ("label", *lacking)
        else:
            places += 1

    # Count the rows by [part, cell, label, group]. The proofs need independent rows, so a person
    # counts once. Training rows only give the groups' sizes, so they all go in cell 0.
    cell = np.concatenate([np.zeros(len(train), dtype=int), cells])
    codes = np.stack(
        [part, cell, *map(inputs.numbered, (everyone.y, everyone.s), (labels, groups))]
    )
    once = np.concatenate([train.independent_rows(), len(train) + held_out.independent_rows()])
    shape = (3, final.n_cells_, len(labels) + 1, len(groups))
    counts = inputs.tally(shape, *codes[:, once])[:, :, :places]
    sizes = counts.sum(axis=(1, 2))
    if method == "lemmas" and diagnostics.share_shift(sizes[0], sizes[1] + sizes[2]):
        raise InputError(
            "The lemmas take the groups' shares from the training rows, and the held-out rows have "
            'other shares, as after resampling. Use method="exact", which does not need them.'
        )

    stated = {
        statement.TEST_ALONE: split is not given and len(given.validation) > 0,
        statement.STATED_INDEPENDENT: assume_independent,
        statement.STATED_UNSEEN: getattr(final, "assume_unseen", False),
    }
    notes = [text for text, applies in stated.items() if applies]
    if absent := [group for group in getattr(final, "groups_", []) if group not in groups]:
        notes.append(f"The encoder knows groups that are not covered: {checks.listing(absent)}.")
    for text in cautions:
        warnings.warn(text, CertificateWarning, stacklevel=2)
    settings = groups, labels, positive, metric, method, epsilon, candidates
    certificate = Certificate(counts, *settings, checked, notes, cautions, lacking)
    if held_out.person is None:
        return certificate
    by_rows = replace(certificate, counts=inputs.tally(shape, *codes)[:, :, :places])
    several = by_rows.rows > certificate.rows
    return replace(certificate, per_person=True, row_gap=by_rows.estimate if several else None)
