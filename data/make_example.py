"""Write example.csv, the file of lesson 15: part of Adult, as a spreadsheet might hold it."""

from pathlib import Path

import pandas as pd

import fairkit as fk

TITLE = "From Adult by Becker and Kohavi (UCI Machine Learning Repository, CC BY 4.0)"

adult = fk.load("adult").take(slice(12_000))
X = adult.X
table = pd.DataFrame(
    {
        "Person": X.index + 1,
        "Age": X["age"],
        "Education": X["education-num"],
        "Occupation": X["occupation"],
        "Marital status": X["marital-status"],
        "Hours a day": X["hours-per-week"] / 5,
        "Capital gain": X["capital-gain"].map("{:,}".format).str.replace(",", "."),
        "Race": X["race"],
        "Sex": adult.s.astype(str).where(X.index % 50 != 2, adult.s.str.lower() + " "),
        "Income": adult.y.map({0: "low", 1: "high"}),
    }
)
text = table.to_csv(index=False, sep=";", decimal=",", lineterminator="\n")
Path(__file__).with_name("example.csv").write_bytes(f"{TITLE}\n\n{text}".encode())
