import numpy as np

from vasari.ingest.compression.filters import equalise_histogram
from vasari.ingest.compression.pixel_formats import to_uint16


def test_equalise_histogram_returns_normalised_ranks(planes):
    levels = to_uint16(planes)[0].ravel()
    ranks = (levels[:, None] >= levels).mean(axis=1)
    np.testing.assert_allclose(equalise_histogram(planes)[0].ravel(), ranks, atol=1e-6)
