"""The identification model of an analysis, which is fitted on first use and then cached."""

import logging
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from vasari.analytics.identification.estimator import Calibration, References, fit_calibration
from vasari.analytics.identification.whitening import MAX_BASIS_WORKS, PrincipalBasis
from vasari.analytics.timeline import encode_artists
from vasari.graph.batching import split_into_batches
from vasari.graph.lookup import read_style_members
from vasari.graph.vision import read_vision_vectors
from vasari.records.arrays import FloatArray, IntArray
from vasari.records.vision import VisionModel
from vasari.session.cache import NamedArrays
from vasari.session.stored_analysis import StoredAnalysis

_CACHE_KEY = "identification-1"  # The number changes with the estimator.
_WORK_BATCH_SIZE = 4000

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class FittedModel:
    """The estimator's inputs. Work indices are those of `StoredAnalysis`.

    Attributes
    ----------
    basis, references, calibration
        The references are the works that are neither excluded nor second reproductions.
    coordinates : ndarray of shape (works, axes + 1)
        Those of every work, in `basis`.
    work_indices : ndarray of shape (references,)
        The work index of each reference.
    reference_indices : ndarray of shape (works,)
        The reference that shows each work's painting, or -1.
    artist_ids, styles : list of str
        What the references' artist and style indices stand for.
    """

    basis: PrincipalBasis
    references: References
    calibration: Calibration
    coordinates: FloatArray
    work_indices: IntArray
    reference_indices: IntArray
    artist_ids: list[str]
    styles: list[str]

    @classmethod
    def load(cls, analysis: StoredAnalysis, model: VisionModel) -> Self:
        """Load the model of `analysis`, whose vision vectors are from `model`, or fit it."""
        arrays = analysis.cache.get_or_compute(_CACHE_KEY, lambda: _fit_arrays(analysis, model))
        work_indices = arrays["work_indices"]
        # A style can be edited without a new analysis, so styles are never cached.
        members, work_ids = read_style_members(analysis.graph), pd.Index(analysis.ids)
        style_indices = np.full(len(work_ids), -1)
        for style_index, member_ids in enumerate(members.values()):
            style_indices[work_ids.get_indexer(member_ids)] = style_index
        return cls(
            basis=PrincipalBasis(arrays["mean"], arrays["axes"]),
            references=References(
                arrays["coordinates"][work_indices],
                arrays["artist_indices"],
                arrays["years"],
                style_indices[work_indices],
            ),
            calibration=Calibration(
                arrays["whitenings"], arrays["logit_weights"], float(arrays["tail_probability"])
            ),
            coordinates=arrays["coordinates"],
            work_indices=work_indices,
            reference_indices=arrays["reference_indices"],
            artist_ids=arrays["artist_ids"].tolist(),
            styles=list(members),
        )

    def compute_similarities(self, coordinates: FloatArray) -> FloatArray:
        """Compute the dot product of one row of `coordinates` with those of every work."""
        query = coordinates[:-1].astype(np.float32)
        batches = np.array_split(self.coordinates, len(self.coordinates) // _WORK_BATCH_SIZE + 1)
        return np.concatenate([batch[:, :-1].astype(np.float32) @ query for batch in batches])


def _fit_arrays(analysis: StoredAnalysis, model: VisionModel) -> NamedArrays:
    """Fit the model, and return the arrays of its cache entry."""
    graph, works = analysis.graph, analysis.works
    counted = works[works["counted"]]
    logger.info("Calibrating on %s works, once for this analysis.", f"{len(counted):,}")
    sample_ids = counted["id"].tolist()[:: len(counted) // MAX_BASIS_WORKS + 1]
    basis = PrincipalBasis.fit(read_vision_vectors(graph, model, sample_ids))
    coordinates = np.vstack(
        [
            basis.reduce_vectors(read_vision_vectors(graph, model, batch))
            for batch in split_into_batches(analysis.ids, _WORK_BATCH_SIZE)
        ]
    )
    work_indices = np.flatnonzero(works["counted"])
    references = References(
        coordinates[work_indices],
        encode_artists(counted["artists"].tolist()),
        counted["year"].where(counted["scored"]).to_numpy(float, na_value=np.nan),
        np.full(len(counted), -1),
    )
    calibration = fit_calibration(references)
    painting_ids = works["duplicate_of"].where(works["duplicate_of"].notna(), works["id"])
    return {
        "mean": basis.mean,
        "axes": basis.axes,
        "coordinates": coordinates,
        "work_indices": work_indices,
        "reference_indices": pd.Index(counted["id"]).get_indexer(painting_ids),
        "artist_indices": references.artist_indices,
        "artist_ids": np.array(counted["artists"].explode().dropna().unique(), dtype=str),
        "years": references.years,
        "whitenings": calibration.whitenings,
        "logit_weights": calibration.logit_weights,
        "tail_probability": np.asarray(calibration.tail_probability),
    }
