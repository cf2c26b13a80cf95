"""The detached process that runs Java, and stops it on request or when it is idle.

It reads its configuration as JSON from stdin, and writes its own and Java's process ids to stdout.
"""

import ctypes
import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import psutil
from filelock import FileLock

from vasari.errors import DatabaseError
from vasari.graph.server.class_data_sharing import ArchiveBuild
from vasari.graph.server.leases import find_lease_holders
from vasari.graph.server.paths import ServerPaths
from vasari.graph.server.process_state import STOP_TIMEOUT_SECONDS, ProcessState, load_process_state

_POLL_INTERVAL_SECONDS = 0.2
_ARCHIVE_BUILD_IDLE_SECONDS = 20
_PR_SET_PDEATHSIG = 1


class ServerSupervisor:
    """Starts Java with `java_command` and `server_arguments`, and monitors it.

    If `owner_pid` is given, Java is killed when that process exits.
    """

    def __init__(
        self,
        state: ProcessState,
        java_command: list[str],
        server_arguments: list[str],
        archive_path: str,
        owner_pid: int | None = None,
    ) -> None:
        self._owner = psutil.Process(owner_pid) if owner_pid else None
        self._paths = ServerPaths(Path(state.root_directory))
        self._java_command = java_command
        self._archive_path = Path(archive_path)
        self._should_build_archive = not self._archive_path.exists()
        self._archive_build: ArchiveBuild | None = None
        self._has_received_signal = False
        self._last_use_time = time.monotonic()
        self._leases_mtime_ns = 0
        for signal_number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(signal_number, self._handle_signal)
        if sys.platform == "win32":  # Java would inherit a notebook's disabled Ctrl-C handler.
            ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
        self.java_process = subprocess.Popen(
            [*java_command, *server_arguments],
            cwd=state.root_directory,
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            preexec_fn=_set_parent_death_signal if sys.platform == "linux" else None,
        )
        self._state = replace(state, java_pid=self.java_process.pid)

    def wait_for_exit(self) -> None:
        """Monitor Java until it exits or has to be stopped."""
        try:
            while self._is_running_in_workspace() and not self._should_stop():
                if self._has_owner_exited():
                    return
                self._update_archive_build()
                time.sleep(_POLL_INTERVAL_SECONDS)
            if self._is_running_in_workspace() and self._can_stop_cleanly():
                self._stop_cleanly()
        finally:
            # In a moved or deleted workspace, a clean stop would write under the old path.
            # Nothing committed is lost: the next start replays the transaction log.
            self.java_process.kill()
            self.java_process.wait()
            if self._archive_build:
                self._archive_build.close()

    def _handle_signal(self, *_: object) -> None:
        self._has_received_signal = True

    def _is_running_in_workspace(self) -> bool:
        return (
            self._state.is_started_in(self._paths)
            and self._state.token_directory.is_dir()
            and self.java_process.poll() is None
        )

    def _has_owner_exited(self) -> bool:
        if self._owner is None:
            return False
        with suppress(psutil.NoSuchProcess):
            return not self._owner.is_running() or self._owner.status() == psutil.STATUS_ZOMBIE
        return True

    def _should_stop(self) -> bool:
        if self._has_received_signal or self._state.stop_request.exists():
            return True
        if self._state.idle_timeout_seconds:
            with self._lock_if_idle(self._state.idle_timeout_seconds) as is_idle:
                if is_idle:
                    self._state.stop_request.touch()
                    return True
        return False

    @contextmanager
    def _lock_if_idle(self, idle_seconds: float) -> Iterator[bool]:
        """Yield whether the server has been unused for `idle_seconds`. If so, block new leases."""
        with ExitStack() as exit_stack:
            is_idle = False
            with suppress(OSError):  # A command holds the lock, or the directory was deleted.
                mtime_ns = self._paths.leases.stat().st_mtime_ns
                if mtime_ns != self._leases_mtime_ns:  # A lease was acquired or released.
                    self._leases_mtime_ns, self._last_use_time = mtime_ns, time.monotonic()
                if time.monotonic() - self._last_use_time > idle_seconds:
                    exit_stack.enter_context(FileLock(self._paths.lock, blocking=False))
                    is_idle = not (find_lease_holders(self._paths) or self._has_clients())
                    if not is_idle:
                        self._last_use_time = time.monotonic()
            yield is_idle

    def _has_clients(self) -> bool:
        """Return whether a program without a lease, such as a Cypher shell, is connected."""
        return self._state.has_socket(psutil.CONN_ESTABLISHED)

    def _update_archive_build(self) -> None:
        """Start the class archive's build once the server is idle, and collect its result."""
        if self._archive_build and self._archive_build.has_exited():
            self._archive_build.close()
            self._archive_build = None
        if self._should_build_archive and not self._archive_path.exists():
            with self._lock_if_idle(_ARCHIVE_BUILD_IDLE_SECONDS) as is_idle, suppress(OSError):
                # The class list is incomplete until the server has answered a query.
                if is_idle and (state := load_process_state(self._paths)) and state.is_ready:
                    self._should_build_archive = False
                    self._archive_build = ArchiveBuild(
                        self._java_command, self._paths.root, self._archive_path
                    )

    def _can_stop_cleanly(self) -> bool:
        """Return whether the database is available.

        After a write has failed on a full disk, a clean stop would append the same bytes to the
        transaction log again and corrupt it. A kill leaves a log that Neo4j can recover.
        """
        if not self._state.has_socket(psutil.CONN_LISTEN):
            return False
        blocked_modules: dict[str, Any] = dict.fromkeys(("numpy", "pandas", "pyarrow"))
        sys.modules.update(blocked_modules)  # The driver would take a second to import them.
        from vasari.graph.server.probe import get_unavailable_reason

        with suppress(DatabaseError, OSError):  # The password is missing or wrong.
            return get_unavailable_reason(self._paths, self._state) is None
        return False

    def _stop_cleanly(self) -> None:
        if sys.platform == "win32":
            os.kill(0, signal.CTRL_C_EVENT)  # Only this process and Java share the hidden console.
        else:
            self.java_process.terminate()
        deadline = time.monotonic() + STOP_TIMEOUT_SECONDS
        while self._is_running_in_workspace() and time.monotonic() < deadline:
            time.sleep(0.02)


def _set_parent_death_signal() -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def main() -> None:
    config = json.load(sys.stdin)
    if sys.platform != "win32" and os.fork():
        os._exit(0)  # Detach from the command or notebook that started the supervisor.
    supervisor = ServerSupervisor(ProcessState.from_json(config.pop("state")), **config)
    with suppress(OSError):  # The command may have been interrupted.
        print(os.getpid(), supervisor.java_process.pid, flush=True)
    supervisor.wait_for_exit()


if __name__ == "__main__":
    main()
