"""The Neo4j releases that Vasari can download, as pinned by scripts/pin_neo4j.py."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from vasari.errors import DatabaseError

DEFAULT_VERSION = "2026.10.2"
_RELEASES_DIRECTORY = Path(__file__).parent / "releases"


@dataclass(frozen=True)
class Jar:
    """A Maven artifact, with its size in bytes and its checksum."""

    coordinate: str  # group:artifact:version[:classifier]
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return f"{self.coordinate.replace(':', '-')}.jar"


@dataclass(frozen=True)
class Release:
    """A Neo4j version, the Java version that it runs on, and its jars."""

    version: str
    java_version: int
    jars: tuple[Jar, ...]

    @property
    def is_calendar_versioned(self) -> bool:
        """Whether the release is later than Neo4j 5."""
        return not self.version.startswith("5.")


def load_release(version: str) -> Release:
    """Read the pinned release `version`."""
    pinned_versions = sorted(pin.stem for pin in _RELEASES_DIRECTORY.glob("*.json"))
    if version not in pinned_versions:
        raise DatabaseError(
            f"This Vasari cannot download Neo4j {version}; it knows {', '.join(pinned_versions)}. "
            "Check VASARI_NEO4J_VERSION, or upgrade Vasari."
        )
    pin = json.loads((_RELEASES_DIRECTORY / f"{version}.json").read_text(encoding="utf-8"))
    return Release(version, pin["java"], tuple(Jar(**jar) for jar in pin["jars"]))


def select_release(last_version: str = "") -> Release:
    """Return the release that VASARI_NEO4J_VERSION names, or else the default.

    Neo4j upgrades the files that it opens, so the result is never older than `last_version`, the
    version that last opened the database.
    """
    requested_version = os.environ.get("VASARI_NEO4J_VERSION")
    release = load_release(
        requested_version or max(DEFAULT_VERSION, last_version, key=_parse_version)
    )
    if _parse_version(release.version) < _parse_version(last_version):
        raise DatabaseError(
            f"Neo4j {last_version} has written to this workspace, so {release.version} cannot open "
            "it. Unset VASARI_NEO4J_VERSION."
        )
    return release


def _parse_version(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"[0-9]+", version)]
