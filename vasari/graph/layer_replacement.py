"""Replacement of all the vectors of a custom layer, which is atomic under interruption.

The vectors may not fit in one transaction. They are staged beside the current ones, one small
transaction commits the new definition, and they are then made current in batches. After an
interruption, `finish_layer_replacements` rolls back an uncommitted replacement and completes a
committed one. The commit marks the analysis as stale, so no score comes from a mixture.
"""

from collections.abc import Sequence

from vasari.graph.analysis import build_invalidation_statement
from vasari.graph.batching import split_into_batches
from vasari.graph.connection import Graph
from vasari.graph.custom_layers import (
    FITTED_PROPERTIES,
    MAX_VALUES_PER_BATCH,
    CustomLayer,
    read_layer_membership,
)
from vasari.graph.statements import load_statement
from vasari.records.arrays import BoolArray, FloatArray

_RESOLVE_BATCH_SIZE = 250  # works


def stage_vectors(
    graph: Graph,
    layer_name: str,
    work_ids: Sequence[str],
    vectors: FloatArray,
    is_estimated: BoolArray | None = None,
) -> None:
    """Stage one row of `vectors` for each of `work_ids` that has a vector in the layer."""
    graph.write("layers/merge", name=layer_name, properties={"replacement_phase": "staging"})
    for rows in split_into_batches(range(len(work_ids)), MAX_VALUES_PER_BATCH // vectors.shape[1]):
        works = [
            [
                work_ids[row],
                vectors[row].tolist(),
                True if is_estimated is not None and is_estimated[row] else None,
            ]
            for row in rows
        ]
        graph.write("layers/stage_vectors", layer=layer_name, works=works)


def commit_replacement(graph: Graph, layer: CustomLayer) -> None:
    """Create or redefine `layer`, with its staged vectors alone and no fitted properties."""
    properties = dict.fromkeys(FITTED_PROPERTIES) | layer.to_properties()
    graph.run_transaction(
        build_invalidation_statement(permanent=True),
        load_statement("layers/delete_unstaged_members", layer=layer.name),
        load_statement(
            "layers/merge",
            name=layer.name,
            properties=properties | {"replacement_phase": "committed"},
        ),
    )
    finish_layer_replacements(graph)


def has_unfinished_replacements(graph: Graph) -> bool:
    """Return whether any layer has a replacement that is running or was interrupted."""
    return bool(graph.read("layers/read_replacements"))


def finish_layer_replacements(graph: Graph) -> None:
    """Complete each committed replacement and roll back the others. The caller holds the lock."""
    for row in graph.read("layers/read_replacements"):
        works = read_layer_membership(graph, row["name"])
        work_ids = works["id"][works["has_vector"]].tolist()
        for batch in split_into_batches(work_ids, _RESOLVE_BATCH_SIZE):
            graph.write(
                "layers/resolve_staged_vectors",
                layer=row["name"],
                ids=batch,
                is_committed=row["is_committed"],
            )
        graph.write("layers/merge", name=row["name"], properties={"replacement_phase": None})
