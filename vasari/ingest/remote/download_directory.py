"""A directory of downloaded images and their catalogue, which a later fetch can resume.

Each image is recorded in a hidden journal before it appears under its final name, so a killed fetch
loses nothing. The user may edit the catalogue: a fetch only appends the rows that it lacks.
"""

import hashlib
import io
import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import pandas as pd
from filelock import FileLock, Timeout
from PIL import Image

from vasari.errors import CatalogueError, VasariError
from vasari.file_output import write_atomically
from vasari.ingest.catalogue.file_listing import list_visible_files
from vasari.ingest.catalogue.table_reader import read_table
from vasari.ingest.images.formats import FORMATS
from vasari.ingest.remote.errors import FetchError
from vasari.table_output import write_table

CATALOGUE_FILENAME = "catalogue.csv"
JOURNAL_FILENAME = ".vasari-fetch"

_EXTENSION_BY_FORMAT = {"JPEG": "jpg", "MPO": "jpg", "JPEG2000": "jp2"}
_LEADING_COLUMNS = ("file", "artist", "title", "date")

type CatalogueRow = dict[str, str]
"""Cell text by header."""


def build_file_stem(source: str, key: str) -> str:
    """Build a safe file stem. A numeric or Wikidata `key` is used as is, and any other is hashed.

    >>> build_file_stem("met", "436535")
    'met-436535'
    >>> stem = build_file_stem("met", "../x")
    >>> stem[:4], len(stem)
    ('met-', 20)
    """
    if re.fullmatch(r"Q?[0-9]{1,12}", key):
        return f"{source}-{key}"
    return f"{source}-{hashlib.sha256(key.encode(errors='replace')).hexdigest()[:16]}"


class DownloadDirectory:
    """Downloaded works, keyed by file stem. Use `open_download_directory` to obtain one."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._rows = {Path(row["file"]).stem: row for row in _read_journal(path / JOURNAL_FILENAME)}

    def get_row(self, stem: str) -> CatalogueRow | None:
        """Return the journal's row for `stem`, or None if its image is not in the directory."""
        row = self._rows.get(stem)
        return row if row and (self.path / row["file"]).is_file() else None

    def add_image(self, stem: str, image: bytes, cells: Mapping[str, str]) -> CatalogueRow:
        """Save `image` under `stem` and journal its `cells`. Return them with `file` added.

        Raises `FetchError` if the user has put a file of that name in the directory.
        """
        image_format = str(Image.open(io.BytesIO(image), formats=FORMATS).format)
        extension = _EXTENSION_BY_FORMAT.get(image_format, image_format.lower())
        row = {**cells, "file": f"{stem}.{extension}"}
        if (self.path / row["file"]).exists():  # A file that a fetch saved is in the journal.
            raise FetchError(f"{row['file']} exists, and no fetch downloaded it.")
        with write_atomically(self.path / row["file"], overwrite=False) as temporary_path:
            temporary_path.write_bytes(image)
            with (self.path / JOURNAL_FILENAME).open("a", encoding="ascii") as journal:
                # The leading newline terminates any partial line left by a killed process.
                journal.write(f"\n{json.dumps(row)}")
        self._rows[stem] = row
        return row

    def read_catalogue(self) -> pd.DataFrame:
        """Read the catalogue with the user's edits, or return an empty one if there is none."""
        path = self.path / CATALOGUE_FILENAME
        if not path.exists():
            return pd.DataFrame(columns=_LEADING_COLUMNS)
        table = read_table(path, _LEADING_COLUMNS)
        if "file" not in table:
            raise CatalogueError(f"{path} has no column 'file'. Restore it, or delete the file.")
        return table

    def update_catalogue(self) -> None:
        """Append a row to the catalogue for each downloaded image that has none."""
        table = self.read_catalogue()
        listed_files = set(table["file"])
        new_rows = [
            row
            for stem in self._rows
            if (row := self.get_row(stem)) and row["file"] not in listed_files
        ]
        if new_rows:
            updated_table = pd.concat([table, pd.DataFrame(new_rows)], ignore_index=True)
            write_table(updated_table, self.path / CATALOGUE_FILENAME)


def _read_journal(path: Path) -> Iterator[CatalogueRow]:
    """Yield the rows of the journal at `path`, skipping partially written lines."""
    for line in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(ValueError):
            yield json.loads(line)


@contextmanager
def open_download_directory(path: Path) -> Iterator[DownloadDirectory]:
    """Create and lock the directory `path`, and update its catalogue on exit, even after an error.

    Raises
    ------
    VasariError
        If `path` is a file, contains files that no fetch downloaded, or is locked by another fetch.
    """
    if path.is_file():
        raise VasariError(f"`into` must be a directory, but {path} is a file.")
    if path.is_dir() and not (path / JOURNAL_FILENAME).exists() and list_visible_files(path):
        raise VasariError(
            f"{path} contains files that no fetch downloaded. Set `into` to a new directory."
        )
    is_new, lock = not path.exists(), FileLock(path / f"{JOURNAL_FILENAME}.lock")
    path.mkdir(parents=True, exist_ok=True)
    try:
        lock.acquire(timeout=0)
    except Timeout as error:
        raise VasariError(f"Another fetch is writing to {path}. Wait for it to end.") from error
    try:
        directory = DownloadDirectory(path)
        directory.update_catalogue()  # reports an invalid catalogue before any download
        try:
            yield directory
        finally:
            directory.update_catalogue()
    finally:
        lock.release()
        if is_new and not (path / JOURNAL_FILENAME).exists():  # nothing was downloaded
            with suppress(OSError):
                Path(lock.lock_file).unlink(missing_ok=True)
                path.rmdir()
