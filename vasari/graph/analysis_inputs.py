"""Readers for the inputs of an analysis: works, artists, regions and vectors."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.lib.recfunctions import unstructured_to_structured

from vasari.graph.batching import split_into_batches
from vasari.graph.connection import Graph, Row, build_dataframe
from vasari.progress import create_progress_bar
from vasari.records.analysis import Compositions
from vasari.records.arrays import FloatArray
from vasari.records.image_features import REGION_DTYPE

_REGION_BATCH_SIZE = 1000  # works


def read_works(graph: Graph) -> pd.DataFrame:
    """Read one row per work, in unspecified order.

    Returns
    -------
    DataFrame
        Columns `id`, `file`, `artist`, `title`, `year`, `year_from`, `year_to`, `day` (ISO text),
        `style`, `collection`, `artists` (sorted ids of the artists with an autograph credit),
        `flags`, `exclude`, `duplicate_of`, `extractor`, `digest`, `width`, `height`,
        `analysed_as` (the work's signature at the last analysis) and `duplicate_decisions`.
    """
    year_dtypes = dict.fromkeys(("year", "year_from", "year_to"), "Int64")
    return graph.read_dataframe("analysis/read_works").astype(year_dtypes | {"exclude": "bool"})


def read_artists(graph: Graph) -> pd.DataFrame:
    """Read one row per artist who is credited with a work, sorted by id.

    Returns
    -------
    DataFrame
        Columns `id`, `name`, `birth`, `death` and `works` (the number of autograph credits).
    """
    return graph.read_dataframe("analysis/read_artists")


def read_artist_rows(graph: Graph) -> list[Row]:
    """Read the rows of `read_artists` as dicts, with None for an unknown date."""
    return graph.read("analysis/read_artists")


def read_work_properties(graph: Graph, ids: Sequence[str], keys: Sequence[str]) -> pd.DataFrame:
    """Read the properties `keys`, such as scores or catalogue columns, with one row per id."""
    values_by_id = dict(graph.stream("analysis/read_work_properties", keys=list(keys)))
    return build_dataframe([tuple(values_by_id[work_id]) for work_id in ids], list(keys))


def read_fingerprints(graph: Graph, ids: Sequence[str], *, is_few: bool = False) -> list[bytes]:
    """Read the fingerprint of each work in `ids`. That of a work from a bundle is empty.

    With `is_few`, the server looks the works up by id. Without, it scans them all.
    """
    fingerprints_by_id = dict(
        graph.stream("analysis/read_fingerprint_batch", ids=list(ids))
        if is_few
        else graph.stream("analysis/read_fingerprints")
    )
    return [fingerprints_by_id[work_id] or b"" for work_id in ids]


def read_compositions(graph: Graph, works: pd.DataFrame) -> Compositions:
    """Read the regions of `works`, which needs the columns `id`, `width` and `height`."""
    tables, region_counts = [np.empty(0, REGION_DTYPE)], [0]
    with create_progress_bar("Reading regions", len(works), "works") as progress:
        for batch in split_into_batches(works["id"].tolist(), _REGION_BATCH_SIZE):
            regions_by_id = dict(graph.stream("analysis/read_regions", ids=batch))
            regions = [region for work_id in batch for region in regions_by_id[work_id]]
            tables.append(unstructured_to_structured(np.array(regions, dtype=float), REGION_DTYPE))
            region_counts += [len(regions_by_id[work_id]) for work_id in batch]
            progress.update(len(batch))
    aspect_ratios = works["width"].to_numpy(float) / works["height"].to_numpy(float)
    return Compositions(np.concatenate(tables), np.cumsum(region_counts), aspect_ratios)


def read_vectors(graph: Graph, layer: str, ids: Sequence[str]) -> FloatArray:
    """Read the stored vectors of `layer` for the works `ids`.

    Returns
    -------
    ndarray of shape (len(ids), dimensions), float32
        The row of a work without a vector is NaN. If no work has one, `dimensions` is 0.
    """
    index_by_id = {work_id: index for index, work_id in enumerate(ids)}
    vectors = np.full((len(ids), 0), np.nan, dtype=np.float32)
    for work_id, vector in graph.stream("analysis/read_vectors", layer=layer):
        if not vectors.size:
            vectors = np.full((len(ids), len(vector)), np.nan, dtype=np.float32)
        if work_id in index_by_id:
            vectors[index_by_id[work_id]] = vector
    return vectors
