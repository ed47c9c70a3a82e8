import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

import fairkit as fk

matplotlib.use("Agg")
settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


@pytest.fixture(scope="session")
def adult():
    return fk.load("adult")


@pytest.fixture
def people():
    """3,000 made-up people whose label and group both depend on their features."""
    rng = np.random.default_rng(0)
    n = 3000
    s = rng.random(n) < 0.4
    X = pd.DataFrame(
        {
            "age": rng.integers(18, 70, n),
            "income": rng.normal(s, 1.5),
            "job": np.where(rng.random(n) < 0.3 * s, "b", rng.choice(list("abcde"), n)),
        }
    )
    y = (X.age - 44) / 15 + X.income / 2 + X.job.isin(["a", "d"]) + rng.normal(size=n) > 0.5
    return fk.Dataset(X, y.astype(int), pd.Series(np.where(s, "north", "south"), name="region"))


@pytest.fixture(scope="session")
def fit():
    """fit(encoder, data): the encoder, fitted on a Dataset."""
    return lambda encoder, data: encoder.fit(data.X, data.y, sensitive_features=data.s)
