"""Readers and writers of the part of the graph that a bundle holds.

Only the labels, relationship types and image properties listed here pass, in either direction. The
image's path, its fingerprint and its patch tokens do not: the last two can show the picture.
"""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from neo4j.time import Date

from vasari.concepts.relations import binary_relations
from vasari.graph.analysis import build_invalidation_statement, build_members_statement
from vasari.graph.batching import split_into_batches
from vasari.graph.connection import Graph, Row
from vasari.graph.region_serialization import (
    deserialize_regions,
    serialize_pairs,
    serialize_regions,
)
from vasari.graph.schema import build_workspace_statement
from vasari.graph.statements import Statement, load_statement
from vasari.graph.vision import build_vectors_statement
from vasari.records.vision import VisionFeatures, VisionModel
from vasari.registry.layers import COMPRESSION_LAYER
from vasari.registry.scores import LEARNED_PREFIX, STABILITY_PREFIX, list_score_columns

NODE_LABELS = ("Artist", "Style", "Collection", "Selection")
CREDIT_TYPES = ("CREATED", "ASSOCIATED_WITH", "OVERRULED_CREATED", "OVERRULED_ASSOCIATED_WITH")
EDGE_TYPES = (*CREDIT_TYPES, "IN_STYLE", "IN_COLLECTION", "IN_SELECTION")
IMAGE_KEYS = (
    *("digest", "size", "width", "height", "box", "crop", "words", "file_words"),
    *("credits", "entry", "fields", "catalogued", "decided"),
)

_NODE_BATCH_SIZE = 2000
_RESULT_KEYS = frozenset(list_score_columns())
_RESULT_PREFIXES = (STABILITY_PREFIX, LEARNED_PREFIX)
_SELECTION_KEYS = ("id", "name", "note", "changed")  # Its history may name an excluded work.


@dataclass(frozen=True)
class BundledWork:
    """One work without its picture and without results.

    Attributes
    ----------
    properties, image
        The properties of the work and of its image, as JSON values.
    edges
        The type, the id of the other node and the properties of each edge of `EDGE_TYPES`.
    regions
        The fields of `REGION_DTYPE`, `outline` and `spine` of each region, as flat lists.
    vectors
        The vector in the compression layer and in each custom layer.
    estimated_layers
        The layers in which the vector is imputed.
    vision
        The vision vector as little-endian float16, if there is a model.
    """

    properties: Row
    image: Row
    edges: Sequence[tuple[str, str, Row]]
    regions: Sequence[Row]
    vectors: dict[str, list[float]]
    estimated_layers: Sequence[str]
    vision: bytes | None


def read_bundled_works(
    graph: Graph, ids: Sequence[str], layers: Sequence[str]
) -> list[BundledWork]:
    """Read the works `ids` in that order, with their vectors in the custom `layers`."""
    rows = graph.read(
        "bundle/read_works",
        ids=list(ids),
        image_keys=list(IMAGE_KEYS),
        edge_types=list(EDGE_TYPES),
        layers=list(layers),
    )
    works = {
        row["id"]: BundledWork(
            properties=_encode_properties(row["properties"]),
            image=dict(zip(IMAGE_KEYS, row["image"], strict=True)),
            edges=[(kind, key, _encode_properties(values)) for kind, key, values in row["edges"]],
            regions=row["regions"],
            vectors={name: vector for name, vector, _ in row["vectors"]},
            estimated_layers=[name for name, _, is_estimated in row["vectors"] if is_estimated],
            vision=row["vision"],
        )
        for row in rows
    }
    return [works[work_id] for work_id in ids]


def iter_bundled_nodes(graph: Graph, ids: Sequence[str]) -> Iterator[tuple[str, Row]]:
    """Yield the label and the properties of each node in `ids` that has one of `NODE_LABELS`."""
    for label in NODE_LABELS:
        for batch in split_into_batches(ids, _NODE_BATCH_SIZE):
            for [values] in graph.stream("bundle/read_nodes", LABEL=label, ids=list(batch)):
                keys = _SELECTION_KEYS if label == "Selection" else values
                yield label, _encode_properties({key: values.get(key) for key in keys})


def read_bundle_digest(graph: Graph) -> tuple[str | None, bool]:
    """Read the digest of the workspace's bundle, if it has one, and whether it has any work."""
    [row] = graph.read("bundle/read_digest")
    return row["digest"], row["has_works"]


