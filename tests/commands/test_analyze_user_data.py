"""Analyses, custom layers and studies keep the settings, results and data that a user has."""

import numpy as np
import pandas as pd
import pytest

from tests.assertions import edit_catalogue, get_analysis_status, query_scalar
from vasari.errors import TooLittleData, VasariError
from vasari.graph import layer_replacement
from vasari.graph.analysis import read_state
from vasari.graph.analysis_inputs import read_vectors
from vasari.graph.learning import replace_learned_links
from vasari.graph.microstyles import Microstyle, replace_microstyles
from vasari.pipeline.learning.layer_vectors import fill_custom_layers
from vasari.records.analysis import AnalysisSettings


def make_vector_table(workspace, dimensions):
    works = workspace.query("MATCH (w:Artwork) RETURN w.id AS id ORDER BY id")
    vectors = np.random.default_rng(0).normal(size=(len(works), dimensions)).astype(np.float32)
    return pd.concat([works, pd.DataFrame(vectors).add_prefix("v")], axis=1)


def assign_single_artist(rows):
    rows[["artist", "artist_bio"]] = "Ann Alder", ""


def test_settings_persist_until_changed_or_reset(ingested_workspace, run_cli):
    def run_analyze(*arguments):
        exit_code, _, stderr = run_cli("analyze", *arguments, "-w", ingested_workspace.folder)
        assert exit_code == 0, stderr
        return read_state(ingested_workspace._session.graph).settings, " ".join(stderr.split())

    run_analyze("--others-only", "-k", "3", "--temporal-prior", "9")
    settings, stderr = run_analyze()
    assert settings == AnalysisSettings(neighbours=3, others_only=True, temporal_prior=9)
    assert "--neighbours 3, --temporal-prior 9, --others-only" in stderr
    settings, _ = run_analyze("--no-others-only", "--temporal-prior", "0", "--alpha", "0.8")
    assert settings == AnalysisSettings(neighbours=3, alpha=0.8)
    assert run_analyze("--reset", "-k", "2")[0] == AnalysisSettings(neighbours=2)


def test_invalid_analysis_keeps_stored_one(empty_workspace, image_directory):
    edit_catalogue(image_directory, assign_single_artist)
    empty_workspace.ingest(image_directory)
    empty_workspace.analyze(neighbours=3, temporal_prior=9)
    state, ranking = read_state(empty_workspace._session.graph), empty_workspace.rank()
    with pytest.raises(TooLittleData, match="one artist"):
        empty_workspace.analyze(others_only=True)
    for options, message in [
        ({"palette": "fitted", "seed": 2**32}, "`seed` must be between"),
        ({"neighbours": 2.5}, "must be an integer, got 2.5"),
        ({"others_only": "no"}, "True or False"),
        ({"temporal_prior": 10**30}, "`temporal_prior` must be between"),
        ({"balance": "ghsom"}, "Add `temporal_prior=0`"),
        ({"update": True, "reset": True}, "cannot change `neighbours`"),
    ]:
        with pytest.raises(VasariError, match=message):
            empty_workspace.analyze(**options)
    assert read_state(empty_workspace._session.graph) == state
    pd.testing.assert_frame_equal(empty_workspace.rank(), ranking)


def test_undated_collection_gets_layers(empty_workspace, image_directory, run_cli):
    def edit_rows(rows):
        rows["date"] = "n.d."

    files = edit_catalogue(image_directory, edit_rows)["file"]
    exit_code, _, stderr = run_cli("run", image_directory, "-w", empty_workspace.folder)
    assert exit_code == 0
    assert "No scores" in stderr
    assert run_cli("analyze", "-w", empty_workspace.folder)[0] == 1
    assert len(empty_workspace.similar(files[0])) == 10


def test_status_reports_update_until_full_analysis(ingested_workspace):
    def is_update_reported():
        status = ingested_workspace.status().set_index("item")
        return "update" in (status.loc["scored", "detail"] or "")

    ingested_workspace.analyze(neighbours=2)
    assert not is_update_reported()
    ingested_workspace.remove(ingested_workspace.rank()["id"][0])
    ingested_workspace.analyze(update=True)
    assert is_update_reported()
    ingested_workspace.analyze()
    assert not is_update_reported()


def test_user_edges_of_computed_types_survive(ingested_workspace):
    workspace = ingested_workspace
    workspace.analyze(neighbours=4)
    for edge_type in ("SIMILAR_COMBINED", "MAY_HAVE_INFLUENCED"):
        workspace.query(
            f"MATCH (a)-[:{edge_type}]->(b) CREATE (a)-[:{edge_type} {{note: 'mine'}}]->(b), "
            f"(b)-[:{edge_type} {{note: 'mine', score: 1}}]->(a)",
            write=True,
        )
    workspace.query(
        "MATCH (a:Artist)-[:CREATED]->(w) WITH a, w LIMIT 1 "
        "CREATE (w)-[:SIMILAR_STYLE {note: 'mine'}]->(w), "
        "(a)-[:LEARNED_INFLUENCE {note: 'mine'}]->(a)",
        write=True,
    )
    edge_query = "MATCH ()-[e {note: 'mine'}]->() RETURN elementId(e) AS id, keys(e) ORDER BY id"
    expected = workspace.query(edge_query)
    workspace.layer.add("style", vectors=make_vector_table(workspace, 3), analyze=False)
    workspace.analyze(neighbours=2)
    workspace.layer.remove("style", analyze=False)
    replace_learned_links(workspace._session.graph, pd.DataFrame())
    pd.testing.assert_frame_equal(workspace.query(edge_query), expected)


