import json
import subprocess
import sys
import zipfile

import numpy as np
import pytest

import vasari
from tests.polling import wait_until
from vasari.errors import DatabaseError, VasariError
from vasari.graph.server.local import LocalServer
from vasari.graph.server.process_state import load_process_state
from vasari.session.cache import ArrayCache

DELETED_TEXT = "Mrs Confidential, of 12 Secret Street; "
DUMP_QUERY = """
MATCH (n) OPTIONAL MATCH (n)-[r]->(m)
RETURN labels(n) AS labels, properties(n), type(r), properties(r), labels(m)
ORDER BY labels, n.n
"""


def run_cypher(workspace, query):
    with (
        workspace._session.lock_for_writing(create=True) as graph,
        graph.open_session(write=True) as session,
    ):
        return session.run(query).values()


def dump_workspace(workspace):
    thumbnails = {file.name: file.read_bytes() for file in workspace.folder.rglob("*.jpg")}
    return run_cypher(workspace, DUMP_QUERY), run_cypher(workspace, "SHOW CONSTRAINTS"), thumbnails


@pytest.fixture(scope="module")
def backup_case(tmp_path_factory):
    """A workspace, its backup, and its content at the time of the backup."""
    directory = tmp_path_factory.mktemp("backup")
    with vasari.open(directory / "workspace") as workspace:
        run_cypher(workspace, "CREATE CONSTRAINT FOR (n:Note) REQUIRE n.on IS UNIQUE")
        run_cypher(
            workspace, "CREATE (:Note {on: date('1907-07-01')})-[:CITES {p: [1.5]}]->(:Book)"
        )
        for node in ("Deleted", "Kept"):
            text = DELETED_TEXT if node == "Deleted" else "Kept: été, 美; "
            run_cypher(
                workspace,
                "UNWIND range(1, 40) AS n "
                f"WITH n, reduce(text = '', i IN range(1, n) | text + '{text}') AS text "
                f"CREATE (:{node} {{n: n, text: text, list: [text], "
                "floats: [i IN range(0, n) | i / 7.0]})",
            )
        run_cypher(workspace, "MATCH (node:Deleted) DELETE node")
        workspace._session.get_thumbnail_path("wabc00000000").parent.mkdir(parents=True)
        workspace._session.get_thumbnail_path("wabc00000000").write_bytes(b"a picture")
        expected = dump_workspace(workspace)
        workspace.db.backup(directory / "backup.zip")
        yield workspace, directory / "backup.zip", expected
        workspace.db.stop()


def test_backup_and_restore_require_overwrite(backup_case):
    workspace, file, _ = backup_case
    with pytest.raises(VasariError, match=r"already holds a workspace.*overwrite=True"):
        workspace.db.restore(file)
    with pytest.raises(VasariError, match=r"exists.*overwrite=True"):
        workspace.db.backup(file)


def test_backup_omits_deleted_values_and_says_it_is_private(backup_case, run_cli):
    workspace, file, _ = backup_case
    exit_code, _, stderr = run_cli("db", "backup", file, "--overwrite", "-w", workspace.folder)
    assert exit_code == 0
    assert "private copy" in stderr
    secret = b"Confidential"
    store_files = workspace.folder.glob("neo4j/data/databases/neo4j/neostore*")
    assert any(secret in path.read_bytes() for path in store_files)
    with zipfile.ZipFile(file) as archive:
        assert [name for name in archive.namelist() if secret in archive.read(name)] == []


def test_restore_of_corrupt_database_changes_nothing(backup_case, tmp_path):
    workspace, file, _ = backup_case
    with (
        zipfile.ZipFile(file) as valid_zip,
        zipfile.ZipFile(tmp_path / "bad.zip", "w") as corrupt_zip,
    ):
        for name in valid_zip.namelist():
            corrupt_zip.writestr(
                name, b"?" * 9000 if name.endswith("/neostore") else valid_zip.read(name)
            )
    workspace.db.stop()
    modification_times = {
        path: path.stat().st_mtime_ns for path in workspace.folder.glob("neo4j/data/**/*")
    }
    with pytest.raises(DatabaseError, match="nothing was changed"):
        workspace.db.restore(tmp_path / "bad.zip", overwrite=True)
    assert {path: path.stat().st_mtime_ns for path in modification_times} == modification_times
    assert not (workspace.folder / "neo4j" / "restoring").exists()


def test_restore_reproduces_graph_constraints_and_thumbnails(backup_case, run_cli):
    workspace, file, expected = backup_case
    workspace.db.stop()
    (workspace.folder / "neo4j/data/databases/neo4j/neostore.nodestore.db").write_bytes(b"ruined")
    workspace._session.get_thumbnail_path("wabc00000000").rename(
        workspace._session.get_thumbnail_path("wabd00000000")
    )
    cache = ArrayCache(workspace._session.cache_directory, "run1")
    cache.save("entry", {"value": np.array(1)})
    assert run_cli("db", "restore", file, "--overwrite", "-w", workspace.folder)[0] == 0
    assert dump_workspace(workspace) == expected
    assert not cache.directory.exists()


def test_killed_restore_leaves_no_server_and_no_workspace(backup_case, tmp_path):
    server = LocalServer(tmp_path)
    staging_paths = LocalServer(server.paths.staged_restore).paths
    command = [sys.executable, "-m", "vasari", "db", "restore", backup_case[1], "-w", tmp_path]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        state = wait_until(
            lambda: load_process_state(staging_paths), timeout_seconds=180, process=process
        )
        process.kill()
    wait_until(lambda: not any(map(state.find_process, (state.supervisor_pid, state.java_pid))))
    assert not server.exists()
    assert not server.stop()
    assert not server.paths.staged_restore.exists()


def test_status_shows_password_only_on_request(backup_case, run_cli):
    workspace, *_ = backup_case
    password = workspace._session.graph.address.password
    _, table, _ = run_cli("db", "start", "-w", workspace.folder)
    assert workspace._session.graph.address.uri in table
    assert password not in table
    _, rows, _ = run_cli("db", "status", "--show-password", "--format=json", "-w", workspace.folder)
    assert json.loads(rows)[0]["password"] == password


def test_external_server_supports_only_status(backup_case, tmp_path, monkeypatch):
    address = backup_case[0]._session.graph.address
    monkeypatch.setenv("VASARI_NEO4J_PASSWORD", address.password)
    database = vasari.open(tmp_path, uri=address.uri).db
    assert database.status()["state"].item() == "external"
    for action in (database.start, database.stop, lambda: database.restore(backup_case[1])):
        with pytest.raises(VasariError, match="own tools"):
            action()


def test_stop_reports_whether_server_was_running(backup_case, run_cli):
    workspace, *_ = backup_case
    workspace.db.start()
    assert "has stopped" in run_cli("db", "stop", "-w", workspace.folder)[2]
    assert "was not running" in run_cli("db", "stop", "-w", workspace.folder)[2]
    assert workspace.db.status()["state"].item() == "stopped"


def test_backup_and_restore_errors_create_no_workspace(tmp_path):
    database = vasari.open(tmp_path / "workspace").db
    with pytest.raises(VasariError, match="no workspace"):
        database.backup(tmp_path / "backup.zip")
    with pytest.raises(VasariError, match="No such file"):
        database.restore(tmp_path / "backup.zip")
    assert database.status()["state"].item() == "no workspace"
    assert not list(tmp_path.iterdir())
