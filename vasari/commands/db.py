"""`vasari db`: start, stop, inspect, back up and restore the workspace's local Neo4j server."""

import logging
import shutil
from contextlib import closing
from pathlib import Path

import pandas as pd

from vasari.errors import DatabaseError, VasariError
from vasari.file_output import OutputPolicy
from vasari.graph.connection import Graph
from vasari.graph.schema import has_workspace
from vasari.graph.server.address import Address, resolve_address
from vasari.graph.server.backup import check_backup, unpack_backup, write_backup
from vasari.graph.server.local import LocalServer
from vasari.graph.server.restore import commit_restore
from vasari.records.path_types import PathLike
from vasari.session.session import Session
from vasari.workspace_files import list_thumbnails

logger = logging.getLogger(__name__)


def start_server(session: Session) -> None:
    """Start the local server of `session`, creating its database if there is none."""
    _require_local_server(session, "start").acquire_lease().release()


def stop_server(session: Session, *, force: bool = False) -> bool:
    """Stop the local server of `session`, and return whether it was running."""
    server = _require_local_server(session, "stop")
    session.close()
    return server.stop(force=force)


def get_server_status(session: Session, *, show_password: bool = False) -> pd.DataFrame:
    """Return one row with the server's state, address and resource use, without starting it."""
    if session.uri:
        address = resolve_address(session.uri)
        Graph(address).close()
        return pd.DataFrame([{"state": "external", **_describe_address(address, show_password)}])
    server = LocalServer(session.directory)
    status = server.get_status()
    row: dict[str, object] = {"state": status.state if server.exists() else "no workspace"}
    if status.address:
        row |= _describe_address(status.address, show_password)
        row |= {
            "version": status.version,
            "pid": status.pid,
            "idle_minutes": status.idle_timeout_seconds / 60,
            "memory_mb": round(status.memory_bytes / 1e6),
        }
    row |= {"disk_mb": round(status.disk_bytes / 1e6), "folder": str(server.paths.root)}
    return pd.DataFrame([row])


def create_backup(session: Session, file: PathLike, *, overwrite: bool = False) -> None:
    """Stop the local server, and write its database and the thumbnails to the ZIP `file`."""
    server, backup_path = _require_local_server(session, "back up"), Path(file).expanduser()
    if not (
        server.exists() and (server.paths.store.is_dir() or server.paths.committed_restore.is_dir())
    ):
        raise VasariError(f"There is no workspace at {session.directory} to back up.")
    policy = OutputPolicy("db backup", overwrite, is_reproducible=False)
    policy.check_path(backup_path)
    session.close()
    with server.keep_stopped():
        write_backup(session.directory, backup_path, policy)
    logger.info(
        "A backup is a private copy: it holds excluded works, removed works that are not purged, "
        "file paths and your own additions, and may hold traces of deleted data. "
        "To share the collection, use `export()`."
    )


def restore_backup(session: Session, file: PathLike, *, overwrite: bool = False) -> None:
    """Unpack the backup `file`, verify it in a temporary server, and swap it into the workspace."""
    server, backup_path = _require_local_server(session, "restore into"), Path(file).expanduser()
    check_backup(backup_path)
    _check_restore_target(session, server, overwrite)
    session.close()
    with server.keep_stopped():
        _check_restore_target(session, server, overwrite)  # Another command may have created it.
        staging_directory = server.paths.staged_restore
        staging_server = LocalServer(staging_directory, is_staging=True)
        try:
            staging_server.paths.create_directories()
            unpack_backup(backup_path, staging_directory)
            _verify_database(staging_server, backup_path)
            commit_restore(server.paths)
        finally:
            shutil.rmtree(staging_directory, ignore_errors=True)


def _require_local_server(session: Session, action: str) -> LocalServer:
    if session.uri:
        raise VasariError(
            f"Vasari does not {action} a server named by `uri` or VASARI_NEO4J_URI. "
            "Use that server's own tools, such as neo4j-admin."
        )
    return LocalServer(session.directory)


def _check_restore_target(session: Session, server: LocalServer, overwrite: bool) -> None:
    if not overwrite and (server.exists() or list_thumbnails(session.directory)):
        raise VasariError(
            f"{session.directory} already holds a workspace. Choose another `workspace`, or "
            "replace this one with `overwrite=True`."
        )


def _verify_database(server: LocalServer, backup_path: Path) -> None:
    """Raise `DatabaseError` unless `server` starts and holds a format that this Vasari reads."""
    logger.info("Checking the backup.")
    try:
        lease = server.acquire_lease()
        with closing(Graph(lease.address)) as graph:
            has_workspace(graph)
        lease.release()
    except VasariError as error:
        reason = str(error).partition("\nIts logs")[0]  # The staging directory's logs are deleted.
        raise DatabaseError(
            f"Cannot restore {backup_path}, so nothing was changed. {reason}"
        ) from error
    finally:
        server.stop()


def _describe_address(address: Address, show_password: bool) -> dict[str, object]:
    password = {"password": address.password} if show_password else {}
    return {"uri": address.uri, "user": address.user, **password}
