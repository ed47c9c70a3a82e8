"""Hospital stays of people with diabetes. The datasheet is data/diabetes.md."""

import pandas as pd

from fairkit.datasets.codes import named, two_groups, with_categories
from fairkit.datasets.dataset import Dataset
from fairkit.datasets.downloads import RemoteFile

FILE = RemoteFile(
    "diabetic_data.csv",
    "https://archive.ics.uci.edu/static/public/296/"
    "diabetes+130-us+hospitals+for+years+1999-2008.zip",
    "0689e7ec031237dc63031b938805c48377748761a3b26acab621567afa24df97",
    zipped=True,
)

_NAMES = {
    "admission_type_id": {
        1: "emergency", 2: "urgent", 3: "elective", 4: "newborn", 5: "not available",
        6: "not recorded", 7: "trauma centre", 8: "not mapped",
    },
    "discharge_disposition_id": {
        1: "home", 2: "short-term hospital", 3: "skilled nursing facility",
        4: "intermediate care facility", 5: "other inpatient care", 6: "home with health service",
        7: "left against advice", 8: "home with intravenous care", 9: "admitted to this hospital",
        10: "newborn aftercare", 11: "died", 12: "still a patient", 13: "hospice at home",
        14: "hospice facility", 15: "swing bed", 16: "outpatient elsewhere", 17: "outpatient here",
        18: "not recorded", 19: "died in hospice at home", 20: "died in hospice facility",
        22: "rehabilitation", 23: "long-term hospital", 24: "Medicaid nursing facility",
        25: "not mapped", 27: "federal facility", 28: "psychiatric hospital",
    },
    "admission_source_id": {
        1: "doctor's referral", 2: "clinic's referral", 3: "insurer's referral", 4: "hospital",
        5: "skilled nursing facility", 6: "other facility", 7: "emergency room",
        8: "court or police", 9: "not available", 10: "critical access hospital",
        11: "normal delivery", 13: "sick baby", 14: "birth outside hospital", 17: "not recorded",
        20: "not mapped", 22: "inpatient of this hospital", 25: "day surgery centre",
    },
}  # fmt: skip

# The five commonest groups of the primary diagnosis, as ranges of ICD-9 codes.
_DIAGNOSES = {
    "circulatory": [*range(390, 460), 785],
    "respiratory": [*range(460, 520), 786],
    "digestive": [*range(520, 580), 787],
    "diabetes": [250],
    "injury": [*range(800, 1000)],
}


def diabetes() -> Dataset:
    """71,518 patients' first stays in US hospitals: were they readmitted? Groups by age."""
    return with_diagnoses()[0]


def with_diagnoses() -> tuple[Dataset, pd.DataFrame]:
    """The data set, and a 0/1 column for each of five groups of the primary diagnosis."""
    # "None" is a value here: the test was not taken.
    stays = pd.read_csv(FILE.fetch(), na_values="?", keep_default_na=False, low_memory=False)
    # Several stays of one patient would not be independent rows.
    table = stays.sort_values("encounter_id").drop_duplicates("patient_nbr").sort_index()

    y = (table.pop("readmitted") != "NO").astype(int).rename("readmitted")
    decade = table.pop("age").str.extract(r"(\d+)", expand=False).astype(int)
    s = two_groups(decade >= 60, "under 60", "60 or over", name="age")
    code = pd.to_numeric(table["diag_1"], errors="coerce") // 1  # Codes with a letter are in none.
    diagnoses = pd.DataFrame({group: code.isin(codes) for group, codes in _DIAGNOSES.items()})

    X = table.drop(columns=["encounter_id", "patient_nbr", "diag_1", "diag_2", "diag_3"])
    X = X.assign(**{column: named(X[column], names) for column, names in _NAMES.items()})
    return Dataset(with_categories(X), y, s, name="diabetes"), diagnoses.astype(int)
