import pytest

from tests.assertions import query_scalar
from vasari.errors import VasariError


def test_why_lists_combined_layer_first_and_counts_stored_links(demo_workspace):
    work = demo_workspace.rank(by="originality", years="1920s", top=1).iloc[0]
    rows = demo_workspace.why(work["id"], by="Influence")
    assert rows["layer"][0] == "combined"
    assert rows["originality"][0] == work["originality"]
    assert len(rows) == len(demo_workspace.layer.list())
    assert rows["influence"][1:].is_monotonic_decreasing

    colour = rows.set_index("layer").loc["colour"]
    incoming = "MATCH (earlier)-[edge:SIMILAR_COLOUR]->({id: $id}) "
    outgoing = "MATCH ({id: $id})-[edge:SIMILAR_COLOUR]->() "
    for column, cypher in {
        "departs_from": incoming + "WHERE edge.implication < 0 RETURN count(edge)",
        "echoes": incoming + "WHERE edge.implication > 0 RETURN count(edge)",
        "echoed_by": outgoing + "WHERE edge.implication > 0 RETURN count(edge)",
        "nearest_id": incoming + "RETURN earlier.id ORDER BY edge.similarity DESC LIMIT 1",
    }.items():
        assert colour[column] == query_scalar(demo_workspace, cypher, id=work["id"])
    for column, cypher in {
        "departs_from_ids": incoming + "WHERE edge.implication < 0 RETURN earlier.id AS id",
        "echoes_ids": incoming + "WHERE edge.implication > 0 RETURN earlier.id AS id",
        "echoed_by_ids": outgoing + "WHERE edge.implication > 0 RETURN endNode(edge).id AS id",
    }.items():
        cypher += " ORDER BY edge.similarity DESC, id LIMIT 6"
        assert colour[column] == demo_workspace.query(cypher, {"id": work["id"]})["id"].tolist()


def test_why_names_and_draws_related_works(demo_workspace, run_cli, tmp_path):
    work_id, path = demo_workspace.rank(years="1920s", top=1)["id"][0], tmp_path / "why.svg"
    combined, works = demo_workspace.why(work_id).iloc[0], demo_workspace.rank().set_index("id")
    exit_code, stdout, _ = run_cli("why", work_id, "--out", path, "-w", demo_workspace.folder)
    assert exit_code == 0
    for group in ("departs_from", "echoed_by"):
        related = works.loc[combined[f"{group}_ids"][0]]
        assert related["title"] in combined[f"{group}_works"][0]
        assert combined[f"{group}_works"][0] in stdout
        assert f">{related['year']}<" in path.read_text("utf-8")

    path.write_text("my notes")
    with pytest.raises(VasariError, match="exists"):
        demo_workspace.why(work_id, out=path)
    assert path.read_text() == "my notes"


def test_why_earliest_work_has_no_nearest_earlier_work(demo_workspace, run_cli):
    work_id = query_scalar(
        demo_workspace,
        "MATCH (work:Artwork) WHERE work.influence > -9 RETURN work.id ORDER BY work.year_to",
    )
    assert demo_workspace.why(work_id)["nearest_earlier"].isna().all()
    exit_code, stdout, _ = run_cli("why", work_id, "-w", demo_workspace.folder)
    assert exit_code == 0
    assert "echoed_by" in stdout


def test_why_rejects_cross_layer_score_and_unscored_work(ingested_workspace):
    with pytest.raises(VasariError, match="no score 'multirank'"):
        ingested_workspace.why("any", by="multirank")
    ingested_workspace.query(
        "MATCH (work:Artwork) WITH work LIMIT 1 SET work.exclude = true", write=True
    )
    ingested_workspace.analyze(neighbours=2)
    work_id = query_scalar(
        ingested_workspace, "MATCH (work:Artwork {exclude: true}) RETURN work.id"
    )
    with pytest.raises(VasariError, match="excluded"):
        ingested_workspace.why(work_id)
