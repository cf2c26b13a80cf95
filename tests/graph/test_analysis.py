"""The stored form of an analysis. The literal properties are those that Vasari 0.1.0 wrote."""

import numpy as np
import pytest

from tests.assertions import query_scalar
from vasari.errors import DatabaseError
from vasari.graph.analysis import (
    read_layers,
    read_state,
    read_vocabulary,
    serialize_settings,
    update_state,
    write_layers,
    write_vocabulary,
)
from vasari.records.analysis import AnalysisSettings, AnalysisState, Layer

SETTINGS_PROPERTIES = {
    "neighbours": 7,
    "alpha": 0.25,
    "balance": "top-k",
    "temporal_prior": 30,
    "others_only": True,
    "palette": "fitted",
    "seed": 3,
}
STATE_PROPERTIES = SETTINGS_PROPERTIES | {
    "complete": True,
    "current": True,
    "run": "91f05f096920",
    "finished": "2026-12-01T10:00:00+00:00",
    "version": "0.1.0",
    "extractor": "1-full",
    "inputs": "c2415055ff3f70bb",
    "scored": 155,
    "unscored": "Too few works.",
    "stability": "0123456789ab",
}
NULLABLE_KEYS = ("temporal_prior", "inputs", "unscored", "stability")
SETTINGS = AnalysisSettings(
    neighbours=7,
    alpha=0.25,
    balance="top-k",
    temporal_prior=30,
    others_only=True,
    palette="fitted",
    seed=3,
)


def store_node(workspace, label, node_id, properties):
    """Replace all properties of a node, bypassing the serialisation under test."""
    cypher = f"MERGE (node:Vasari {{id: $id}}) SET node:{label}, node = $properties, node.id = $id"
    workspace.query(cypher, {"id": node_id, "properties": properties}, write=True)


def read_node(workspace, node_id):
    cypher = "MATCH (node:Vasari {id: $id}) RETURN properties(node)"
    properties = query_scalar(workspace, cypher, id=node_id)
    del properties["id"]
    return properties


@pytest.fixture
def graph(empty_workspace):
    return empty_workspace._session.graph


@pytest.fixture
def read_stored_state(graph, monkeypatch):
    """A function that returns what `read_state` makes of the given node properties."""

    def read_properties(properties):
        with monkeypatch.context() as patch:
            patch.setattr(graph, "read", lambda _: [{"analysis": properties}])
            return read_state(graph)

    return read_properties


def test_update_state_writes_stored_keys(empty_workspace, graph):
    assert serialize_settings(SETTINGS) == SETTINGS_PROPERTIES
    update_state(graph, **STATE_PROPERTIES)
    assert read_node(empty_workspace, "vasari:analysis") == STATE_PROPERTIES
    assert read_state(graph) == AnalysisState(
        SETTINGS,
        is_complete=True,
        is_current=True,
        run_id="91f05f096920",
        finished_at="2026-12-01T10:00:00+00:00",
        version="0.1.0",
        extractor="1-full",
        scored_count=155,
        unscored_reason="Too few works.",
        stability_run_id="0123456789ab",
    )


def test_update_state_rejects_unknown_key(graph):
    with pytest.raises(TypeError, match="neighbors"):
        update_state(graph, neighbors=7)


def test_analyze_writes_stored_keys(demo_workspace):
    stored_keys = read_node(demo_workspace, "vasari:analysis").keys()
    unset_keys = {"temporal_prior", "unscored", "stability"}
    assert stored_keys == STATE_PROPERTIES.keys() - unset_keys | {"score_version"}


def test_read_state_uses_defaults_before_first_analysis(graph):
    assert read_state(graph) == AnalysisState(
        AnalysisSettings(), is_complete=False, is_current=False
    )


def test_read_state_accepts_absent_nullable_keys(read_stored_state):
    properties = {key: value for key, value in STATE_PROPERTIES.items() if key not in NULLABLE_KEYS}
    state = read_stored_state(properties | {"balance": "ghsom"})
    assert (state.settings.temporal_prior, state.unscored_reason, state.stability_run_id) == (
        None,
        None,
        None,
    )
    assert state.settings.balance == "ghsom"


def test_read_state_rejects_absent_required_key(read_stored_state):
    for missing_key in STATE_PROPERTIES.keys() - NULLABLE_KEYS:
        properties = {key: value for key, value in STATE_PROPERTIES.items() if key != missing_key}
        with pytest.raises(DatabaseError, match=f"no property '{missing_key}'"):
            read_stored_state(properties)


def test_layers_round_trip_stored_keys(empty_workspace, graph):
    properties_by_name = {
        "area": {"kind": "region", "diameter": 4.0, "weight": 0.25}
        | {"mean": [1.0, 2.0], "spread": [3.0, 4.0], "gain": 0.5, "prior": 2.0},
        "regions": {"kind": "aggregate", "diameter": 5.0, "members": ["area", "shape"]},
    }
    for name, properties in properties_by_name.items():
        store_node(empty_workspace, "Layer", f"layer:{name}", properties | {"name": name})
    layers = read_layers(graph)
    assert list(layers) == ["area", "compression", "regions"]
    assert layers["compression"] == Layer("compression", "compression")
    assert layers["regions"] == Layer("regions", "aggregate", None, 5.0, ("area", "shape"))
    area = layers["area"]
    assert (area.kind, area.diameter, area.weight) == ("region", 4.0, 0.25)
    assert (area.scaler.gain, area.scaler.prior) == (0.5, 2.0)
    assert area.scaler.mean.tolist() == [1.0, 2.0]
    assert area.scaler.standard_deviation.tolist() == [3.0, 4.0]

    empty_workspace.query("MATCH (layer:Layer) DELETE layer", write=True)
    write_layers(graph, layers.values())
    for name, properties in properties_by_name.items():
        assert read_node(empty_workspace, f"layer:{name}") == properties | {"name": name}


def test_vocabulary_round_trips_stored_keys(empty_workspace, graph):
    properties = {
        "swatches": [50.0, 1.0, 2.0, 60.0, 3.0, 4.0],
        "fitted_palette": True,
        "shapes": np.arange(2 * 13 * 2, dtype=float).tolist(),
        "tree_parents": [2, 2, -1],
        "tree_lengths": [0.5, 0.25, 0.0],
        "shape_axes": [0.1, 0.2],
    }
    store_node(empty_workspace, "Vocabulary", "vasari:vocabulary", properties)
    vocabulary = read_vocabulary(graph)
    assert vocabulary.swatches.tolist() == [[50, 1, 2], [60, 3, 4]]
    assert (vocabulary.shapes.shape, vocabulary.shape_axes.shape) == ((2, 13, 2), (2, 1))
    assert vocabulary.tree.parents.tolist() == [2, 2, -1]

    empty_workspace.query("MATCH (vocabulary:Vocabulary) DELETE vocabulary", write=True)
    write_vocabulary(graph, vocabulary)
    assert read_node(empty_workspace, "vasari:vocabulary") == properties
