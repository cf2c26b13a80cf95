"""Read vectors and the names of their works from a table, a .npy file or a .npz archive."""

import os
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from vasari.errors import VasariError
from vasari.ingest.catalogue.cells import format_cell
from vasari.ingest.catalogue.decoding import read_text
from vasari.ingest.catalogue.headers import normalize_header
from vasari.ingest.catalogue.table_reader import read_table
from vasari.ingest.embeddings.vector_columns import (
    NAME_HEADERS,
    extract_vectors,
    find_name_columns,
    restore_first_row,
)
from vasari.records.arrays import FloatArray
from vasari.text import format_count

MAX_DIMENSIONS = 8192

_MAX_MAGNITUDE = 1e15
_NUMPY_SUFFIXES = (".npy", ".npz")
_PICKLE_SUFFIXES = (".pkl", ".pickle", ".pt", ".pth", ".joblib")


@dataclass(frozen=True)
class NamedVectors:
    """Vectors, with the text that identifies the work of each.

    Attributes
    ----------
    names : DataFrame
        Every column that may identify the works, with one row per vector.
    vectors : ndarray of shape (rows, dimensions)
        float32. A row that was empty in the source is NaN.
    """

    names: pd.DataFrame
    vectors: FloatArray


def read_named_vectors(
    source: Path | pd.DataFrame, order: Path | None = None, encoding: str | None = None
) -> NamedVectors:
    """Read and validate the vectors in `source`.

    Parameters
    ----------
    source
        A table file, a .npy or .npz file, or a DataFrame. Pickles are rejected.
    order
        A file that lists the works in row order, for a `source` that does not name them.
    encoding
        The encoding of those files, if they are text. By default it is detected.

    Raises
    ------
    VasariError
        If a file cannot be read, the rows have no names, or the vectors are invalid.
    """
    try:
        names, vectors = _read_source(source, encoding, needs_names=order is None)
        if order is not None:
            names = _read_order_file(order, len(vectors), encoding)
        if names.columns.empty:
            raise VasariError(
                "nothing identifies which work each row belongs to. Add a column named file or "
                "id, or list the files in row order and pass that list as `order`."
            )
        return NamedVectors(names.map(format_cell), _validate_vectors(vectors, names.iloc[:, 0]))
    except (VasariError, OSError) as error:
        if str(error).startswith("Cannot read"):
            raise
        reason = f"{error.strerror or error}." if isinstance(error, OSError) else error
        source_name = source if isinstance(source, Path) else "the table"
        raise VasariError(f"Cannot use {source_name} as vectors: {reason}") from error


def _read_source(
    source: Path | pd.DataFrame, encoding: str | None, *, needs_names: bool
) -> tuple[pd.DataFrame, NDArray[Any]]:
    """Return the name columns of `source` and its unvalidated vectors."""
    if isinstance(source, Path):
        if source.suffix.lower() in _PICKLE_SUFFIXES:
            raise VasariError("loading a pickle can run code. Save it as .npz, Parquet or CSV.")
        if source.suffix.lower() in _NUMPY_SUFFIXES:
            return _split_arrays(_load_arrays(source, skip_objects=not needs_names))
        source = _read_vector_table(source, encoding)
    if source.index.name or not pd.api.types.is_numeric_dtype(source.index):
        source = source.reset_index(drop=source.index.name in source.columns)
    table = source.rename(columns=str).reset_index(drop=True)
    name_headers = find_name_columns(table)
    return table[name_headers], extract_vectors(table.drop(columns=name_headers))


def _read_vector_table(path: Path, encoding: str | None) -> pd.DataFrame:
    if path.suffix.lower() not in (".parquet", ".pq"):
        return restore_first_row(read_table(path, NAME_HEADERS, encoding))
    path.stat()  # raises a clearer error for a missing file than the Parquet reader does
    try:
        return pd.read_parquet(path)  # much faster than `read_table`, which converts to text
    except ValueError as error:
        raise VasariError("it is not a valid Parquet file.") from error


