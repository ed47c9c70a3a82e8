"""Each group's rates under decisions that were already made, and how sure their gaps are."""

import math
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from fairkit import bounds, metrics
from fairkit.certificate.statement import rounded_down, rounded_up
from fairkit.comparison import display
from fairkit.datasets import inputs
from fairkit.support.templating import render
from fairkit.support.wording import wrapped

FOUR_FIFTHS = 0.8
_BANDS = 5  # The ranges of the score, with about equally many people in each.
_AUC = (
    "how often somebody whose true label is {0} has a higher score than somebody whose label is "
    "not; 0.5 is guessing and 1 is perfect"
)
_ADVICE = {
    "passes": "That is too far above four-fifths to be chance. The rule is only a first screen, so "
    "passing it does not show that the decisions are fair or lawful.",
    "fails": "That is too far below four-fifths to be chance. Find out which step of the decision "
    "makes the difference, whether that step is needed, and whether a fairer one would do as well.",
    "undecided": "With this many people, chance could put it on either side of four-fifths. Do not "
    "take that for a pass: measure more decisions, such as those of a longer period. If a tiny "
    "group is a slip in the file, correct it, or leave it out with --drop-group.",
}


class Interval(NamedTuple):
    """A measured value, which is NaN if it is undefined, and the limits on the true one."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Measurement:
    """People's groups `s` and whether each was `selected`, which means getting the `decision`.

    `truth` says whether each has the positive `label`, and is 1, 0 or NaN. It and the `score` are
    None if the table lacks them. Each interval misses with a chance of `epsilon`, on its own.
    """

    s: pd.Series
    selected: pd.Series
    truth: pd.Series | None
    score: pd.Series | None
    decision: str
    label: str
    epsilon: float

    @cached_property
    def _fractions(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """For each rate and group, the people that it counts and those among whom it counts."""
        truth = np.full(len(self.s), 2) if self.truth is None else self.truth.fillna(2)
        codes = np.array([truth, self.selected, inputs.numbered(self.s, self._groups)], dtype=int)
        counts = inputs.tally((3, 2, len(self._groups)), *codes)
        # The selection rate counts the people without a label too.
        everybody = {"selection_rate": (counts[:, 1].sum(axis=0), counts.sum(axis=(0, 1)))}
        return everybody if self.truth is None else metrics.fractions(counts[:2]) | everybody

    @cached_property
    def _groups(self) -> list[Any]:
        return inputs.groups_of(self.s)

    @cached_property
    def table(self) -> pd.DataFrame:
        """The columns of `metrics.by_group`, as far as there are labels and scores for them."""
        table = metrics.rates_table(self._fractions, self._groups, self.epsilon)
        if self.score is not None:
            table["mean_score"] = [self.score[self.s == group].mean() for group in self._groups]
            table["auc"] = [self._auc(self.s == group) for group in self._groups]
        return table

    @cached_property
    def gaps(self) -> dict[str, Interval]:
        """For each rate, the highest group's less the lowest's. NaN if a group lacks the rate."""
        found = {}
        for rate, (part, whole) in self._fractions.items():
            (upper, _), (lower, _) = self._pair_limits(part, whole)
            value = float(np.ptp(self.table[rate].to_numpy()))
            found[rate] = Interval(value, max(0.0, -lower.min()), upper.max())
        return found

    @cached_property
    def ratio(self) -> Interval:
        """The lowest selection rate divided by the highest. NaN if all get the same decision."""
        (_, upper), (_, lower) = self._pair_limits(*self._fractions["selection_rate"])
        return Interval(display.ratio(self.table), 1 / upper.max(), min(1.0, lower.min()))

    @property
    def four_fifths(self) -> str:
        """Whether the true ratio "passes" or "fails" the rule, or that is "undecided"."""
        value, low, high = self.ratio
        if math.isnan(value) or low < FOUR_FIFTHS <= high:
            return "undecided"
        return "passes" if low >= FOUR_FIFTHS else "fails"

    @property
    def verdict(self) -> list[str]:
        """The four-fifths rule in words: the outcome, the figures, and what follows."""
        value, low, high = self.ratio
        if math.isnan(value):
            return ["The four-fifths rule cannot be judged, as no two people's decisions differ."]
        rates = self.table["selection_rate"].sort_values()
        # A ratio of exactly four-fifths may be computed as 0.7999999999999999.
        side = "miss" if round(value, 12) < FOUR_FIFTHS else "meet"
        undecided = f"is undecided: these rows {side} it, but that may be chance"
        headline = {"passes": "is met", "fails": "is not met"}.get(self.four_fifths, undecided)
        return [
            f"The four-fifths rule {headline}.",
            f"{rates.iloc[0]:.1%} of {rates.index[0]} get the decision {self.decision}, against "
            f"{rates.iloc[-1]:.1%} of {rates.index[-1]}. The first is {rounded_down(value, 2)} "
            f"times the second (the true ratio lies from {rounded_down(low, 2)} to "
            f"{rounded_up(high, 2)}). If that decision is the one that people want, the rule asks "
            "for at least 0.80.",
            _ADVICE[self.four_fifths],
        ]

    @cached_property
    def calibration(self) -> pd.DataFrame | None:
        """For each band of the score and each group, how many have the positive label."""
        if self.score is None or self.truth is None:
            return None
        rows = pd.DataFrame({"group": self.s, "score": self.score, "truth": self.truth}).dropna()
        # Equal scores share a band, and all groups have the same bands.
        band = np.ceil(_BANDS * rows["score"].rank(pct=True))
        ends = rows["score"].groupby(band).agg(score_from="min", score_to="max")
        table = rows.groupby([band.rename("band"), "group"], observed=True).agg(
            rows=("truth", "size"), mean_score=("score", "mean"), positives=("truth", "sum")
        )
        low, high = bounds.clopper_pearson(table["positives"], table["rows"], self.epsilon)
        table = table.assign(rate=table.pop("positives") / table["rows"], low=low, high=high)
        return table.reset_index().join(ends, on="band").drop(columns="band")

    @property
    def calibration_in_words(self) -> str:
        """What the `calibration` is, and whether it differs between the groups."""
        assert self.calibration is not None
        bands = self.calibration.groupby("score_from")
        apart = (bands["low"].max() > bands["high"].min()).sum()
        return (
            f"Among people with similar scores, the share whose true label is {self.label} "
            "should be alike in every group, and near the mean score if that is a probability. The "
            f"groups differ clearly in {apart or 'none'} of the {len(bands)} bands of scores."
        ) + " So one score seems to mean different things in different groups." * bool(apart)

    def shown(self) -> pd.DataFrame:
        """The table as text, with each rate's interval, and a last row with the gaps."""
        table = self.table
        columns = {"people": [*map("{:,}".format, table["rows"]), ""]}
        for rate, gap in self.gaps.items():
            own = table[[rate, f"{rate}_low", f"{rate}_high"]].itertuples(index=False)
            columns[display.RATES[rate][0]] = [*(shown(*each) for each in own), shown(*gap, "")]
        if self.score is not None:
            columns["AUC"] = [*(f"{x:.3f}".replace("nan", "undefined") for x in table["auc"]), ""]
        return pd.DataFrame(columns, index=[*map(str, table.index), "gap, in points"])

    def shown_calibration(self) -> pd.DataFrame:
        """The `calibration` as text."""
        assert self.calibration is not None
        bands = self.calibration
        columns = {
            "scores": map("{:.4g} to {:.4g}".format, bands["score_from"], bands["score_to"]),
            "group": bands["group"],
            "people": map("{:,}".format, bands["rows"]),
            "mean score": map("{:.3g}".format, bands["mean_score"]),
            "with label": map(shown, bands["rate"], bands["low"], bands["high"]),
        }
        return pd.DataFrame(columns)

    @property
    def confidence(self) -> str:
        return f"{100 * (1 - self.epsilon):.12g}%"

    @property
    def meanings(self) -> dict[str, str]:
        """What each figure of `shown` is, by its name."""
        texts = {display.RATES[r][0]: display.RATES[r][1].format(self.label) for r in self.gaps}
        texts["selection rate"] = display.RATES["selection_rate"][1].format(self.decision)
        return texts if self.score is None else texts | {"AUC": _AUC.format(self.label)}

    def __str__(self) -> str:
        people, meanings = len(self.s), self.meanings
        parts = [
            wrapped(self.verdict, indent=""),
            f"Among {people:,} people, with {self.confidence} intervals. This is no certificate.",
            (self.shown().T if len(self.table) < 4 else self.shown()).to_string(),
            wrapped(f"{name[0].upper()}{name[1:]}: {text}." for name, text in meanings.items()),
        ]
        if self.score is not None:
            parts.append(wrapped([self.calibration_in_words], indent=""))
            parts.append(self.shown_calibration().to_string(index=False))
        return "\n\n".join(parts)

    def page(self, file: str, reading: list[str]) -> str:
        """The HTML page about this `file`, with the sentences of how it was read."""
        about = {"name": file, "today": date.today(), "reading": reading}
        return render("measurement.html", result=self, shown=self.shown(), **about)

    def record(self) -> dict[str, object]:
        """The figures, for JSON."""
        bands = self.calibration
        return {
            "four_fifths": self.four_fifths,
            "verdict": self.verdict,
            **display.as_json(self.table),
            "gap_intervals": {rate: gap[1:] for rate, gap in self.gaps.items()},
            "selection_ratio_interval": self.ratio[1:],
            "calibration": None if bands is None else bands.to_dict("records"),
            "people": len(self.s),
            "epsilon": self.epsilon,
            "positive": None if self.truth is None else self.label,
        }

    def _pair_limits(self, part: np.ndarray, whole: np.ndarray) -> list[tuple[np.ndarray, ...]]:
        """Upper limits for the two ends of an interval, with half of ε each.

        The truly worst pair is a fixed one. The rows choose the one that looks worst, so for that
        end all ordered pairs share the half.
        """
        shares = 2, 2 * len(whole) * (len(whole) - 1)
        return [bounds.pair_limits(part, whole, self.epsilon / share) for share in shares]

    def _auc(self, rows: pd.Series) -> float:
        assert self.truth is not None and self.score is not None
        truth = self.truth[rows].dropna()
        return roc_auc_score(truth, self.score[truth.index]) if truth.nunique() == 2 else math.nan


def shown(value: float, low: float, high: float, unit: str = "%") -> str:
    """A share and its interval, rounded outwards, as in "8.6% (7.1-10.3)"."""
    ends = f"{rounded_down(100 * low, 1)}-{rounded_up(100 * high, 1)}"
    return "undefined" if math.isnan(value) else f"{100 * value:.1f}{unit} ({ends})"
