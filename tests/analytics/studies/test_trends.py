import numpy as np
import pytest

from vasari.analytics.studies.trends import (
    RollingWindow,
    compute_binned_means,
    compute_rolling_quartiles,
)


def test_rolling_window_matches_paper_for_its_collection():
    assert RollingWindow.from_times(np.linspace(1500, 2000, 68_000)) == RollingWindow(10, 25, 1000)


def test_rolling_quartiles_widen_window_where_works_are_sparse():
    rng = np.random.default_rng(0)
    times = np.concatenate([rng.integers(1600, 1800, 150), rng.integers(1900, 1950, 900)])
    values, centres = rng.normal(size=len(times)), np.arange(1600, 1950, 7)
    table = compute_rolling_quartiles(times, values, centres, RollingWindow(10, 25, 35))
    for row in table.itertuples():
        distances = abs(times - row.time)
        radius = next((radius for radius in range(10, 25) if (distances <= radius).sum() >= 35), 25)
        sample = values[distances <= radius]
        assert (row.reach, row.works) == (radius, len(sample))
        expected = np.quantile(sample, [0.25, 0.5, 0.75]) if len(sample) >= 5 else [np.nan] * 3
        np.testing.assert_allclose([row.lower, row.median, row.upper], expected)
    assert table["reach"].nunique() > 3
    assert table["median"].isna().any()


def test_binned_means_count_every_work_once():
    rng = np.random.default_rng(0)
    times, y = rng.integers(0, 100, 2000).astype(float), rng.normal(size=2000)
    cells = compute_binned_means(times, y, (y > 0).astype(float))
    assert cells["works"].sum() == 2000
    assert np.average(cells["mean"], weights=cells["works"]) == pytest.approx((y > 0).mean())
    assert (cells["mean"][cells["low"] > 0] == 1).all()
    assert (cells["time_from"].min(), cells["time_to"].max()) == (0, 100)
