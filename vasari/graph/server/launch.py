"""Starting the server: its password, its port, its supervisor and its first query."""

import json
import logging
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import psutil

from vasari.errors import DatabaseError
from vasari.file_output import write_atomically
from vasari.graph.server import settings
from vasari.graph.server.class_data_sharing import build_sharing_option, get_archive_path
from vasari.graph.server.download import fetch_jars, fetch_java
from vasari.graph.server.paths import ServerPaths
from vasari.graph.server.process_state import LOOPBACK, ProcessState
from vasari.graph.server.release import select_release

logger = logging.getLogger(__name__)

_START_TIMEOUT_SECONDS = 600  # Enough to replay a large transaction log on a slow disk.
_MIN_FREE_BYTES = 20_000_000


def launch_server(
    paths: ServerPaths, preferred_port: int, *, is_staging: bool = False
) -> ProcessState:
    """Download Java and Neo4j if needed, and start them. Call it while holding `paths.lock`.

    See `LocalServer` for `is_staging`.
    """
    last_version = _read_text(paths.version)
    release = select_release(last_version)
    java_options = settings.build_java_options()
    idle_timeout_seconds = settings.get_idle_timeout_seconds()
    java_executable, jar_directory = fetch_java(release.java_version), fetch_jars(release)
    java_command = [str(java_executable), "-cp", str(jar_directory / "*")]
    archive_path = get_archive_path(java_executable, jar_directory)
    _require_disk_space(paths)
    if last_version and last_version != release.version:
        logger.info("Upgrading the database from Neo4j %s to %s.", last_version, release.version)
    logger.info("Starting Neo4j.")
    state = ProcessState(
        token=f"vasari-{secrets.token_hex(8)}",
        root_directory=str(paths.root),
        root_inode=paths.root.stat().st_ino,
        version=release.version,
        port=_find_free_port(preferred_port),
        idle_timeout_seconds=idle_timeout_seconds,
    )
    server_config = settings.build_server_config(release, state.port, is_staging=is_staging)
    _prepare_files(paths, state, server_config)
    if not paths.password.exists():
        _set_password(paths, java_command)
    main_class = "Neo4jCommunity" if release.is_calendar_versioned else "CommunityEntryPoint"
    supervisor_config = {
        "java_command": [*java_command, *java_options],
        "server_arguments": [
            build_sharing_option(archive_path),
            f"-Dvasari.run={state.token}",
            f"org.neo4j.server.{main_class}",
            f"--home-dir={paths.root}",
            f"--config-dir={paths.config_file.parent}",
        ],
        "archive_path": str(archive_path),
        "owner_pid": os.getpid() if is_staging else None,
    }
    state = _start_supervisor(paths, state, supervisor_config)
    state.save(paths)
    return state


def wait_until_ready(paths: ServerPaths, state: ProcessState) -> ProcessState:
    """Wait until the server has answered a query, and return its updated `state`."""
    from vasari.graph.server.probe import get_unavailable_reason  # Loads while Java starts.

    deadline = time.monotonic() + _START_TIMEOUT_SECONDS
    while not state.has_socket(psutil.CONN_LISTEN):  # Until then, another program may own the port.
        if not state.is_alive() or time.monotonic() > deadline or _is_disk_full(paths):
            state.stop(cleanly=False)
            _require_disk_space(paths)
            raise _build_start_error(paths, _read_server_output(paths))
        time.sleep(0.1)
    if reason := get_unavailable_reason(paths, state):
        state.stop(cleanly=False)
        raise _build_start_error(paths, _read_text(paths.debug_log), reason)
    if "can not be recovered and will be truncated" in _read_text(paths.debug_log):
        logger.warning(
            "Neo4j set aside the damaged end of its transaction log. A full disk causes this, and "
            "then nothing stored is lost. If the disk was not full, check it and restore a backup."
        )
    paths.uninitialized_marker.unlink(missing_ok=True)
    state = replace(state, is_ready=True)
    state.save(paths)
    return state


def has_port_conflict(paths: ServerPaths) -> bool:
    """Return whether the last start failed because another program had bound the port."""
    return "already in use" in _read_server_output(paths)


def _is_disk_full(paths: ServerPaths) -> bool:
    return shutil.disk_usage(paths.root).free < _MIN_FREE_BYTES


def _require_disk_space(paths: ServerPaths) -> None:
    """Raise on a full disk, where Neo4j would retry its recovery indefinitely."""
    if _is_disk_full(paths):
        raise DatabaseError(
            f"Neo4j cannot start: the disk of {paths.root} has under {_MIN_FREE_BYTES / 1e6:.0f} "
            "MB free. What was stored is safe: free some space, and run the command again."
        )


