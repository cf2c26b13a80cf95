"""Read a catalogue file into entries."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import ijson
import pandas as pd

from vasari.errors import CatalogueError
from vasari.ingest.catalogue.column_mapping import (
    DATE_FIELDS,
    DESCRIPTIVE_FIELDS,
    FIELD_HEADERS,
    list_expected_headers,
    map_columns,
    resolve_field,
)
from vasari.ingest.catalogue.entries import build_entry
from vasari.ingest.catalogue.file_listing import is_image_filename, list_visible_files
from vasari.ingest.catalogue.number_formats import (
    SERIAL_YEARS_ATTRIBUTE,
    restore_integers,
    restore_years,
)
from vasari.ingest.catalogue.record_files import read_record_files, select_record_files
from vasari.ingest.catalogue.repeated_values import join_continuation_rows, join_repeated_columns
from vasari.ingest.catalogue.table_reader import read_table
from vasari.ingest.catalogue.type_inference import convert_column
from vasari.ingest.log_suppression import suppress_log_messages
from vasari.output_records import delete_output_record
from vasari.records.catalogue import Entry
from vasari.text import format_truncated_list

logger = logging.getLogger(__name__)

_MAX_HEADERS_IN_MESSAGE = 20
_MAX_PROBED_FILES = 10
# In these formats a record can hold lists, so it never continues in the next one.
_RECORD_LIST_SUFFIXES = (".json", ".jsonl", ".ndjson", ".jsonld", ".parquet", ".xml")
_OTHER_RECORD_SUFFIXES = (".xml", ".lido", ".rdf", ".ttl", ".nt", ".gz", ".jsonld", ".csv")


def read_catalogue(
    path: Path, columns: Mapping[str, str] = {}, encoding: str | None = None
) -> list[Entry]:
    """Read the catalogue at `path`.

    Parameters
    ----------
    path
        A table, a file or directory of museum records, or a directory with a JSON file per work.
    columns
        Mapping from field to header, for headers that are not recognized automatically.
    encoding
        The encoding of a text file. By default it is detected.

    Returns
    -------
    list of Entry
        One entry per row that is not a continuation of the row above. Rows are numbered from 1,
        without the header and empty rows.

    Raises
    ------
    CatalogueError
        If the file cannot be read, `columns` is invalid, or no header is recognized.
    """
    table = _read_catalogue_table(path, columns, encoding)
    serial_years = table.attrs.pop(SERIAL_YEARS_ATTRIBUTE, {})
    mapping = map_columns(table, columns)
    if not mapping or is_image_filename(mapping.get("file", "")):
        headers = ", ".join(table.columns[:_MAX_HEADERS_IN_MESSAGE])
        raise CatalogueError(
            f"No header of {path} is recognized: {headers}. The table needs a header row. "
            "Map its headers to fields, as in `columns={'artist': 'Urheber'}`. "
            f"The fields are: {', '.join(FIELD_HEADERS)}."
        )
    delete_output_record(path)  # An export that is used as a catalogue must not be replaced.
    all_headers = frozenset(table.columns)
    restore_integers(table, [mapping[field] for field in mapping.keys() & {"title", "style"}])
    for field in sorted(mapping.keys() & {*DATE_FIELDS, "birth", "death"}):
        table[mapping[field]] = restore_years(table[mapping[field]], serial_years)
    table = join_repeated_columns(table, mapping)
    if not path.is_dir() and path.suffix.lower() not in _RECORD_LIST_SUFFIXES:
        table = join_continuation_rows(table, mapping)
    extra_headers = [header for header in table.columns if header not in mapping.values()]
    _log_column_mapping(path, mapping, extra_headers)
    # A field that `columns` maps to "" counts as an empty column, so its stored values are cleared.
    fields = frozenset({*mapping, *map(resolve_field, columns)})
    return [
        replace(entry, fields=fields, headers=all_headers)
        for entry in _build_entries(table, mapping, extra_headers)
    ]


def _log_column_mapping(
    path: Path, mapping: Mapping[str, str], extra_headers: Sequence[str]
) -> None:
    """Log the mapped and the extra columns, and warn if artist, title or date is unmapped."""
    assignments = ", ".join(f"{field} = {header}" for field, header in mapping.items())
    logger.info("Columns of %s: %s.", path.name, assignments)
    if extra_headers:
        logger.info(
            "Other columns, stored unchanged: %s.",
            format_truncated_list(extra_headers, _MAX_HEADERS_IN_MESSAGE),
        )
    fields = {"date" if field.startswith("year") else field for field in mapping}
    missing_fields = [field for field in ("artist", "title", "date") if field not in fields]
    # A table of only crops or exclusions is not expected to have these fields.
    if missing_fields and (extra_headers or mapping.keys() & DESCRIPTIVE_FIELDS):
        logger.warning(
            "No column was recognized as the %s. If there is one, use `columns={'%s': 'HEADER'}`.",
            " or the ".join(missing_fields),
            missing_fields[0],
        )


def _read_catalogue_table(
    path: Path, columns: Mapping[str, str], encoding: str | None
) -> pd.DataFrame:
    """Read `path` as museum records if it is in a museum format, otherwise as a plain table."""
    # Deferred because it imports rdflib.
    from vasari.ingest.museums.catalogue_table import read_museum_table

    expected_headers = list_expected_headers(columns)
    if path.is_dir() and (record_files := _list_plain_record_files(path, encoding)):
        return read_record_files(path, record_files, expected_headers, encoding)
    try:
        if (table := read_museum_table(path, encoding)) is not None:
            return table
    except CatalogueError as error:
        # The museum reader is strict, but JSON written by a script may contain NaN.
        if path.is_dir() or not isinstance(error.__cause__, ijson.JSONError):
            raise
    return read_table(path, expected_headers, encoding, as_typed=True)


def _list_plain_record_files(directory: Path, encoding: str | None) -> list[Path]:
    """List the JSON files under `directory`, or none if it holds records in a museum's format."""
    from vasari.ingest.museums.reader import read_records

    files = list_visible_files(directory)
    json_files = select_record_files(files)
    if len(json_files) < sum(path.suffix.lower() in _OTHER_RECORD_SUFFIXES for path in files):
        return []
    for path in json_files[:: len(json_files) // _MAX_PROBED_FILES + 1]:
        with suppress(CatalogueError), suppress_log_messages():
            if any(not record.own for record in read_records(path, encoding=encoding)):
                return []
    return json_files


def _build_entries(
    table: pd.DataFrame, mapping: Mapping[str, str], extra_headers: Sequence[str]
) -> list[Entry]:
    cells_by_field = {field: table[header].tolist() for field, header in mapping.items()}
    extra_columns = {
        header: convert_column(header, table[header].tolist()) for header in extra_headers
    }
    return [
        build_entry(
            {field: cells[index] for field, cells in cells_by_field.items()},
            row=row_index + 1,
            extra={
                header: value
                for header, values in extra_columns.items()
                if (value := values[index]) is not None
            },
        )
        for index, row_index in enumerate(table.index.tolist())
    ]
