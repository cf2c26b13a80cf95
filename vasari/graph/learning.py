"""Readers for the inputs of graph learning, and the writer of its predicted links."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from vasari.graph.batching import split_into_batches
from vasari.graph.connection import Graph
from vasari.graph.deletion import delete_edges
from vasari.records.arrays import FloatArray, IntArray
from vasari.records.image_features import RELATIONS

_LINK_BATCH_SIZE = 10_000
_CONTRAST_BATCH_SIZE = 1000  # works


def replace_learned_links(graph: Graph, links: pd.DataFrame) -> None:
    """Replace all LEARNED_INFLUENCE relationships with `links`.

    The columns `source` and `target` hold artist ids, and every other column becomes a property.
    """
    for edge_type in ("LEARNED_INFLUENCE", "REJECTED_LEARNED_INFLUENCE"):
        delete_edges(graph, edge_type, "lift")
    rows = [[row.pop("source"), row.pop("target"), row] for row in links.to_dict("records")]
    for batch in split_into_batches(rows, _LINK_BATCH_SIZE):
        graph.write("learning/create_influence_links", links=batch)


def read_links(graph: Graph, node_label: str, relationship_type: str) -> pd.DataFrame:
    """Return the relationships of one type between nodes with `node_label`, Artwork or Artist.

    The columns are `source` and `target`, which are ids, and `score`.
    """
    return graph.read_dataframe("learning/read_links", LABEL=node_label, TYPE=relationship_type)


def read_associations(graph: Graph) -> pd.DataFrame:
    """Return the ASSOCIATED_WITH relationships as `source` (artist id) and `target` (work id)."""
    return graph.read_dataframe("learning/read_associations")


def read_contrasts(
    graph: Graph, work_ids: Sequence[str], offsets: IntArray
) -> tuple[IntArray, FloatArray]:
    """Read the CONTRASTS_WITH relationships between the regions of `work_ids`.

    The regions of work ``i`` are numbered from ``offsets[i]``, in order of rank.

    Returns
    -------
    region_pairs : ndarray of shape (2, pairs)
        The indices of the larger and the smaller region.
    relations : ndarray of shape (pairs, len(RELATIONS))
        The values of `RELATIONS` for each pair.
    """
    region_pairs = [np.empty((0, 2), np.int64)]
    relations = [np.empty((0, len(RELATIONS)), np.float32)]
    offset_by_id = dict(zip(work_ids, offsets.tolist(), strict=False))
    for batch in split_into_batches(work_ids, _CONTRAST_BATCH_SIZE):
        rows = graph.stream("learning/read_contrasts", ids=batch, relations=list(RELATIONS))
        for work_id, contrasts in rows:
            table = np.array(contrasts, dtype=np.float32).reshape(-1, 2 + len(RELATIONS))
            region_pairs.append(table[:, :2].astype(np.int64) - 1 + offset_by_id[work_id])
            relations.append(table[:, 2:])
    return np.concatenate(region_pairs).T, np.concatenate(relations)
