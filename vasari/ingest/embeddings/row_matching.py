"""Match the rows of a vector file to the works of a workspace."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np
import pandas as pd

from vasari.errors import VasariError
from vasari.ingest.catalogue.cells import format_cell
from vasari.ingest.catalogue.image_matching import ImageIndex
from vasari.ingest.embeddings.vector_files import NamedVectors
from vasari.records.arrays import FloatArray, IntArray


@dataclass(frozen=True)
class VectorAssignment:
    """The result of `assign_vectors`.

    Attributes
    ----------
    vectors : ndarray of shape (works, dimensions)
        float32, with a row of NaN for each work that has no vector.
    unmatched_names
        The names of the source rows that match no work.
    """

    vectors: FloatArray
    unmatched_names: list[str]


def assign_vectors(named_vectors: NamedVectors, works: pd.DataFrame) -> VectorAssignment:
    """Assign to each work the vector whose row names it.

    Parameters
    ----------
    named_vectors
        The vectors. Of several name columns, the one that matches the most works is used.
    works
        The columns `id`, `catalogue_id`, `file` and `path`, with a default integer index.

    Raises
    ------
    VasariError
        If no row matches a work, or two rows assign different vectors to one work.
    """
    indices_by_column = {
        column: _match_names(names.tolist(), works) for column, names in named_vectors.names.items()
    }
    match_counts = {
        column: len(np.unique(indices[indices >= 0]))
        for column, indices in indices_by_column.items()
    }
    best_column = max(match_counts, key=match_counts.__getitem__)
    names, work_indices = named_vectors.names[best_column], indices_by_column[best_column]
    if not (work_indices >= 0).any():
        raise VasariError(
            f"No row names a work of this workspace. The first row has {names.iloc[0]!r}, but a "
            f"work has a file such as {works['file'].iloc[0]!r} and an id such as "
            f"{works['id'].iloc[0]!r}."
        )
    source_vectors = named_vectors.vectors
    rows = np.flatnonzero((work_indices >= 0) & ~np.isnan(source_vectors[:, 0]))
    vectors = np.full((len(works), source_vectors.shape[1]), np.nan, dtype=np.float32)
    vectors[work_indices[rows]] = source_vectors[rows]
    conflicting_rows = rows[(vectors[work_indices[rows]] != source_vectors[rows]).any(axis=1)]
    if len(conflicting_rows):
        raise VasariError(
            f"Two rows give {names.iloc[conflicting_rows[0]]} different vectors. Keep one."
        )
    return VectorAssignment(vectors, names[work_indices < 0].tolist())


def _match_names(names: Sequence[str], works: pd.DataFrame) -> IntArray:
    """Return the work index for each of `names`, or -1.

    All names are read as the same kind of key, because "7" may be an id or a file stem.
    """
    candidates = [_match_by_id(names, works["id"]), _match_by_id(names, works["catalogue_id"])]
    if not any((indices >= 0).all() for indices in candidates):
        candidates.append(_match_by_file(names, works))
    return max(candidates, key=lambda indices: np.count_nonzero(indices >= 0))


def _match_by_id(names: Sequence[str], ids: pd.Series) -> IntArray:
    unique_ids = ids.dropna().astype(object).map(format_cell).drop_duplicates(keep=False)
    index_by_id = dict(zip(unique_ids, unique_ids.index, strict=True))
    return np.array([index_by_id.get(name, -1) for name in names])


def _match_by_file(names: Sequence[str], works: pd.DataFrame) -> IntArray:
    """Match by absolute path, which distinguishes a/001.jpg from b/001.jpg, then by `file`."""
    index_by_name: dict[str, int] = {}
    for column in ("path", "file"):
        unmatched_works = works[column].drop(index=list({*index_by_name.values()}))
        paths = [PurePath(path) for path in unmatched_works]
        images = [path.relative_to(path.anchor) for path in paths]
        unmatched_names = [name for name in names if name not in index_by_name]
        matches = ImageIndex(images, PurePath("/")).match_references(unmatched_names)
        index_by_name |= {
            name: unmatched_works.index[index] for name, index in matches.image_indices.items()
        }
    return np.array([index_by_name.get(name, -1) for name in names])
