"""The swap of a restore, on placeholder files. No test here starts a server."""

import os
import shutil
from itertools import count

import pytest

from tests.graph.server.test_paths import write_files
from vasari.graph.server.local import LocalServer
from vasari.graph.server.restore import commit_restore

USER_FILES = dict.fromkeys(
    ["thumbnails/scan.png", "thumbnails/ab/waterloo.jpg", "cache/analysis-2025/results.txt"], "user"
)
OLD_FILES = dict.fromkeys(
    [
        "neo4j/data/store",
        "neo4j/data/old-index",
        "thumbnails/ab/wab000000000.jpg",
        "thumbnails/ab/wab000000001.jpg",
        "cache/analysis-91f05f096920/ids.npz",
    ],
    "old",
)
NEW_FILES = dict.fromkeys(
    [
        "neo4j/data/store",
        "thumbnails/ab/wab000000000.jpg",
        "thumbnails/cd/wcd000000000.removed.jpg",
    ],
    "new",
)


def read_files(directory):
    return {
        path.relative_to(directory).as_posix(): path.read_text()
        for path in directory.rglob("[!.]*")
        if path.is_file() and path.parent.name != "run"
    }


def commit_until_killed(paths, max_change_count, monkeypatch):
    """Interrupt `commit_restore` after `max_change_count` changes. Return whether it finished."""
    change_counter = count()

    def wrap_function(function):
        def run_or_exit(*arguments, **options):
            if next(change_counter) >= max_change_count:
                raise SystemExit
            return function(*arguments, **options)

        return run_or_exit

    with monkeypatch.context() as patch:
        for name in ("rename", "unlink", "rmdir"):
            patch.setattr(os, name, wrap_function(getattr(os, name)))
        try:
            commit_restore(paths)
        except SystemExit:
            return False
    return True


@pytest.mark.parametrize("old_files", [OLD_FILES, {}])
def test_restore_killed_at_any_step_gives_old_or_new_workspace(tmp_path, monkeypatch, old_files):
    for change_count in count():
        directory = tmp_path / "workspace"
        server = LocalServer(directory)
        server.paths.create_directories()
        write_files(directory, USER_FILES | old_files)
        write_files(server.paths.staged_restore, NEW_FILES)
        is_finished = commit_until_killed(server.paths, change_count, monkeypatch)
        expected = NEW_FILES if change_count else old_files
        assert server.exists() == bool(expected)
        with server.keep_stopped():
            assert read_files(directory) == USER_FILES | expected
        shutil.rmtree(directory)
        if is_finished:
            break
    assert change_count > len(NEW_FILES)
