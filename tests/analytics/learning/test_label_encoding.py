import numpy as np
import pytest

from vasari.analytics.learning.label_encoding import YearEncoder


def test_year_encoder_keeps_predictions_within_limits():
    encoder = YearEncoder(np.arange(1800, 2000))
    uniform = np.full((3, len(encoder.targets)), 1 / len(encoder.targets))
    year_limits = np.array([[-np.inf, np.inf], [1900, 1910], [1500, 1550]])
    predictions = encoder.decode_probabilities(uniform, year_limits)
    assert predictions["value"].tolist() == pytest.approx([1900, 1905, 1550], abs=1)
    assert predictions["confidence"].tolist() == pytest.approx([21 / 200, 1, 0])
    assert predictions.loc[0, ["from", "to"]].tolist() == pytest.approx([1820, 1980], abs=1)