def test_user_edges_of_computed_types_survive_pruning_and_merging(
    ingested_workspace, image_directory
):
    ingested_workspace.query(
        "MATCH (a:Artist) CREATE (a)-[:MAY_HAVE_INFLUENCED {note: 'mine'}]->"
        "(:Vasari:Artist {id: 'pupil-' + a.id, name: 'Pupil of ' + a.name})",
        write=True,
    )
    count_query = "MATCH ()-[e {note: 'mine'}]->() RETURN count(e)"
    expected = query_scalar(ingested_workspace, count_query)
    edit_catalogue(image_directory, assign_single_artist)
    ingested_workspace.ingest(image_directory)
    assert query_scalar(ingested_workspace, count_query) == expected


def test_notes_on_layer_survive_replacement_and_removal(ingested_workspace):
    workspace = ingested_workspace
    table = make_vector_table(workspace, 3)
    workspace.layer.add("mine", vectors=table, analyze=False)
    workspace.query("MATCH ()-[m]->(l {name: 'mine'}) SET l.note = 'a', m.note = 'b'", write=True)
    workspace.layer.add("mine", vectors=make_vector_table(workspace, 4), analyze=False)
    assert query_scalar(workspace, "MATCH ()-[m {note: 'b'}]->() RETURN count(m)") == len(table)
    workspace.layer.remove("mine", analyze=False)
    assert workspace.layer.list(own=True).empty
    workspace.layer.add("mine", vectors=table, analyze=False)
    assert (
        query_scalar(workspace, "MATCH (l:Layer&!FormerLayer {name: 'mine'}) RETURN l.note") == "a"
    )


@pytest.mark.parametrize("is_committed", [False, True])
def test_interrupted_layer_replacement_is_atomic(ingested_workspace, monkeypatch, is_committed):
    workspace, graph = ingested_workspace, ingested_workspace._session.graph
    old_table, new_table = make_vector_table(workspace, 3), make_vector_table(workspace, 4)
    workspace.layer.add("mine", vectors=old_table, analyze=False)
    if not is_committed:
        workspace.analyze(neighbours=2)
    split_into_batches, call_sizes = layer_replacement.split_into_batches, []

    def interrupt_after_first_batch(items, size):
        call_sizes.append(size)  # The first call stages the vectors, and the second resolves them.
        for batch in split_into_batches(items, 10):
            yield batch
            if len(call_sizes) == 1 + is_committed:
                raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(layer_replacement, "split_into_batches", interrupt_after_first_batch)
        with pytest.raises(KeyboardInterrupt):
            workspace.layer.add("mine", vectors=new_table, analyze=False)
    assert is_committed or get_analysis_status(workspace) == "current"
    fill_custom_layers(workspace._session)
    expected = new_table if is_committed else old_table
    np.testing.assert_array_equal(
        read_vectors(graph, "mine", expected["id"].tolist()), expected.iloc[:, 1:]
    )
    assert query_scalar(workspace, "MATCH ()-[m:IN_LAYER]->() RETURN count(m.staged_vector)") == 0


def test_annotated_microstyle_survives_with_its_members(ingested_workspace):
    workspace = ingested_workspace
    work_ids = make_vector_table(workspace, 1)["id"][:4].tolist()

    def store_microstyles(names):
        microstyles = [Microstyle(name, "combined", 1, names.count(name), None) for name in "12"]
        members = pd.DataFrame({"id": work_ids, "microstyle": list(names), "rank": 1})
        replace_microstyles(workspace._session.graph, microstyles, members, "run")

    def read_annotated_members():
        rows = workspace.query(
            "MATCH (w)-[e]->({note: 'mine'}) RETURN type(e) AS type, w.id AS id ORDER BY id"
        )
        return set(rows["type"]), rows["id"].tolist()

    store_microstyles("1122")
    workspace.query("MATCH (m:Microstyle {name: '1'}) SET m.note = 'mine'", write=True)
    store_microstyles("1122")
    assert read_annotated_members() == ({"IN_MICROSTYLE"}, work_ids[:2])
    store_microstyles("2121")
    assert read_annotated_members() == ({"FORMER_IN_MICROSTYLE"}, work_ids[:2])
    assert query_scalar(workspace, "MATCH ()-[e:IN_MICROSTYLE]->(:Microstyle) RETURN count(e)") == 4
