import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def loans():
    """200 made-up applicants."""
    rng, n = np.random.default_rng(0), 200
    return pd.DataFrame(
        {
            "age": rng.integers(18, 70, n),
            "balance": rng.normal(3000, 2500, n).round(1),
            "city": rng.choice(["Zürich", "São Paulo", "Paris, TX"], n),
            "sex": rng.choice(["féminin", "masculin"], n),
            "approved": rng.choice(["no", "yes"], n),
        }
    )


@pytest.fixture
def saved(tmp_path):
    """saved(text or DataFrame): the path of a file that holds it."""

    def save(content, name="loans.csv", encoding="utf-8"):
        text = content if isinstance(content, str) else content.to_csv(index=False)
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save
