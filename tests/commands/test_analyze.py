import shutil

import numpy as np
import pytest
from PIL import Image

from tests.assertions import (
    assert_snapshots_equal,
    edit_catalogue,
    get_analysis_status,
    get_ids_by_file,
    query_scalar,
    take_graph_snapshot,
)
from vasari.analytics.creativity import compute_raw_creativity
from vasari.errors import NotAnalysed, TooLittleData, VasariError
from vasari.graph.similarity_edges import read_network
from vasari.session.stored_analysis import StoredAnalysis


def move_images_out(directory, count):
    """Move `count` images out of `directory`, and return a function that restores them."""
    images = sorted(directory.glob("*.jpg"))[::7][:count]
    for image in images:
        image.rename(directory.parent / image.name)

    def restore_images():
        for image in images:
            (directory.parent / image.name).rename(image)

    return restore_images


def compute_score_error(workspace, layer):
    """Return the largest difference between the stored scores in `layer` and those of its edges."""
    rows = workspace.query(
        "MATCH (work)-[member:IN_LAYER]->({name: $layer}) WHERE work.duplicate_of IS NULL "
        "RETURN work.id AS id, member.originality_raw AS raw",
        {"layer": layer},
    )
    network = read_network(workspace._session.graph, layer, rows["id"].tolist())
    return np.abs(rows["raw"].to_numpy() - compute_raw_creativity(network, 0.9)).max()


@pytest.mark.parametrize("layer", ["combined", "hue_contrast"])
def test_analyze_scores_match_stored_edges(demo_workspace, layer):
    assert compute_score_error(demo_workspace, layer) < 1e-9


def test_analyze_builds_every_layer_in_chronological_order(demo_workspace):
    edges = "MATCH (a:Artwork)-[edge]->(b:Artwork) WHERE type(edge) STARTS WITH 'SIMILAR_' "
    expected_values = {
        "MATCH (layer:Layer) RETURN count(layer)": 29,
        "MATCH (layer:Layer) RETURN sum(layer.weight)": pytest.approx(1),
        edges + "RETURN count(DISTINCT type(edge))": 29,
        edges + "AND a.year_to >= b.year_from RETURN count(edge)": 0,
        edges + "WITH b, type(edge) AS edge_type, count(edge) AS degree RETURN max(degree)": 20,
        "MATCH (region:Region) WHERE region.shape_class IS NULL RETURN count(region)": 0,
    }
    for cypher, expected in expected_values.items():
        assert query_scalar(demo_workspace, cypher) == expected, cypher


def test_analyze_result_is_independent_of_history(ingested_workspace, image_directory):
    ingested_workspace.analyze()
    expected = take_graph_snapshot(ingested_workspace)
    assert ingested_workspace.analyze()["written"].sum() == 0

    restore_images = move_images_out(image_directory, 5)
    assert len(ingested_workspace.remove(missing=True)) == 5
    ingested_workspace.analyze(neighbours=5, palette="fitted", others_only=True)
    restore_images()
    ingested_workspace.ingest(image_directory)
    shutil.rmtree(image_directory)  # The analysis needs only the graph.
    shutil.rmtree(ingested_workspace._session.cache_directory)
    ingested_workspace.analyze(reset=True)
    assert_snapshots_equal(take_graph_snapshot(ingested_workspace), expected)


def test_analyze_update_keeps_fitted_values_and_writes_only_changes(
    empty_workspace, image_directory
):
    restore_images = move_images_out(image_directory, 1)
    empty_workspace.ingest(image_directory)
    empty_workspace.analyze(neighbours=8)
    fitted_query = (
        "MATCH (vocabulary:Vocabulary), (layer:Layer {name: 'area'}) "
        "RETURN [vocabulary.shapes, layer.mean]"
    )
    fitted_values = query_scalar(empty_workspace, fitted_query)
    restore_images()
    empty_workspace.ingest(image_directory)
    with pytest.raises(VasariError, match="cannot change `neighbours` from 8 to 9"):
        empty_workspace.analyze(update=True, neighbours=9)
    layers = empty_workspace.analyze(update=True)
    assert 0 < layers["written"].sum() < layers["edges"].sum() / 4
    assert query_scalar(empty_workspace, fitted_query) == fitted_values
    assert len(empty_workspace.rank()) == len(get_ids_by_file(empty_workspace))
    analysis = StoredAnalysis(empty_workspace._session)
    stored = read_network(empty_workspace._session.graph, "combined", analysis.ids)
    np.testing.assert_allclose(
        stored.implication, analysis.networks["combined"].implication, atol=1e-12
    )
    assert empty_workspace.analyze(update=True)["written"].sum() == 0


