"""The data sets that come with fairkit. Their datasheets are in the data folder."""

import pandas as pd

from fairkit.datasets.codes import two_groups, with_categories
from fairkit.datasets.dataset import Dataset
from fairkit.support.checks import one_of
from fairkit.support.paths import DATA

_ADULT_COLUMNS = [
    "age", "workclass", "fnlwgt", "education", "education-num", "marital-status", "occupation",
    "relationship", "race", "sex", "capital-gain", "capital-loss", "hours-per-week",
    "native-country", "income",
]  # fmt: skip

# The columns of german.data in order, each with the names of its codes, or None for a number.
_GERMAN_COLUMNS: dict[str, dict[str, str] | None] = {
    "checking-account": {
        "A11": "overdrawn", "A12": "under 200 DM", "A13": "at least 200 DM", "A14": "no account",
    },
    "duration": None,
    "credit-history": {
        "A30": "nothing owed", "A31": "all repaid at this bank",
        "A32": "paying on time", "A33": "past delays", "A34": "critical/credits elsewhere",
    },
    "purpose": {
        "A40": "new car", "A41": "used car", "A42": "furniture", "A43": "radio/television",
        "A44": "appliances", "A45": "repairs", "A46": "education", "A48": "retraining",
        "A49": "business", "A410": "other",
    },
    "credit-amount": None,
    "savings": {
        "A61": "under 100 DM", "A62": "100 to 499 DM", "A63": "500 to 999 DM",
        "A64": "at least 1000 DM", "A65": "unknown/none",
    },
    "employed-since": {
        "A71": "unemployed", "A72": "under 1 year", "A73": "1 to 3 years", "A74": "4 to 6 years",
        "A75": "at least 7 years",
    },
    "installment-rate": None,
    "sex": {"A91": "Male", "A92": "Female", "A93": "Male", "A94": "Male", "A95": "Female"},
    "other-debtors": {"A101": "nobody", "A102": "co-applicant", "A103": "guarantor"},
    "residence-since": None,
    "property": {
        "A121": "real estate", "A122": "savings plan/life insurance", "A123": "car/other",
        "A124": "unknown/none",
    },
    "age": None,
    "other-installments": {"A141": "bank", "A142": "stores", "A143": "no others"},
    "housing": {"A151": "rents", "A152": "owns", "A153": "lives for free"},
    "existing-credits": None,
    "job": {
        "A171": "unskilled non-resident", "A172": "unskilled resident", "A173": "skilled",
        "A174": "manager/self-employed",
    },
    "dependants": None,
    "telephone": {"A191": "no", "A192": "yes"},
    "foreign-worker": {"A201": "yes", "A202": "no"},
    "credit": None,
}  # fmt: skip

_COMPAS_BANDS = {
    "age": pd.CategoricalDtype(["under 25", "25 to 44", "45 or older"], ordered=True),
    "priors": pd.CategoricalDtype(
        ["0", "1", "2 to 3", "4 to 6", "7 to 10", "11 or more"], ordered=True
    ),
}


def adult(sensitive: str = "sex") -> Dataset:
    """Adults in the US in 1994: is their income over $50,000? Groups by "sex" or "race"."""
    one_of("sensitive attribute", sensitive, ["sex", "race"])
    # The test file opens with a title that starts with a bar, and ends each label with a dot.
    parts = [
        pd.read_csv(
            DATA / file, names=_ADULT_COLUMNS, skipinitialspace=True, na_values="?", comment="|"
        )
        for file in ("adult.data.gz", "adult.test.gz")
    ]
    table = pd.concat(parts, ignore_index=True)
    y = table.pop("income").str.startswith(">50K").astype(int).rename("income over $50k")
    table = with_categories(table.drop(columns=["fnlwgt", "education"]))
    return Dataset(table, y, table[sensitive], name="adult")


def german(sensitive: str = "sex") -> Dataset:
    """Borrowers at a German bank in the 1970s: was the credit good? Groups by "sex" or "age".

    One code of the column that gives the sex covers both women and men: see the datasheet.
    """
    one_of("sensitive attribute", sensitive, ["sex", "age"])
    table = pd.read_csv(DATA / "german.data.gz", sep=" ", names=list(_GERMAN_COLUMNS))
    for column, names in _GERMAN_COLUMNS.items():
        if names:
            table[column] = table[column].map(names)
    y = (table.pop("credit") == 1).astype(int).rename("good credit")
    table = with_categories(table)
    s = table.pop("sex")
    if sensitive == "age":
        s = two_groups(table["age"] > 25, "25 or younger", "over 25", name="age")
    return Dataset(table, y, s, name="german")


def communities() -> Dataset:
    """US communities in 1990: is violent crime low? Groups by the share of Black residents."""
    table = pd.read_csv(DATA / "communities.csv.gz")
    y = (table.pop("ViolentCrimesPerPop") <= 0.15).astype(int).rename("low violent crime")
    above_median = table["racepctblack"] > 0.06
    s = two_groups(above_median, "lower Black share", "higher Black share", name="race")
    race_shares = [column for column in table if column.lower().startswith("racepct")]
    return Dataset(table.drop(columns=["communityname", *race_shares]), y, s, name="communities")


def compas(sensitive: str = "race") -> Dataset:
    """Defendants in Broward County, Florida: did two years pass with no new arrest?

    Label 1 is the favourable one, *not* rearrested, as in every data set here. ProPublica's
    "positive" is the opposite. Groups by "race" or "sex". COMPAS's score is no feature:
    `compas_table` has it, on the same index.
    """
    one_of("sensitive attribute", sensitive, ["race", "sex"])
    table = compas_table().drop(columns="score")
    y = (1 - table.pop("rearrested")).rename("not rearrested")
    return Dataset(table, y, table[sensitive], name="compas")


def compas_table(*, follow_up: bool = False) -> pd.DataFrame:
    """The 7,214 defendants of `fk.load("compas")`, with the scores that COMPAS gave them.

    `follow_up=True` adds the column `followed_two_years`. It is 0 for those who were screened
    too late to be followed that long, and who are in the file only because they were rearrested.

    Returns
    -------
    DataFrame
        `race`, `sex`, `age`, `priors`, `charge`, `score` (1 to 10, where 10 is the highest risk)
        and `rearrested` (1 for a new arrest within two years, as ProPublica codes it).

    Examples
    --------
    >>> from fairkit.datasets import compas_table
    >>> defendants = compas_table()
    >>> len(defendants), int(defendants["rearrested"].sum())
    (7214, 3251)
    """
    counts = pd.read_csv(DATA / "compas_counts.csv.gz", dtype=_COMPAS_BANDS)
    if not follow_up:
        del counts["followed_two_years"]
    table = counts.loc[counts.index.repeat(counts.pop("people"))]
    # The file is sorted, so its first rows, or a fold of them, would be no random sample.
    return with_categories(table.sample(frac=1, random_state=0, ignore_index=True))
