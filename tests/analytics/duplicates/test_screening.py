import numpy as np

from tests.analytics.duplicates.test_detection import FINGERPRINTS, TRANSFORMS, make_variant
from vasari.analytics.duplicates import detection
from vasari.analytics.duplicates.descriptors import VIEWS
from vasari.analytics.duplicates.screening import screen_pairs
from vasari.records.fingerprints import FINGERPRINT_DTYPE


def test_screening_keeps_every_pair_that_alignment_accepts(monkeypatch):
    variants = [make_variant(transform, index) for index, transform in enumerate(TRANSFORMS)]
    expected = detection.find_duplicates(FINGERPRINTS + variants)
    monkeypatch.setattr(detection, "_MAX_UNSCREENED_PAIRS", 0)
    assert len(expected) == len(TRANSFORMS)
    assert detection.find_duplicates(FINGERPRINTS + variants).equals(expected)


def test_screen_pairs_aligns_shifted_image_and_rejects_other_and_blank_ones():
    first, other = np.frombuffer(b"".join(FINGERPRINTS[:2]), FINGERPRINT_DTYPE)["grey"]
    second = np.array([np.roll(first, (2, -3), (0, 1)), other, np.zeros_like(first)])
    is_plausible = screen_pairs(np.array([first] * 3), second, VIEWS[[0, 0, 0]], np.zeros(3))
    assert is_plausible.tolist() == [True, False, False]
