"""The recorded state of a server process, shared by the commands and the supervisor."""

import json
import socket
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import psutil

from vasari.file_output import write_bytes_atomically
from vasari.graph.server.address import Address
from vasari.graph.server.paths import ServerPaths

LOOPBACK = "127.0.0.1"
STOP_TIMEOUT_SECONDS = 120  # A clean stop flushes the page cache.
_SUPERVISOR_EXIT_TIMEOUT_SECONDS = 10
_BOLT_5_HANDSHAKE = bytes.fromhex("6060b017 00080805 00000000 00000000 00000000")
# The key in server.json of each field. A server that an earlier version started may be running.
_STORED_KEYS = {
    "token": "token",
    "root_directory": "home",
    "root_inode": "inode",
    "version": "version",
    "port": "port",
    "idle_timeout_seconds": "idle_seconds",
    "supervisor_pid": "keeper_pid",
    "java_pid": "java_pid",
    "is_ready": "ready",
}


@dataclass(frozen=True)
class ProcessState:
    """One execution of the server, from its start to its stop.

    `token` is on the command lines of the supervisor and of Java, which distinguishes them from a
    process that reuses their ids. It also names `token_directory`, whose removal makes the
    supervisor exit at once.
    """

    token: str
    root_directory: str
    root_inode: int
    version: str
    port: int
    idle_timeout_seconds: float
    supervisor_pid: int = 0
    java_pid: int = 0
    is_ready: bool = False

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        """Deserialise the result of `to_json`. A missing key raises `KeyError`."""
        return cls(**{name: stored[key] for name, key in _STORED_KEYS.items()})

    def to_json(self) -> dict[str, Any]:
        """Return the content of server.json."""
        return {key: getattr(self, name) for name, key in _STORED_KEYS.items()}

    @property
    def token_directory(self) -> Path:
        return Path(self.root_directory, "run", self.token)

    @property
    def stop_request(self) -> Path:
        """The file whose creation asks the supervisor for a clean stop."""
        return self.token_directory / "stop"

    @property
    def uri(self) -> str:
        return f"bolt://{LOOPBACK}:{self.port}"

    def read_address(self, paths: ServerPaths) -> Address:
        """Return the server's address, with the password from `paths.password`."""
        password = paths.password.read_text("utf-8-sig", errors="replace").strip()
        return Address(self.uri, "neo4j", password, "neo4j")

    def is_started_in(self, paths: ServerPaths) -> bool:
        """Return whether the server started in `paths.root`, unmoved and unreplaced since."""
        try:
            root = paths.root
            return root.samefile(self.root_directory) and root.stat().st_ino == self.root_inode
        except OSError:
            return False

    def find_process(self, pid: int) -> psutil.Process | None:
        """Return the process `pid`, if it is alive and has `token` on its command line."""
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            if any(self.token in argument for argument in process.cmdline()):
                return process
        return None

    def is_alive(self) -> bool:
        """Return whether Java and its supervisor both run, and no stop has been requested."""
        should_run = self.token_directory.is_dir() and not self.stop_request.exists()
        # During a start only the supervisor counts: it exits after Java has logged its failure.
        pids = (self.supervisor_pid, self.java_pid) if self.is_ready else (self.supervisor_pid,)
        return should_run and all(map(self.find_process, pids))

    def has_socket(self, status: str) -> bool:
        """Return whether Java has a socket on `port` in `status`, such as `psutil.CONN_LISTEN`."""
        with suppress(psutil.Error):
            return any(
                connection.status == status and connection.laddr[1:] == (self.port,)
                for connection in psutil.Process(self.java_pid).net_connections("tcp4")
            )
        return False

    def check_bolt_handshake(self, timeout_seconds: float) -> bool:
        """Return whether the server answers a Bolt handshake. This needs no driver."""
        try:
            with socket.create_connection((LOOPBACK, self.port), timeout_seconds) as connection:
                connection.sendall(_BOLT_5_HANDSHAKE)
                return bool(connection.recv(4))
        except OSError:
            return False

    def stop(self, *, cleanly: bool = True) -> None:
        """Stop the server and wait for its exit. It is killed unless it stops `cleanly` in time."""
        java_process = self.find_process(self.java_pid)
        if java_process is None:
            return
        supervisor_processes = self._find_supervisor_processes()
        if cleanly and supervisor_processes:
            with suppress(OSError):  # The disk is full, or the directory was deleted.
                self.stop_request.touch()
                _wait_for_exit(java_process, STOP_TIMEOUT_SECONDS)
        with suppress(psutil.NoSuchProcess):
            java_process.kill()
        _wait_for_exit(java_process, STOP_TIMEOUT_SECONDS)
        # They have the console log open, and Windows cannot move or delete an open file.
        for process in supervisor_processes:
            _wait_for_exit(process, _SUPERVISOR_EXIT_TIMEOUT_SECONDS)

    def _find_supervisor_processes(self) -> list[psutil.Process]:
        """Return the supervisor and, in a virtual environment on Windows, its launcher."""
        if (supervisor := self.find_process(self.supervisor_pid)) is None:
            return []
        with suppress(psutil.Error):
            if launcher := self.find_process(supervisor.ppid()):
                return [supervisor, launcher]
        return [supervisor]

    def save(self, paths: ServerPaths) -> None:
        """Write this state to `paths.process_state`."""
        content = json.dumps(self.to_json(), indent=1).encode("ascii")
        write_bytes_atomically(paths.process_state, content, overwrite=True)


def load_process_state(paths: ServerPaths) -> ProcessState | None:
    """Return the last saved state. Its process may have exited, or belong to a copy's original."""
    try:
        return ProcessState.from_json(json.loads(paths.process_state.read_bytes()))
    except OSError, ValueError, TypeError, KeyError:
        return None


def _wait_for_exit(process: psutil.Process, timeout_seconds: float) -> None:
    """Wait like `process.wait`, but treat a zombie process as exited."""
    deadline = time.monotonic() + timeout_seconds
    with suppress(psutil.NoSuchProcess):
        while process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1:
            if time.monotonic() > deadline:
                return
            time.sleep(0.02)
