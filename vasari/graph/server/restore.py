"""Replacing a workspace's files with an unpacked backup, in steps that survive a kill.

A backup is unpacked and verified in `ServerPaths.staged_restore`. One rename to
`ServerPaths.committed_restore` commits it. A restore that is killed before that rename has changed
nothing, and the next command completes one that is killed after it. Call these functions while
holding `ServerPaths.lock`.
"""

import logging
import shutil

from vasari.graph.server.paths import ServerPaths
from vasari.workspace_files import delete_caches, list_thumbnails

logger = logging.getLogger(__name__)


def commit_restore(paths: ServerPaths) -> None:
    """Replace the database and the thumbnails with those in `paths.staged_restore`."""
    thumbnail_directories = {path.parent.name for path in list_thumbnails(paths.staged_restore)}
    for name in thumbnail_directories:  # A failure here still leaves the workspace unchanged.
        (paths.root.parent / "thumbnails" / name).mkdir(parents=True, exist_ok=True)
    paths.staged_restore.rename(paths.committed_restore)
    _apply_restore(paths)


def recover_restore(paths: ServerPaths) -> None:
    """Discard an interrupted restore that was not committed, and complete one that was."""
    shutil.rmtree(paths.staged_restore, ignore_errors=True)
    if paths.committed_restore.is_dir():
        logger.info("Completing a restore that was interrupted.")
        _apply_restore(paths)


def _apply_restore(paths: ServerPaths) -> None:
    """Move the files of `paths.committed_restore` into the workspace. This is idempotent."""
    source, workspace_directory = paths.committed_restore, paths.root.parent
    restored_data = ServerPaths(source / "neo4j").data
    if restored_data.is_dir():  # No restored thumbnail has been moved yet.
        delete_caches(workspace_directory / "cache")
        for path in list_thumbnails(workspace_directory):
            path.unlink()
        if paths.data.exists():
            paths.data.rename(source / "replaced")
        restored_data.rename(paths.data)
    for path in list_thumbnails(source):
        target = workspace_directory / path.relative_to(source)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(path, target)
    shutil.rmtree(source)