def test_analyze_update_keeps_unchanged_links_and_bounds_score_error(
    empty_workspace, image_directory
):
    restore_images = move_images_out(image_directory, 1)
    empty_workspace.ingest(image_directory)
    empty_workspace.analyze(neighbours=8)
    match_links = "MATCH (:Artwork)-[link:MAY_HAVE_INFLUENCED]->() "
    empty_workspace.query(match_links + "SET link.note = 'mine'", write=True)
    restore_images()
    empty_workspace.ingest(image_directory)
    empty_workspace.analyze(update=True)
    assert query_scalar(empty_workspace, match_links + "RETURN count(link.note)") > 0

    empty_workspace.remove(max(image_directory.glob("*.jpg")).name)
    empty_workspace.analyze(update=True)
    assert compute_score_error(empty_workspace, "combined") < 1e-9
    for layer in ("area", "colour", "hue_contrast"):
        assert compute_score_error(empty_workspace, layer) <= 0.01

    empty_workspace.analyze(neighbours=8)
    assert compute_score_error(empty_workspace, "area") < 1e-9


def test_stale_analysis_is_not_shown(ingested_workspace, image_directory):
    with pytest.raises(NotAnalysed, match="not been analysed"):
        ingested_workspace.rank()
    ingested_workspace.analyze(neighbours=3)

    def edit_first_work(column, text):
        def edit_rows(rows):
            rows.loc[0, column] = text

        file = edit_catalogue(image_directory, edit_rows)["file"][0]
        ingested_workspace.ingest(image_directory)
        return file

    assert "creativity" in ingested_workspace.show(edit_first_work("title", "Another title"))
    assert get_analysis_status(ingested_workspace) == "current"
    assert "creativity" not in ingested_workspace.show(edit_first_work("date", "1999"))
    assert get_analysis_status(ingested_workspace) == "outdated"
    with pytest.raises(NotAnalysed, match="has changed"):
        ingested_workspace.rank()


def test_analyze_skips_undated_excluded_and_duplicate_works(empty_workspace, image_directory):
    def edit_rows(rows):
        rows.loc[:1, "date"] = ["n.d.", "19th century"]
        rows.loc[2, "exclude"] = "yes"
        rows.loc[len(rows)] = rows.loc[5]
        rows.loc[len(rows) - 1, ["file", "artist", "date"]] = "copy.jpg", "Ann Other", "1990"

    files = edit_catalogue(image_directory, edit_rows)["file"]
    Image.open(image_directory / files[5]).save(image_directory / "copy.jpg", quality=70)
    empty_workspace.run(image_directory)
    assert set(files) - set(empty_workspace.rank()["file"]) == {*files[:3], "copy.jpg"}
    assert all("creativity" not in empty_workspace.show(file) for file in files[:3])
    duplicate, original = (empty_workspace.show(file).iloc[0] for file in ("copy.jpg", files[5]))
    assert duplicate["duplicate_of"] == original["id"]
    assert duplicate["originality"] == original["originality"]
    count_neighbours = "MATCH ({file: 'copy.jpg'})--(work:Artwork) RETURN count(work)"
    assert query_scalar(empty_workspace, count_neighbours) == 0
    assert len(empty_workspace.similar(files[0])) == 10
    [pair] = empty_workspace.duplicates()[["file_a", "file_b"]].to_numpy()
    assert set(pair) == {"copy.jpg", files[5]}


def test_analyze_single_year_collection_deletes_scores_only_on_request(
    ingested_workspace, image_directory, run_cli
):
    ingested_workspace.analyze(neighbours=3)

    def edit_rows(rows):
        rows["date"] = "1950"

    edit_catalogue(image_directory, edit_rows)
    exit_code, stdout, stderr = run_cli("run", image_directory, "-w", ingested_workspace.folder)
    assert (exit_code, stdout) == (1, "")
    assert "share a year" in stderr
    assert "`vasari analyze --layers-only`" in stderr
    assert query_scalar(ingested_workspace, "MATCH (w:Artwork) RETURN count(w.creativity)") >= 20
    assert run_cli("analyze", "--layers-only", "-w", ingested_workspace.folder)[0] == 0
    for cypher in (
        "MATCH (work:Artwork) RETURN count(work.creativity) + COUNT { (:Artwork)-->(:Artwork) }",
        "MATCH ()-[member:IN_LAYER]->(layer) RETURN count(member.influence) + count(layer.weight)",
    ):
        assert query_scalar(ingested_workspace, cypher) == 0, cypher
    with pytest.raises(TooLittleData, match="only the layers"):
        ingested_workspace.rank()


def test_run_accepts_single_work(empty_workspace, image_directory):
    for image in sorted(image_directory.glob("*.jpg"))[1:]:
        image.unlink()
    [work_id] = empty_workspace.run(image_directory)["id"].dropna()
    assert empty_workspace.similar(work_id).empty
    with pytest.raises(TooLittleData, match="at least 20"):
        empty_workspace.rank()
