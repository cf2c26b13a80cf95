"""Storage of an analysis: its state, fitted vocabulary, layers and scores.

The property keys spelled out here are part of the workspace format. They do not follow the field
names of the dataclasses.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import batched
from typing import Literal, TypedDict, Unpack

import numpy as np
import pandas as pd

from vasari.errors import DatabaseError
from vasari.graph.batching import split_into_batches
from vasari.graph.connection import Graph, Row
from vasari.graph.statements import Statement, load_statement
from vasari.records.analysis import (
    AnalysisSettings,
    AnalysisState,
    Layer,
    RootedTree,
    Scaler,
    Vocabulary,
)
from vasari.records.arrays import IntArray
from vasari.records.image_features import SHAPE_POINT_COUNT
from vasari.registry.scores import SCORES

_NODE_BATCH_SIZE = 2500
_REGION_CLASS_BATCH_SIZE = 500  # works
_MEMBER_BATCH_SIZE = 125  # works

type WorkMembers = tuple[str, Mapping[str, Row]]
"""A work's id, and the properties of its `IN_LAYER` relationships by layer. None removes one."""


class SettingsProperties(TypedDict, total=False):
    """Properties of the `Analysis` node that store `AnalysisSettings`."""

    neighbours: int
    alpha: float
    balance: Literal["top-k", "ghsom"]
    temporal_prior: int | None
    others_only: bool
    palette: Literal["fixed", "fitted"]
    seed: int


class StateProperties(SettingsProperties, total=False):
    """All properties of the `Analysis` node.

    `inputs` is the digest of the dates and artists that the analysis used. `AnalysisState`
    describes the others.
    """

    complete: bool
    current: bool
    run: str | None
    finished: str | None
    version: str | None
    extractor: str | None
    inputs: str | None
    scored: int
    unscored: str | None
    stability: str | None
    updated: bool | None
    approximate_neighbours: bool | None
    score_version: int


def read_state(graph: Graph) -> AnalysisState:
    """Read the state of the stored analysis.

    Raises
    ------
    DatabaseError
        If the `Analysis` node lacks a required property.
    """
    [row] = graph.read("analysis/read_state")
    try:
        return _deserialize_state(row["analysis"])
    except KeyError as error:
        raise DatabaseError(
            f"The workspace is damaged: its Analysis node has no property {error}. "
            "Restore a backup, or ingest the images into a new workspace."
        ) from error


def update_state(graph: Graph, **properties: Unpack[StateProperties]) -> None:
    """Set `properties` on the `Analysis` node. A value of None removes the property."""
    if unknown_keys := properties.keys() - StateProperties.__optional_keys__:
        raise TypeError(f"Unknown Analysis properties: {', '.join(sorted(unknown_keys))}.")
    graph.write("analysis/write_properties", nodes=[["vasari:analysis", properties]])


def serialize_settings(settings: AnalysisSettings) -> SettingsProperties:
    """Convert `settings` to keyword arguments for `update_state`."""
    return {
        "neighbours": settings.neighbours,
        "alpha": settings.alpha,
        "balance": settings.balance,
        "temporal_prior": settings.temporal_prior,
        "others_only": settings.others_only,
        "palette": settings.palette,
        "seed": settings.seed,
    }


def begin_analysis(graph: Graph, run: str) -> None:
    """Mark the analysis `run` as incomplete, and delete the previous run's rank intervals."""
    null_properties = {f"stability_{score}": None for score in SCORES}
    graph.write("analysis/begin", run=run, null_properties=null_properties)


def build_invalidation_statement(*, permanent: bool) -> Statement:
    """Build the statement that marks the analysis as stale, for the transaction of an edit.

    Use ``permanent=True`` when works, images or layers change. Otherwise `revalidate_state` can
    mark the analysis as current again.
    """
    return load_statement("analysis/invalidate", permanent=permanent)


def invalidate_analysis(graph: Graph) -> None:
    """Mark the analysis as stale until the next one completes."""
    graph.run_transaction(build_invalidation_statement(permanent=True))


def revalidate_state(graph: Graph, inputs_digest: str) -> None:
    """Mark the analysis as current if it is complete and used `inputs_digest`, else as stale."""
    graph.write("analysis/revalidate", inputs_digest=inputs_digest)


def read_vocabulary(graph: Graph) -> Vocabulary:
    """Read the palette and shape classes that the last analysis fitted."""
    properties = graph.read("analysis/read_vocabulary")[0]["vocabulary"]
    shapes = np.reshape(properties["shapes"], (-1, SHAPE_POINT_COUNT, 2))
    return Vocabulary(
        swatches=np.reshape(properties["swatches"], (-1, 3)),
        fitted_palette=properties["fitted_palette"],
        shapes=shapes,
        tree=RootedTree(np.array(properties["tree_parents"]), np.array(properties["tree_lengths"])),
        shape_axes=np.reshape(properties["shape_axes"], (len(shapes), -1)),
    )


def write_vocabulary(graph: Graph, vocabulary: Vocabulary) -> None:
    """Store `vocabulary`, with each array flattened to a list."""
    properties = {
        "swatches": vocabulary.swatches.ravel().tolist(),
        "fitted_palette": vocabulary.fitted_palette,
        "shapes": vocabulary.shapes.ravel().tolist(),
        "tree_parents": vocabulary.tree.parents.tolist(),
        "tree_lengths": vocabulary.tree.lengths.tolist(),
        "shape_axes": vocabulary.shape_axes.ravel().tolist(),
    }
    graph.write("analysis/write_vocabulary", vocabulary=properties)


