import cv2
import numpy as np
import pytest

from vasari.analytics.duplicates import candidates
from vasari.analytics.duplicates.descriptors import VIEWS, compute_descriptors


def test_find_candidates_with_inverted_index_matches_exhaustive_search(monkeypatch):
    rng = np.random.default_rng(0)
    coarse = rng.integers(0, 255, (600, 12, 12), np.uint8)
    coarse[300:] = (coarse[:300] + rng.normal(0, 25, (300, 12, 12))).clip(0, 255)
    grey = np.array([cv2.resize(image, (64, 64)) for image in coarse])
    descriptors = compute_descriptors(grey, VIEWS)
    similarity = (descriptors @ descriptors[:, 0].T).max(axis=1) - 2 * np.eye(600)

    monkeypatch.setattr(candidates, "_MAX_EXHAUSTIVE_WORKS", 0)
    monkeypatch.setattr(candidates, "_WORKS_PER_CELL", 10)
    table = candidates.find_candidates(grey, np.arange(600), np.arange(600))
    nearest = table.groupby("query_index").first()
    assert nearest.match_index.tolist() == similarity.argmax(axis=1).tolist()
    assert nearest.similarity.to_numpy() == pytest.approx(similarity.max(axis=1), abs=1e-5)
