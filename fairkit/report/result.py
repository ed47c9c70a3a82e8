"""What `audit` gives back."""

import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from fairkit.certificate import Certificate, Target
from fairkit.comparison import Comparison, display
from fairkit.comparison.ranking import with_tasks
from fairkit.datasets import Dataset
from fairkit.datasets.tables import FileDataset, describe
from fairkit.encoders import CellEncoder
from fairkit.report.table import check_gap, encoded_table
from fairkit.storage import SavedEncoder
from fairkit.support.errors import InputError
from fairkit.support.wording import counted, json_values, wrapped
from fairkit.tuning import Tuned
from fairkit.tuning.encoder_search import other_settings
from fairkit.tuning.kinds import fairness_setting
from fairkit.tuning.scoring import counted_rows
from fairkit.tuning.verdict import Result, in_words

_COMPARED = 30  # How many other settings `front` tries.
_CELL_LINES = 12  # The most lines that the text gives to the cells.


@dataclass(frozen=True, repr=False, eq=False)
class Audit(Result):
    """An encoder of `data` with its certificate. It prints its `verdict` first.

    `accuracy` is measured on the certificate's rows, where always giving the most common label
    scores `baseline`. `searched` is the `front` of `Tuned`, and None unless the encoder was tuned,
    with the share `untouched` of the people set aside. `tasks` are those of an encoder that was
    not. The rest is as in `Tuned`.
    """

    data: Dataset
    encoder: CellEncoder
    certificate: Certificate
    accuracy: float
    comparison: Comparison
    seed: int
    max_bound: float | None = None
    searched: pd.DataFrame | None = None
    targets: tuple[Target, ...] = ()
    params: dict[str, Any] | None = None
    judged_by: str = "accuracy"
    untouched: float = 0.35
    tasks: pd.DataFrame | None = None

    @classmethod
    def of(cls, best: Tuned) -> Self:
        """The result of `tune`, with the outputs of an audit."""
        if best.data is None or best.comparison is None:
            raise InputError("This result of an earlier release lacks its data. Tune again.")
        found = best.encoder, best.certificate, best.accuracy, best.comparison, best.comparison.seed
        search = best.max_bound, best.front, best.targets, best.params, best.judged_by
        untouched = len(best.untouched.everybody()) / best.data.everybody().n_people
        return cls(best.data, *found, *search, untouched)

    @property
    def model(self) -> str:
        """A model of one's own by its class and its settings."""
        return f"a {type(self.encoder.model).__name__} with {in_words(self.params or {})}"

    @property
    def baseline(self) -> float:
        return self.certificate.baseline

    @property
    def reading(self) -> list[str]:
        """What the data is, and how its file was read."""
        if isinstance(self.data, FileDataset):
            return self.data.account
        return [f"Read {len(self.data):,} rows of {self.data.name}.", *describe(self.data)]

    @property
    def outcome(self) -> str:
        """Which rows made the encoder, and which certified it."""
        held_out, people = self.certificate.held_out_counts.sum(), self.data.n_people
        unit = "rows" if self.data.person is None else "people"
        verb = "fitted" if self.searched is None else "fitted and tuned"
        text = (
            f"All {people:,} {'labelled ' * bool(self.data.unlabelled)}{unit} were used: "
            f"{people - held_out:,} {verb} a {self.encoder.title}, and the other {held_out:,}"
        )
        if unlabelled := self.certificate.rows - held_out:
            text += f", with {unlabelled:,} that have no label,"
        target = f" It meets the target bound of {self.max_bound:g}." if self.max_bound else ""
        return f"{text} certified it.{target}"

    @property
    def cautions(self) -> list[str]:
        """The reasons not to rely on the result, those in its file included."""
        if not isinstance(self.data, FileDataset):
            return super().cautions
        narrowed = self.data.tasks is not None and "label" in self.certificate.lacking
        only = "The bound covers only people for whom every task is recorded too."
        return super().cautions + self.data.cautions + [only] * narrowed

    @property
    def held_out(self) -> np.ndarray:
        """For each row of `table`, whether its person had no part in making the encoder."""
        numbered = copy.copy(everybody := self.data.everybody())
        numbered.X = pd.DataFrame(index=range(len(everybody)))
        if self.searched is None:
            part = numbered.split(seed=self.seed).held_out
        else:
            part = numbered.split(0, self.untouched, self.seed).test
        return np.isin(self._order(), part.X.index)

    def table(self, kept: pd.DataFrame | None = None, mark_held_out: bool = False) -> pd.DataFrame:
        """The `encoded_table` of all of `data`, unless it would not keep the certificate.

        `kept` is by default the columns that `read_table` was told to keep. `mark_held_out` adds
        the column "held out", which is 1 in the `held_out` rows. It is not covered either.
        """
        # The fitted rows alone may be a selection: those with a label, or one of a person's.
        data, checked = self.data, self.comparison.train
        if data.unlabelled or data.person is not None:
            checked = counted_rows(data.one_row_per_person(), self.certificate.metric)
        check_gap(self.encoder, checked, self.certificate)
        if kept is None and isinstance(data, FileDataset):
            kept = data.all_kept
        X = data.everybody().X.iloc[self._order()] if data.unlabelled else data.X
        return encoded_table(self.encoder, X, kept, self.held_out if mark_held_out else None)

    def _order(self) -> np.ndarray:
        """The position in `data.everybody()` of each row of `table`."""
        index = self.data.everybody().X.index
        return index.argsort(kind="stable") if self.data.unlabelled else np.arange(len(index))

    def front(self) -> pd.DataFrame:
        """Other settings with their `accuracy` and predicted `bound`, none of them certified.

        They are scored without the certificate's rows, so the certificate stays valid.
        """
        if self.searched is not None:
            return self.searched
        train, tasks = self.data.split(seed=self.seed).train, self.tasks
        if tasks is not None:
            tasks = with_tasks(self.data, tasks).split(seed=self.seed).train.X
        return other_settings(self.encoder, train, self.certificate, self.seed, _COMPARED, tasks)

    def record(self) -> dict[str, object]:
        """The result as strict JSON holds it, in `--json` and in a saved encoder."""
        certificate, encoder, tables = self.certificate, self.encoder, self.comparison.tables
        rates = {name.replace(" ", "_"): display.as_json(each) for name, each in tables.items()}
        as_they_are = "metric method epsilon candidates claim assumptions row_gap ratio_bound"
        ours = isinstance(encoder, CellEncoder)
        auc = self.comparison.auc.rename(columns=lambda name: name.replace(" ", "_"))
        return {
            **{key: getattr(self, key) for key in ("verdict", "accuracy", "baseline", "max_bound")},
            **{key: getattr(certificate, key) for key in as_they_are.split()},
            "bound": float(certificate.bound),
            "estimate": json_values(float(certificate.estimate)),
            "targets": {target.name: target.value for target in self.targets},
            "limits": {target.name: target.limit for target in self.targets},
            "auc": json_values(auc.to_dict("index")),
            "cells": certificate.n_cells,
            "rows": len(self.data.everybody()),
            "people": self.data.everybody().n_people,
            "held_out_rows": certificate.rows,
            "encoder": encoder.kind,
            **dict([("gamma", None), fairness_setting(encoder)] if ours else []),
            "seed": self.seed,
            "groups": [str(group) for group in certificate.groups],
            "worst_pair": [str(group) for group in certificate.worst_pair],
            "positive": None if certificate.positive is None else str(certificate.positive),
            "warnings": self.cautions,
            "rates": {"decision": str(self.comparison.label), **rates},
            "findings": self.comparison.findings,
            "rules": list(encoder.describe()),
            "rules_note": encoder.missing_note,
            "proxies": self.proxies,
            "decisions": [str(label) for label in encoder.cell_labels_],
            "reading": self.reading,
            "state_digest": encoder.state_digest() if ours else None,
        }

    def save(self, path: str | Path) -> None:
        """Save the encoder with its certificate, and with how its file was read."""
        if not isinstance(self.encoder, CellEncoder):
            raise InputError("Only fairkit's encoders have a file format. Pickle the result.")
        file_format = self.data.file_format if isinstance(self.data, FileDataset) else {}
        SavedEncoder(self.encoder, self.record(), file_format).save(path)

    def _cells(self) -> str:
        text = super()._cells()
        if len(text.splitlines()) <= _CELL_LINES:
            return text
        return (
            f"The {counted(self.encoder.n_cells_, 'cell')} are described in --report and --json, "
            "and by `encoder.describe()`."
        )

    def __repr__(self) -> str:
        # How a file was read may surprise its owner. Of other data, the label is enough.
        reading = self.reading if isinstance(self.data, FileDataset) else self.reading[1:2]
        return f"{super().__repr__()}\n\n{wrapped(reading)}"
