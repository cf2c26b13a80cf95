"""The workspace's local Neo4j server, started on demand and shared between commands."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import psutil
from filelock import FileLock

from vasari.errors import DatabaseError
from vasari.graph.server.address import HANDSHAKE_TIMEOUT_SECONDS, Address
from vasari.graph.server.leases import Lease, find_lease_holders
from vasari.graph.server.locks import acquire_file_lock
from vasari.graph.server.paths import ServerPaths
from vasari.graph.server.process_state import ProcessState, load_process_state
from vasari.graph.server.restore import recover_restore

logger = logging.getLogger(__name__)

_MAX_START_ATTEMPTS = 3


@dataclass(frozen=True)
class ServerStatus:
    """The state and resource use of a server. Only a running server has an `address`."""

    state: Literal["stopped", "starting", "running"]
    disk_bytes: int
    address: Address | None = None
    version: str | None = None
    pid: int | None = None
    memory_bytes: int = 0
    idle_timeout_seconds: float = 0


class LocalServer:
    """The server whose files are in ``<workspace_directory>/neo4j``.

    With `is_staging`, it verifies an unpacked backup: it accepts a missing transaction log, and it
    ends with the process that started it.
    """

    def __init__(self, workspace_directory: Path, *, is_staging: bool = False) -> None:
        self.paths = ServerPaths(workspace_directory.resolve() / "neo4j")
        self._is_staging = is_staging

    def exists(self) -> bool:
        """Return whether the workspace has a database that Vasari made, or one is being created."""
        has_data = self.paths.data.is_dir() or self.paths.committed_restore.is_dir()
        return has_data and self.paths.is_owned()

    def acquire_lease(self) -> Lease:
        """Return a lease on the server, after downloading, starting or restarting it if needed.

        The server runs at least until the lease is released or collected, or its process exits.
        """
        with self._acquire_lock():
            state = self._find_running_server() or self._start_server()
            return Lease(self.paths, state.read_address(self.paths))

    def get_status(self) -> ServerStatus:
        """Return the server's status, without starting it or postponing its idle stop."""
        if not self.paths.is_owned():
            return ServerStatus("stopped", disk_bytes=0)
        disk_bytes = _measure_directory_size(self.paths.root)
        state = self._load_state()
        if state and state.is_alive():
            with suppress(psutil.NoSuchProcess, FileNotFoundError):
                return ServerStatus(
                    state="running" if state.is_ready else "starting",
                    disk_bytes=disk_bytes,
                    address=state.read_address(self.paths) if state.is_ready else None,
                    version=state.version,
                    pid=state.java_pid,
                    memory_bytes=psutil.Process(state.java_pid).memory_info().rss,
                    idle_timeout_seconds=state.idle_timeout_seconds,
                )
        return ServerStatus("stopped", disk_bytes)

    def stop(self, *, force: bool = False) -> bool:
        """Stop the server, and return whether it was running.

        Without `force`, this raises `DatabaseError` while another process holds a lease.
        """
        if not (self.paths.is_owned() and self.paths.run_directory.is_dir()):
            return False
        with self._acquire_lock():
            was_running = (state := self._load_state()) is not None and state.is_alive()
            if was_running and not force:
                self._require_no_other_leases("Let it finish or close it, or give `force=True`.")
            self._stop_process()
        return was_running

    @contextmanager
    def keep_stopped(self) -> Iterator[None]:
        """Stop the server, and prevent its start while the block reads or replaces its files."""
        with self._acquire_lock():
            self._require_no_other_leases("Let it finish or close it, and try again.")
            self._stop_process()
            yield

    @contextmanager
    def _acquire_lock(self) -> Iterator[None]:
        try:
            self.paths.create_directories()
            lock = FileLock(self.paths.lock)
            with acquire_file_lock(lock, "Waiting for another command to set up Neo4j."):
                recover_restore(self.paths)
                yield
        except OSError as error:
            raise DatabaseError(f"Cannot use the database in {self.paths.root}: {error}") from error

    def _load_state(self) -> ProcessState | None:
        """Return the saved process state, unless it was copied from another workspace."""
        state = load_process_state(self.paths)
        return state if state and state.is_started_in(self.paths) else None

    def _find_running_server(self) -> ProcessState | None:
        """Return the state of a healthy server. An unresponsive one is killed."""
        state = self._load_state()
        if state is None or not state.is_alive() or not self.paths.password.exists():
            return None
        if not state.is_ready:  # The command that started it was interrupted.
            from vasari.graph.server.launch import wait_until_ready

            return wait_until_ready(self.paths, state)
        if state.check_bolt_handshake(HANDSHAKE_TIMEOUT_SECONDS) and self._is_available(state):
            return state
        logger.info("Neo4j has stopped answering.")
        state.stop(cleanly=False)
        return None

    def _is_available(self, state: ProcessState) -> bool:
        """Return whether a query succeeds. A caller that has not imported the driver skips this."""
        if "neo4j" not in sys.modules:
            return True
        from vasari.graph.server.probe import get_unavailable_reason

        return get_unavailable_reason(self.paths, state) is None

    def _start_server(self, remaining_attempts: int = _MAX_START_ATTEMPTS) -> ProcessState:
        from vasari.graph.server.launch import has_port_conflict, launch_server, wait_until_ready

        self._stop_process()
        previous_state = self._load_state()
        port = previous_state.port if previous_state else 0
        state = launch_server(self.paths, port, is_staging=self._is_staging)
        try:
            return wait_until_ready(self.paths, state)
        except DatabaseError:
            if remaining_attempts == 1 or not has_port_conflict(self.paths):
                raise
        return self._start_server(remaining_attempts - 1)

    def _stop_process(self) -> None:
        if state := self._load_state():
            state.stop()

    def _require_no_other_leases(self, remedy: str) -> None:
        if other_pids := sorted(find_lease_holders(self.paths) - {os.getpid()}):
            raise DatabaseError(
                "Another command, notebook or explorer is using this workspace "
                f"(process {', '.join(map(str, other_pids))}). {remedy}"
            )


def _measure_directory_size(directory: Path) -> int:
    total_bytes = 0
    for path in directory.rglob("*"):
        with suppress(OSError):  # Neo4j may prune its logs during the scan.
            total_bytes += path.stat().st_size if path.is_file() else 0
    return total_bytes
