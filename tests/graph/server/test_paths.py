"""Which `neo4j` directories are Vasari's. No test here starts a server."""

import pytest

import vasari
from tests.compatibility.test_format_1_backup import BACKUP_PATH
from vasari.errors import VasariError
from vasari.graph.server.local import LocalServer

USER_INSTALLATION = {
    "neo4j/conf/neo4j.conf": "# Tuned by hand\n",
    "neo4j/data/databases/neo4j/neostore": "graph",
    "neo4j/data/databases/system/neostore": "users",
    "neo4j/run/neo4j.pid": "1",
    "neo4j/.gitignore": "*\n",
    ".vasari-workspace": "",  # A workspace with `uri` has one.
}


def write_files(directory, files):
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text)


def read_tree(directory):
    return {path: path.is_file() and path.read_text() for path in directory.rglob("*")}


def test_no_command_changes_user_installation(tmp_path):
    project = tmp_path / "project"
    write_files(project, USER_INSTALLATION)
    expected, workspace = read_tree(project), vasari.open(project)
    for action, message in (
        (workspace.status, "There is no workspace"),
        (lambda: workspace.db.backup(tmp_path / "backup.zip"), "There is no workspace"),
        (workspace.db.start, "Vasari did not make"),
        (lambda: workspace._session.lock_for_writing(create=True).__enter__(), "did not make"),
        (lambda: workspace.db.restore(BACKUP_PATH, overwrite=True), "Vasari did not make"),
    ):
        with pytest.raises(VasariError, match=message):
            action()
    assert not workspace.db.stop(force=True)
    assert workspace.db.status()["state"].item() == "no workspace"
    assert read_tree(project) == expected


@pytest.mark.parametrize(
    "files",
    [
        {"conf/neo4j.conf": "# Vasari rewrites this file at every start.\n", "data/unused": ""},
        {"data/password": "secret", "data/version": "5.26.30"},
        {".gitignore": "*\n", "run/leases/1-a": "", "data/unused": ""},
    ],
)
def test_exists_recognises_directory_of_version_0_1_0(tmp_path, files):
    write_files(tmp_path / "neo4j", files)
    assert LocalServer(tmp_path).exists()


@pytest.mark.parametrize("name", ["thumbnails/scan.png", "cache/results.txt", "uv.lock"])
def test_create_directories_hides_no_user_file_from_git(tmp_path, name):
    write_files(tmp_path, {name: "user data"})
    LocalServer(tmp_path).paths.create_directories()
    assert not (tmp_path / ".gitignore").exists()
