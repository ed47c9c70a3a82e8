"""The project's rows: an open half for the students, and a sealed half that the teacher holds."""

import json
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from fairkit import bounds
from fairkit.certificate import certify, check_independent
from fairkit.course.grading.marking import Student
from fairkit.datasets import Dataset
from fairkit.storage import load_encoder
from fairkit.support.errors import InputError
from fairkit.support.paths import written_whole

OPEN_ROWS = "open_rows.json.gz"
EPSILON = 0.05
_FEWEST = 200  # rows of each label in each group: with fewer, a target would be mostly margin


@dataclass(frozen=True)
class Brief:
    """What one student must certify."""

    metric: str
    target: float

    @classmethod
    def of(cls, student_id: str, open_rows: Dataset) -> "Brief":
        """A metric drawn from the ID, and a target that leaves room for the margin of its rows."""
        rng, table = Student(student_id, "project").rng("brief"), _sizes(open_rows)
        counted = {
            "demographic_parity": table.sum(axis=0),
            "equal_opportunity": table[1],
            "equalized_odds": table.min(axis=0),
        }
        metric = list(counted)[rng.randint(3)]
        n_0, n_1 = np.sort(counted[metric])[:2]
        margin = bounds.direct_margin(n_0, n_1, EPSILON)
        return cls(metric, round(2 * margin + rng.randint(20, 60) / 1000, 3))


def read_rows(path: str | Path = OPEN_ROWS) -> Dataset:
    """The rows that `Project.seal` wrote. Label 1 is the positive one."""
    if not Path(path).is_file():
        raise InputError(f"{path} is missing. Your teacher hands it out: put it by the notebook.")
    table = pd.read_json(path, orient="table").rename_axis(None)
    return Dataset(table.iloc[:, :-2], table.iloc[:, -2], table.iloc[:, -1], positive=1)


class Project:
    """The project's files in a course folder.

    The whole class shares one seal: with one each, two students could pool their open rows.
    """

    def __init__(self, course: Path) -> None:
        self.open_rows = course / "source/project" / OPEN_ROWS
        self.release, folder = course / "release/project", course / "sealed"
        self.sealed_rows, self.settings = folder / "rows.json.gz", folder / "settings.json"
        self.encoders, self.certificates = folder / "encoders", folder / "certificates"

    def seal(self, data: Dataset, secret: str | None = None, independent: bool = False) -> None:
        """Halve the people by the `secret`, which is random by default. It replaces a former seal.

        `independent` states that rows which look alike are different people.
        """
        if not self.open_rows.parent.is_dir():
            raise InputError("Run this in the folder that `fairkit coursework` made.")
        if self.release.exists() or any(self.certificates.glob("*")):
            raise InputError(
                f"The project is released, and new rows would not match it. If no student has it "
                f"yet, delete {self.release} and any certificates, and seal again."
            )
        if not independent:
            check_independent(data)
        data = data.one_row_per_person()
        if data.positive is None:
            raise InputError("Name the favourable label, with --positive.")
        if (fewest := _sizes(data).min()) < _FEWEST:
            raise InputError(
                f"One group has only {fewest} rows with one of the labels, and the project needs "
                f"{_FEWEST}. Choose other groups with --sensitive, or a larger table."
            )
        table = _stored_table(data)
        secret = secret or secrets.token_hex(16)
        order = np.random.default_rng(list(secret.encode())).permutation(len(table))
        self.encoders.mkdir(parents=True, exist_ok=True)
        with (
            written_whole(self.open_rows) as opened,
            written_whole(self.sealed_rows) as sealed,
            written_whole(self.settings) as settings,
        ):
            for path, half in zip((opened, sealed), np.array_split(order, 2), strict=True):
                table.iloc[half].to_json(
                    path, orient="table", double_precision=15, compression="gzip"
                )
            stored = {"version": 1, "secret": secret, "independent": independent}
            settings.write_text(json.dumps(stored), encoding="utf-8")

    def certify_all(self) -> Iterator[str]:
        """Write a certificate for each encoder that has none, and give a line for each student."""
        if not (self.sealed_rows.is_file() and self.open_rows.is_file()):
            raise InputError("There are no sealed rows here. Run this in the course's folder.")
        if not (files := sorted(self.encoders.glob("[!.]*"))):
            raise InputError(f"Put each student's encoder in {self.encoders}, as ab1234.json.")
        sealed, open_rows = read_rows(self.sealed_rows), read_rows(self.open_rows)
        independent = json.loads(self.settings.read_bytes())["independent"]
        self.certificates.mkdir(exist_ok=True)
        for file in files:
            try:
                student = Student(file.stem, "project").id
                page = self.certificates / f"{student}.txt"
                if page.exists():  # A second encoder could be chosen by the first one's result.
                    yield f"{file.stem}: has had their one certificate, which stands."
                    continue
                text = _certified(file, sealed, Brief.of(student, open_rows), independent)
            except InputError as error:
                yield f"{file.stem}: not certified. {error}"
                continue
            with written_whole(page) as draft:
                draft.write_text(f"{student}: {text}\n", encoding="utf-8")
            yield f"{student}: {text.splitlines()[0]}"


def _stored_table(data: Dataset) -> pd.DataFrame:
    """The features, the label and the group, unless the students would get them back changed."""
    row, label, group = "(row)", f"{data.y.name} = {data.positive}", f"{data.s.name} (group)"
    table = data.X.rename(columns=str).reset_index(drop=True).rename_axis(row)
    for name, column in table.items():
        if name in (row, label, group):
            raise InputError(f"The project's files need the name {name!r}. Rename that column.")
        # pandas writes JSON with 15 decimals, and reads its dates as nanoseconds.
        if column.dtype.kind == "f" and 0 < column.abs().max() < 1e-9:
            raise InputError(f"The project's files would round {name!r} away. Use a smaller unit.")
        if column.dtype.kind == "M" and len(far := column[abs(column.dt.year - 1970) > 290]):
            raise InputError(
                f"The column {name!r} has the date {far.iloc[0].date()}, and the project's files "
                "hold only the years 1680 to 2260. If it stands for no date, give it as the file "
                "spells it with --missing."
            )
    table[label] = (data.y == data.positive).to_numpy(int)
    table[group] = pd.Categorical(data.s.astype(str))
    return table


def _certified(file: Path, sealed: Dataset, brief: Brief, independent: bool) -> str:
    encoder = load_encoder(file)
    found = certify(encoder, sealed, brief.metric, epsilon=EPSILON, assume_independent=independent)
    decision = pd.Series(encoder.predict(sealed.X), sealed.y.index)
    rates = pd.DataFrame({"accepted": decision == 1, "accuracy": decision == sealed.y})
    by_group = rates.groupby(sealed.s, observed=True).mean().round(3)
    verdict = "meets" if found.bound <= brief.target else "misses"
    return (
        f"{verdict} the target of {brief.target} in {brief.metric}, with a bound of "
        f"{found.bound:.4f} and an accuracy of {rates['accuracy'].mean():.3f}.\n\n{found!r}\n\n"
        f"{by_group.to_string()}\n\nThe encoder's state_digest() is {encoder.state_digest()}."
    )


def _sizes(data: Dataset) -> np.ndarray:
    """The rows of each group (columns), without and with the positive label."""
    table = pd.crosstab((data.y == data.positive).to_numpy(), data.s.to_numpy())
    return table.reindex([False, True], fill_value=0).to_numpy()
