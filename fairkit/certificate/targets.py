"""What an encoder is asked to meet, and the one-sided limits that show whether it does.

Each limit may use the whole of the certificate's ε. An encoder that truly misses some target passes
them all only if that one target's limit is wrong. docs/method.md has the argument.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from fairkit import bounds, metrics
from fairkit.certificate.certificate import Certificate
from fairkit.certificate.statement import rounded_down, rounded_up
from fairkit.support import checks
from fairkit.support.errors import InputError

TITLES = {
    "max_bound": "the gap of any model on the cells",
    "min_ratio": "the ratio of selection rates of any model on the cells",
    "selection_rate": "each group's share accepted",
    "true_positive_rate": "each group's true-positive rate",
    "precision": "each group's precision",
    "accuracy": "each group's accuracy",
    "selection_ratio": "the ratio of the groups' shares accepted",
}
FLOORS = tuple(TITLES)[2:]
LABEL_FLOORS = ("true_positive_rate", "precision", "accuracy")


@dataclass(frozen=True)
class Target:
    """The `value` that was asked for, and the certified `limit`: upper for the gap, else lower.

    With `labelled_only`, the limit leaves out people without a label, though the gap covers them.

    Examples
    --------
    >>> from fairkit.certificate import Certificate, targets
    >>> counts = [[[300, 200], [100, 100]], [[300, 300], [300, 400]]]  # [cell][label][group]
    >>> certificate = Certificate.from_counts(counts, ["f", "m"], [0, 1], positive=1)
    >>> asked = targets.asked(0.15, min_ratio=0.8, at_least={"selection_rate": 0.5})
    >>> [each.met for each in targets.tested(asked, certificate, accepted=[False, True])]
    [True, False, True]
    """

    name: str
    value: float
    limit: float
    labelled_only: bool = False

    @property
    def slack(self) -> float:
        """How far inside the target the limit lies. It is negative for a miss."""
        return self.value - self.limit if self.name == "max_bound" else self.limit - self.value

    @property
    def met(self) -> bool:
        return self.slack >= 0

    def __str__(self) -> str:
        side, shown = ("most", rounded_up) if self.name == "max_bound" else ("least", rounded_down)
        title = TITLES[self.name] + " among people with a recorded label" * self.labelled_only
        return f"{title} is at {side} {shown(self.limit)} (target {self.value:g})"


def asked(
    max_bound: float, min_ratio: float | None = None, at_least: Mapping[str, float] | None = None
) -> dict[str, float]:
    """The checked value of each target by its name, the gap first."""
    if not isinstance(at_least, Mapping | None):
        raise InputError('at_least must be a dict, such as {"selection_rate": 0.25}.')
    values = {"max_bound": max_bound} | ({} if min_ratio is None else {"min_ratio": min_ratio})
    values |= {checks.one_of("floor", name, FLOORS): x for name, x in (at_least or {}).items()}
    return {name: checks.fraction(name, value) for name, value in values.items()}


def tested(
    values: Mapping[str, float], certificate: Certificate, accepted: ArrayLike | None = None
) -> tuple[Target, ...]:
    """Each target with its limit. Floors need `accepted`, a True or False for each cell."""
    unlabelled = bool(certificate.rows > certificate.held_out_counts.sum())
    return tuple(
        Target(name, x, limit(name, certificate, accepted), unlabelled and name in LABEL_FLOORS)
        for name, x in values.items()
    )


def limit(name: str, certificate: Certificate, accepted: ArrayLike | None = None) -> float:
    """The certificate's upper limit on the gap, or its lower limit on the ratio or on a floor."""
    if name not in FLOORS:
        return certificate.bound if name == "max_bound" else certificate.ratio_bound
    epsilon = certificate.epsilon / certificate.candidates
    part, whole = fraction(name, certificate, accepted)
    if name == "selection_ratio":
        return float(bounds.cell_ratio_bounds([whole - part, part], epsilon)[1])
    # One side of an interval at 2ε. The lowest group is a fixed one, so the groups need no split.
    return float(bounds.clopper_pearson(part, whole, min(2 * epsilon, 0.999))[0].min())


def fraction(
    name: str, certificate: Certificate, accepted: ArrayLike | None
) -> tuple[np.ndarray, np.ndarray]:
    """For each group, the held-out rows that a floor's rate counts, and those it counts among."""
    accepted = np.asarray(accepted)
    if accepted.shape != (certificate.n_cells,) or not np.isin(accepted, (0, 1)).all():
        raise InputError(f"A floor needs True or False for each of {certificate.n_cells} cells.")
    counts, yes = certificate.counts[1:].sum(axis=0), accepted.astype(bool)
    decided = np.stack([counts[~yes].sum(axis=0), counts[yes].sum(axis=0)], axis=1)
    if name not in LABEL_FLOORS:  # Rows without a label count too.
        return decided[:, 1].sum(axis=0), decided.sum(axis=(0, 1))
    labels = certificate.labels  # If none is known to be favourable, the last one counts.
    positive = 1 if certificate.positive is None else labels.index(certificate.positive)
    return metrics.fractions(decided[[1 - positive, positive]])[name]
