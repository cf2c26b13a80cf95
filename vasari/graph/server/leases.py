"""Leases that keep the server running. A lease is a file lock, so it ends with its process."""

import os
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from vasari.graph.server.address import Address
from vasari.graph.server.paths import ServerPaths


class Lease:
    """Prevents the idle stop of the server at `address`. Create it while holding `paths.lock`."""

    def __init__(self, paths: ServerPaths, address: Address) -> None:
        self.address = address
        self._path = paths.leases / f"{os.getpid()}-{os.urandom(6).hex()}"
        self._lock = FileLock(self._path, thread_local=False)
        self._lock.acquire()

    def release(self) -> None:
        """Allow the server to stop once it is idle. This is idempotent."""
        self._lock.release()
        _delete_lease_file(self._path)


def find_lease_holders(paths: ServerPaths) -> set[int]:
    """Return the ids of the processes that hold a lease. Call it while holding `paths.lock`."""
    pids = set()
    for path in paths.leases.glob("[0-9]*-*"):
        try:
            with FileLock(path, blocking=False):
                pass
        except Timeout:
            pids.add(int(path.name.partition("-")[0]))
        else:
            _delete_lease_file(path)
    return pids


def _delete_lease_file(path: Path) -> None:
    with suppress(OSError):  # Fails on Windows while another process has the file open.
        path.unlink()