def _load_arrays(path: Path, *, skip_objects: bool = False) -> dict[str, NDArray[Any]]:
    """Load arrays by name, without unpickling. `skip_objects` omits an archive's object arrays."""
    try:
        with path.open("rb") as file:
            loaded = np.load(file, allow_pickle=False)
            if isinstance(loaded, np.ndarray):
                return {path.stem: loaded}
            return {
                key: loaded[key]
                for key in loaded.files
                if not (skip_objects and b"'|O'" in loaded.zip.open(f"{key}.npy").read(64))
            }
    except (ValueError, EOFError, zipfile.BadZipFile) as error:
        if "Object arrays" in str(error):
            raise VasariError(
                f"{path.name} contains Python objects, and loading those can run code. Save names "
                "as np.array(names, dtype=str), and vectors as one array of floats."
            ) from error
        raise VasariError(f"{path.name} is not a valid NumPy file.") from error


def _split_arrays(arrays: dict[str, NDArray[Any]]) -> tuple[pd.DataFrame, NDArray[Any]]:
    """Return names and vectors, from one matrix with arrays of names or one array per work."""
    numeric = {key: array.squeeze() for key, array in arrays.items() if array.dtype.kind in "biuf"}
    matrices = {key: array for key, array in numeric.items() if array.ndim > 1}
    if len(matrices) > 1:
        raise VasariError(f"it contains several matrices ({', '.join(matrices)}). Keep one.")
    if not matrices:
        if len(numeric) < 2 or len({array.shape for array in numeric.values()}) > 1:
            raise VasariError("it contains no matrix with a row for each work.")
        return pd.DataFrame({"file": list(numeric)}), np.stack(list(numeric.values()))
    [vectors] = matrices.values()
    if vectors.ndim > 2:
        raise VasariError(f"its shape is {vectors.shape}. Reduce each work to one row of numbers.")
    name_lists = {
        key: _convert_to_strings(array) for key, array in arrays.items() if array.ndim == 1
    }
    table = pd.DataFrame(
        {key: names for key, names in name_lists.items() if len(names) == len(vectors)}
    )
    return table[find_name_columns(table)], vectors


def _convert_to_strings(array: NDArray[Any]) -> list[str]:
    return [os.fsdecode(item) if isinstance(item, bytes) else str(item) for item in array.tolist()]


def _read_order_file(path: Path, row_count: int, encoding: str | None) -> pd.DataFrame:
    """Read `row_count` names from a text file, a .npy file or a table with a name column."""
    if not path.is_file():
        raise VasariError(f"`order` must be an existing file, got {path}.")
    if path.suffix.lower() == ".npy":
        names = pd.DataFrame({"file": _convert_to_strings(_load_arrays(path)[path.stem].ravel())})
    elif path.suffix.lower() in (".txt", ".lst", ""):
        lines = read_text(path, encoding).splitlines()
        cells = list(filter(None, map(format_cell, lines)))
        has_header = len(cells) == row_count + 1 and normalize_header(cells[0]) in NAME_HEADERS
        names = pd.DataFrame({"file": cells[has_header:]})
    else:
        table = read_table(path, NAME_HEADERS, encoding)
        if len(table.columns) == 1 and normalize_header(table.columns[0]) not in NAME_HEADERS:
            table = pd.DataFrame({"file": [table.columns[0], *table.iloc[:, 0]]})
        names = table[find_name_columns(table)]
    if len(names) != row_count:
        raise VasariError(
            f"it has {format_count(row_count, 'row')}, and {path.name} names "
            f"{format_count(len(names), 'work')}."
        )
    return names


def _validate_vectors(vectors: NDArray[Any], names: pd.Series) -> FloatArray:
    """Return `vectors` as a float32 matrix, in which each row is finite or entirely NaN."""
    if not vectors.size:
        raise VasariError("it contains no numbers.")
    vectors = vectors.reshape(len(vectors), -1)
    if vectors.shape[1] > MAX_DIMENSIONS:
        raise VasariError(
            f"its vectors have {vectors.shape[1]:,} dimensions, and the maximum is "
            f"{MAX_DIMENSIONS:,}. Reduce them first, for example with PCA."
        )
    is_in_range = (np.abs(vectors.astype(np.float64)) < _MAX_MAGNITUDE).all(axis=1)
    is_valid = is_in_range | np.isnan(vectors).all(axis=1)
    if not is_valid.all():
        row = int(is_valid.argmin())
        raise VasariError(
            f"row {row + 1} ({names.iloc[row]}) has an empty cell, or a number of magnitude "
            f"{_MAX_MAGNITUDE:g} or more."
        )
    return vectors.astype(np.float32)