def _prepare_files(paths: ServerPaths, state: ProcessState, server_config: str) -> None:
    """Remove the files of earlier starts, rotate the logs, and write the configuration."""
    for token_directory in paths.run_directory.glob("vasari-*"):
        shutil.rmtree(token_directory, ignore_errors=True)
    if paths.uninitialized_marker.exists():
        shutil.rmtree(paths.data)
    if not paths.data.exists():
        paths.data.mkdir()
        paths.uninitialized_marker.touch()
    for directory in (state.token_directory, paths.config_file.parent, paths.console_log.parent):
        directory.mkdir(exist_ok=True)
    paths.root.chmod(0o700)  # A copied workspace may have lost its permissions.
    for log_path in (paths.neo4j_log, paths.debug_log):
        if log_path.exists():
            log_path.replace(log_path.with_suffix(".previous.log"))
    _write_private_file(paths.version, state.version)
    _write_private_file(paths.config_file, server_config)


def _read_server_output(paths: ServerPaths) -> str:
    """Return what Java and Neo4j have logged since the last start."""
    return _read_text(paths.console_log) + _read_text(paths.neo4j_log)


def _read_text(path: Path) -> str:
    return path.read_text("utf-8", errors="replace") if path.exists() else ""


def _build_start_error(paths: ServerPaths, output: str, default_reason: str = "") -> DatabaseError:
    """Report the root cause in Java's `output`, or else `default_reason`, or its last lines."""
    lines = [line.strip() for line in output.splitlines() if line[:1].strip()]
    causes = [line for line in lines if line.startswith("Caused by:")]
    reason = causes[-1].removeprefix("Caused by: ") if causes else default_reason
    reason = reason or " ".join(lines[-3:])
    return DatabaseError(
        f"Neo4j did not start: {reason[:600] or 'it was stopped.'}\n"
        f"Its logs are in {paths.console_log.parent}. To use another server, give `uri`."
    )


def _find_free_port(preferred_port: int) -> int:
    """Return `preferred_port` if it is free, so that saved connections keep working, or another."""
    try:
        listener = socket.create_server((LOOPBACK, preferred_port))
    except OSError:
        listener = socket.create_server((LOOPBACK, 0))
    with listener:
        return listener.getsockname()[1]


def _set_password(paths: ServerPaths, java_command: list[str]) -> None:
    """Generate a password. This resets Neo4j's user accounts, and keeps the graph."""
    for name in ("dbms", "databases/system", "transactions/system"):
        shutil.rmtree(paths.data / name, ignore_errors=True)
    password = secrets.token_hex(16)
    variables = {"NEO4J_HOME": str(paths.root), "NEO4J_CONF": str(paths.config_file.parent)}
    argument_file = paths.run_directory / "arguments"  # A process list would show a command line.
    arguments = f"org.neo4j.cli.AdminTool dbms set-initial-password {password}"
    _write_private_file(argument_file, arguments)
    try:
        result = subprocess.run(
            [*java_command, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "@run/arguments"],
            cwd=paths.root,
            env=settings.build_java_environment() | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        if result.returncode:
            output = (result.stdout + result.stderr).decode(errors="replace")
            raise _build_start_error(paths, output.replace(password, "***"))
        _write_private_file(paths.password, password)
    finally:
        argument_file.unlink(missing_ok=True)


def _write_private_file(path: Path, text: str) -> None:
    with write_atomically(path, overwrite=True) as temporary_path:
        temporary_path.touch(mode=0o600)
        temporary_path.write_text(text, "ascii")


def _start_supervisor(
    paths: ServerPaths, state: ProcessState, config: Mapping[str, object]
) -> ProcessState:
    """Start the supervisor in a new session, so that Ctrl-C ends only the calling command."""
    module_path = os.pathsep.join(str(Path(directory).absolute()) for directory in sys.path)
    with paths.console_log.open("wb") as console_log:
        supervisor = subprocess.Popen(
            [sys.executable, "-P", "-m", "vasari.graph.server.supervisor", state.token],
            cwd=paths.root.anchor,
            env=settings.build_java_environment() | {"PYTHONPATH": module_path},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=console_log,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    assert supervisor.stdin
    assert supervisor.stdout
    with supervisor.stdin:
        supervisor.stdin.write(json.dumps({"state": state.to_json(), **config}).encode())
    with supervisor.stdout:
        pids = supervisor.stdout.readline().split()
    if sys.platform != "win32":
        supervisor.wait()  # The forked child continues.
    if not pids:
        raise _build_start_error(paths, _read_server_output(paths))
    return replace(state, supervisor_pid=int(pids[0]), java_pid=int(pids[1]))
