import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from fairkit.mobo import hypervolume, non_dominated, running_hypervolume

# Small whole numbers, so that ties and points below the reference are common.
POINTS = arrays(int, st.tuples(st.integers(1, 7), st.integers(2, 3)), elements=st.integers(-1, 4))


@given(POINTS)
def test_the_front_is_what_comparing_every_pair_gives(points):
    beaten = [any((q >= p).all() and (q > p).any() for q in points) for p in points]
    assert (non_dominated(points) != beaten).all()


@given(POINTS)
def test_hypervolume_counts_the_unit_cubes_under_the_points(points):
    m = points.shape[1]
    corners = np.array(list(itertools.product(range(1, 5), repeat=m)))
    covered = np.logical_or.accumulate((points[:, None] >= corners).all(axis=2))
    assert hypervolume(points + 0.5, [0.5] * m) == pytest.approx(covered[-1].sum())
    assert running_hypervolume(points, [0] * m) == pytest.approx(covered.sum(axis=1))


def test_no_points_and_failed_points_add_nothing():
    assert hypervolume([], [0, 0]) == 0
    points = [[np.nan, np.nan], [1, 2], [np.nan, 9], [2, 1]]
    assert running_hypervolume(points, [0, 0]).tolist() == [0, 2, 2, 3]


@pytest.mark.parametrize(
    ("points", "ref_point"), [([[1, 2]], [0]), ([[1, np.nan]], [0, 0]), ([1, 2], [0, 0])]
)
def test_bad_points_are_refused(points, ref_point):
    with pytest.raises(ValueError, match="finite number"):
        hypervolume(points, ref_point)
