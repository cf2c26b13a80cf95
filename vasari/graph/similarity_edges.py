"""Storage of the multiplex's similarity edges.

A `Network` refers to works by their index in a list of ids. Edges point from the earlier work to
the later one.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from vasari.errors import DatabaseError
from vasari.graph.batching import split_into_batches
from vasari.graph.connection import Graph
from vasari.graph.statements import get_similarity_type
from vasari.records.analysis import Network
from vasari.records.arrays import IntArray

_CREATE_BATCH_SIZE = 20_000  # edges
_UPDATE_BATCH_SIZE = 500  # later works
_CHANGE_TOLERANCE = 1e-12


def count_edges(graph: Graph, layer: str) -> int:
    """Count the stored similarity edges of `layer`."""
    return graph.read("analysis/count_edges", TYPE=get_similarity_type(layer))[0]["edge_count"]


def read_network(graph: Graph, layer: str, ids: Sequence[str]) -> Network:
    """Read the stored edges of `layer` whose endpoints are both in `ids`."""
    index_by_id = {work_id: index for index, work_id in enumerate(ids)}
    earlier: list[int] = []
    later: list[int] = []
    similarity: list[float] = []
    implication: list[float] = []
    if count_edges(graph, layer):
        rows = graph.stream("analysis/read_edges", TYPE=get_similarity_type(layer), ids=list(ids))
        for later_id, earlier_ids, row_similarity, row_implication in rows:
            earlier.extend(index_by_id.get(work_id, -1) for work_id in earlier_ids)
            later.extend([index_by_id[later_id]] * len(earlier_ids))
            similarity.extend(row_similarity)
            implication.extend(row_implication)
    return Network.from_edges(
        len(ids),
        np.array(earlier, dtype=np.int32),
        np.array(later, dtype=np.int32),
        np.array(similarity, dtype=float),
        np.array(implication, dtype=float),
    )


def write_network(
    graph: Graph, layer: str, ids: Sequence[str], old: Network, new: Network, order: IntArray
) -> int:
    """Update the stored edges of `layer` from `old` to `new`, writing only the differences.

    Parameters
    ----------
    ids
        Id of the work at each index of `old` and `new`.
    old
        The network that the graph currently holds.
    new
        The network to store.
    order
        Permutation of the work indices. Edges are created in this order of their later works. Much
        of the server's cost is per node touched in a transaction, so works that share neighbours
        should be adjacent.

    Returns
    -------
    int
        Number of edges deleted, updated or created.
    """
    edge_type = get_similarity_type(layer)
    old_common, new_common = _intersect_sorted_keys(
        _encode_edge_keys(old, len(ids)), _encode_edge_keys(new, len(ids))
    )
    removed = np.delete(np.arange(len(old.later)), old_common)
    added = np.delete(np.arange(len(new.later)), new_common)
    added = added[np.argsort(np.argsort(order)[new.later[added]], kind="stable")]
    changed = new_common[
        (np.abs(old.similarity[old_common] - new.similarity[new_common]) > _CHANGE_TOLERANCE)
        | (np.abs(old.implication[old_common] - new.implication[new_common]) > _CHANGE_TOLERANCE)
    ]
    for groups in _batch_by_later_work(old, removed):
        deletions = [
            [ids[later], [ids[earlier] for earlier in old.earlier[edges]]]
            for later, edges in groups
        ]
        graph.write("analysis/delete_edges", TYPE=edge_type, works=deletions)
    for groups in _batch_by_later_work(new, changed):
        updates = [(ids[later], _get_edge_values(new, edges, ids)) for later, edges in groups]
        graph.write("analysis/update_edges", TYPE=edge_type, works=updates)
    for start in range(0, len(added), _CREATE_BATCH_SIZE):
        _create_edges(graph, edge_type, ids, new, added[start : start + _CREATE_BATCH_SIZE])
    return len(removed) + len(changed) + len(added)


def _encode_edge_keys(network: Network, work_count: int) -> IntArray:
    """Encode each (later, earlier) pair as one integer. The keys are sorted, as the edges are."""
    return network.later.astype(np.int64) * work_count + network.earlier


def _intersect_sorted_keys(old_keys: IntArray, new_keys: IntArray) -> tuple[IntArray, IntArray]:
    """Return the indices, in each of two sorted arrays, of the keys that both contain."""
    old_indices = np.searchsorted(old_keys, new_keys)
    new_indices = np.flatnonzero(np.append(old_keys, -1)[old_indices] == new_keys)
    return old_indices[new_indices], new_indices


def _batch_by_later_work(
    network: Network, edges: IntArray
) -> Iterator[Sequence[tuple[int, IntArray]]]:
    """Group the sorted edge indices `edges` into batches of (later work, its edge indices)."""
    later, starts = np.unique(network.later[edges], return_index=True)
    groups = list(zip(later.tolist(), np.split(edges, starts)[1:], strict=True))
    return split_into_batches(groups, _UPDATE_BATCH_SIZE)


def _get_edge_values(
    network: Network, edges: IntArray, ids: Sequence[str]
) -> dict[str, tuple[float, float]]:
    """Map the id of the earlier work of each of `edges` to its (similarity, implication)."""
    earlier_ids = (ids[earlier] for earlier in network.earlier[edges].tolist())
    values = zip(
        network.similarity[edges].tolist(), network.implication[edges].tolist(), strict=True
    )
    return dict(zip(earlier_ids, values, strict=True))


def _create_edges(
    graph: Graph, edge_type: str, ids: Sequence[str], network: Network, edges: IntArray
) -> None:
    works, endpoints = np.unique(
        [network.earlier[edges], network.later[edges]], return_inverse=True
    )
    earlier, later = endpoints.reshape(2, -1).tolist()
    [result] = graph.write(
        "analysis/create_edges",
        TYPE=edge_type,
        ids=[ids[work] for work in works.tolist()],
        earlier=earlier,
        later=later,
        similarity=network.similarity[edges].tolist(),
        implication=network.implication[edges].tolist(),
    )
    if result["created_count"] != len(edges):
        raise DatabaseError("A work was deleted during the analysis. Run `analyze()` again.")
