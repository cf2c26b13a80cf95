import cv2
import numpy as np

from tests.ingest.images.samples import make_painting
from vasari.analytics.duplicates.descriptors import VIEWS, compute_descriptors
from vasari.ingest.images.fingerprint import compute_fingerprint
from vasari.records.fingerprints import FINGERPRINT_DTYPE


def test_descriptor_of_view_matches_descriptor_of_warped_image():
    fingerprint = compute_fingerprint(make_painting(0, 240, 300))
    grey = np.frombuffer(fingerprint, FINGERPRINT_DTYPE)["grey"]
    for view, descriptor in zip(VIEWS, compute_descriptors(grey, VIEWS)[0], strict=True):
        matrix = np.c_[view[:, :2], 32 * view[:, 2] + 31.5 * (1 - view[:, :2].sum(axis=1))]
        warped = cv2.warpAffine(
            grey[0], matrix, (64, 64), flags=cv2.WARP_INVERSE_MAP | cv2.INTER_CUBIC
        )
        assert compute_descriptors(warped[None], VIEWS[:1])[0, 0] @ descriptor > 0.98
