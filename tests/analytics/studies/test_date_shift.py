import numpy as np
import pytest

from tests.analytics.builders import assert_networks_equal, make_collection
from vasari.analytics.networks import build_implication_network
from vasari.analytics.studies.date_shift import redate_network, redate_timeline
from vasari.records.analysis import AnalysisSettings


@pytest.mark.parametrize("year", [1850, 1920, 2000])
@pytest.mark.parametrize("options", [{}, {"others_only": True}, {"temporal_prior": 30}])
def test_redate_network_matches_full_search(year, options):
    points, timeline = make_collection(200)
    settings, indices = AnalysisSettings(neighbours=5, **options), np.array([3, 50, 199])
    new_timeline = redate_timeline(timeline, indices, year)
    network = build_implication_network(points, timeline, settings, diameter=12.0)
    assert_networks_equal(
        redate_network(network, points, new_timeline, indices, settings, 12.0),
        build_implication_network(points, new_timeline, settings, diameter=12.0),
    )
    assert (new_timeline.time != timeline.time).sum() == 3
