"""Builders of small, seeded inputs for the analytics tests."""

import numpy as np
import pandas as pd

from vasari.analytics.timeline import Timeline
from vasari.concepts.palette import find_nearest_swatch
from vasari.records.analysis import Compositions
from vasari.records.image_features import REGION_DTYPE


def make_timeline(year_from, year_to=None, artists=None, days=None):
    year_from = np.asarray(year_from)
    year_to = year_from if year_to is None else np.asarray(year_to)
    works = pd.DataFrame(
        {"year": (year_from + year_to) // 2, "year_from": year_from, "year_to": year_to}
    )
    works["day"] = days
    works["artists"] = artists if artists is not None else [[] for _ in year_from]
    return Timeline.from_works(works)


def make_collection(size, seed=0, dimensions=5):
    """Return points, and a timeline with tied years, date ranges, joint and anonymous works."""
    rng = np.random.default_rng(seed)
    years = rng.integers(1900, 1940, size)
    artists = [list(rng.choice(list("abcdefg"), rng.integers(3), False)) for _ in years]
    points = rng.normal(size=(size, dimensions)).astype(np.float32)
    return points, make_timeline(years, years + rng.choice([0, 0, 0, 5], size), artists)


def make_compositions(size, seed=0):
    """Return `size` works with one to seven random regions each."""
    rng = np.random.default_rng(seed)
    counts = rng.integers(1, 8, size)
    table = np.zeros(counts.sum(), REGION_DTYPE)
    for name in REGION_DTYPE.names:
        table[name] = rng.random(table[name].shape)
    table["area"] = np.concatenate(
        [np.sort(rng.dirichlet(np.ones(count)))[::-1] for count in counts]
    )
    table["orientation"] /= table["orientation"].sum(axis=1, keepdims=True)
    table["lab"] = table["lab"] * [100, 80, 80] - [0, 40, 40]
    table["swatch"] = find_nearest_swatch(table["lab"])
    return Compositions(table, np.cumsum([0, *counts]), rng.uniform(0.5, 2, size))


def assert_networks_equal(actual, expected):
    for name, values in vars(actual).items():
        np.testing.assert_allclose(values, vars(expected)[name], atol=1e-9, err_msg=name)
