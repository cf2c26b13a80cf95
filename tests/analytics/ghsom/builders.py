"""Builders of seeded inputs for the GHSOM tests."""

import numpy as np

from vasari.analytics.ghsom.attributes import Attributes


def make_uniform_attributes(size, dimensions=6):
    return Attributes(np.random.default_rng(0).random((size, dimensions), dtype=np.float32))
