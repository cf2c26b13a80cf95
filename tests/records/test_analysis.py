import pytest

from vasari.errors import VasariError
from vasari.records.analysis import AnalysisSettings


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"neighbours": 5000}, "`neighbours` must be between 1 and 1000, got 5000"),
        ({"alpha": 1}, "`alpha` .* got 1"),
        ({"alpha": float("nan")}, "`alpha` .* got nan"),
        ({"balance": "even"}, "`balance` .* got 'even'"),
        ({"temporal_prior": 0}, "`temporal_prior` .* got 0"),
        ({"temporal_prior": 5, "balance": "ghsom"}, "`temporal_prior` requires `balance='top-k'`"),
        ({"palette": "warm"}, "`palette` .* got 'warm'"),
        ({"seed": -1}, "`seed` .* got -1"),
    ],
)
def test_settings_error_names_parameter_and_value(options, message):
    with pytest.raises(VasariError, match=message):
        AnalysisSettings(**options)
