"""What `tune` gives back: the encoder that it chose, or the reason why there is none."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from fairkit.certificate import Certificate, Target
from fairkit.certificate.statement import rounded_up
from fairkit.comparison import Comparison
from fairkit.datasets import Dataset
from fairkit.encoders import CellEncoder
from fairkit.mobo import Study
from fairkit.support.errors import InputError
from fairkit.tuning.verdict import Result, in_words


@dataclass(frozen=True, repr=False, eq=False)
class Tuned(Result):
    """An encoder whose certificate met the target of `tune`, and how it was found.

    Parameters
    ----------
    encoder : CellEncoder
        The chosen encoder, fitted. Each access gives a copy, so the certified one never changes.
        After a search with `fit` it has `predict`, and your classifier as its `model`.
    certificate : Certificate
        Its certificate, which allows for the choice among the shortlist.
    accuracy : float
        The encoder's accuracy on the untouched rows.
    baseline : float
        The accuracy there of always giving the most common label.
    max_bound : float
        The target.
    study : fairkit.mobo.Study
        The search.
    front : DataFrame
        A row for each setting searched, with its accuracy, its AUC and its predicted limits.
        These are estimates, not certificates.
    shortlist : DataFrame
        A row for each setting that was certified.
    untouched : Dataset
        The rows that were kept for the certificates.
    warning : str or None
        None unless the lead over `baseline` could be chance. `cautions` lists it with all other
        reasons not to rely on the result.
    comparison : fairkit.comparison.Comparison, optional
        Each group's `rates` on the untouched rows beside those of a model with no encoder, and
        the `findings` in words.
    targets : tuple of fairkit.certificate.Target
        All that was certified together, the gap first: each `value` asked for, and its `limit`.
    params : dict, optional
        The winner's settings.
    judged_by : {"accuracy", "auc"}
        What the search maximised.
    data : Dataset, optional
        All rows, as they were given.

    Examples
    --------
    >>> import fairkit as fk
    >>> data = fk.load("adult").sample(8000)
    >>> best = fk.tune(data, 0.2, encoder="tree", acquisition="grid", n_trials=6, progress=False)
    >>> len(best.untouched), len(best.front), int(best.shortlist["chosen"].sum())
    (2800, 6, 1)
    """

    encoder: CellEncoder
    certificate: Certificate
    accuracy: float
    baseline: float
    max_bound: float
    study: Study
    front: pd.DataFrame
    shortlist: pd.DataFrame
    untouched: Dataset
    warning: str | None
    comparison: Comparison | None = None
    targets: tuple[Target, ...] = ()
    params: dict[str, Any] | None = None
    judged_by: str = "accuracy"
    data: Dataset | None = None

    @property
    def cautions(self) -> list[str]:
        """The reasons not to rely on the result, `warning` among them."""
        return super().cautions + ([self.warning] if self.warning else [])

    @property
    def outcome(self) -> str:
        """The winner's figures, and the size of the search."""
        rows = "rows" if self.untouched.person is None else "people"
        encoder, name = self.encoder, self.encoder.fairness_setting
        shown = {name: getattr(encoder, name)} if name else self.params or {}
        return (
            f"Certified at {rounded_up(self.certificate.bound)} (target {self.max_bound:g}) with "
            f"accuracy {self.accuracy:.3f} on {len(self.untouched):,} untouched {rows}: a "
            f"{encoder.title} with {in_words(shown)}. Settings searched: "
            f"{len(self.front)}; shortlisted: {len(self.shortlist)}; passed: "
            f"{self.shortlist['passed'].sum()}."
        )


class WithinChanceWarning(UserWarning):
    """The tuned encoder meets the bound, but its lead over a constant answer could be chance."""


class TargetMissed(InputError):
    """`tune` could certify no useful encoder at the target. The message says what would help.

    Attributes
    ----------
    max_bound : float
        The target.
    best_bound : float or None
        The smallest certified bound of an encoder that beats a constant answer, if any does.
    rows_needed : int or None
        About how many rows in all the target needs. None if no number of such rows is enough.
    missed : tuple of fairkit.certificate.Target
        The targets that the closest useful encoder missed, with what was certified for each.
    front, shortlist, judged_by
        As in `Tuned`.

    Examples
    --------
    >>> import fairkit as fk
    >>> data = fk.load("adult").sample(2000)
    >>> try:
    ...     fk.tune(data, 0.02, encoder="tree", acquisition="grid", n_trials=6, progress=False)
    ... except fk.TargetMissed as missed:
    ...     print(missed.rows_needed > len(data))
    True
    """

    max_bound: float
    best_bound: float | None
    rows_needed: int | None
    missed: tuple[Target, ...]
    judged_by = "accuracy"
    front: pd.DataFrame
    shortlist: pd.DataFrame

    def _render_traceback_(self) -> list[str]:
        """A miss is an outcome and no fault, so a notebook shows the message alone."""
        return [f"TargetMissed: {self}"]
