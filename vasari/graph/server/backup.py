"""The backup format: a ZIP file of the stopped database's files and the thumbnails.

Format 2 differs from format 1 in that it may lack the transaction log, and compresses the database
with Zstandard, which is five times as fast as Deflate. Any ZIP program can list the files, and
extract the manifest and the thumbnails, which are not compressed.
"""

import json
import logging
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from compression.zstd import ZstdError
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from vasari.errors import DatabaseError
from vasari.file_output import OutputPolicy
from vasari.graph.server.deleted_data import (
    PAGE_BYTES,
    PageFilter,
    find_page_filters,
    is_log_checkpointed,
)
from vasari.progress import create_progress_bar
from vasari.workspace_files import list_thumbnails

logger = logging.getLogger(__name__)

BACKUP_FORMAT = 2
_MANIFEST_NAME = "vasari-backup.json"
_DESCRIPTION = (
    "A backup of a Vasari workspace. Restore it with Vasari 0.2.0 or later. "
    "The database files are compressed with Zstandard (ZIP method 93)."
)
_MAX_MANIFEST_BYTES = 10_000
_COMPRESSION_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_ZSTANDARD)
_COPY_BLOCK_BYTES = 128 * PAGE_BYTES
_STORE_DIRECTORY = "neo4j/data/databases/neo4j/"
_LOG_DIRECTORY = "neo4j/data/transactions/neo4j/"
# Neo4j's system database is left out, so that a backup holds no password or password hash.
_DIRECTORIES = (_STORE_DIRECTORY, _LOG_DIRECTORY, "thumbnails/")
_VERSION_FILE = "neo4j/data/version"
_REQUIRED_FILE = "neo4j/data/databases/neo4j/neostore"
# Matches "..", and characters that Windows interprets in a path.
_UNSAFE_NAME = re.compile(r"[\\:\x00-\x1f]|(^|/)[. ]*(/|$)")


def write_backup(workspace_directory: Path, backup_path: Path, policy: OutputPolicy) -> None:
    """Write `workspace_directory`, whose server must be stopped, to `backup_path` atomically.

    The values of deleted properties are left out, as far as `deleted_data` can find them.
    """
    names = _list_workspace_files(workspace_directory)
    page_filters = find_page_filters(workspace_directory / _STORE_DIRECTORY)
    total_bytes = sum((workspace_directory / name).stat().st_size for name in names)
    manifest = json.dumps({"format": BACKUP_FORMAT, "files": len(names), "about": _DESCRIPTION})
    try:
        with (
            policy.write_file(backup_path) as temporary_path,
            zipfile.ZipFile(temporary_path, "w", zipfile.ZIP_ZSTANDARD, compresslevel=1) as archive,
            create_progress_bar("Backing up", total_bytes, "bytes") as progress_bar,
        ):
            archive.comment = _DESCRIPTION.encode()
            archive.writestr(_MANIFEST_NAME, manifest, zipfile.ZIP_STORED)
            for name in names:
                is_jpeg = name.endswith(".jpg")
                member = zipfile.ZipInfo(name) if is_jpeg else name  # A ZipInfo is not compressed.
                with (
                    (workspace_directory / name).open("rb") as source,
                    archive.open(member, "w", force_zip64=not is_jpeg) as target,
                ):
                    page_filter = page_filters.get(workspace_directory / name)
                    _copy_stream(source, target, progress_bar.update, page_filter)
    except OSError as error:
        raise DatabaseError(f"Cannot write the backup {backup_path}: {error}") from error


def _list_workspace_files(workspace_directory: Path) -> list[str]:
    """Return the relative names of the files that a restore needs."""
    paths = sorted((workspace_directory / _STORE_DIRECTORY).rglob("*"))
    log_directory = workspace_directory / _LOG_DIRECTORY
    if not is_log_checkpointed(log_directory):
        logger.warning(
            "Neo4j did not stop cleanly, so this backup includes its transaction log, which may "
            "hold deleted data. To leave that out, run `status()` and back up again."
        )
        paths += sorted(log_directory.rglob("*"))
    paths += list_thumbnails(workspace_directory)
    names = [path.relative_to(workspace_directory).as_posix() for path in paths if path.is_file()]
    return [name for name in (_VERSION_FILE, *names) if not _UNSAFE_NAME.search(name)]


def check_backup(backup_path: Path) -> None:
    """Raise `DatabaseError` unless the manifest and file list of `backup_path` are valid."""
    with _open_backup(backup_path) as archive:
        _list_members(archive)


def unpack_backup(backup_path: Path, output_directory: Path) -> None:
    """Extract `backup_path` into the empty `output_directory`, verifying every checksum."""
    with _open_backup(backup_path) as archive:
        members = _list_members(archive)
        required_bytes = sum(member.file_size for member in members)
        free_bytes = shutil.disk_usage(output_directory).free
        if required_bytes > free_bytes:  # zipfile never extracts more than a member's stated size.
            raise ValueError(
                f"it needs {required_bytes / 1e9:.1f} GB, and {free_bytes / 1e9:.1f} GB are free"
            )
        with create_progress_bar("Restoring", required_bytes, "bytes") as progress_bar:
            for member in members:
                path = output_directory / member.filename  # `_list_members` has validated the name.
                path.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as source, path.open("wb") as target:
                    _copy_stream(source, target, progress_bar.update)


def _copy_stream(
    source: IO[bytes],
    target: IO[bytes],
    on_bytes: Callable[[int], object],
    page_filter: PageFilter | None = None,
) -> None:
    """Copy `source` to `target`, reporting each block: one store file can take a minute."""
    while block := source.read(_COPY_BLOCK_BYTES):
        on_bytes(target.write(page_filter(block) if page_filter else block))


@contextmanager
def _open_backup(backup_path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(backup_path) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, ZstdError, EOFError, RuntimeError) as error:
        raise DatabaseError(
            f"Cannot restore {backup_path}: it is damaged, or `db.backup()` did not write it "
            f"({error})."
        ) from error
    except (OSError, ValueError) as error:
        raise DatabaseError(f"Cannot restore {backup_path}: {error}.") from error


def _list_members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """Return the files to extract. Raise unless `archive` is a complete backup and nothing more."""
    if _MANIFEST_NAME not in archive.namelist():
        raise zipfile.BadZipFile(f"it has no {_MANIFEST_NAME}")
    with archive.open(_MANIFEST_NAME) as manifest:
        match json.loads(manifest.read(_MAX_MANIFEST_BYTES)):
            case {"format": int(version)} if version > BACKUP_FORMAT:
                raise ValueError("a newer Vasari made it, so upgrade this one")
            case {"format": int(), "files": int(file_count)}:
                pass
            case _:
                raise zipfile.BadZipFile(f"{_MANIFEST_NAME} is invalid")
    members = [
        member
        for member in archive.infolist()
        if member.filename != _MANIFEST_NAME and not member.is_dir()
    ]
    for member in members:
        name = member.filename
        if _UNSAFE_NAME.search(name) or not (
            name.startswith(_DIRECTORIES) or name == _VERSION_FILE
        ):
            raise zipfile.BadZipFile(f"it holds {name!r}")
        if member.compress_type not in _COMPRESSION_METHODS:
            raise zipfile.BadZipFile(f"{name} has an unsupported compression method")
    names = {member.filename for member in members}
    if len(names) != file_count or _REQUIRED_FILE not in names:
        raise zipfile.BadZipFile("files are missing")
    return members
