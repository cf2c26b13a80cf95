"""The vectors of a custom layer that an image model computes from the thumbnails.

In this module `works` is a table from `read_layer_membership`.
"""

import logging
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from vasari.errors import MissingExtra, UnsupportedModel, VasariError
from vasari.graph.batching import split_into_batches
from vasari.graph.custom_layers import CustomLayer, read_layer_membership, write_vectors
from vasari.graph.layer_replacement import stage_vectors
from vasari.pipeline.thumbnails import require_thumbnails
from vasari.progress import create_progress_bar
from vasari.records.arrays import FloatArray
from vasari.records.vision import DEFAULT_MODEL, DEFAULT_MODEL_REVISION
from vasari.session.extras import has_torch_models
from vasari.session.session import Session
from vasari.text import format_count

if TYPE_CHECKING:
    from vasari.ingest.embeddings.image_model import ImageModel

_EMBEDDING_BATCH_SIZE = 128  # works per transaction

logger = logging.getLogger(__name__)


def load_model(name: str, revision: str | None = None) -> ImageModel:
    """Load the image model `name`, a Hugging Face Hub name or a directory, at `revision`.

    PyTorch runs it if it is installed, since that can use a GPU. Otherwise Vasari does.
    """
    logger.info("Loading %s.", name)
    if name == DEFAULT_MODEL:  # Shares the vision layer's download.
        revision = revision or DEFAULT_MODEL_REVISION
    if has_torch_models():
        from vasari.ingest.embeddings.pretrained import TorchImageModel

        return TorchImageModel(name, revision)
    from vasari.ingest.embeddings.builtin_model import BuiltinImageModel

    try:
        return BuiltinImageModel(name, revision)
    except UnsupportedModel as error:
        raise MissingExtra("learn") from error


def load_layer_model(layer: CustomLayer) -> ImageModel:
    """Load the model that computed the vectors of `layer`, and raise if its weights changed."""
    model = load_model(layer.source or "", layer.revision)
    if not model.matches_probe(np.array(layer.probe_vector)):
        raise VasariError(
            f"{layer.source} has changed since it made the layer {layer.name}. Recompute every "
            f"vector with `layer.add({layer.name!r}, model={layer.source!r})`."
        )
    return model


def fill_from_model(session: Session, layer_name: str, model: ImageModel) -> None:
    """Embed the thumbnails of the works that have no vector in the layer, storing each batch."""
    works = read_layer_membership(session.graph, layer_name)
    for work_ids, vectors in _embed_thumbnails(session, model, works[~works["has_vector"]]):
        write_vectors(session.graph, layer_name, work_ids, vectors)


def stage_from_model(
    session: Session, layer_name: str, model: ImageModel, works: pd.DataFrame
) -> None:
    """Embed the thumbnails of `works`, and stage the vectors to replace those of the layer."""
    for work_ids, vectors in _embed_thumbnails(session, model, works):
        stage_vectors(session.graph, layer_name, work_ids, vectors)


def _embed_thumbnails(
    session: Session, model: ImageModel, works: pd.DataFrame
) -> Iterator[tuple[Sequence[str], FloatArray]]:
    """Yield the ids and the vectors of `works`, in batches."""
    require_thumbnails(session, works)
    if len(works):
        device = "CPU" if model.device == "cpu" else "GPU"
        logger.info("Embedding %s on the %s.", format_count(len(works), "work"), device)
    with create_progress_bar("Embedding", len(works), "images") as progress:
        for work_ids in split_into_batches(works["id"].tolist(), _EMBEDDING_BATCH_SIZE):
            paths = [session.get_thumbnail_path(work_id) for work_id in work_ids]
            yield work_ids, model.embed_images(paths)
            progress.update(len(work_ids))
