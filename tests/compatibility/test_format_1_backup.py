"""A workspace that Vasari 0.1.0 wrote opens whole: as a backup, stopped, or copied while running.

format_1.zip and format_1.json come from write_format_1_backup.py, and must never be regenerated
with a later version.
"""

import json
import shutil
from pathlib import Path

import pytest

import vasari
from tests.compatibility.snapshot import take_snapshot
from vasari.graph.analysis import read_state
from vasari.graph.server.release import DEFAULT_VERSION
from vasari.records.analysis import AnalysisSettings

BACKUP_PATH = Path(__file__).with_name("format_1.zip")
EXPECTED = json.loads(BACKUP_PATH.with_suffix(".json").read_text(encoding="utf-8"))
LONG_TERM_VERSION = "5.26.30"


def assert_matches_snapshot(workspace, server_version):
    snapshot = take_snapshot(workspace)
    assert snapshot["rows"] == EXPECTED["rows"]
    assert {name: snapshot["digests"].get(name) for name in EXPECTED["digests"]} == EXPECTED[
        "digests"
    ]
    assert workspace.db.status()["version"].item() == server_version
    assert len(list(workspace.folder.glob("thumbnails/*/*.jpg"))) == len(EXPECTED["rows"]["works"])


@pytest.fixture
def open_workspace(tmp_path, monkeypatch):
    monkeypatch.delenv("VASARI_NEO4J_VERSION", raising=False)
    workspaces = []

    def open_by_name(name):
        workspaces.append(vasari.open(tmp_path / name))
        return workspaces[-1]

    yield open_by_name
    for workspace in workspaces:
        workspace.db.stop()


def test_backup_restores_with_its_settings(open_workspace):
    workspace = open_workspace("restored")
    workspace.db.restore(BACKUP_PATH)
    assert_matches_snapshot(workspace, DEFAULT_VERSION)
    assert read_state(workspace._session.graph).settings == AnalysisSettings(
        neighbours=3, alpha=0.4, temporal_prior=20, others_only=True, palette="fitted", seed=7
    )
    assert "subject" in workspace.layer.list()["layer"].tolist()


def test_long_term_release_works_and_its_workspace_and_live_copy_upgrade(
    open_workspace, tmp_path, monkeypatch
):
    original = open_workspace("original")
    with monkeypatch.context() as patch:
        patch.setenv("VASARI_NEO4J_VERSION", LONG_TERM_VERSION)
        original.db.restore(BACKUP_PATH)
        assert_matches_snapshot(original, LONG_TERM_VERSION)
        original.query("CREATE (:LastWrite)", write=True)
        shutil.copytree(original.folder, tmp_path / "copy")
        original.db.stop()

    for workspace in (original, open_workspace("copy")):
        assert_matches_snapshot(workspace, DEFAULT_VERSION)
        assert len(workspace.query("MATCH (node:LastWrite) RETURN node")) == 1
