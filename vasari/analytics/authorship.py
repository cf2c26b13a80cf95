"""Operations on the assignment of works to artists."""

import numpy as np
from scipy import sparse

from vasari.records.arrays import BoolArray, IntArray


def build_authorship_matrix(artist_indices: IntArray) -> sparse.csr_array:
    """Build the incidence matrix of artists and works.

    Parameters
    ----------
    artist_indices : ndarray of shape (works, max_artists)
        The artists of each work, padded with -1.

    Returns
    -------
    csr_array of shape (artists, works)
        1 where the artist made the work.
    """
    work_indices, slots = np.nonzero(artist_indices >= 0)
    ones = np.ones(len(work_indices), dtype=np.float32)
    shape = artist_indices.max(initial=-1) + 1, len(artist_indices)
    coordinates = artist_indices[work_indices, slots], work_indices
    return sparse.csr_array((ones, coordinates), shape=shape)


def has_shared_artist(artist_indices: IntArray, first: IntArray, second: IntArray) -> BoolArray:
    """Test whether the works ``first[i]`` and ``second[i]`` have an artist in common.

    `artist_indices` has shape (works, max_artists) and is padded with -1.
    """
    first_artists = artist_indices[first][:, :, None]
    second_artists = artist_indices[second][:, None]
    return np.any((first_artists == second_artists) & (first_artists >= 0), axis=(1, 2))
