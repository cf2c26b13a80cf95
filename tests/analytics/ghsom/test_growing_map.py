import numpy as np

from tests.analytics.ghsom.builders import make_uniform_attributes
from vasari.analytics.ghsom.attributes import Attributes
from vasari.analytics.ghsom.growing_map import find_best_matching_units, grow_map


def test_grow_map_stops_at_error_threshold():
    attributes, unit_counts = make_uniform_attributes(400), []
    for tau1 in (0.9, 0.6, 0.4):
        grid = grow_map(attributes, tau1, 100, np.random.default_rng(0))
        _, errors = find_best_matching_units(attributes, grid.reshape(-1, 6))
        assert errors.mean() <= tau1 * attributes.compute_variance()
        unit_counts.append(grid.shape[0] * grid.shape[1])
    assert 4 == unit_counts[0] < unit_counts[1] < unit_counts[2] < 100


def test_grow_map_preserves_order_of_line():
    line = Attributes(np.linspace(0, 1, 300, dtype=np.float32)[:, None] * [[1, 1]])
    grid = grow_map(line, 0.01, 40, np.random.default_rng(0))[..., 0]
    steps = np.diff(grid.mean(axis=int(np.argmin(grid.shape))))
    assert len(steps) > 2
    assert (steps > 0).all() or (steps < 0).all()
