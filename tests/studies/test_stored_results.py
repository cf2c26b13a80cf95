"""The studies that write to the graph, and cases that need their own catalogue or analysis."""

import numpy as np
import pandas as pd
import pytest

from tests.studies.assertions import check_study
from vasari.errors import NotAnalysed, TooLittleData
from vasari.figures.style import render_figure

MEMBERS_QUERY = (
    "MATCH (work)-[edge:IN_MICROSTYLE]->(m:Vasari:Microstyle) "
    "RETURN work.id AS id, m.name AS microstyle, edge.rank AS rank ORDER BY microstyle, rank"
)
MICROSTYLES_QUERY = (
    "MATCH (m:Microstyle), (analysis:Analysis) OPTIONAL MATCH (m)-[:PART_OF]->(parent) "
    "RETURN m.name AS name, parent.name AS parent, m.layer AS layer, m.level AS level, "
    "m.works AS works, m.run = analysis.run AS is_current"
)


def convert_to_lists(table):
    return table.to_numpy().tolist()


def test_microstyles_replaces_stored_clusters(ingested_workspace, monkeypatch):
    workspace = ingested_workspace
    monkeypatch.setattr("vasari.graph.microstyles._MEMBER_BATCH_SIZE", 25)
    workspace.analyze(neighbours=5)
    ranking = workspace.rank()

    workspace.study.microstyles(layer="shape", tau1=0.3)
    study = check_study(workspace.study.microstyles(tau2=0))
    members = workspace.query(MEMBERS_QUERY)
    assert convert_to_lists(members) == convert_to_lists(study.table[members.columns])
    nodes = workspace.query(MICROSTYLES_QUERY).set_index("name")
    clusters = study.details["clusters"].set_index("microstyle")
    parents = clusters["parent"]
    assert nodes["parent"].fillna("").to_dict() == parents.fillna("").to_dict()
    assert nodes[["level", "works"]].to_dict() == clusters[["level", "works"]].to_dict()
    assert convert_to_lists(nodes[["layer", "is_current"]].drop_duplicates()) == [
        ["combined", True]
    ]
    assert parents.notna().any()
    parent = parents.dropna().iloc[0]
    children = workspace.study.microstyles(tau2=0, within=parent).highlights["microstyle"]
    assert children.tolist() == parents.index[parents == parent].tolist()
    assert workspace.rank().equals(ranking)


def test_stability_stores_intervals_until_next_analysis(ingested_workspace):
    workspace = ingested_workspace
    workspace.analyze(neighbours=5)
    ranking = workspace.rank()
    assert "rank_low" not in ranking

    study = workspace.study.stability(draws=10)
    workspace.study.stability(by="resemblance", draws=10)
    columns = ["id", "rank", "rank_low", "rank_high"]
    assert list(study.table)[-4:] == ["creativity", *columns[1:]]
    assert list(study.details["artists"]) == ["id", "artist", "creativity", *columns[1:]]
    for what, table in (("works", study.table), ("artists", study.details["artists"])):
        assert convert_to_lists(workspace.rank(what)[columns]) == convert_to_lists(table[columns])
        assert table.eval("1 <= rank_low <= rank <= rank_high").all()
    assert (study.table["rank_high"] > study.table["rank_low"]).mean() > 0.8
    assert workspace.rank()[ranking.columns].equals(ranking)
    assert "rank_low" in workspace.rank(by="resemblance")

    workspace.analyze(neighbours=4)
    assert "rank_low" not in workspace.rank()
    workspace.study.stability(by="multirank", draws=10, years="1900-")
    assert "rank_low" in workspace.rank(by="multirank")
    assert "rank_low" not in workspace.rank()  # that interval belonged to the earlier analysis


def test_studies_support_ghsom_balance_and_fitted_palette(ingested_workspace):
    workspace = ingested_workspace
    with pytest.raises(NotAnalysed):
        workspace.study.palette()
    workspace.analyze(balance="ghsom", palette="fitted")
    stored_swatches = workspace.query("MATCH (r:Region) RETURN DISTINCT r.fitted_swatch AS swatch")
    used_swatches = workspace.study.palette().table.query("regions > 0")
    assert set(used_swatches["swatch"]) == set(stored_swatches["swatch"])
    work_id, year = workspace.query(
        "MATCH (w:Artwork) WHERE w.year_from = w.year_to RETURN w.id, w.year"
    ).iloc[0]
    [row] = workspace.study.timemachine(work_id, to=year).table.to_dict("records")
    assert row["creativity_raw_after"] == pytest.approx(row["creativity_raw_before"])
    assert workspace.study.stability(draws=10).table["rank_low"].notna().all()


def test_studies_support_dates_within_one_year(empty_workspace, image_directory):
    workspace, catalogue_path = empty_workspace, image_directory / "catalogue.csv"
    catalogue = pd.read_csv(catalogue_path)[["file"]]
    indices = np.arange(len(catalogue))
    catalogue.assign(
        title=r"$\frac{ $5",
        date=pd.date_range("2021-03-01", periods=len(catalogue), freq="2D").strftime("%Y-%m-%d"),
        collection=np.where(indices % 2, "$one$", "_two"),
        sold=np.where(indices < 15, "yes", "no"),
        price=10.0 ** (indices % 4) * (indices > 0),
    ).to_csv(catalogue_path, index=False)
    workspace.ingest(image_directory)
    workspace.analyze(neighbours=3)

    study = workspace.study.trends(heat="sold")
    assert set(study.table["group"]) == {"$one$", "_two"}
    assert study.table["time"].min() == pd.Timestamp("2021-03-01")
    cells = study.details["heat"].query("component == 'PC1'")
    assert cells["mean"] @ cells["works"] == pytest.approx(15)
    svg = render_figure(study.figure, "svg")
    assert b">$one$<" in svg
    assert b">_two<" in svg
    with pytest.raises(TooLittleData, match="in 1 year"):
        workspace.study.trends(unit="years")

    assert workspace.study.predict("sold").highlights["chance"][0] == 0.5
    price_study = workspace.study.predict("price", log=True)
    assert set(price_study.table["actual"]) == {0, 1, 2, 3}
    assert "1 work with no logarithm" in price_study.summary
    for study in (workspace.study.stability(draws=10), workspace.study.network(colour="sold")):
        assert rb"$\frac{ $5" in render_figure(study.figure, "svg", dpi=30)


def test_studies_support_works_without_dates_or_artists(empty_workspace, image_directory):
    workspace, catalogue_path = empty_workspace, image_directory / "catalogue.csv"
    catalogue = pd.read_csv(catalogue_path)[["file"]]
    catalogue.assign(title="Untitled").to_csv(catalogue_path, index=False)
    workspace.ingest(image_directory)
    workspace.analyze()
    for study in (workspace.study.map(), workspace.study.microstyles(), workspace.study.palette()):
        assert len(study.table) >= len(catalogue)
        assert render_figure(study.figure, "pdf", dpi=30).startswith(b"%PDF")
    for run_study in (workspace.study.trends, workspace.study.network, workspace.study.careers):
        with pytest.raises(TooLittleData, match="20 dated works"):
            run_study()
