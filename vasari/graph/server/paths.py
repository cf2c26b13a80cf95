"""The paths of the server's files within a workspace."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from vasari.errors import DatabaseError
from vasari.records.workspace_marker import WORKSPACE_MARKER_FILENAME

CONFIG_HEADER = "# Vasari rewrites this file at every start."
"""The first line of neo4j.conf."""

_OWNERSHIP_MARKER_FILENAME = ".vasari-server"
_WORKSPACE_ENTRY_NAMES = {"neo4j", "writer.lock", WORKSPACE_MARKER_FILENAME}


@dataclass(frozen=True)
class ServerPaths:
    """The layout that Neo4j expects under `root`, which is ``<workspace>/neo4j``."""

    root: Path

    @property
    def data(self) -> Path:
        return self.root / "data"

    @property
    def store(self) -> Path:
        return self.data / "databases" / "neo4j"

    @property
    def password(self) -> Path:
        """The password file. It is in `data`, because Neo4j keeps the password's hash there."""
        return self.data / "password"

    @property
    def uninitialized_marker(self) -> Path:
        """Exists until the database answers its first query, so that a failed start is redone."""
        return self.data / "unused"

    @property
    def version(self) -> Path:
        """The file that names the Neo4j release that last opened the database."""
        return self.data / "version"

    @property
    def config_file(self) -> Path:
        return self.root / "conf" / "neo4j.conf"

    @property
    def console_log(self) -> Path:
        return self.root / "logs" / "console.log"

    @property
    def neo4j_log(self) -> Path:
        return self.root / "logs" / "neo4j.log"

    @property
    def debug_log(self) -> Path:
        return self.root / "logs" / "debug.log"

    @property
    def run_directory(self) -> Path:
        """The directory of Vasari's locks and process state."""
        return self.root / "run"

    @property
    def process_state(self) -> Path:
        return self.run_directory / "server.json"

    @property
    def lock(self) -> Path:
        """The lock that is held to start, join or stop the server, and to count its leases."""
        return self.run_directory / "lock"

    @property
    def leases(self) -> Path:
        return self.run_directory / "leases"

    @property
    def staged_restore(self) -> Path:
        """The temporary workspace in which a backup is unpacked and verified."""
        return self.root / "restoring"

    @property
    def committed_restore(self) -> Path:
        """The name of `staged_restore` while its files replace those of the workspace."""
        return self.root / "restored"

    def is_owned(self) -> bool:
        """Return whether Vasari made `root`. It may instead be the user's own Neo4j."""
        if (self.root / _OWNERSHIP_MARKER_FILENAME).is_file():
            return True
        # Vasari 0.1.0 wrote no marker. A copy may lack its hidden files and empty directories.
        return (
            _read_first_line(self.config_file) == CONFIG_HEADER
            or (self.password.is_file() and self.version.is_file())
            or (self.leases.is_dir() and _read_first_line(self.root / ".gitignore") == "*")
        )

    def create_directories(self) -> None:
        """Create `root`, private to the user and ignored by git, and the lease directory.

        Raises
        ------
        DatabaseError
            If `root` exists, is not an empty directory, and was not made by Vasari.
        """
        # Tested before `is_owned`, because a concurrent command writes the marker first.
        is_new = not self.root.exists() or (self.root.is_dir() and not any(self.root.iterdir()))
        if not (is_new or self.is_owned()):
            raise DatabaseError(
                f"Vasari did not make {self.root}, so it cannot keep its database there. Choose "
                "another `workspace`. To use a Neo4j server of your own, start it and give `uri`."
            )
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.root / _OWNERSHIP_MARKER_FILENAME).touch()
        if is_new:
            _write_gitignore(self.root)
            workspace = self.root.parent
            if {entry.name for entry in workspace.iterdir()} <= _WORKSPACE_ENTRY_NAMES:
                _write_gitignore(workspace)  # Never hide the user's files from git.
        self.leases.mkdir(parents=True, exist_ok=True)


def _write_gitignore(directory: Path) -> None:
    (directory / ".gitignore").write_text("*\n", encoding="ascii")


def _read_first_line(path: Path) -> str:
    with suppress(OSError), path.open(encoding="ascii", errors="replace") as file:
        return file.readline().strip()
    return ""