def write_region_classes(
    graph: Graph,
    ids: Sequence[str],
    offsets: IntArray,
    classes: IntArray,
    swatches: IntArray | None,
) -> None:
    """Store the shape class and the fitted swatch of each region of the works `ids`.

    Parameters
    ----------
    offsets : ndarray of shape (works + 1,)
        Work i has the regions ``offsets[i]:offsets[i + 1]``, in order of rank.
    classes : ndarray of shape (regions,)
        Shape class of each region.
    swatches : ndarray of shape (regions,) or None
        Index of each region's colour in the fitted palette. None removes the stored indices.
    """
    rows = [
        [
            work_id,
            classes[start:stop].tolist(),
            None if swatches is None else swatches[start:stop].tolist(),
        ]
        for work_id, start, stop in zip(ids, offsets[:-1], offsets[1:], strict=True)
    ]
    for batch in split_into_batches(rows, _REGION_CLASS_BATCH_SIZE):
        graph.write("analysis/write_region_classes", works=batch)


def read_layers(graph: Graph) -> dict[str, Layer]:
    """Read every layer, keyed and sorted by name."""
    layers = (_deserialize_layer(row["layer"]) for row in graph.read("analysis/read_layers"))
    return {layer.name: layer for layer in layers}


def write_layers(graph: Graph, layers: Iterable[Layer]) -> None:
    """Create or update the `Layer` node of each of `layers`."""
    graph.write("analysis/write_layers", layers=[_serialize_layer(layer) for layer in layers])


def build_members_statement(members: Iterable[WorkMembers]) -> Statement:
    """Build the statement that creates or updates the `IN_LAYER` relationships in `members`."""
    works = {
        work_id: {f"layer:{name}": properties for name, properties in layers.items()}
        for work_id, layers in members
    }
    layer_ids = sorted(set().union(*works.values()))
    return load_statement(
        "analysis/write_layer_members", layer_ids=layer_ids, works=list(works.items())
    )


def write_layer_members(graph: Graph, members: Iterable[WorkMembers]) -> None:
    """Create or update the `IN_LAYER` relationships in `members`, in several transactions."""
    for batch in batched(members, _MEMBER_BATCH_SIZE, strict=False):
        graph.run_transaction(build_members_statement(batch))


def write_node_properties(graph: Graph, ids: Sequence[str], properties: pd.DataFrame) -> None:
    """Set `properties`, one row per id, on works or artists. A missing value removes a property."""
    nodes = list(zip(ids, _to_rows(properties), strict=True))
    for batch in split_into_batches(nodes, _NODE_BATCH_SIZE):
        graph.write("analysis/write_properties", nodes=batch)


def write_signatures(graph: Graph, ids: Sequence[str], signatures: Sequence[str]) -> None:
    """Store, for each work in `ids`, the digest of the dates and artists it was analysed with."""
    works = list(zip(ids, signatures, strict=True))
    for batch in split_into_batches(works, _NODE_BATCH_SIZE):
        graph.write("analysis/write_signatures", works=batch)


def _to_rows(table: pd.DataFrame) -> list[Row]:
    """Convert `table` to one dict per row, with None for missing values."""
    columns = table.columns.tolist()
    rows = table.to_numpy(dtype=object, na_value=None).tolist()
    return [dict(zip(columns, row, strict=True)) for row in rows]


def _deserialize_state(properties: Row) -> AnalysisState:
    """Convert the properties of the `Analysis` node. Raise `KeyError` if a required one is absent.

    The settings and results are absent until the first analysis finishes. Neo4j does not store
    nulls, so a nullable one of `StateProperties` may be absent at any time.
    """
    if not (properties["complete"] or "finished" in properties):
        unset = dict.fromkeys(("run", "finished", "version", "extractor"))
        properties = {**serialize_settings(AnalysisSettings()), **unset, "scored": 0, **properties}
    return AnalysisState(
        settings=AnalysisSettings(
            neighbours=properties["neighbours"],
            alpha=properties["alpha"],
            balance=properties["balance"],
            temporal_prior=properties.get("temporal_prior"),
            others_only=properties["others_only"],
            palette=properties["palette"],
            seed=properties["seed"],
        ),
        is_complete=properties["complete"],
        is_current=properties["current"],
        run_id=properties["run"],
        finished_at=properties["finished"],
        version=properties["version"],
        extractor=properties["extractor"],
        scored_count=properties["scored"],
        unscored_reason=properties.get("unscored"),
        stability_run_id=properties.get("stability"),
        updated=properties.get("updated", False),
        has_approximate_neighbours=properties.get("approximate_neighbours", False),
        score_version=properties.get("score_version", 1),  # Vasari 0.1.0 stored none.
    )


def _serialize_layer(layer: Layer) -> Row:
    scaler = layer.scaler
    return {
        "name": layer.name,
        "kind": layer.kind,
        "diameter": layer.diameter,
        "members": list(layer.members) or None,
        "member_weights": list(layer.member_weights) or None,
        "weight": layer.weight,
        "mean": scaler and scaler.mean.tolist(),
        "spread": scaler and scaler.standard_deviation.tolist(),
        "gain": scaler and scaler.gain,
        "prior": scaler and scaler.prior,
    }


def _deserialize_layer(properties: Row) -> Layer:
    """Convert the properties of a `Layer` node. Aggregate and unfitted layers have no scaler."""
    scaler = None
    if "gain" in properties:
        scaler = Scaler(
            mean=np.array(properties["mean"]),
            standard_deviation=np.array(properties["spread"]),
            gain=properties["gain"],
            prior=properties["prior"],
        )
    return Layer(
        name=properties["name"],
        kind=properties["kind"],
        scaler=scaler,
        diameter=properties.get("diameter"),
        members=tuple(properties.get("members", ())),
        weight=properties.get("weight"),
        member_weights=tuple(properties.get("member_weights", ())),
    )
