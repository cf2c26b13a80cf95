"""Workspaces opened with `uri`, on a database that also holds other applications' nodes."""

import itertools
import re
import shlex
import shutil
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from importlib.util import find_spec

import pandas as pd
import pytest

import vasari
from tests.assertions import assert_snapshots_equal, query_scalar, take_graph_snapshot
from vasari.commands.explorer import Explorer
from vasari.demo.ground_truth import LINEAGE
from vasari.web.responses import build_view_response

# The worst case: a copy of every node and edge, including the ids, without the label `Vasari`.
CREATE_FOREIGN_COPIES = """
MATCH (original:Vasari)
CREATE (copy:$([label IN labels(original) WHERE label <> 'Vasari']))
SET copy = properties(original)
CREATE (original)-[:COPIED_TO]->(copy)
WITH count(*) AS node_count
MATCH (from)<-[:COPIED_TO]-(:Vasari)-[edge]->(:Vasari)-[:COPIED_TO]->(to)
CREATE (from)-[copy:$(type(edge))]->(to)
SET copy = properties(edge)
WITH count(*) AS edge_count
MATCH ()-[mapping:COPIED_TO]->()
DELETE mapping
"""
READ_FOREIGN_NODES = """
MATCH (node:!Vasari)
RETURN elementId(node) AS id, labels(node), properties(node), COUNT { (node)--() },
       COLLECT { MATCH (node)-[edge]->() RETURN properties(edge) ORDER BY elementId(edge) }
ORDER BY id
"""


@pytest.fixture
def server_address(empty_workspace, monkeypatch):
    address = empty_workspace._session.graph.address
    monkeypatch.setenv("VASARI_NEO4J_PASSWORD", address.password)
    return address


def collect_outputs(run_command, workspace, output_directory):
    """Clear the cache, then collect the output of every read-only command, view and export."""
    shutil.rmtree(workspace._session.cache_directory, ignore_errors=True)
    first, second, _, last = LINEAGE
    work_id = workspace.rank(artist=second)["id"][0]
    commands = [
        *(["status"], ["duplicates"], ["influences"], ["layer", "list"]),
        *(["rank", what] for what in ("works", "artists", "layers")),
        *(["show", work_id], ["similar", work_id], ["path", first, last]),
        *(["link", "--show", table] for table in ("sources", "links", "doubts", "conflicts")),
        *(
            shlex.split(re.sub('"work=.*"', f"work={work_id}", example))[1:]
            for example in workspace.cookbook()["example"]
        ),
    ]
    outputs = [run_command(*arguments) for arguments in commands]
    with closing(Explorer(workspace._session)) as explorer:
        views = [
            explorer.get_work(work_id),
            explorer.get_artist(first),
            explorer.get_scores("colour"),
            explorer.get_collection(),
            explorer.get_artists(),
            explorer.get_links(),
            explorer.get_layers(),
            explorer.get_state(),
            explorer.get_lineage(first, last),
            explorer.get_evidence(first, second),
        ]
    outputs += [build_view_response(view, None).body for view in views]
    outputs += [str(workspace.study.palette().table), str(workspace.study.shapes().table)]
    output_directory.mkdir()
    for name, export_format in {"a.jsonld": None, "a.graphml": None, "tables": "csv"}.items():
        workspace.export(output_directory / name, export_format)
    return outputs + [path.read_bytes() for path in sorted(output_directory.rglob("*.*"))]


def test_commands_neither_read_nor_modify_foreign_nodes(
    empty_workspace, server_address, image_directory, tmp_path, run_cli
):
    def run_command(*arguments):
        options = "--uri", server_address.uri, "-w", workspace.folder, "--format", "csv"
        exit_code, stdout, stderr = run_cli(*arguments, *options)
        assert exit_code == 0, stderr
        return stdout

    with vasari.open(tmp_path / "workspace", uri=server_address.uri) as workspace:
        works = workspace.ingest(image_directory).sort_values("year")
        pairs = itertools.pairwise(works["artist"].unique())
        influences = tmp_path / "influences.csv"
        pd.DataFrame(pairs, columns=["influencer", "influenced"]).to_csv(influences, index=False)
        workspace.link(influences)
        workspace.analyze(neighbours=3)
        workspace.study.microstyles()
        expected_outputs = collect_outputs(run_command, workspace, tmp_path / "before")
        expected_snapshot = take_graph_snapshot(workspace)

        empty_workspace.query(CREATE_FOREIGN_COPIES, write=True)
        foreign_nodes = empty_workspace.query(READ_FOREIGN_NODES)
        outputs = collect_outputs(run_command, workspace, tmp_path / "after")
        for actual, expected in zip(outputs, expected_outputs, strict=True):
            assert actual == expected

        workspace.remove(artist=LINEAGE[1])
        workspace.unlink(workspace.link_sources()["source"][0])
        workspace.ingest(image_directory)
        workspace.link(influences)
        vectors = works[["id"]].assign(x=range(len(works)), y=works["year"] % 7)
        workspace.layer.add("custom", vectors=vectors, analyze=False)
        workspace.layer.remove("custom", analyze=False)
        workspace.analyze(neighbours=3)
        workspace.study.microstyles()
        assert_snapshots_equal(take_graph_snapshot(workspace), expected_snapshot)
        workspace.study.stability(draws=10)
        if find_spec("torch_geometric"):
            workspace.learn.influence()
            workspace.learn.label("year")
        assert len(workspace.remove(collection="paintings", purge=True)) == len(works)
    assert empty_workspace.query(READ_FOREIGN_NODES).equals(foreign_nodes)
    count_nodes = "MATCH (n:Vasari&(Artwork|Region|Image|Style)) RETURN count(n)"
    assert query_scalar(empty_workspace, count_nodes) == 0
    assert not (workspace.folder / "neo4j").exists()


def test_write_lock_serializes_writers_with_different_directories(server_address, tmp_path, caplog):
    caplog.set_level("INFO", "vasari")
    count_notes = "MATCH (note:Note) RETURN count(note)"
    with (
        vasari.open(tmp_path / "first", uri=server_address.uri) as first,
        vasari.open(tmp_path / "second", uri=server_address.uri) as second,
        ThreadPoolExecutor() as pool,
    ):
        with first._session.lock_for_writing(), first._session.lock_for_writing():
            blocked_write = pool.submit(second.query, "CREATE (:Note)", write=True)
            while "Waiting" not in caplog.text:
                assert not wait([blocked_write], timeout=0.05).done
            assert query_scalar(first, count_notes) == 0
        blocked_write.result()
        assert query_scalar(first, count_notes) == 1


def test_authentication_error_does_not_print_password(server_address, tmp_path, run_cli):
    uri = server_address.uri.replace("://", "://neo4j:not-the-secret@")
    exit_code, stdout, stderr = run_cli("status", "--uri", uri, "-w", tmp_path)
    assert exit_code == 1
    assert "refused the user" in stderr
    assert "not-the-secret" not in stdout + stderr
