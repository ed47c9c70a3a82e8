"""An encoder's decisions beside those of a model with no encoder, as tables and in words."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from fairkit import metrics
from fairkit.comparison import display, models, ranking
from fairkit.comparison.changes import Changes
from fairkit.datasets import Dataset, inputs
from fairkit.encoders import CellEncoder
from fairkit.support.errors import Option
from fairkit.support.templating import render
from fairkit.support.wording import wrapped

# The most rows for fitting boosting, for comparing the models, and for trying each feature alone.
_FITTED, _COMPARED, _SCREENED = 50_000, 200_000, 5_000
_LISTED = 6  # The most groups that one sentence lists.


class Comparison:
    """Each group's rates with an encoder, beside those of gradient boosting on all features.

    The encoder decides by its `predict`. Boosting is fitted only when a result is first asked
    for, and a balanced encoder's own is used. These are measurements, and no certificate.

    Parameters
    ----------
    encoder : CellEncoder
        A fitted encoder.
    train : Dataset
        The rows that it was fitted on. Boosting sees at most 50,000 of them.
    held_out : Dataset
        The rows on which both are judged: one of each person, and at most 200,000.
    seed : int
        Fixes boosting, and the samples of a larger table.
    tasks : DataFrame, optional
        The 0 and 1 of a balanced encoder's tasks, with the index of `held_out` or of its table.

    Examples
    --------
    >>> import fairkit as fk
    >>> from fairkit.comparison import Comparison
    >>> split = fk.load("adult").split()
    >>> tree = fk.FairTree().fit(split.train.X, split.train.y, sensitive_features=split.train.s)
    >>> rates = Comparison(tree, split.train, split.held_out).rates
    >>> rates["selection_rate"].xs("Female", level="group").round(2).to_dict()
    {'with encoder': 0.03, 'no encoder': 0.08}
    """

    # Each person's score for each label, with the encoder and without. Older pickles have neither.
    _scores: pd.DataFrame | None = None
    _own_scores: pd.DataFrame | None = None
    tasks: pd.DataFrame | None = None

    def __init__(
        self,
        encoder: Any,
        train: Dataset,
        held_out: Dataset,
        seed: int = 0,
        tasks: pd.DataFrame | None = None,
    ) -> None:
        self.train, self.seed = models.at_most(train, _FITTED, seed), seed
        people = held_out.one_row_per_person()
        self.held_out = rows = models.at_most(people, _COMPARED, seed)
        if tasks is not None:
            own = tasks if tasks.index.equals(held_out.X.index) else tasks.loc[held_out.X.index]
            twin = ranking.with_tasks(held_out, own).one_row_per_person()
            self.tasks = (twin.sample(len(rows), seed) if len(rows) < len(people) else twin).X
        # The decision that the rates count: the positive one, or else the last.
        self.label = train.labels[-1] if train.positive is None else train.positive
        if isinstance(encoder, CellEncoder):
            cells = encoder.apply(rows.X)
            decisions = encoder.cell_labels_[cells]
            self._scores = ranking.cell_rates(encoder, train.labels).iloc[cells]
        else:
            decisions = encoder.predict(rows.X)
            self._scores = pd.DataFrame({"label": decisions == train.labels[-1]})
        self._selected = decisions == self.label
        self._own_scores = models.own_scores(encoder, rows.X)

    @cached_property
    def auc(self) -> pd.DataFrame:
        """The AUC of the "label" and of each task, in the columns "with encoder" and "no encoder".

        With the encoder, a person's score is their cell's rate in training.
        """
        truth = ranking.labels(self.held_out, self.tasks)
        own = np.nan if self._scores is None else ranking.auc(truth, self._scores)
        return pd.DataFrame({"with encoder": own, "no encoder": ranking.auc(truth, self._boosted)})

    @property
    def ranks(self) -> bool:
        """Whether the encoder's mean AUC is above ½ by more than chance."""
        truth = ranking.labels(self.held_out, self.tasks)
        return bool(self.auc["with encoder"].mean() > ranking.beyond_chance(truth))

    @property
    def auc_table(self) -> str:
        """`auc` as text, if there are tasks."""
        table = self.auc.rename_axis(columns="AUC")
        return table.to_string(float_format="{:.3f}".format) if len(table) > 1 else ""

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The table of `metrics.by_group` for the models "with encoder" and "no encoder"."""
        groups = self.held_out.groups
        return {
            "with encoder": metrics.by_group_of_counts(self._counts.sum(axis=2), groups),
            "no encoder": metrics.by_group_of_counts(self._counts.sum(axis=1), groups),
        }

    @property
    def rates(self) -> pd.DataFrame:
        """Both `tables` as one, indexed by model and group."""
        return pd.concat(self.tables, names=["model"])

    @cached_property
    def findings(self) -> list[str]:
        """In sentences: whose rates the encoder changes, and which gaps it widens."""
        changes, decision = self._changes, f"the decision {self.label}"
        fewer, more = changes.fallen("selection_rate"), changes.risen("selection_rate")
        missed = [group for group in changes.fallen("true_positive_rate") if group not in fewer]
        whose = f"fewer of those whose true label is {self.label} get that decision"
        found = [
            f"With the encoder, {change}: {self._rates_of(groups, rate)}."
            for groups, change, rate in [
                (fewer, f"fewer people get {decision}", "selection_rate"),
                (missed, whose, "true_positive_rate"),
                (more, f"more people get {decision}", "selection_rate"),
            ]
            if groups
        ]
        widened = [self._widened(rate, *pair) for rate, pair in self._wider_gaps().items()]
        return found + widened or [
            "The encoder changes no group's selection rate, and widens no gap, by more than chance "
            "could explain in this many people."
        ]

    @property
    def cost(self) -> str:
        """The accuracy and the AUC with and without the encoder, in a line."""
        after, before = (np.trace(self._counts.sum(axis=(other, 3))) for other in (2, 1))
        right, without = after / len(self.held_out), before / len(self.held_out)
        text = f"Cost: {right:.1%} of decisions are right, against {without:.1%} with no encoder"
        own, free = self.auc.mean()
        name = "mean AUC" if len(self.auc) > 1 else "AUC"
        return f"{text}." if np.isnan(own) else f"{text}; {name} {own:.2f} against {free:.2f}."

    @property
    def worse_off(self) -> str:
        """Who loses by the encoder, in a line. Whether a label is good news is never guessed."""
        changes, nobody = self._changes, "no group"
        fewer = self._most_changed(changes.fallen("selection_rate"), "selection_rate")
        missed = self._most_changed(changes.fallen("true_positive_rate"), "true_positive_rate")
        more = self._most_changed(changes.risen("selection_rate"), "selection_rate")
        if self.train.favourable and (fewer or missed):
            whom = f"getting {self.label}" if fewer else f"getting {self.label} when it is due"
            return f"Worse off, in the share {whom}: {fewer or missed}."
        if self.train.favourable or not (fewer or missed or more):
            return f"Worse off: {nobody}, as far as {len(self.held_out):,} people can show."
        good = fewer or (missed and f"those due it in {missed}") or nobody
        return f"Worse off: if getting {self.label} is good, {good}; if bad, {more or nobody}."

    @cached_property
    def cautions(self) -> list[str]:
        """A sentence for each feature that gives the label away."""
        parts = (models.at_most(part, _SCREENED, self.seed) for part in (self.train, self.held_out))
        return [
            f"The column {name!r} gives the label away: alone, it predicts it for {accuracy:.1%} "
            "of people. If it is filled in only once the outcome is known, no accuracy shown here "
            f"will hold in use. Leave it out of the features, as with {Option('drop', name)}."
            for name, accuracy in models.revealing_columns(*parts).items()
        ]

    @property
    def caption(self) -> str:
        """What the tables show."""
        return (
            f"Who gets the decision {self.label}, among {len(self.held_out):,} labelled held-out "
            "people (95% intervals). With no encoder, gradient boosting decides from all features."
        )

    @property
    def ratio_in_words(self) -> str:
        """The ratio of selection rates with and without the encoder."""
        return display.ratio_in_words(*self.tables.values())

    @property
    def brief(self) -> str:
        """The tables for a terminal, with the ratio and the names of the gaps that widen."""
        wider = ", ".join(display.RATES[rate][0] for rate in self._wider_gaps())
        return self._text([f"The encoder widens the gap in: {wider}."] if wider else [])

    def __repr__(self) -> str:
        return self._text([*self.findings, self.worse_off])

    def _repr_html_(self) -> str:
        return render("comparison.html", comparison=self, table=display.side_by_side(self.tables))

    @cached_property
    def _boosted(self) -> pd.DataFrame:
        """Each person's probability of each label, with no encoder."""
        if self._own_scores is not None:
            return self._own_scores
        return pd.DataFrame({"label": models.boosted(self.train, self.held_out.X, self.seed)})

    @cached_property
    def _counts(self) -> np.ndarray:
        """People by [label, decision with the encoder, decision without, group]; 1 is `label`."""
        rows, positive = self.held_out, self.train.labels.index(self.label)
        boosted = (self._boosted["label"].to_numpy() > 0.5) == positive
        truth = (rows.y == self.label).to_numpy(dtype=bool)
        group = inputs.numbered(rows.s, rows.groups)
        return inputs.tally((2, 2, 2, len(rows.groups)), truth, self._selected, boosted, group)

    @cached_property
    def _changes(self) -> Changes:
        return Changes(self._counts)

    def _text(self, findings: list[str]) -> str:
        table = display.side_by_side(self.tables).to_string()
        said = [f"- {text}" for text in (*findings, self.ratio_in_words)]
        return "\n".join([wrapped([self.caption], indent=""), table, wrapped(said, indent="  ")])

    def _wider_gaps(self) -> dict[str, tuple[int, int]]:
        return {rate: pair for rate in display.RATES if (pair := self._changes.widened(rate))}

    def _rates_of(self, groups: list[int], rate: str) -> str:
        """These groups' rates with and without the encoder. Of many, the three most changed."""
        after, before = (table[rate].iloc[groups] for table in self.tables.values())
        each = [
            f"{now:.1%} of {group} in place of {then:.1%}"
            for group, now, then in zip(after.index, after, before, strict=True)
        ]
        if len(each) <= _LISTED:
            return "; ".join(each)
        by_change = np.argsort(-np.abs(after - before).to_numpy(), kind="stable")
        most = "; ".join(each[i] for i in by_change[:3])
        many = f"{len(each)} of the {len(self.held_out.groups)} groups"
        return f"this is so in {many}, above all {most}"

    def _most_changed(self, groups: list[int], rate: str) -> str:
        """One or two groups with their rates. Of more, their number and the one most changed."""
        after, before = (table[rate].iloc[groups] for table in self.tables.values())
        each = [f"{g} (from {before.loc[g]:.1%} to {after.loc[g]:.1%})" for g in after.index]
        everybody = len(groups) == len(self.held_out.groups)
        if len(groups) <= 2:
            return "both " * everybody + " and ".join(each)
        many = "every group" if everybody else f"{len(groups)} groups"
        return f"{many}, most of all {each[np.abs(after - before).argmax()]}"

    def _widened(self, rate: str, higher: int, lower: int) -> str:
        after, before = (table[rate].iloc[[higher, lower]] for table in self.tables.values())
        was, now = (100 * np.ptp(rates.to_numpy()) for rates in (before, after))
        both = " and ".join(f"{value:.1%} for {group}" for group, value in after.items())
        return (
            f"The gap in the {display.RATES[rate][0]} has widened from {was:.1f} to {now:.1f} "
            f"points: the rate is {both}."
        )
