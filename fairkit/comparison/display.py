"""Tables of `metrics.by_group`, made ready for a terminal, a page or JSON."""

import math

import pandas as pd

from fairkit.certificate.statement import rounded_down
from fairkit.metrics import selection_ratio
from fairkit.support.wording import json_values

# Each rate's name in a sentence, and its meaning, where {0} is the label that counts as positive.
RATES = {
    "selection_rate": ("selection rate", "the share of the group who get the decision {0}"),
    "true_positive_rate": (
        "true-positive rate",
        "of those whose true label is {0}, the share who get that decision",
    ),
    "false_positive_rate": (
        "false-positive rate",
        "of those whose true label is not {0}, the share who get that decision all the same",
    ),
    "precision": ("precision", "of those who get the decision {0}, the share with that true label"),
    "accuracy": ("accuracy", "the share of the group whose decision is their true label"),
}


def gaps(table: pd.DataFrame) -> pd.Series:
    """For each rate, the highest group's less the lowest's. NaN if some group lacks the rate."""
    rates = table[table["rows"] > 0].filter(list(RATES))
    return (rates.max() - rates.min()).where(rates.notna().all() & (len(rates) > 1))


def ratio(table: pd.DataFrame) -> float:
    """The ratio of selection rates. NaN if everybody gets one decision, which passes no rule."""
    return math.nan if table["selection_rate"].min() == 1 else selection_ratio(table)


def ratio_in_words(table: pd.DataFrame, no_encoder: pd.DataFrame) -> str:
    """The ratio of selection rates, beside that of `no_encoder` and the four-fifths rule."""
    after, before = ratio(table), ratio(no_encoder)
    if math.isnan(after):
        return (
            "There is no ratio of selection rates to judge: it needs groups whose decisions vary."
        )
    # Rounding to the nearest would let 0.796 pass for 0.80.
    now, then = ("undefined" if math.isnan(x) else rounded_down(x, 2) for x in (after, before))
    could_pass = table["selection_rate_high"].min() >= 0.8 * table["selection_rate_low"].max()
    by_chance = " The shortfall may be chance." if could_pass and after < 0.8 else ""
    return (
        f"The ratio of the lowest selection rate to the highest is {now} ({then} with no encoder). "
        "For a favourable decision, the four-fifths rule of thumb asks for at least "
        f"0.80.{by_chance}"
    )


def formatted(table: pd.DataFrame) -> pd.DataFrame:
    """Each rate as text such as "8.6% (7-10)", and a last row with the largest gaps in points."""

    def shown(rate: float, low: float, high: float) -> str:
        interval = f"{math.floor(100 * low)}-{math.ceil(100 * high)}"
        return "-" if math.isnan(rate) else f"{rate:.1%} ({interval})"

    columns = {"people": [*(f"{rows:,}" for rows in table["rows"]), ""]}
    for rate, gap in gaps(table).items():
        rates = map(shown, table[rate], table[f"{rate}_low"], table[f"{rate}_high"])
        columns[rate] = [*rates, "-" if math.isnan(gap) else f"{100 * gap:.1f} points"]
    return pd.DataFrame(columns, index=[*map(str, table.index), "largest gap"])


def side_by_side(tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """The formatted tables of some models as one, with the lines of each group together."""
    shown = pd.concat({model: formatted(table) for model, table in tables.items()}).swaplevel()
    places = pd.RangeIndex(len(shown)) % (len(shown) // len(tables))
    shown.columns = ["people", "selection", "true-positive", "false-positive", *list(RATES)[3:]]
    return shown.iloc[places.argsort(kind="stable")]


def as_json(table: pd.DataFrame) -> dict[str, object]:
    """The table with its gaps and its ratio, as plain values. What is undefined is None."""
    groups = table.rename(index=str).reset_index(names="group")
    plain = {"groups": groups.to_dict("records"), "gaps": gaps(table).to_dict()}
    return json_values(plain | {"selection_ratio": ratio(table)})
