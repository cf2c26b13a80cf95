import numpy as np
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def planes(rng):
    return rng.random((3, 24, 31), np.float32)
