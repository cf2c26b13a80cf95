import pandas as pd
import pytest
from pymnet.netio import read_edge_file


def test_multiplex_edge_lists_match_stored_echoes(demo_workspace, read_demo_echoes, tmp_path):
    demo_workspace.export(tmp_path, "multiplex", layer=["Shape", "colour"])
    ids = pd.read_csv(tmp_path / "nodes.csv", index_col="nodeID")["id"]
    pymnet_network = read_edge_file(tmp_path / "pymnet.edges", directed=True)
    config = (tmp_path / "muxviz_config.txt").read_text()
    edges_path, layers_path, layout_path = (tmp_path / name for name in config.strip().split(";"))
    muxviz_edges = pd.read_csv(
        edges_path, sep=" ", names=["earlier", "layer", "later", "later_layer", "weight"]
    )
    layers = pd.read_csv(layers_path, sep=" ", index_col=0)["layerLabel"]
    node_labels = pd.read_csv(layout_path, sep=" ", index_col=0)["nodeLabel"]

    assert layers.to_dict() == {1: "shape", 2: "colour"}
    assert node_labels.to_dict() == ids.to_dict()
    assert muxviz_edges["layer"].equals(muxviz_edges["later_layer"])
    for number, name in layers.items():
        expected = pytest.approx(read_demo_echoes(name))
        edges = pymnet_network.A[number].edges
        assert {(ids[earlier], ids[later]): weight for earlier, later, weight in edges} == expected
        rows = muxviz_edges[muxviz_edges["layer"] == number].itertuples()
        assert {(ids[row.earlier], ids[row.later]): row.weight for row in rows} == expected