def write_bundle_digest(graph: Graph, digest: str) -> None:
    """Record that the workspace is made from the bundle with `digest`."""
    graph.run_transaction(build_workspace_statement({"bundle": digest}))


def read_bundled_duplicates(graph: Graph) -> list[tuple[str, str]]:
    """Read the pairs of ids that a bundle named as duplicates, in place of fingerprints."""
    return list(graph.stream("bundle/read_duplicates"))


def write_bundled_nodes(graph: Graph, nodes: Sequence[tuple[str, Row]]) -> None:
    """Create or update `nodes`, as `iter_bundled_nodes` yields them."""
    for label in NODE_LABELS:
        rows = [decode_properties(values) for node_label, values in nodes if node_label == label]
        if label == "Selection":
            rows = [row | {"history": ["from a bundle"]} for row in rows]
        for batch in split_into_batches(rows, _NODE_BATCH_SIZE):
            graph.write("bundle/write_nodes", LABEL=label, nodes=list(batch))


def write_bundled_works(
    graph: Graph, works: Sequence[BundledWork], model: VisionModel | None, image_directory: Path
) -> None:
    """Create `works` in one transaction. Their paths lie in the absent `image_directory`."""
    feature_rows, entry_rows, vision_by_id = [], [], {}
    edges: defaultdict[str, list[tuple[str, str, Row]]] = defaultdict(list)
    members: defaultdict[str, dict[str, Row]] = defaultdict(dict)
    for work in works:
        properties = decode_properties(work.properties)
        work_id, regions = properties["id"], deserialize_regions(work.regions)
        pair_indices = np.triu_indices(len(regions.table), 1)
        image = {key: work.image[key] for key in IMAGE_KEYS} | {
            "path": str(image_directory / properties["file"]),
            "modified": 0,
            "bundled_duplicate_of": properties.pop("duplicate_of", None),
        }
        feature_rows.append(
            {
                "id": work_id,
                "extractor": properties["extractor"],
                "image": image,
                "compression": work.vectors[COMPRESSION_LAYER],
                "regions": serialize_regions(regions),
                "pairs": serialize_pairs(
                    len(regions.table), binary_relations(regions.table, *pair_indices)
                ),
            }
        )
        entry_rows.append({"id": work_id, "properties": properties, "image": {}})
        if model and work.vision:
            vision_by_id[work_id] = VisionFeatures(model.digest, np.frombuffer(work.vision, "<f2"))
        for edge_type, node_id, values in work.edges:
            start, end = (node_id, work_id) if edge_type in CREDIT_TYPES else (work_id, node_id)
            edges[edge_type].append((start, end, decode_properties(values)))
        for name in work.vectors.keys() - {COMPRESSION_LAYER}:
            is_estimated = name in work.estimated_layers or None
            members[work_id][name] = {"vector": work.vectors[name], "estimated": is_estimated}
    statements: list[Statement] = [
        build_invalidation_statement(permanent=True),
        load_statement("works/write_image_features", works=feature_rows),
        load_statement("works/write_entries", works=entry_rows),
        build_vectors_statement(vision_by_id),
        *(
            load_statement("links/create_edges", TYPE=key, edges=rows)
            for key, rows in edges.items()
        ),
        build_members_statement(members.items()),
    ]
    graph.run_transaction(*statements)


def decode_properties(properties: Row) -> Row:
    """Convert the JSON values of a bundle to property values."""
    return {
        key: datetime.date.fromisoformat(value["date"]) if isinstance(value, dict) else value
        for key, value in properties.items()
    }


def _encode_properties(properties: Row) -> Row:
    """Drop null `properties` and results, and convert the others to JSON values."""
    return {
        key: {"date": value.iso_format()} if isinstance(value, Date) else _encode_value(value)
        for key, value in sorted(properties.items())
        if value is not None and key not in _RESULT_KEYS and not key.startswith(_RESULT_PREFIXES)
    }


def _encode_value(value: object) -> object:
    if isinstance(value, list):
        return [_encode_value(item) for item in value]
    if isinstance(value, bytes | bytearray):
        return value.hex()
    return value if isinstance(value, str | int | float) else str(value)
