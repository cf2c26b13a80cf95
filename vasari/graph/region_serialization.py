"""Stored form of a work's regions, and of the relations between them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from vasari.concepts.colour import lab_to_hex
from vasari.concepts.palette import COLOUR_GROUPS, classify_colour
from vasari.graph.connection import Row
from vasari.records.arrays import FloatArray
from vasari.records.image_features import REGION_DTYPE, RELATIONS, Regions


def serialize_regions(regions: Regions) -> list[Row]:
    """Convert `regions` to node properties. The field names of `REGION_DTYPE` are stored keys."""
    table = regions.table
    columns: dict[str, Any] = {}
    for name in REGION_DTYPE.names or ():
        values = table[name].reshape(len(table), -1) if REGION_DTYPE[name].shape else table[name]
        columns[name] = values.tolist()
    columns |= {
        "rank": range(1, len(table) + 1),
        "colour": [str(colour) for colour in lab_to_hex(table["lab"])],
        "colour_group": [COLOUR_GROUPS[group] for group in classify_colour(table["lab"])],
        "outline": [points.ravel().tolist() for points in regions.outlines],
        "spine": [points.ravel().tolist() for points in regions.spines],
    }
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def deserialize_regions(rows: Sequence[Row]) -> Regions:
    """Reverse `serialize_regions`."""
    table = np.empty(len(rows), REGION_DTYPE)
    for name in REGION_DTYPE.names or ():
        table[name] = np.reshape([row[name] for row in rows], table[name].shape)
    outlines, spines = (
        tuple(np.reshape(row[key], (-1, 2)) for row in rows) for key in ("outline", "spine")
    )
    return Regions(table, outlines, spines)


def serialize_pairs(region_count: int, relations: FloatArray) -> list[tuple[int, int, Row]]:
    """Convert `ImageFeatures.relations` to each pair's region indices and edge properties."""
    larger, smaller = np.triu_indices(region_count, 1)
    rows = [dict(zip(RELATIONS, row, strict=True)) for row in relations.tolist()]
    return list(zip(larger.tolist(), smaller.tolist(), rows, strict=True))
