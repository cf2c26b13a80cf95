"""Storage of the workspace's model, its vision vectors with their index, and the fitted space.

A work's `Image` node holds its vision vector, tagged with the digest of the model that computed it.
The vector is stored as float16 bytes, which are read many times faster than a list. Its pooled
output is also stored as a list, for the vector index. The node also holds the patch tokens.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from vasari.errors import NotAnalysed
from vasari.graph.analysis import build_invalidation_statement
from vasari.graph.batching import split_into_batches
from vasari.graph.connection import Graph
from vasari.graph.statements import Statement, load_statement
from vasari.records.arrays import FloatArray
from vasari.records.vision import (
    NO_MODEL,
    VECTOR_PART_COUNT,
    VisionFeatures,
    VisionModel,
    VisionSpace,
)

_VISION_FORMAT_VERSION = 2
_VECTOR_DTYPE = "<f2"
_SPACE_DTYPE = "<f4"
_READ_BATCH_SIZE = 2000
_INDEX_TIMEOUT_SECONDS = 3600


def read_model(graph: Graph) -> VisionModel | None:
    """Read the workspace's model, or None if it uses the papers' layers alone."""
    [row] = graph.read("vision/read_model")
    return VisionModel(**row) if row["digest"] else None


def has_model_setting(graph: Graph) -> bool:
    """Return whether a model or 'none' was ever stored. Version 0.1.0 stored neither."""
    return graph.read("vision/read_model")[0]["source"] is not None


def has_works(graph: Graph) -> bool:
    """Return whether the workspace has any work."""
    return graph.read("vision/has_works")[0]["has_works"]


def write_model(graph: Graph, model: VisionModel | None) -> None:
    """Store the workspace's `model`. If the weights differ, mark the analysis as stale.

    The stored vectors are kept, so a return to their model does not compute them again.
    """
    previous = read_model(graph)
    properties = {
        "model": model.source if model else NO_MODEL,
        "model_revision": model and model.revision,
        "model_digest": model and model.digest,
        "model_width": model and model.width,
    }
    min_format = _VISION_FORMAT_VERSION if model else 1
    statements = [
        load_statement("vision/write_model", properties=properties, min_format=min_format)
    ]
    if (previous and previous.digest) != (model and model.digest):
        statements += [
            build_invalidation_statement(permanent=True),
            load_statement("vision/delete_space"),
        ]
    graph.run_transaction(*statements)


def create_vector_index(graph: Graph, model: VisionModel) -> None:
    """Create the index `vasari_vision` for the vectors of `model`, unless it exists."""
    if [row["dimensions"] for row in graph.read("vision/read_index")] == [model.width]:
        return
    graph.write("vision/drop_index")
    graph.write("vision/create_index", dimensions=model.width)
    graph.read("vision/await_index", timeout_seconds=_INDEX_TIMEOUT_SECONDS)


def read_works_without_vector(graph: Graph, model: VisionModel) -> dict[str, str]:
    """Read the file, by id, of each work that has no vision vector from `model`."""
    return dict(graph.stream("vision/read_missing", digest=model.digest))


def read_vision_vectors(graph: Graph, model: VisionModel, ids: Sequence[str]) -> FloatArray:
    """Read the vision vectors that `model` computed for the works `ids`.

    Returns
    -------
    float16 ndarray of shape (len(ids), 3 * model.width)
        The pooled output, then the middle and the late token mean. NaN for a work without one.
    """
    index_by_id = {work_id: index for index, work_id in enumerate(ids)}
    vectors = np.full((len(ids), VECTOR_PART_COUNT * model.width), np.nan, dtype=np.float16)
    for batch in split_into_batches(ids, _READ_BATCH_SIZE):
        rows = graph.stream("vision/read_vectors", ids=list(batch), digest=model.digest)
        for work_id, content in rows:
            vectors[index_by_id[work_id]] = np.frombuffer(content, _VECTOR_DTYPE)
    return vectors


def build_vectors_statement(features_by_id: Mapping[str, VisionFeatures]) -> Statement:
    """Build the statement that stores each work's vision vector and patch tokens."""
    rows = [
        {
            "id": work_id,
            "digest": digest,
            "vector": vector.astype(_VECTOR_DTYPE).tobytes(),
            "embedding": vector[: len(vector) // VECTOR_PART_COUNT].tolist(),
            "tokens": tokens,
        }
        for work_id, (digest, vector, tokens) in features_by_id.items()
    ]
    return load_statement("vision/write_vectors", works=rows)


def write_vision_features(
    graph: Graph, features_by_id: Mapping[str, VisionFeatures], *, invalidate: bool = False
) -> None:
    """Store each work's vision vector and patch tokens, in one transaction.

    A work has one vector. Pass `invalidate` if these replace vectors that the analysis uses.
    """
    invalidations = [build_invalidation_statement(permanent=True)] if invalidate else []
    graph.run_transaction(*invalidations, build_vectors_statement(features_by_id))


def read_works_without_tokens(graph: Graph, model: VisionModel) -> dict[str, str]:
    """Read the file, by id, of each work that has no patch tokens from `model`."""
    return dict(graph.stream("vision/read_missing_tokens", digest=model.digest))


def read_patch_tokens(graph: Graph, model: VisionModel, ids: Sequence[str]) -> list[bytes]:
    """Read the serialized patch tokens of each of `ids`.

    Raises
    ------
    NotAnalysed
        If a work has none, because another command has changed the collection meanwhile.
    """
    tokens_by_id = dict(graph.stream("vision/read_tokens", ids=list(ids), digest=model.digest))
    if not all(map(tokens_by_id.get, ids)):
        raise NotAnalysed("The collection has changed since it was analysed. Run `analyze()`.")
    return [tokens_by_id[work_id] for work_id in ids]


def write_patch_tokens(
    graph: Graph, model: VisionModel, tokens_by_id: Mapping[str, bytes | None]
) -> None:
    """Store patch tokens beside the vision vectors of `model`, which stay as they are."""
    rows = [{"id": work_id, "tokens": tokens} for work_id, tokens in tokens_by_id.items()]
    graph.write("vision/write_tokens", works=rows, digest=model.digest)


def read_vision_space(graph: Graph) -> VisionSpace | None:
    """Read the space that the last analysis fitted, or None if the model has changed since."""
    rows = graph.read("vision/read_space")
    if not rows:
        return None
    mean, offset, projection = (
        np.frombuffer(rows[0][key], _SPACE_DTYPE) for key in ("mean", "offset", "projection")
    )
    return VisionSpace(mean, offset, projection.reshape(len(mean), len(offset)))


def write_vision_space(graph: Graph, space: VisionSpace) -> None:
    """Store the fitted `space`."""
    arrays = {"mean": space.mean, "offset": space.offset, "projection": space.projection}
    graph.write(
        "vision/write_space",
        arrays={key: array.astype(_SPACE_DTYPE).tobytes() for key, array in arrays.items()},
    )
