"""The search for the stored work that an outside picture reproduces."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from vasari.analytics.duplicates.alignment import MIN_MATCH_SCORE
from vasari.analytics.duplicates.candidates import MAX_CANDIDATES, MIN_SIMILARITY
from vasari.analytics.duplicates.descriptors import VIEWS, compute_descriptors
from vasari.analytics.duplicates.detection import compute_pair_score
from vasari.analytics.duplicates.rectification import KeypointImage, rectify_photograph
from vasari.graph.batching import split_into_batches
from vasari.graph.fingerprints import read_fingerprint_batch
from vasari.ingest.images.fingerprint import compute_fingerprint
from vasari.records.arrays import FloatArray
from vasari.records.fingerprints import FINGERPRINT_DTYPE
from vasari.session.cache import NamedArrays
from vasari.session.session import Session
from vasari.session.stored_analysis import StoredAnalysis

_MAX_FINGERPRINT_CANDIDATES = 20
_MAX_KEYPOINT_CANDIDATES = 4
_PHOTOGRAPH_SIDE, _STORED_SIDE = 480, 320  # pixels; a photograph may also show a wall
_WORK_BATCH_SIZE = 2000


class SamePaintingFinder:
    """Finds stored works by the evidence of duplicate detection: aligned detail and colours."""

    def __init__(self, session: Session, analysis: StoredAnalysis) -> None:
        self._session, self._analysis = session, analysis

    def find_work_index(
        self, fingerprint: bytes, thumbnail: bytes, similarities: FloatArray
    ) -> int | None:
        """Return the index of the work that shows the same painting as a picture, or None.

        Parameters
        ----------
        fingerprint, thumbnail
            Those of the picture.
        similarities : ndarray of shape (works,)
            Any measure of the picture's similarity to each work. It only suggests candidates.
        """
        nearest = np.argsort(-similarities, kind="stable")[:_MAX_FINGERPRINT_CANDIDATES].tolist()
        indices = list(dict.fromkeys([*self._search_descriptors(fingerprint), *nearest]))
        work_ids = [self._analysis.ids[index] for index in indices]
        stored = read_fingerprint_batch(self._analysis.graph, work_ids)
        scores = [compute_pair_score(fingerprint, candidate) for candidate in stored]
        if max(scores) >= MIN_MATCH_SCORE:
            return indices[int(np.argmax(scores))]
        return next(self._iter_rectified_matches(thumbnail, nearest), None)

    def _search_descriptors(self, fingerprint: bytes) -> list[int]:
        """List the works nearest to some view of `fingerprint`, such as a rotated or grey copy."""
        [views] = compute_descriptors(np.frombuffer(fingerprint, FINGERPRINT_DTYPE)["grey"], VIEWS)
        similarities = (self._descriptors @ views.T).max(axis=1)
        nearest = np.argsort(-similarities, kind="stable")[:MAX_CANDIDATES]
        return nearest[similarities[nearest] >= MIN_SIMILARITY].tolist()

    def _iter_rectified_matches(self, thumbnail: bytes, nearest: list[int]) -> Iterator[int]:
        """Yield those of the `nearest` works that match once perspective is removed."""
        photograph = _load_keypoint_image(BytesIO(thumbnail), _PHOTOGRAPH_SIDE)
        for index in nearest[:_MAX_KEYPOINT_CANDIDATES]:
            stored = None
            with suppress(OSError):  # Thumbnails may be deleted at any time.
                path = self._session.get_thumbnail_path(self._analysis.ids[index])
                stored = _load_keypoint_image(path, _STORED_SIDE)
            pair = rectify_photograph(photograph, stored) if stored else None
            if pair and compute_pair_score(*map(compute_fingerprint, pair)) >= MIN_MATCH_SCORE:
                yield index

    @cached_property
    def _descriptors(self) -> FloatArray:
        """The descriptor of the whole image of each work."""

        def compute_arrays() -> NamedArrays:
            descriptors = []
            for batch in split_into_batches(self._analysis.ids, _WORK_BATCH_SIZE):
                content = b"".join(read_fingerprint_batch(self._analysis.graph, batch))
                grey = np.frombuffer(content, FINGERPRINT_DTYPE)["grey"]
                descriptors.append(compute_descriptors(grey, VIEWS[:1])[:, 0])
            return {"descriptors": np.vstack(descriptors)}

        arrays = self._analysis.cache.get_or_compute("fingerprint-descriptors", compute_arrays)
        return arrays["descriptors"]


def _load_keypoint_image(source: Path | BytesIO, max_side: int) -> KeypointImage:
    with Image.open(source) as image:
        image.thumbnail((max_side, max_side))
        return KeypointImage.from_pixels(np.asarray(image.convert("RGB")))
