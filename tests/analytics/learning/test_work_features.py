import numpy as np

from vasari.analytics.learning.work_features import encode_dates


def test_encode_dates_gives_zeros_for_unknown_year():
    features = encode_dates(np.array([1900, 1903.5, np.nan, 1950]))
    assert (features.sum(axis=1) > 0).tolist() == [True, True, False, True]
    assert encode_dates(np.full(3, np.nan)).shape == (3, 0)
