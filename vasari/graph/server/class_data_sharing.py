"""Java's class-data sharing: an archive of parsed classes, which shortens every later start.

While the cache has no archive, the server lists the classes that it loads, and its supervisor
builds the archive from that list once the server is idle. Java ignores an incompatible archive.
"""

import hashlib
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from vasari.file_output import write_atomically

_CLASS_LIST = "run/classes.txt"  # Relative to the server's root directory.
_MAX_LINE_BYTES = 4000  # Java writes longer lines than it can read back.


def get_archive_path(java_executable: Path, jar_directory: Path) -> Path:
    """Return the archive's path, which changes with `java_executable` and `jar_directory`."""
    paths = (java_executable.resolve(), jar_directory)
    timestamps = repr([(path, path.stat().st_mtime_ns) for path in paths])
    digest = hashlib.sha256(timestamps.encode()).hexdigest()[:12]
    return jar_directory.with_name(f"{jar_directory.name}-{digest}.jsa")


def build_sharing_option(archive_path: Path) -> str:
    """Return the Java option that uses `archive_path`, or lists the classes if it is missing."""
    if archive_path.exists():
        return f"-XX:SharedArchiveFile={archive_path}"
    return f"-XX:DumpLoadedClassList={_CLASS_LIST}"


class ArchiveBuild:
    """A low-priority background process that builds the archive.

    Parameters
    ----------
    java_command
        The Java executable, with the server's options and class path.
    server_directory
        The root directory of the server that listed its classes.
    archive_path
        The archive to write.
    """

    def __init__(self, java_command: list[str], server_directory: Path, archive_path: Path) -> None:
        # The last line may be incomplete.
        lines = (server_directory / _CLASS_LIST).read_bytes().split(b"\n")[:-1]
        class_list = server_directory / f"{_CLASS_LIST}.usable"
        class_list.write_bytes(
            b"".join(line + b"\n" for line in lines if len(line) < _MAX_LINE_BYTES)
        )
        self._archive_path = archive_path
        self._output_path = archive_path.with_suffix(f".{os.getpid()}")
        self._process = subprocess.Popen(
            [
                *java_command,
                "-Xshare:dump",
                f"-XX:SharedClassListFile={class_list}",
                f"-XX:SharedArchiveFile={self._output_path}",
            ],
            cwd=archive_path.parent,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            preexec_fn=None if sys.platform == "win32" else lambda: os.nice(19),
        )

    def has_exited(self) -> bool:
        """Return whether the process has ended."""
        return self._process.poll() is not None

    def close(self) -> None:
        """End the process, and keep its archive only if it is complete."""
        self._process.kill()
        with suppress(OSError):
            if self._process.wait() == 0:
                self._output_path.chmod(0o644)  # Windows cannot delete Java's read-only output.
                with self._output_path.open("r+b") as file:
                    os.fsync(file)  # Java crashes on an archive truncated by a power failure.
                with write_atomically(self._archive_path, overwrite=True) as temporary_path:
                    self._output_path.rename(temporary_path)
            self._output_path.unlink(missing_ok=True)
