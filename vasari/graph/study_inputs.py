"""Readers for what studies need beyond the stored analysis."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd
from numpy.lib.recfunctions import unstructured_to_structured

from vasari.graph.batching import split_into_batches
from vasari.graph.connection import Graph
from vasari.progress import create_progress_bar
from vasari.records.analysis import Compositions
from vasari.records.arrays import IntArray
from vasari.records.image_features import REGION_DTYPE

_REGION_BATCH_SIZE = 1000  # works
_MEASURE_DTYPE = np.dtype([field for field in REGION_DTYPE.descr if field[0] != "shape"])

type RegionClassKey = Literal["swatch", "fitted_swatch", "shape_class"]


def read_work_property_names(graph: Graph) -> list[str]:
    """Return every property key that any work has, in no particular order."""
    return [row["name"] for row in graph.read("studies/read_work_property_names")]


def read_region_usage(
    graph: Graph, key: RegionClassKey, work_periods: Sequence[tuple[str, int | None]]
) -> pd.DataFrame:
    """Aggregate the regions of some works by their property `key` and by period.

    `work_periods` pairs each work id with its period, or with None. The columns are `value` (of
    `key`), `period`, `regions` (a count) and `area` (a sum).
    """
    return graph.read_dataframe("studies/read_region_usage", KEY=key, works=work_periods)


def read_classified_compositions(
    graph: Graph, works: pd.DataFrame
) -> tuple[Compositions, IntArray] | None:
    """Read the regions of `works` without their field `shape`, and their stored shape classes.

    That is half the data of `read_compositions`. The result is None if a region has no class.
    """
    tables, classes, region_counts = [np.empty(0, _MEASURE_DTYPE)], [np.empty(0, np.int64)], [0]
    with create_progress_bar("Reading regions", len(works), "works") as progress:
        for batch in split_into_batches(works["id"].tolist(), _REGION_BATCH_SIZE):
            regions_by_id = dict(graph.stream("studies/read_classified_regions", ids=batch))
            values = np.array([row for work_id in batch for row in regions_by_id[work_id]], float)
            if np.isnan(values[:, -1]).any():
                return None
            tables.append(unstructured_to_structured(values[:, :-1], _MEASURE_DTYPE))
            classes.append(values[:, -1].astype(np.int64))
            region_counts += [len(regions_by_id[work_id]) for work_id in batch]
            progress.update(len(batch))
    aspect_ratios = works["width"].to_numpy(float) / works["height"].to_numpy(float)
    compositions = Compositions(np.concatenate(tables), np.cumsum(region_counts), aspect_ratios)
    return compositions, np.concatenate(classes)
