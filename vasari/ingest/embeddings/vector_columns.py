"""Identify the name columns and the vector columns of a table."""

import logging
import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from vasari.errors import VasariError
from vasari.ingest.catalogue.cells import is_missing
from vasari.ingest.catalogue.column_mapping import FIELD_HEADERS
from vasari.ingest.catalogue.file_listing import is_image_filename
from vasari.ingest.catalogue.headers import IDENTIFIER_HEADERS, normalize_header
from vasari.records.arrays import FloatArray

logger = logging.getLogger(__name__)

NAME_HEADERS = frozenset(
    word + plural
    for word in (*FIELD_HEADERS["file"], *IDENTIFIER_HEADERS, "name", "catalogueid")
    for plural in ("", "s")
)
"""The normalized headers of columns that identify a work."""

_METADATA_HEADERS = frozenset(header for headers in FIELD_HEADERS.values() for header in headers)
_INDEX_HEADER = re.compile(r"index|level_0|unnamed: \d+|column 1|row", re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|\.\d+)(?:e[-+]?\d+)?", re.IGNORECASE)
_DUPLICATE_HEADER_SUFFIX = re.compile(r"(?: \(\d+\))+$")
_ELEMENT_SEPARATOR = re.compile(r"[\s,;]+")


def restore_first_row(table: pd.DataFrame) -> pd.DataFrame:
    """If the header of `table` is really a data row, make it one and number the columns."""
    cells = [_DUPLICATE_HEADER_SUFFIX.sub("", header) for header in table.columns]
    has_numbered_header = any(
        cells[-len(sequence) :] == sequence
        for width in (len(cells), len(cells) - 1)
        for sequence in ([str(index + start) for index in range(width)] for start in (0, 1))
    )
    if has_numbered_header or normalize_header(cells[0]) in NAME_HEADERS:
        return table
    if not all(_parse_numbers(cell).size for cell in cells[1:] or cells):
        return table
    rows = pd.DataFrame([cells, *table.to_numpy()], dtype=str)
    if rows[0].str.fullmatch(r"\d+").all() and rows[0].is_unique:
        raise VasariError("it has no header row to show whether its first column contains ids.")
    return rows.rename(columns=str)


def find_name_columns(table: pd.DataFrame) -> list[str]:
    """Return the columns with a header in `NAME_HEADERS`, or else the first of unique text."""
    if headers := [header for header in table.columns if normalize_header(header) in NAME_HEADERS]:
        return headers
    for header in table.columns:
        cells = table[header].head(200)
        is_text = all(isinstance(cell, str) and not _parse_numbers(cell).size for cell in cells)
        if is_text and len(cells) and (cells.is_unique or is_image_filename(cells.iloc[0])):
            return [header]
    return []


def extract_vectors(table: pd.DataFrame) -> FloatArray:
    """Extract the vectors from the one column of lists in `table`, or from its numeric columns.

    Metadata columns are excluded, because a year or a row number would distort similarity.

    Returns
    -------
    ndarray of shape (rows, dimensions)
        NaN where a cell is empty.
    """
    widths = {header: _infer_cell_width(table[header]) for header in table.columns}
    list_headers = [header for header, width in widths.items() if width > 1]
    if len(list_headers) > 1:
        raise VasariError(
            f"it has several columns of vectors ({', '.join(list_headers)}). Keep one."
        )
    vector_headers = list_headers or _select_component_columns(
        [header for header, width in widths.items() if width]
    )
    if not vector_headers:
        raise VasariError("it has no column of numbers.")
    if ignored := table.columns.drop(vector_headers).tolist():
        logger.info("These columns are not part of the vectors: %s.", ", ".join(ignored[:20]))
    if list_headers:
        return _parse_list_column(table[list_headers[0]], widths[list_headers[0]])
    return np.column_stack([_parse_scalar_column(table[header]) for header in vector_headers])


def _select_component_columns(numeric_headers: Sequence[str]) -> list[str]:
    """Drop metadata and index columns. If most others share a stem (v0, v1...), keep only those."""
    keys = {header: normalize_header(header) for header in numeric_headers}
    candidates = [
        header
        for header, key in keys.items()
        if key not in _METADATA_HEADERS and not _INDEX_HEADER.fullmatch(header)
    ]
    stems = {
        header: keys[header].rstrip("0123456789")
        for header in candidates
        if keys[header][-1:].isdigit()
    }
    for stem, count in Counter(stems.values()).most_common(1):
        if count > 0.75 * len(candidates):
            return [header for header in candidates if stems.get(header) == stem]
    return candidates


def _infer_cell_width(cells: pd.Series) -> int:
    """Return the most common count of numbers per cell, in a sample of non-empty `cells`."""
    if pd.api.types.is_numeric_dtype(cells):
        return int(cells.notna().any())
    sample = cells[cells.notna()].head(200)
    sizes = [
        _parse_numbers(cell).size
        for cell in sample
        if not (isinstance(cell, str) and is_missing(cell))
    ]
    return Counter(sizes[:20]).most_common(1)[0][0] if sizes else 0


def _parse_numbers(cell: object) -> FloatArray:
    """Parse the numbers in `cell`. Return an empty array if it contains anything else."""
    if isinstance(cell, str):
        if "..." in cell and cell.startswith("[") and _NUMBER.match(cell.lstrip("[ ")):
            raise VasariError("its vectors are truncated with '...'. Save them as Parquet or .npz.")
        if _NUMBER.fullmatch(cell):
            cell = cell.replace(",", ".")
        else:
            cell = _ELEMENT_SEPARATOR.split(cell.strip("[](){} \n"))
    try:
        return np.asarray(cell, dtype=float).ravel()
    except TypeError, ValueError:
        return np.empty(0)


def _parse_list_column(cells: pd.Series, width: int) -> FloatArray:
    vectors = np.full((len(cells), width), np.nan)
    for row, cell in cells[cells.notna()].items():
        if not (isinstance(cell, str) and is_missing(cell)):
            if len(vector := _parse_numbers(cell)) != width:
                raise VasariError(
                    f"row {row + 1} does not contain {width} numbers, as the other rows do."
                )
            vectors[row] = vector
    return vectors


def _parse_scalar_column(cells: pd.Series) -> FloatArray:
    if pd.api.types.is_numeric_dtype(cells):
        return cells.to_numpy(float, na_value=np.nan)
    values = pd.to_numeric(cells.astype(str).str.replace(",", "."), errors="coerce")
    for row, cell in cells[values.isna() & cells.notna()].items():
        if not is_missing(str(cell)):
            raise VasariError(
                f"row {row + 1} has {cell!r} in the column {cells.name}, which is not a number."
            )
    return values.to_numpy(float, na_value=np.nan)
