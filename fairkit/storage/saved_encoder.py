"""An encoder together with its certificate and its file's format, which cannot come apart."""

import copy
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from fairkit import metrics
from fairkit.certificate import Certificate
from fairkit.certificate.targets import LABEL_FLOORS
from fairkit.datasets.tables.new_rows import NewRows, read_rows
from fairkit.encoders import CellEncoder
from fairkit.storage import encoder_file, migrations
from fairkit.support.errors import InputError

Stored = Mapping[str, Any]

_AS_RECORDED = ("claim", "metric", "method", "epsilon", "candidates", "bound")


class Snapshot:
    """An attribute that holds an encoder as it was: it takes a copy, and hands out copies.

    So fitting the encoder again cannot change the one that a certificate is about.
    """

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, holder: Any, owner: type | None = None) -> CellEncoder:
        if holder is None:
            raise AttributeError(self.name)  # To a dataclass, the field then has no default.
        return copy.copy(vars(holder)[self.name])

    def __set__(self, holder: Any, encoder: CellEncoder) -> None:
        if self.name in vars(holder):
            raise AttributeError("A certified encoder cannot be replaced.")
        vars(holder)[self.name] = copy.copy(encoder)


@dataclass(frozen=True)
class SavedCertificate:
    """What a saved encoder keeps of its certificate.

    `groups`, and the `positive` label if there is one, are the encoder's own values. `targets` has
    what the encoder was tuned to meet, by name: "max_bound", "min_ratio" and the floors. `limits`
    has what was certified for each. The rest is as in `Certificate`. An older file has no `limits`
    and no `ratio_bound`.
    """

    claim: str
    metric: str
    method: str
    epsilon: float
    candidates: int
    bound: float
    ratio_bound: float | None
    groups: tuple[Any, ...]
    positive: Any
    targets: Mapping[str, float]
    limits: Mapping[str, float]
    assumptions: tuple[str, ...]
    cautions: tuple[str, ...]

    @property
    def needs_label(self) -> bool:
        """Whether the metric or a floor depends on the true label."""
        return metrics.named(self.metric).uses_label or any(n in LABEL_FLOORS for n in self.targets)


class SavedEncoder:
    """A fitted encoder, its certificate, and the format of the file that it was fitted on.

    Nothing in it can change. `encoder` is a new copy each time, so fitting that leaves this alone.

    Parameters
    ----------
    encoder : CellEncoder
        Fitted. If it comes from a file, its `extra_` is kept.
    record : dict, optional
        The certificate, as `fairkit certify --json` gives it. That of another fit is refused.
    file_format : dict, optional
        The `file_format` of the training file's `FileDataset`.

    Examples
    --------
    >>> import fairkit as fk
    >>> from fairkit.report import audit
    >>> data = fk.load("german")
    >>> audit(data, gamma=0.5).save("encoder.json")
    >>> data.X.head(3).to_csv("new.csv", index=False)
    >>> saved = fk.SavedEncoder.load("encoder.json")
    >>> saved.certificate.metric, len(saved.encoder.apply(saved.read_rows("new.csv").X))
    ('demographic_parity', 3)
    """

    encoder = Snapshot()

    def __init__(
        self, encoder: CellEncoder, record: Stored | None = None, file_format: Stored | None = None
    ) -> None:
        extra = {**getattr(encoder, "extra_", {})}
        if record is not None:
            extra["certificate"] = {"state_digest": encoder.state_digest(), **record}
        if record is not None or file_format:
            extra["habits"] = file_format or {}
        if encoder_file.is_foreign(extra.get("certificate"), encoder):
            raise InputError(encoder_file.FOREIGN)
        self.encoder, self._extra = encoder, encoder_file.plain_copy(extra)

    @classmethod
    def load(cls, path: str | Path) -> "SavedEncoder":
        """Read a file of any version.

        Parameters
        ----------
        path : str or Path
            The file. One that is damaged, edited or from a newer fairkit raises an `InputError`.

        Returns
        -------
        SavedEncoder
        """
        return cls(encoder_file.load_encoder(path))

    def save(self, path: str | Path) -> None:
        """Write the file, whole or not at all.

        Parameters
        ----------
        path : str or Path
            An existing file is replaced.
        """
        encoder_file.save_encoder(self.encoder, path, self.extra)

    @property
    def extra(self) -> dict[str, Any]:
        """A copy of all that the file holds beside the encoder."""
        return copy.deepcopy(self._extra)

    @property
    def file_format(self) -> Any:
        """How the training file was written. It is empty if the rows came from no file."""
        return self.extra.get("habits", {})

    @property
    def certificate(self) -> SavedCertificate | None:
        """The certificate, or None if the encoder was saved without an audit's, or a void one."""
        record, encoder = self.extra.get("certificate"), self.encoder
        if not (isinstance(record, dict) and record.keys() >= {"state_digest", *_AS_RECORDED}):
            return None
        if migrations.voiding_cautions(record):
            return None
        # A record has groups and labels as text.
        groups = {str(group): group for group in encoder.groups_}
        labels = {str(label): label for label in pd.Series(encoder.classes_)}
        return SavedCertificate(
            **{key: record[key] for key in _AS_RECORDED},
            ratio_bound=record.get("ratio_bound"),
            groups=tuple(groups.get(text, text) for text in record["groups"]),
            positive=labels.get(record["positive"]),
            targets=migrations.targets_of(record),
            limits=record.get("limits", {}),
            assumptions=tuple(record["assumptions"]),
            cautions=tuple(record.get("cautions") or record.get("warnings") or ()),
        )

    def read_rows(self, path: str | Path, **options: Any) -> NewRows:
        """Read new rows as the training file was read. They need only the columns that are used.

        Parameters
        ----------
        path : str or Path
            A CSV, TSV, Excel or Parquet file.
        **options
            Those of `fairkit.datasets.tables.read_rows`, such as `keep` and `sheet`.

        Returns
        -------
        NewRows
            Its `X` is ready for `encoder.apply`.
        """
        columns, used = self.encoder.columns_, self.encoder.used_columns_
        if self._overfitted():  # Then `check_rows` needs every column, to know the training rows.
            with suppress(InputError):
                return read_rows(path, columns, self.file_format, **options)
        return read_rows(path, columns, self.file_format, used=used, **options)

    def check_rows(self, X: Any) -> None:
        """Refuse the encoder's training rows, if their cells have a gap above the saved bound.

        Parameters
        ----------
        X : DataFrame or array
            Rows that are about to be encoded.
        """
        if (problem := self._overfitted()) and self.encoder.overlap(X) == "some":
            raise InputError(
                f"These rows include the encoder's training rows. {problem} Encode only new rows, "
                "or write the whole table with `fairkit certify --out`."
            )

    def _overfitted(self) -> str | None:
        """How the training rows' cells break the bound, if they do."""
        encoder, saved = self.encoder, self.certificate
        if saved is None:
            return None
        labels = pd.Series(encoder.classes_).tolist()
        counted = encoder.cell_counts_, encoder.groups_, labels, saved.positive, saved.metric
        gap = Certificate.from_counts(*counted).estimate
        text = f"Their cells have a gap of {gap:.3f}, above the certified {saved.bound:.3f}."
        return text if gap > saved.bound else None
