import numpy as np

from vasari.analytics.authorship import build_authorship_matrix, has_shared_artist

ARTIST_INDICES = np.array([[0, -1], [1, 0], [2, -1], [-1, -1]])


def test_authorship_matrix_has_one_row_per_artist():
    matrix = build_authorship_matrix(ARTIST_INDICES)
    assert matrix.toarray().tolist() == [[1, 1, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]


def test_has_shared_artist_ignores_padding():
    first, second = np.array([0, 0, 1, 3]), np.array([1, 2, 2, 3])
    assert has_shared_artist(ARTIST_INDICES, first, second).tolist() == [True, False, False, False]
