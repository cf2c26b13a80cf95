import numpy as np

from tests.learn_extra import requires_learn_extra

pytestmark = requires_learn_extra


def test_exported_hetero_data_matches_graph(demo_workspace, tmp_path):
    import torch
    from torch_geometric.nn import SAGEConv

    demo_workspace.export(tmp_path / "graph.pt")
    data = torch.load(tmp_path / "graph.pt", weights_only=False)
    assert data.validate()
    for source, relation, target in data.edge_types:
        pattern = f"(:{source.title()})-[:{relation.upper()}]->(:{target.title()})"
        [expected_count] = demo_workspace.query(f"MATCH {pattern} RETURN count(*) AS n")["n"]
        assert data[source, relation, target].num_edges == expected_count
    layer_relations = {f"similar_{name}" for name in demo_workspace.layer.list()["layer"]}
    assert layer_relations < {relation for _, relation, _ in data.edge_types}
    assert all(data[node].x.isfinite().all() for node in ("artwork", "artist", "region"))

    work_ids, edges = np.array(data["artwork"].id), data["similar_colour"]
    similarities = demo_workspace.query(
        "MATCH (a)-[r:SIMILAR_COLOUR]->(b) RETURN a.id AS a, b.id AS b, r.similarity AS similarity"
    ).set_index(["a", "b"])["similarity"]
    expected = similarities[list(map(tuple, work_ids[edges.edge_index.numpy()].T))]
    np.testing.assert_allclose(edges.edge_attr[:, 0], expected, atol=1e-6)
    work_indices = data["has_region"].edge_index[0]
    larger, smaller = data["contrasts_with"].edge_index
    assert (work_indices[larger] == work_indices[smaller]).all()
    assert (data["region"].x[larger, 0] >= data["region"].x[smaller, 0]).all()
    assert SAGEConv(-1, 4)(data["artwork"].x, edges.edge_index).shape == (len(work_ids), 4)
