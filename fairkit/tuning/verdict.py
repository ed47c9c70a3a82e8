"""What the results of `tune` and `audit` say: a verdict first, and then the details."""

from functools import cached_property

import numpy as np
import pandas as pd

from fairkit import metrics
from fairkit.certificate import Certificate, Target
from fairkit.comparison import Comparison
from fairkit.encoders import proxy_columns
from fairkit.storage import Snapshot, migrations
from fairkit.support.errors import Option
from fairkit.support.templating import render
from fairkit.support.wording import wrapped
from fairkit.tuning.scoring import accepted_cells
from fairkit.tuning.shortlist import lead_error

_TELLING = 0.1  # The smallest gap for which a column is named.


def in_words(settings: dict[str, object]) -> str:
    """Settings for a sentence, such as "depth 3, penalty 0.125"."""
    texts = (f"{k} {v:.3g}" if isinstance(v, float) else f"{k} {v}" for k, v in settings.items())
    return ", ".join(texts)


class Result:
    """An encoder with its certificate. A subclass is a dataclass with these fields."""

    encoder = Snapshot()
    certificate: Certificate
    accuracy: float
    comparison: Comparison | None
    targets: tuple[Target, ...] = ()

    __setstate__ = migrations.unpickle_result

    @property
    def outcome(self) -> str:
        """How the encoder was made, and on which rows."""
        raise NotImplementedError

    @property
    def accepted(self) -> np.ndarray:
        """For each cell, whether it gets the decision that floors are about."""
        return accepted_cells(self.encoder, self.certificate.labels, self.certificate.positive)

    @property
    def auc(self) -> pd.Series:
        """The AUC on the certificate's rows, of the "label" and of each task.

        A person's score is their cell's training rate. `comparison.auc` adds that of no encoder.
        """
        return self.comparison.auc["with encoder"] if self.comparison else pd.Series(dtype=float)

    @property
    def verdict(self) -> list[str]:
        """The promise, its cost, who is worse off, and whether the cells are of any use."""
        rates = [self.comparison.cost, self.comparison.worse_off] if self.comparison else []
        promise, row_gap = self.certificate.promise, self.certificate.row_gap
        if row_gap is not None:
            promise += f" Over rows it is {100 * row_gap:.1f} points, with no bound."
        others = "; ".join(map(str, self.targets[1:]))
        return [promise, *([f"Also certified: {others}."] if others else []), *rates, self._use()]

    @property
    def cautions(self) -> list[str]:
        """The reasons not to rely on the result."""
        revealed = self.comparison.cautions if self.comparison else []
        found = (*self.certificate.cautions, self.certificate.warning, *revealed, self._scope())
        return [text for text in found if text]

    @cached_property
    def proxies(self) -> list[str]:
        """The columns in the rules that say most about the group, a sentence or three for each.

        There are at most three, and none for an encoder without readable rules.
        """
        if not (self.comparison and self.encoder.readable):
            return []
        found = proxy_columns(self.encoder, self.comparison.train).head(3)
        return [
            f"{name}: rules on it alone could open a gap of {100 * gap:.0f} points. {where}".strip()
            for name, gap, where in found[found["gap"] >= _TELLING].itertuples()
        ]

    @property
    def decisions(self) -> str:
        """Which cells get which decision."""
        cells: dict[object, list[str]] = {}
        for cell, label in enumerate(self.encoder.cell_labels_):
            cells.setdefault(label, []).append(str(cell))
        each = (f"{label} in cell {' or '.join(own)}" for label, own in cells.items())
        return f"The decision is {'; '.join(each)}."

    def __repr__(self) -> str:
        certificate = self.certificate
        assumed = [f"{certificate.claim} It assumes:", *(f"- {t}" for t in certificate.assumptions)]
        parts = [
            "\n".join(self.verdict),  # Not wrapped, so that it is always the first four lines.
            wrapped(f"Caution: {text}" for text in self.cautions),
            self.comparison.auc_table if self.comparison else "",
            self._cells(),
            wrapped(f"The group shows most in the column {text}" for text in self.proxies[:1]),
            self.comparison.brief if self.comparison else "",
            wrapped([certificate.summary, self.outcome, *assumed], indent="  "),
        ]
        return "\n\n".join(part for part in parts if part)

    def _repr_html_(self) -> str:
        return render("result.html", result=self)

    def _cells(self) -> str:
        return wrapped([self.decisions, *repr(self.encoder.describe()).split("\n")], indent=" " * 8)

    def _scope(self) -> str | None:
        """That a release for many tasks is certified for one label only, where that is so."""
        metric = metrics.named(self.certificate.metric)
        if not (metric.uses_label and hasattr(self.encoder, "task_rates_")):
            return None
        return (
            f"{metric.title} is certified for the main label only, and says nothing of a model for "
            "another task. Only demographic parity carries over to other tasks."
        )

    def _use(self) -> str:
        encoder, baseline = self.encoder, self.certificate.baseline
        lead, constant = self.accuracy - baseline, f"one answer for everybody ({baseline:.1%})"
        by_chance = lead <= 0 or lead < 2 * lead_error(encoder, self.certificate)
        if by_chance and self.targets and self.comparison and self.comparison.ranks:
            if lead >= 0:
                return f"Of use for ranking people, but not clearly more accurate than {constant}."
            advice = f" Try {Option('encoder', 'score')}." * (encoder.kind == "rules")
            return f"Of use for ranking people, but less accurate than {constant}.{advice}"
        if len(set(encoder.cell_labels_)) == 1:
            return f"Of no use for deciding: everybody gets the decision {encoder.cell_labels_[0]}."
        if lead <= 0:
            return f"Of no use for deciding: the cells do no better than {constant}."
        beat = f"the cells beat {constant} by {100 * lead:.1f} points"
        if by_chance:
            return f"Of doubtful use: {beat}, within chance."
        if self.certificate.warning:
            return f"Of doubtful use: {beat}, but the bound is weak."
        return f"Of use: {beat}."
