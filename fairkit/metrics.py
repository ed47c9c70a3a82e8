"""How differently a classifier treats the groups, measured on a sample.

Each gap is the largest difference between two groups in how often they get a positive decision.
The three metrics differ only in whose decisions they count. `by_group` gives the rates themselves.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fairkit import bounds
from fairkit.datasets import inputs
from fairkit.support import checks
from fairkit.support.errors import InputError


@dataclass(frozen=True)
class Metric:
    """A notion of fairness: the rates of `by_group` that it asks to be equal among the groups.

    Parameters
    ----------
    name : str
        What `metric=` calls it.
    rates : tuple of str
        The selection rate, or the true- or false-positive rate, or both of those.
    among : str
        Whose decisions count, in words, with a place for the positive label.

    Examples
    --------
    >>> from fairkit import metrics
    >>> metrics.named("equal_opportunity").among.format(positive="repaid")
    ', among people whose true label is repaid'
    """

    name: str
    rates: tuple[str, ...]
    among: str = ""

    @property
    def title(self) -> str:
        """The name in words."""
        return self.name.replace("_", " ").capitalize()

    @property
    def uses_label(self) -> bool:
        """Whether the true label decides who is compared."""
        return self.rates != ("selection_rate",)


_TABLE = (
    Metric("demographic_parity", ("selection_rate",)),
    Metric(
        "equal_opportunity",
        ("true_positive_rate",),
        ", among people whose true label is {positive}",
    ),
    Metric(
        "equalized_odds",
        ("true_positive_rate", "false_positive_rate"),
        ", among people with the same true label",
    ),
)
METRICS = tuple(metric.name for metric in _TABLE)


def named(metric: str) -> Metric:
    """The metric with this name.

    Parameters
    ----------
    metric : str
        One of `METRICS`.

    Returns
    -------
    Metric

    Examples
    --------
    >>> from fairkit import metrics
    >>> metrics.named("equalized_odds").rates
    ('true_positive_rate', 'false_positive_rate')
    """
    return _TABLE[METRICS.index(checks.one_of("metric", metric, METRICS))]


def conditions(metric: str, labels: list[Any], positive: Any) -> list[list[int]]:
    """The sets of rows inside which `metric` compares the groups, as positions in `labels`.

    Parity compares everybody, opportunity the rows with the positive label, and odds the rows of
    each label in turn.

    Parameters
    ----------
    metric : str
        One of `METRICS`.
    labels : list
        The values of the label.
    positive : label or None
        The favourable label. Only equal opportunity needs it.

    Returns
    -------
    list of list of int
        For each set of rows, the labels that those rows have.

    Examples
    --------
    >>> from fairkit.metrics import METRICS, conditions
    >>> [conditions(metric, ["no", "yes"], "yes") for metric in METRICS]
    [[[0, 1]], [[1]], [[0], [1]]]
    """
    notion = named(metric)
    if not notion.uses_label:
        return [list(range(len(labels)))]
    if len(labels) < len(notion.rates):
        raise InputError(
            f"Every row is labelled {labels[0]!r}, so one of the rates for {metric} is undefined."
        )
    if positive is None and len(notion.rates) == 1:
        raise InputError(
            f"{notion.title} looks at the rows with one label, and it is not clear which of "
            f"{checks.listing(labels)} is the positive one. Name it with positive=."
        )
    rate_among = {True: "true_positive_rate", False: "false_positive_rate"}
    return [[i] for i, y in enumerate(labels) if rate_among[y == positive] in notion.rates]


def gap(
    metric: str, y_true: Any, y_pred: Any, *, sensitive_features: Any, positive: Any = None
) -> float:
    """The gap of the metric with this name: 0 is equal treatment, 1 is opposite treatment.

    Parameters
    ----------
    metric : str
        One of `METRICS`.
    y_true : array-like
        Each row's true label. There are two labels at most.
    y_pred : array-like
        Each row's decision, as one of those labels.
    sensitive_features : array-like or DataFrame
        Each row's group. With several columns, each combination that occurs is a group.
    positive : label, optional
        The favourable label, where the labels do not show it as 0/1 or no/yes do.

    Returns
    -------
    float
        The largest difference between two groups, from 0 to 1.

    Examples
    --------
    >>> from fairkit import metrics
    >>> y_true, y_pred = [1, 1, 0, 0, 1, 1, 0, 0], [1, 1, 1, 0, 1, 0, 1, 0]
    >>> metrics.gap("equalized_odds", y_true, y_pred, sensitive_features=list("aaaabbbb"))
    0.5
    """
    counts, labels, groups = _counted(y_true, y_pred, sensitive_features)
    gaps = []
    for counted in conditions(metric, labels, inputs.positive_of(labels, positive)):
        sizes = counts[counted].sum(axis=(0, 1))
        if not sizes.all():
            raise InputError(
                f"The group {groups[sizes.argmin()]!r} has no row labelled {labels[counted[0]]!r}, "
                f"so its rate for {metric} is undefined. Use more rows."
            )
        # Counting the other decision would turn each rate r into 1 - r, and leave the gap the same.
        rates = counts[counted, 1].sum(axis=0) / sizes
        gaps.append(rates.max() - rates.min())
    return float(max(gaps))


def demographic_parity(y_true: Any, y_pred: Any, *, sensitive_features: Any) -> float:
    """|P(ŷ = 1 | s = 0) − P(ŷ = 1 | s = 1)|: the gap in how often the groups are accepted.

    Parameters
    ----------
    y_true : array-like
        Each row's true label. There are two labels at most.
    y_pred : array-like
        Each row's decision, as one of those labels.
    sensitive_features : array-like or DataFrame
        Each row's group. With several columns, each combination that occurs is a group.

    Returns
    -------
    float
        The largest difference between two groups, from 0 to 1.

    Examples
    --------
    >>> from fairkit import metrics
    >>> y_true, y_pred = [1, 1, 0, 0, 1, 1, 0, 0], [1, 1, 1, 0, 1, 0, 1, 0]
    >>> metrics.demographic_parity(y_true, y_pred, sensitive_features=list("aaaabbbb"))
    0.25
    """
    return gap("demographic_parity", y_true, y_pred, sensitive_features=sensitive_features)


def equal_opportunity(
    y_true: Any, y_pred: Any, *, sensitive_features: Any, positive: Any = None
) -> float:
    """|P(ŷ = 1 | y = 1, s = 0) − P(ŷ = 1 | y = 1, s = 1)|: the gap in true-positive rates.

    Parameters
    ----------
    y_true : array-like
        Each row's true label. There are two labels at most.
    y_pred : array-like
        Each row's decision, as one of those labels.
    sensitive_features : array-like or DataFrame
        Each row's group. With several columns, each combination that occurs is a group.
    positive : label, optional
        The favourable label, where the labels do not show it as 0/1 or no/yes do.

    Returns
    -------
    float
        The largest difference between two groups, from 0 to 1.

    Examples
    --------
    >>> from fairkit import metrics
    >>> y_true, y_pred = [1, 1, 0, 0, 1, 1, 0, 0], [1, 1, 1, 0, 1, 0, 1, 0]
    >>> metrics.equal_opportunity(y_true, y_pred, sensitive_features=list("aaaabbbb"))
    0.5
    """
    metric = "equal_opportunity"
    return gap(metric, y_true, y_pred, sensitive_features=sensitive_features, positive=positive)


def equalized_odds(y_true: Any, y_pred: Any, *, sensitive_features: Any) -> float:
    """The larger of the gap in true-positive rates and the gap in false-positive rates.

    Parameters
    ----------
    y_true : array-like
        Each row's true label. There are two labels at most.
    y_pred : array-like
        Each row's decision, as one of those labels.
    sensitive_features : array-like or DataFrame
        Each row's group. With several columns, each combination that occurs is a group.

    Returns
    -------
    float
        The largest difference between two groups, from 0 to 1.

    Examples
    --------
    >>> from fairkit import metrics
    >>> y_true, y_pred = [1, 1, 0, 0, 1, 1, 0, 0], [1, 1, 1, 0, 1, 0, 1, 0]
    >>> metrics.equalized_odds(y_true, y_pred, sensitive_features=list("aaaabbbb"))
    0.5
    """
    return gap("equalized_odds", y_true, y_pred, sensitive_features=sensitive_features)


def demographic_parity_ratio(
    y_true: Any, y_pred: Any, *, sensitive_features: Any, positive: Any = None
) -> float:
    """The lowest group's selection rate, P(ŷ = 1 | s), divided by the highest group's.

    The four-fifths rule of thumb asks for at least 0.8. A small gap need not give that: rates of
    2% and 4% are two points apart, and have a ratio of 0.5.

    Parameters
    ----------
    y_true : array-like
        Each row's true label. There are two labels at most.
    y_pred : array-like
        Each row's decision, as one of those labels.
    sensitive_features : array-like or DataFrame
        Each row's group. With several columns, each combination that occurs is a group.
    positive : label, optional
        The favourable label, where the labels do not show it as 0/1 or no/yes do.

    Returns
    -------
    float
        From 0 to 1, where 1 is equal treatment. NaN if nobody is selected.

    Examples
    --------
    >>> from fairkit import metrics
    >>> y_true, y_pred = [1, 1, 0, 0, 1, 1, 0, 0], [1, 1, 1, 0, 1, 0, 1, 0]
    >>> metrics.demographic_parity_ratio(y_true, y_pred, sensitive_features=list("abababab"))
    0.25
    """
    table = by_group(y_true, y_pred, sensitive_features=sensitive_features, positive=positive)
    return selection_ratio(table)


def by_group(
    y_true: Any,
    y_pred: Any,
    *,
    sensitive_features: Any,
    epsilon: float = 0.05,
    positive: Any = None,
) -> pd.DataFrame:
    """Each group's rates, with their Clopper–Pearson intervals.

    Parameters
    ----------
    y_true : array-like
        Each row's true label. There are two labels at most.
    y_pred : array-like
        Each row's decision, as one of those labels.
    sensitive_features : array-like or DataFrame
        Each row's group. With several columns, each combination that occurs is a group.
    epsilon : float
        The chance that an interval misses its true rate, for each interval on its own.
    positive : label, optional
        The favourable label, where the labels do not show it as 0/1 or no/yes do.

    Returns
    -------
    DataFrame
        A row for each group, with its `rows`, `selection_rate`, `true_positive_rate`,
        `false_positive_rate`, `precision` and `accuracy`, and each rate's NAME_low and NAME_high.
        A rate among no rows is NaN, and its interval runs from 0 to 1.

    Examples
    --------
    >>> from fairkit import metrics
    >>> y_true, y_pred = [1, 1, 0, 0, 1, 1, 0, 0], [1, 1, 1, 0, 1, 0, 1, 0]
    >>> table = metrics.by_group(y_true, y_pred, sensitive_features=list("aaaabbbb"))
    >>> table.loc["a", ["selection_rate", "selection_rate_low"]].round(2).tolist()
    [0.75, 0.19]
    """
    counts, labels, groups = _counted(y_true, y_pred, sensitive_features)
    if len(labels) == 1 and positive is not None and positive not in labels:
        labels = [*labels, positive]  # No row has the positive label, or gets that decision.
    if (positive := inputs.positive_of(labels, positive)) is None:
        raise InputError(
            "These rates count the rows with the positive label, and it is not clear from "
            f"{checks.listing(labels)} which that is. Name it with positive=."
        )
    positive_last = counts if labels.index(positive) == 1 else counts[::-1, ::-1]
    return by_group_of_counts(positive_last, groups, epsilon)


def by_group_of_counts(
    counts: np.ndarray, groups: list[Any], epsilon: float = 0.05
) -> pd.DataFrame:
    """The table of `by_group`, for rows that are already counted.

    Parameters
    ----------
    counts : array of shape (2, 2, groups)
        The rows by [true label, decision, group], where 1 is the positive label.
    groups : list
        The groups' names.
    epsilon : float
        The chance that an interval misses its true rate.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import numpy as np
    >>> from fairkit import metrics
    >>> counts = np.array([[[50, 40], [0, 10]], [[30, 10], [20, 40]]])
    >>> metrics.by_group_of_counts(counts, ["a", "b"])["true_positive_rate"].tolist()
    [0.4, 0.8]
    """
    return rates_table(fractions(counts), groups, epsilon)


def rates_table(
    rates: dict[str, tuple[np.ndarray, np.ndarray]], groups: list[Any], epsilon: float = 0.05
) -> pd.DataFrame:
    """The table of `by_group`, with only these rates.

    Parameters
    ----------
    rates : dict
        As `fractions` gives it. The selection rate must be among them.
    groups, epsilon
        As for `by_group_of_counts`.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import numpy as np
    >>> from fairkit import metrics
    >>> hired, applied = np.array([20, 45]), np.array([80, 90])
    >>> metrics.rates_table({"selection_rate": (hired, applied)}, ["a", "b"]).iloc[:, 1].tolist()
    [0.25, 0.5]
    """
    columns = {"rows": rates["selection_rate"][1]}
    for rate, (part, whole) in rates.items():
        low, high = bounds.clopper_pearson(part, whole, epsilon)
        share = part / np.where(whole, whole, np.nan)
        columns |= {rate: share, f"{rate}_low": low, f"{rate}_high": high}
    return pd.DataFrame(columns, index=pd.Index(groups, name="group", tupleize_cols=False))


def fractions(counts: np.ndarray) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """The numerator and the denominator of each rate of `by_group`.

    Parameters
    ----------
    counts : array of shape (2, 2, ...)
        The rows by [true label, decision], where 1 is the positive label.

    Returns
    -------
    dict
        From a rate's name to (the rows that it counts, the rows among which it counts).

    Examples
    --------
    >>> from fairkit import metrics
    >>> metrics.fractions([[50, 10], [15, 25]])["precision"]
    (25, 35)
    """
    (tn, fp), (fn, tp) = counts  # True and false negatives, and false and true positives.
    return {
        "selection_rate": (tp + fp, tp + fp + tn + fn),
        "true_positive_rate": (tp, tp + fn),
        "false_positive_rate": (fp, fp + tn),
        "precision": (tp, tp + fp),
        "accuracy": (tp + tn, tp + fp + tn + fn),
    }


def selection_ratio(table: pd.DataFrame) -> float:
    """The lowest selection rate in a table of `by_group`, divided by the highest.

    Parameters
    ----------
    table : DataFrame
        What `by_group` returned.

    Returns
    -------
    float
        NaN if nobody is selected, or fewer than two groups have rows.

    Examples
    --------
    >>> from fairkit import metrics
    >>> y_true, y_pred = [1, 1, 0, 0, 1, 1, 0, 0], [1, 1, 1, 0, 1, 0, 1, 0]
    >>> table = metrics.by_group(y_true, y_pred, sensitive_features=list("abababab"))
    >>> metrics.selection_ratio(table)
    0.25
    """
    rates = table["selection_rate"].dropna()
    return float(rates.min() / rates.max()) if len(rates) > 1 and rates.any() else float("nan")


def balanced_accuracy(y_true: Any, y_pred: Any) -> float:
    """The mean, over the true classes, of the share of that class which is predicted rightly.

    Parameters
    ----------
    y_true : array-like
        Each row's true class. There may be any number of classes.
    y_pred : array-like
        Each row's predicted class.

    Returns
    -------
    float
        From 0 to 1. With two classes, a constant answer scores 0.5.

    Examples
    --------
    >>> from fairkit import metrics
    >>> y_true, y_pred = [1, 1, 0, 0, 1, 1, 0, 0], [1, 1, 1, 0, 1, 0, 1, 0]
    >>> metrics.balanced_accuracy(y_true, y_pred)
    0.625
    """
    index = _index(y_true, y_pred)
    truth = inputs.as_column(y_true, index, "y_true").to_numpy(object)
    guess = inputs.as_column(y_pred, index, "y_pred").to_numpy(object)
    return float(pd.Series(truth == guess).groupby(truth).mean().mean())


def _counted(y_true: Any, y_pred: Any, s: Any) -> tuple[np.ndarray, list[Any], list[Any]]:
    """(The checked rows, counted by [true label, decision, group]; the labels; the groups)."""
    index = _index(y_true, y_pred, s)
    truth = inputs.as_column(y_true, index, "y_true")
    decision, s = inputs.as_column(y_pred, index, "y_pred"), inputs.as_groups(s, index)
    labels = inputs.labels_of(pd.Series(inputs.distinct(truth) + inputs.distinct(decision)))
    groups = inputs.groups_of(s)
    codes = map(inputs.numbered, (truth, decision, s), (labels, labels, groups))
    return inputs.tally((2, 2, len(groups)), *codes), labels, groups


def _index(*columns: Any) -> pd.Index:
    """The index of the first of these columns that has one, or else the first one's positions."""
    indexes = [each.index for each in columns if isinstance(each, pd.Series | pd.DataFrame)]
    return indexes[0] if indexes else pd.RangeIndex(len(np.atleast_1d(columns[0])))
