"""Select the workspace's model, and give every work its vision vector and patch tokens."""

import logging
import os
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import partial
from itertools import batched

import pandas as pd

from vasari.errors import ImageError, ModelError, VasariError
from vasari.graph.connection import Graph
from vasari.graph.custom_layers import read_custom_layers
from vasari.graph.vision import (
    create_vector_index,
    has_model_setting,
    has_works,
    read_model,
    read_works_without_tokens,
    read_works_without_vector,
    write_model,
    write_patch_tokens,
    write_vision_features,
)
from vasari.ingest.vision.worker_count import choose_worker_count
from vasari.ingest.workers import map_in_workers
from vasari.pipeline.thumbnails import require_thumbnails
from vasari.progress import create_progress_bar
from vasari.records.path_types import PathLike
from vasari.records.vision import DEFAULT_MODEL, NO_MODEL, VisionFeatures, VisionModel
from vasari.registry.layers import MODEL_LAYERS
from vasari.session.disk_space import require_vision_space
from vasari.session.session import Session
from vasari.text import format_count

_WRITE_BATCH_SIZE = 32

logger = logging.getLogger(__name__)


def select_model(session: Session, requested: PathLike | None) -> VisionModel | None:
    """Return the model that a command uses, or None for the papers' layers alone. Writes nothing.

    Parameters
    ----------
    requested
        A Hub id, a directory or "none". None selects the workspace's stored model. A workspace
        that has neither works nor a stored choice gets ``$VASARI_MODEL``, or else `DEFAULT_MODEL`.

    Raises
    ------
    ModelError
        If a newly selected model cannot be downloaded or read.
    """
    graph = session.graph if session.exists() else None
    stored = read_model(graph) if graph else None
    if requested is None:
        if graph and (has_model_setting(graph) or has_works(graph)):
            return stored
        requested = os.environ.get("VASARI_MODEL") or DEFAULT_MODEL
    source = os.fspath(requested)
    if isinstance(requested, str) and source.casefold() == NO_MODEL:
        return None
    if stored and stored.revision and stored.source == source:
        return stored
    if graph and (names := read_custom_layers(graph).keys() & set(MODEL_LAYERS)):
        raise VasariError(
            f"This workspace has a custom layer named {min(names)}, and `model` adds a built-in "
            f"layer of that name. Run `layer.remove({min(names)!r})` first, and add it again "
            "under another name."
        )
    from vasari.ingest.vision.model_files import resolve_model

    return resolve_model(source)


def store_model(graph: Graph, model: VisionModel | None) -> None:
    """Make `model` the workspace's model, and create its vector index."""
    if model:
        create_vector_index(graph, model)
    write_model(graph, model)


def switch_model(session: Session, requested: PathLike | None) -> None:
    """Select the `requested` model, compute the vectors that works lack, and store the selection.

    The vectors come first, so an interruption keeps the previous selection, and a rerun continues
    where it stopped. The previous analysis stays current unless its model's vectors are replaced.
    The caller holds the write lock.
    """
    model = select_model(session, requested)
    if model:
        _compute_missing_vectors(session, model, None)
    if model or requested is not None:
        store_model(session.graph, model)


def fill_vision_vectors(session: Session, workers: int | None) -> None:
    """After an ingest, compute the vectors of the works that were stored without the model.

    An unusable thumbnail only logs a warning, since it belongs to a work of another directory.
    """
    if model := read_model(session.graph):
        try:
            _compute_missing_vectors(session, model, workers)
        except ModelError:
            raise
        except VasariError as error:
            logger.warning("The vision layer could not be filled. %s", error)


def fill_patch_tokens(session: Session, model: VisionModel) -> None:
    """Compute the patch tokens of the works that have only a vision vector from `model`.

    The vectors and the analysis stay as they are. After an interruption, a rerun continues.
    """
    if not read_works_without_tokens(session.graph, model):
        return
    with session.lock_for_writing() as graph:

        def write_tokens(features_by_id: Mapping[str, VisionFeatures]) -> None:
            tokens_by_id = {key: features.tokens for key, features in features_by_id.items()}
            write_patch_tokens(graph, model, tokens_by_id)

        logger.info("Some works are not yet prepared for detail search. This happens once.")
        _run_model(session, model, read_works_without_tokens(graph, model), write_tokens, None)


def _compute_missing_vectors(session: Session, model: VisionModel, workers: int | None) -> None:
    graph, stored_model = session.graph, read_model(session.graph)
    replaces_vectors = stored_model is not None and stored_model.digest != model.digest
    write_batch = partial(write_vision_features, graph, invalidate=replaces_vectors)
    _run_model(session, model, read_works_without_vector(graph, model), write_batch, workers)


def _run_model(
    session: Session,
    model: VisionModel,
    file_by_id: Mapping[str, str],
    write_batch: Callable[[Mapping[str, VisionFeatures]], None],
    workers: int | None,
) -> None:
    """Run `model` on the thumbnails of `file_by_id`, and pass the results to `write_batch`."""
    if not file_by_id:
        return
    from vasari.ingest.vision.image_encoder import compute_vision_features

    require_thumbnails(session, pd.DataFrame(file_by_id.items(), columns=["id", "file"]))
    require_vision_space(session, len(file_by_id))
    worker_count = choose_worker_count(model, workers)
    logger.info("Running %s on %s.", model.source, format_count(len(file_by_id), "thumbnail"))
    thumbnails = (session.get_thumbnail_path(work_id).read_bytes() for work_id in file_by_id)
    function = partial(compute_vision_features, model=model)
    failures = []
    with (
        closing(map_in_workers(function, thumbnails, workers=worker_count)) as results,
        create_progress_bar("Embedding", len(file_by_id), "images") as progress,
    ):
        for batch in batched(
            zip(file_by_id, results, strict=True), _WRITE_BATCH_SIZE, strict=False
        ):
            failures += [pair for pair in batch if isinstance(pair[1], ImageError)]
            write_batch({key: value for key, value in batch if not isinstance(value, ImageError)})
            progress.update(len(batch))
    if failures:
        work_id, error = failures[0]
        raise VasariError(
            f"The model failed on {format_count(len(failures), 'thumbnail')}. That of "
            f"{file_by_id[work_id]} {error}. Delete {session.get_thumbnail_path(work_id)}, and run "
            "`ingest(FOLDER)` to make it again. The other vectors are stored."
        )
