"""Readers and writers for custom layers: their definitions, their vectors and their deletion."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import pandas as pd

from vasari.graph.analysis import (
    build_invalidation_statement,
    build_members_statement,
    invalidate_analysis,
)
from vasari.graph.batching import split_into_batches
from vasari.graph.connection import Graph
from vasari.graph.deletion import delete_edges, delete_in_batches
from vasari.graph.statements import get_similarity_type, load_statement
from vasari.records.arrays import FloatArray
from vasari.registry.layers import CUSTOM_LAYER_KINDS

MAX_VALUES_PER_BATCH = 500_000

# The properties of a Layer node that an analysis fits to its vectors.
FITTED_PROPERTIES = ("mean", "spread", "gain", "diameter", "weight")
_OTHER_PROPERTIES = ("prior", "members", "member_weights", "replacement_phase")


@dataclass(frozen=True)
class CustomLayer:
    """The definition of a layer that the user added.

    Attributes
    ----------
    name
        The layer's name.
    kind
        Whether the vectors come from a table or file, or from an image model.
    source
        The vector file or the model. None for vectors that were passed as a DataFrame.
    order_path
        The file that names the rows of `source`, if they do not name their works.
    revision
        The model's revision, if it is from the Hugging Face Hub.
    probe_vector
        The model's embedding of a fixed test image, which identifies its weights.
    estimate_missing
        Whether works that `source` lacks may get imputed vectors.
    encoding
        The encoding of `source` and `order_path`, if the user named one.
    """

    name: str
    kind: Literal["vectors", "model"]
    source: str | None
    order_path: str | None = None
    revision: str | None = None
    probe_vector: list[float] | None = None
    estimate_missing: bool = False
    encoding: str | None = None

    def to_properties(self) -> dict[str, Any]:
        """Return the properties of the Layer node. The keys are part of the stored format."""
        return {
            "name": self.name,
            "kind": self.kind,
            "source": self.source,
            "order": self.order_path,
            "encoding": self.encoding,
            "revision": self.revision,
            "probe": self.probe_vector,
            "estimate_missing": self.estimate_missing,
        }

    @classmethod
    def from_properties(cls, properties: Mapping[str, Any]) -> Self:
        """Build a definition from the `properties` of a Layer node, where null means absent."""
        return cls(
            name=properties["name"],
            kind=properties["kind"],
            source=properties.get("source"),
            order_path=properties.get("order"),
            encoding=properties.get("encoding"),
            revision=properties.get("revision"),
            probe_vector=properties.get("probe"),
            estimate_missing=bool(properties.get("estimate_missing")),
        )


def read_custom_layers(graph: Graph, *, incomplete_only: bool = False) -> dict[str, CustomLayer]:
    """Return the custom layers by name. `incomplete_only` keeps those that lack a work's vector."""
    layers = (
        CustomLayer.from_properties(row["properties"])
        for row in graph.read("layers/read_custom", custom_kinds=list(CUSTOM_LAYER_KINDS))
        if row["missing_count"] or not incomplete_only
    )
    return {layer.name: layer for layer in layers}


def read_layer_table(graph: Graph, *, custom_only: bool) -> pd.DataFrame:
    """Return one row per layer, custom layers first.

    The columns are `layer`, `kind`, `source`, `dimensions`, `works`, `estimated` and `weight`.
    """
    return graph.read_dataframe(
        "layers/list", custom_kinds=list(CUSTOM_LAYER_KINDS), custom_only=custom_only
    )


def read_layer_membership(graph: Graph, layer_name: str) -> pd.DataFrame:
    """Return one row per work, sorted by file, whether or not the layer exists.

    The columns are `id`, `catalogue_id`, `file`, `path`, `has_vector` and `is_estimated`.
    """
    works = graph.read_dataframe("layers/read_membership", layer=layer_name)
    return works.astype({"has_vector": bool, "is_estimated": bool})


def update_layer_definition(graph: Graph, layer: CustomLayer) -> None:
    """Store the definition of `layer`, and leave its vectors unchanged."""
    graph.write("layers/merge", name=layer.name, properties=layer.to_properties())


def write_vectors(
    graph: Graph,
    layer_name: str,
    work_ids: Sequence[str],
    vectors: FloatArray,
    *,
    is_estimated: bool = False,
) -> None:
    """Store one row of `vectors` for each of `work_ids`. `is_estimated` marks them as imputed."""
    if len(work_ids):
        invalidate_analysis(graph)
    flag = is_estimated or None
    batch_size = MAX_VALUES_PER_BATCH // vectors.shape[1]
    for rows in split_into_batches(range(len(work_ids)), batch_size):
        members = (
            (work_ids[row], {layer_name: {"vector": vectors[row].tolist(), "estimated": flag}})
            for row in rows
        )
        graph.run_transaction(build_members_statement(members))


def clear_fitted_properties(graph: Graph, layer_name: str) -> None:
    """Force the next analysis to be a full one, as it must be after a stored vector changes."""
    graph.run_transaction(
        build_invalidation_statement(permanent=True),
        load_statement(
            "layers/merge", name=layer_name, properties=dict.fromkeys(FITTED_PROPERTIES)
        ),
    )


def delete_layer(graph: Graph, layer_name: str) -> None:
    """Delete the layer's edges, vectors and node, in that order so that a rerun can resume.

    A node to which the user has added something is kept as a ``FormerLayer``, until a layer of that
    name exists again.
    """
    invalidate_analysis(graph)
    delete_edges(graph, get_similarity_type(layer_name), "implication")
    delete_in_batches(graph, "layers/delete_members", layer=layer_name)
    definition = CustomLayer(layer_name, "vectors", None).to_properties()
    keys = {*definition, *FITTED_PROPERTIES, *_OTHER_PROPERTIES} - {"name"}
    graph.write("layers/delete", layer=layer_name, null_properties=dict.fromkeys(keys))
