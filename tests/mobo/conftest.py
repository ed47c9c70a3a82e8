import pytest

from fairkit.mobo import Integer, Real, optimize


def two_hills(x, k):
    """The peaks are at x = 0.2 and x = 0.6, both at k = 3, so the front lies between them."""
    return {"u": -((x - 0.2) ** 2) - (k - 3) ** 2 / 50, "v": -((x - 0.6) ** 2) - (k - 3) ** 2 / 50}


@pytest.fixture(scope="session")
def hills():
    return two_hills


@pytest.fixture(scope="session")
def search():
    """search(objective, **settings): a short search, of `two_hills` unless told otherwise."""

    def run(objective=two_hills, **settings):
        defaults = {
            "space": {"x": Real(0, 1), "k": Integer(0, 9)},
            "ref_point": {"u": -0.2, "v": -0.2},
            "n_init": 4,
            "n_iter": 3,
            "progress": False,
        }
        return optimize(objective, **defaults | settings)

    return run
