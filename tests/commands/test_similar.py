import numpy as np
import pytest
from PIL import Image

from tests.assertions import query_scalar
from vasari.demo.ground_truth import LINEAGE
from vasari.session.session import Session


def test_similar_matches_stored_edges_with_and_without_cache(demo_workspace, tmp_path, monkeypatch):
    work_id = query_scalar(
        demo_workspace,
        "MATCH (work:Artwork) RETURN work.id ORDER BY work.year DESC, work.id LIMIT 1",
    )
    edges = demo_workspace.query(
        "MATCH (earlier)-[edge:SIMILAR_COMBINED]->({id: $id}) "
        "RETURN earlier.id AS id, edge.similarity AS similarity",
        {"id": work_id},
    )
    cached = demo_workspace.similar(work_id, top=None).set_index("id")["similarity"]
    monkeypatch.setattr(Session, "cache_directory", tmp_path / "empty-cache")
    uncached = demo_workspace.similar(work_id, top=None).set_index("id")["similarity"]
    assert uncached.equals(cached)
    assert work_id not in cached
    np.testing.assert_allclose(cached[edges["id"]], edges["similarity"], atol=1e-6)


def test_similar_scores_external_image_without_storing_it(demo_workspace, tmp_path):
    work = demo_workspace.rank(artist=LINEAGE[-1], top=1).iloc[0]
    image_path = tmp_path / "new.png"
    Image.open(demo_workspace.folder / "demo-paintings" / work["file"]).save(image_path)
    count_nodes = "MATCH (node) RETURN count(node)"
    node_count = query_scalar(demo_workspace, count_nodes)
    early, late = (demo_workspace.similar(image_path, year=year).iloc[0] for year in (1900, 1980))
    assert (early["id"], early["similarity"]) == (work["id"], pytest.approx(1, abs=1e-3))
    assert early["image_influence_raw"] > late["image_influence_raw"]
    assert query_scalar(demo_workspace, count_nodes) == node_count
