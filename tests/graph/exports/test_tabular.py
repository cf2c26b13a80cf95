import csv

import pandas as pd
import pyarrow.parquet as pq
import pytest

from tests.assertions import query_scalar
from tests.graph.exports.edge_case_collection import SPECIAL_TITLE

PATTERNS_BY_TABLE = {
    "works": "(:Artwork)",
    "artists": "(:Artist)",
    "credits": "()-[:CREATED|ASSOCIATED_WITH]->()",
    "regions": "(:Region)",
    "contrasts": "()-[:CONTRASTS_WITH]->()",
    "work_influences": "(:Artwork)-[:MAY_HAVE_INFLUENCED]->()",
    "artist_influences": "(:Artist)-[:MAY_HAVE_INFLUENCED]->()",
    "layers": "(:Layer)",
    "layer_scores": "()-[:IN_LAYER]->(:Layer {name: 'area'})",
    "vectors": "()-[:IN_LAYER]->(:Layer {name: 'area'})",
    "similarities": "()-[:SIMILAR_AREA]->()",
}


def test_parquet_tables_contain_all_stored_rows(demo_workspace, tmp_path):
    counts = demo_workspace.export(tmp_path, "parquet", layer="area").counts
    for name, pattern in PATTERNS_BY_TABLE.items():
        table = pq.read_table(tmp_path / f"{name}.parquet")
        stored_count = query_scalar(demo_workspace, f"MATCH {pattern} RETURN count(*)")
        assert len(table) == counts[name] == stored_count
        null_columns = {key for key in table.column_names if table[key].null_count == len(table)}
        assert null_columns <= {"role", "qualifier"}

    edges = pd.read_parquet(tmp_path / "similarities.parquet").set_index(["earlier_id", "later_id"])
    stored_edges = demo_workspace.query(
        "MATCH (a)-[edge:SIMILAR_AREA]->(b) RETURN a.id, b.id, edge.implication"
    )
    assert edges["implication"].to_dict() == pytest.approx(
        {(earlier, later): implication for earlier, later, implication in stored_edges.to_numpy()}
    )

    scores = pd.read_parquet(tmp_path / "layer_scores.parquet").set_index("work_id")
    members = demo_workspace.query(
        "MATCH (w)-[member:IN_LAYER]->(:Layer {name: 'area'}) RETURN w.id, properties(member)"
    )
    for work_id, properties in members.to_numpy():
        del properties["vector"]
        assert scores.loc[work_id].to_dict() == {"layer": "area"} | properties


def test_csv_and_parquet_tables_are_equal(demo_workspace, tmp_path, monkeypatch):
    monkeypatch.setattr("vasari.graph.exports.tabular._ROW_BATCH_SIZE", 50)
    for name in ("works.csv", "works.parquet", "layers.csv"):
        demo_workspace.export(tmp_path / name)
    parquet_works = pd.read_parquet(tmp_path / "works.parquet")
    csv_works = pd.read_csv(tmp_path / "works.csv")
    assert list(csv_works)[:5] == ["id", "file", "artist", "title", "year"]
    assert list(csv_works) == list(parquet_works)
    columns = ["id", "title", "year", "creativity"]
    pd.testing.assert_frame_equal(csv_works[columns], parquet_works[columns])
    assert "area; " in pd.read_csv(tmp_path / "layers.csv", index_col="name")["members"]["regions"]


def test_tables_preserve_edge_case_values(edge_case_workspace, tmp_path):
    for export_format in ("csv", "parquet"):
        edge_case_workspace.export(tmp_path / export_format, export_format)
    parquet_rows = pq.read_table(tmp_path / "parquet/works.parquet").to_pylist()
    [work] = [row for row in parquet_rows if row["file"] == "0.png"]
    assert (work["title"], work["day"], work["room"]) == (SPECIAL_TITLE, "1640-05-12", "7")
    with (tmp_path / "csv/works.csv").open(encoding="utf-8-sig", newline="") as file:
        csv_rows = {row["file"]: row for row in csv.DictReader(file)}
    assert csv_rows["0.png"]["title"] == f"'{SPECIAL_TITLE}"
    assert [csv_rows[name]["year"] for name in ("0.png", "4.png", "5.png")] == ["1640", "-350", ""]
    assert set(pd.read_csv(tmp_path / "csv/links.csv")["source"]) == {"met", "pupils.csv"}
    result = edge_case_workspace.link(tmp_path / "csv/documented_influences.csv")
    assert result.sources["documented"].sum() == 2
