from collections import Counter

import networkx as nx
import pytest

from tests.graph.exports.edge_case_collection import SPECIAL_TITLE


def test_graphml_contains_stored_edges_and_scores(demo_workspace, read_demo_echoes, tmp_path):
    counts = demo_workspace.export(tmp_path / "demo.graphml").counts
    graph = nx.read_graphml(tmp_path / "demo.graphml", force_multigraph=True)
    assert counts == {"nodes": len(graph), "edges": graph.number_of_edges()}
    edges = list(graph.edges(data=True))
    edge_counts = Counter(data["kind"] for *_, data in edges)
    stored_counts = demo_workspace.query(
        "MATCH ()-[r:CREATED|MAY_HAVE_INFLUENCED]->() RETURN type(r), count(*)"
    )
    assert dict(stored_counts.to_numpy()).items() <= edge_counts.items()
    assert all(data["weight"] > 0 for *_, data in edges)
    echoes = {
        (earlier, later): data["implication"]
        for earlier, later, data in edges
        if data["kind"] == "SIMILAR_COMBINED"
    }
    assert echoes == pytest.approx(read_demo_echoes("combined"))
    top_work = demo_workspace.rank("works", top=1).iloc[0]
    node = graph.nodes[top_work["id"]]
    assert (node["label"], node["year"]) == (top_work["title"], top_work["year"])
    assert node["creativity"] == pytest.approx(top_work["creativity"])


def test_graphml_escapes_text_and_reserved_keys(edge_case_workspace, tmp_path):
    edge_case_workspace.export(tmp_path / "a.graphml")
    graph = nx.read_graphml(tmp_path / "a.graphml", force_multigraph=True)
    [work] = [node for _, node in graph.nodes(data=True) if node.get("file") == "0.png"]
    assert work["label"] == SPECIAL_TITLE.replace("\x0b", " ")
    assert (work["label_"], work["size_"], work["room"]) == ("gilt", "30 x 40 cm", "7")
    assert len(graph) == 8
    edge_counts = Counter(kind for *_, kind in graph.edges(data="kind"))
    assert edge_counts == {"CREATED": 3, "ASSOCIATED_WITH": 2, "TAUGHT": 1}
