import pytest

from tests.graph.exports.edge_case_collection import create_edge_case_collection


@pytest.fixture
def edge_case_workspace(empty_workspace, tmp_path):
    return create_edge_case_collection(empty_workspace, tmp_path)


@pytest.fixture
def read_demo_echoes(demo_workspace):
    """A function that maps each (earlier id, later id) of a layer's echoes to its implication."""

    def read_echoes(layer):
        rows = demo_workspace.query(
            f"MATCH (a)-[edge:SIMILAR_{layer.upper()}]->(b) WHERE edge.implication > 0 "
            "RETURN a.id, b.id, edge.implication"
        )
        return {(earlier, later): implication for earlier, later, implication in rows.to_numpy()}

    return read_echoes
