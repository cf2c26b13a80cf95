"""Find the catalogue file in an image directory."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd

from vasari.errors import CatalogueError
from vasari.ingest.catalogue.column_mapping import (
    DATE_FIELDS,
    DESCRIPTIVE_FIELDS,
    list_expected_headers,
    map_columns,
)
from vasari.ingest.catalogue.file_listing import get_extension
from vasari.ingest.catalogue.headers import IDENTIFIER_HEADERS, get_header_key
from vasari.ingest.catalogue.image_matching import ImageIndex
from vasari.ingest.catalogue.image_references import split_image_references
from vasari.ingest.catalogue.record_files import read_record_files, select_record_files
from vasari.ingest.catalogue.table_reader import read_table
from vasari.ingest.log_suppression import suppress_log_messages
from vasari.metadata_files import is_metadata_file

logger = logging.getLogger(__name__)

_TABLE_EXTENSIONS = frozenset({"csv", "tsv", "tab", "xlsx", "xlsm", "xls", "ods", "parquet"})
_JSON_EXTENSIONS = frozenset({"json", "jsonl", "ndjson"})
_MAX_CANDIDATES_WITH_JSON = 30
"""With more candidate files than this, .json files are assumed to describe one work each."""
_SAMPLE_SIZE = 50


def find_catalogue(
    directory: Path,
    files: Sequence[Path],
    index: ImageIndex,
    columns: Mapping[str, str],
    encoding: str | None,
) -> Path | None:
    """Find the least deeply nested table that both identifies images and describes them.

    Parameters
    ----------
    directory
        The image directory.
    files
        The files under `directory`.
    index
        The images among `files`.
    columns, encoding
        The explicit mapping from field to header, and the explicit encoding.

    Returns
    -------
    Path or None
        The catalogue. If no table qualifies, `directory` if its JSON files describe one work each,
        and otherwise None.

    Raises
    ------
    CatalogueError
        If several tables qualify at the same depth, or if none does and a table other than JSON
        cannot be read.
    """
    candidates = [
        path
        for path in files
        if get_extension(path.name) in _TABLE_EXTENSIONS | _JSON_EXTENSIONS
        and path.is_file()
        and path.stat().st_size
        and not is_metadata_file(path)
    ]
    json_files = select_record_files(candidates)
    has_many_files = len(candidates) > _MAX_CANDIDATES_WITH_JSON
    sidecars = {path for path in json_files if has_many_files or index.has_candidate(path.name)}
    if len(sidecars) > 1:
        candidates = [path for path in candidates if path not in sidecars]
    expected_headers = list_expected_headers(columns)
    read_errors: dict[Path, CatalogueError] = {}
    fallbacks = []
    for depth in sorted({len(path.parts) for path in candidates}):
        row_counts = {}
        for path in (path for path in candidates if len(path.parts) == depth):
            try:
                table = read_table(path, expected_headers, encoding)
                mapping = map_columns(table, columns)
            except CatalogueError as error:
                read_errors[path] = error
                continue
            if not mapping.keys() & {*DESCRIPTIVE_FIELDS, "crop", "exclude"}:
                continue
            if path in json_files and len(table) == 1 and path in sidecars:
                continue
            if "file" in mapping or _has_identifier_header(table):
                row_counts[path] = len(table)
            elif _has_image_values(table, index):
                fallbacks.append(path)
        if len(row_counts) == 1:
            return next(iter(row_counts))
        if row_counts and all(
            candidate in json_files and count == 1 for candidate, count in row_counts.items()
        ):
            return directory
        if row_counts:
            raise CatalogueError(
                f"{directory} contains several catalogues: "
                f"{_format_paths(list(row_counts), directory)}. "
                "Select one with `metadata`, or pass it to `check()`."
            )
    if len(fallbacks) == 1:
        return fallbacks[0]
    for path, read_error in read_errors.items():
        if get_extension(path.name) in _TABLE_EXTENSIONS:
            raise read_error
    with suppress(CatalogueError):
        sample = json_files[:: len(json_files) // _SAMPLE_SIZE + 1]
        with suppress_log_messages():
            table = read_record_files(directory, sample, expected_headers, encoding)
        # A sidecar with only a title is less informative than a file name may be.
        is_descriptive = map_columns(table, columns).keys() & {"artist", *DATE_FIELDS}
        if is_descriptive and _has_image_values(table, index):
            return directory
    if candidates:
        logger.warning(
            "No catalogue among %s: none has both a file or id column and an artist, title or "
            "date column. Reading metadata from file names instead. To map other headers, use "
            "`columns={'file': 'Bild'}`.",
            _format_paths(candidates, directory),
        )
    return None


def _has_identifier_header(table: pd.DataFrame) -> bool:
    keys = map(get_header_key, table.columns)
    return any(key in IDENTIFIER_HEADERS or key.endswith("url") for key in keys)


def _has_image_values(table: pd.DataFrame, index: ImageIndex) -> bool:
    """Return whether, in some column of `table`, most sampled cells are names of images."""
    sample = table.iloc[:: len(table) // _SAMPLE_SIZE + 1]
    for header in sample.columns:
        cells = (cell for cell in set(sample[header]) if not cell.isdigit())
        count = sum(any(map(index.has_candidate, split_image_references(cell))) for cell in cells)
        if count > len(sample) / 2:
            return True
    return False


def _format_paths(paths: Sequence[Path], directory: Path) -> str:
    return ", ".join(path.relative_to(directory).as_posix() for path in paths[:10])
