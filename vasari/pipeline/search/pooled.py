"""Comparison of each work's pooled vector, which describes its subject, with a phrase or a detail.

A warm search maps one cached matrix, and loads the text encoder only for a phrase that is new.
"""

import hashlib
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from vasari.graph.batching import split_into_batches
from vasari.graph.vision import read_vision_vectors
from vasari.records.arrays import FloatArray
from vasari.records.vision import VisionModel
from vasari.session.cache import NamedArrays
from vasari.session.stored_analysis import StoredAnalysis

if TYPE_CHECKING:
    from vasari.ingest.vision.text_encoder import TextEncoder

# Some pictures are near every phrase, because they look like a painting. Subtracting most of that
# direction from the query leaves its subject.
_NEUTRAL_TEXT = "painting"
_NEUTRAL_WEIGHT = 0.7
_BATCH_SIZE = 2000


def score_against_text(analysis: StoredAnalysis, model: VisionModel, text: str) -> FloatArray:
    """Score each work of `analysis` against `text`, in standard deviations above the mean work.

    Raises
    ------
    ModelError
        If `model` has no text encoder, or its files are unavailable.
    """

    @cache
    def load_encoder() -> TextEncoder:
        from vasari.ingest.vision.text_encoder import TextEncoder

        return TextEncoder(model)

    def get_text_vector(phrase: str) -> FloatArray:
        def encode_phrase() -> NamedArrays:
            return {"vector": _normalize_rows(load_encoder().encode_texts([phrase]))[0]}

        digest = hashlib.sha256(phrase.encode()).hexdigest()[:24]
        return analysis.cache.get_or_compute(f"text-{digest}", encode_phrase)["vector"]

    query = get_text_vector(" ".join(text.encode(errors="replace").decode().lower().split()))
    query = query - _NEUTRAL_WEIGHT * get_text_vector(_NEUTRAL_TEXT)
    return _standardize_scores(_load_pooled_vectors(analysis, model) @ query)


def score_against_pooled(
    analysis: StoredAnalysis, model: VisionModel, pooled: FloatArray
) -> FloatArray:
    """Score each work by its cosine with `pooled`, both centred, and standardize the scores."""
    vectors = _load_pooled_vectors(analysis, model)
    mean = vectors.mean(axis=0)
    query = _normalize_rows(pooled[None])[0] - mean
    centred_norms = np.sqrt((1 - 2 * (vectors @ mean) + mean @ mean).clip(1e-6))
    return _standardize_scores((vectors @ query - mean @ query) / centred_norms)


def _load_pooled_vectors(analysis: StoredAnalysis, model: VisionModel) -> FloatArray:
    def compute_batches() -> Iterator[FloatArray]:
        from vasari.ingest.vision.checkpoint import Checkpoint
        from vasari.ingest.vision.model_files import locate_model
        from vasari.ingest.vision.pooling import project_pooled

        checkpoint = Checkpoint(locate_model(model))
        for ids in split_into_batches(analysis.ids, _BATCH_SIZE):
            pooled = read_vision_vectors(analysis.graph, model, ids)[:, : model.width]
            yield _normalize_rows(project_pooled(pooled.astype(np.float32), checkpoint))

    return analysis.cache.map_or_compute("pooled", len(analysis.ids), compute_batches)


def _normalize_rows(vectors: FloatArray) -> FloatArray:
    return np.nan_to_num(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9))


def _standardize_scores(scores: FloatArray) -> FloatArray:
    return (scores.astype(float) - scores.mean()) / (scores.std() + 1e-9)
