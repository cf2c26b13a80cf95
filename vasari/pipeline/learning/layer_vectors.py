"""Completion of custom layers, with vectors that are read from a file or imputed.

In this module `works` is a table from `read_layer_membership`. An array of `vectors` has one row
per row of `works`, and a row of NaN for a work that has no vector.
"""

import logging
from pathlib import Path

import numpy as np
import pandas as pd

from vasari.errors import VasariError
from vasari.graph.analysis_inputs import read_vectors
from vasari.graph.connection import Graph
from vasari.graph.custom_layers import (
    CustomLayer,
    read_custom_layers,
    read_layer_membership,
    write_vectors,
)
from vasari.graph.layer_replacement import (
    finish_layer_replacements,
    has_unfinished_replacements,
)
from vasari.pipeline.learning.model_vectors import fill_from_model, load_layer_model
from vasari.records.arrays import BoolArray, FloatArray
from vasari.registry.layers import COMPRESSION_LAYER
from vasari.session.session import Session
from vasari.text import format_examples

MAX_ESTIMATED_FRACTION = 0.1
"""The largest fraction of a layer's vectors that may be imputed."""

logger = logging.getLogger(__name__)


def fill_custom_layers(session: Session) -> None:
    """Store the missing vectors of every custom layer, from its model or its vector file.

    A layer that cannot be filled only logs a warning, so that an ingest still stores its works. A
    later call resumes. An interrupted replacement of a layer is finished first.
    """
    if has_unfinished_replacements(session.graph):
        with session.lock_for_writing() as graph:
            finish_layer_replacements(graph)
    for layer in read_custom_layers(session.graph, incomplete_only=True).values():
        with session.lock_for_writing() as graph:
            try:
                if layer.kind == "model":
                    fill_from_model(session, layer.name, load_layer_model(layer))
                else:
                    _fill_from_file(graph, layer)
            except VasariError as error:
                logger.warning("The layer %s could not be filled. %s", layer.name, error)


def read_source_vectors(
    source: Path | pd.DataFrame, order_path: Path | None, works: pd.DataFrame, encoding: str | None
) -> tuple[FloatArray, list[str]]:
    """Return the vectors that `source` has for `works`, and the names of its unmatched rows."""
    from vasari.ingest.embeddings.row_matching import assign_vectors
    from vasari.ingest.embeddings.vector_files import read_named_vectors

    assignment = assign_vectors(read_named_vectors(source, order_path, encoding), works)
    return assignment.vectors, assignment.unmatched_names


def merge_with_stored_vectors(
    graph: Graph, layer_name: str, works: pd.DataFrame, new_vectors: FloatArray
) -> FloatArray | None:
    """Return the layer's stored vectors, with `new_vectors` where they are missing or imputed.

    Returns None if the two differ in length, or disagree on a work that both have.
    """
    stored_vectors = read_vectors(graph, layer_name, works["id"].tolist())
    if not stored_vectors.size:
        return new_vectors
    stored_vectors[works["is_estimated"].to_numpy()] = np.nan
    if stored_vectors.shape != new_vectors.shape:
        return None
    is_in_both = ~(find_missing_rows(stored_vectors) | find_missing_rows(new_vectors))
    if not np.allclose(stored_vectors[is_in_both], new_vectors[is_in_both], rtol=1e-3, atol=1e-6):
        return None
    return np.where(np.isnan(stored_vectors), new_vectors, stored_vectors)


def impute_missing_vectors(
    graph: Graph, layer: CustomLayer, works: pd.DataFrame, vectors: FloatArray
) -> FloatArray:
    """Return `vectors` with each missing row imputed from the works nearest in compression.

    Raises
    ------
    VasariError
        If rows are missing, and either `layer.estimate_missing` is false or they exceed
        `MAX_ESTIMATED_FRACTION`.
    """
    is_missing = find_missing_rows(vectors)
    if not is_missing.any():
        return vectors
    problem = f"There is no vector for {format_examples(works['file'][is_missing].tolist())}"
    remedy = "A layer needs one for every work: add their rows to the file"
    if is_missing.mean() > MAX_ESTIMATED_FRACTION:
        raise VasariError(f"{problem}. {remedy}. They are too many to estimate.")
    if not layer.estimate_missing:
        raise VasariError(
            f"{problem}. {remedy}, or estimate them with `layer.add(estimate_missing=True)`."
        )
    from vasari.analytics.learning.imputation import impute_vectors

    logger.warning("%s, so they have estimates in the layer %s.", problem, layer.name)
    compression_vectors = read_vectors(graph, COMPRESSION_LAYER, works["id"].tolist())
    complete_vectors = vectors.copy()
    complete_vectors[is_missing] = impute_vectors(vectors, compression_vectors)
    return complete_vectors


def write_selected_vectors(
    graph: Graph,
    layer_name: str,
    works: pd.DataFrame,
    vectors: FloatArray,
    *,
    is_selected: BoolArray,
    is_estimated: BoolArray,
) -> None:
    """Store the rows of `vectors` in the mask `is_selected`, flagging those in `is_estimated`."""
    for flag in (False, True):
        mask = is_selected & (is_estimated == flag)
        work_ids = works["id"][mask].tolist()
        write_vectors(graph, layer_name, work_ids, vectors[mask], is_estimated=flag)


def find_missing_rows(vectors: FloatArray) -> BoolArray:
    """Return a mask of the rows of `vectors` that are NaN."""
    return np.isnan(vectors[:, 0])


def _fill_from_file(graph: Graph, layer: CustomLayer) -> None:
    """Store the missing vectors of `layer` from its file, and impute any that the file lacks."""
    works = read_layer_membership(graph, layer.name)
    if layer.source and Path(layer.source).exists():
        order_path = Path(layer.order_path) if layer.order_path else None
        file_vectors, _ = read_source_vectors(Path(layer.source), order_path, works, layer.encoding)
        vectors = merge_with_stored_vectors(graph, layer.name, works, file_vectors)
    else:
        vectors = read_vectors(graph, layer.name, works["id"].tolist())
        vectors[works["is_estimated"].to_numpy()] = np.nan
    if vectors is None or not vectors.size:
        raise VasariError(
            f"Its file has changed or is missing. Run `layer.add({layer.name!r}, vectors=FILE)`."
        )
    write_selected_vectors(
        graph,
        layer.name,
        works,
        impute_missing_vectors(graph, layer, works, vectors),
        is_selected=~works["has_vector"].to_numpy(),
        is_estimated=find_missing_rows(vectors),
    )
