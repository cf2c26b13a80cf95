"""The keys of cached arrays, which are those that Vasari 0.1.0 wrote."""

import numpy as np
import pytest

from vasari.session.stored_analysis import StoredAnalysis, deserialize_network, serialize_network

NETWORK_ARRAYS = {
    "size": np.array(3),
    "earlier": np.array([0, 1], dtype=np.int32),
    "later": np.array([1, 2], dtype=np.int32),
    "similarity": np.array([0.5, 0.75]),
    "implication": np.array([-0.25, 0.125]),
}


def test_network_round_trips_stored_keys():
    network = deserialize_network(NETWORK_ARRAYS)
    assert network.size == 3
    assert (network.earlier.tolist(), network.later.tolist()) == ([0, 1], [1, 2])
    assert network.similarity.tolist() == [0.5, 0.75]
    assert network.implication.tolist() == [-0.25, 0.125]
    np.testing.assert_equal(serialize_network(network), NETWORK_ARRAYS)


@pytest.mark.parametrize("missing_key", NETWORK_ARRAYS)
def test_deserialize_network_rejects_absent_key(missing_key):
    arrays = {key: array for key, array in NETWORK_ARRAYS.items() if key != missing_key}
    with pytest.raises(KeyError, match=missing_key):
        deserialize_network(arrays)


def test_stored_analysis_caches_arrays_under_stored_keys(demo_workspace, tmp_path):
    analysis = StoredAnalysis(demo_workspace._session)
    analysis.cache.directory = tmp_path  # an empty cache, so that everything is read from the graph
    assert len(analysis.timeline) == analysis.networks["area"].size == analysis.state.scored_count
    assert len(analysis.vectors["area"]) == len(analysis.ids)
    assert {path.name: set(analysis.cache.load(path.stem)) for path in tmp_path.glob("*.npz")} == {
        "ids.npz": {"ids"},
        "timeline.npz": {"start", "end", "time", "makers"},
        "network-area.npz": set(NETWORK_ARRAYS),
        "vectors-area.npz": {"vectors"},
    }
