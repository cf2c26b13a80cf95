"""Low-frequency descriptors of a fingerprint's greyscale image, under a fixed set of views.

A view is a crop, rotation or mirror image that another reproduction might show. Its descriptor is
its lowest spatial frequencies, scaled to about equal weight, so that tone and colour matter little.
"""

from functools import cache
from itertools import product

import numpy as np

from vasari.records.arrays import FloatArray, IntArray, PixelArray
from vasari.records.fingerprints import GREY_SIDE

_FREQUENCY_COUNT = 10
_TAPER_FRACTION = 0.1  # of a view's side
_WORK_BATCH_SIZE = 48  # small enough for the products to stay in the CPU cache

# Fractions cropped from the two ends of one axis.
_SMALL_CROPS = ((0, 0), (0.06, 0.06), (0.1, 0), (0, 0.1))
_LARGE_CROPS = ((0.12, 0.12), (0.2, 0), (0, 0.2))
# Fractions cropped from both ends, as (horizontal, vertical): a frame of uniform width around a
# square or an oblong painting.
_FRAME_CROPS = ((0.03, 0.03), (0.09, 0.09), (0.15, 0.15), (0.19, 0.19), (0.12, 0.08), (0.17, 0.13))


def _build_views() -> FloatArray:
    """Build the affine transforms of all crops, mirror images and quarter turns."""
    frames = sorted({*_FRAME_CROPS, *((y, x) for x, y in _FRAME_CROPS)})
    margins = [
        *product(_SMALL_CROPS, _SMALL_CROPS),
        *product(_LARGE_CROPS, [(0, 0), *_LARGE_CROPS]),
        *product([(0, 0)], _LARGE_CROPS),
        *(((x, x), (y, y)) for x, y in frames),
    ]
    crops = [
        [[1 - left - right, 0, left - right], [0, 1 - top - bottom, top - bottom]]
        for (left, right), (top, bottom) in margins
    ]
    signs = list(product((1, -1), repeat=2))
    flips = [[[x, 0, 0], [0, y, 0]] for x, y in signs[1:]]
    transposes = [[[0, x, 0], [y, 0, 0]] for x, y in signs]
    return np.array([*crops, *flips, *transposes], np.float32)


VIEWS = _build_views()
"""Affine transforms from a view to its image, of shape (views, 2, 3). The first is the identity.

In both coordinate systems, x and y run from -1 to 1.
"""


def compute_descriptors(grey: PixelArray, views: FloatArray) -> FloatArray:
    """Compute the descriptor of each image under each view.

    Parameters
    ----------
    grey : ndarray of shape (works, GREY_SIDE, GREY_SIDE)
        Greyscale images of the fingerprints.
    views : ndarray of shape (views, 2, 3)
        A selection of `VIEWS`.

    Returns
    -------
    float32 ndarray of shape (works, views, features)
        Unit vectors, or zeros for a constant image.
    """
    # Image spectra decay as 1/frequency. Purely horizontal or vertical terms get half weight,
    # because horizons, stripes and frames are common.
    rows, cols = np.indices((_FREQUENCY_COUNT, _FREQUENCY_COUNT)).reshape(2, -1)
    frequency = np.hypot(rows, cols)
    weights = (frequency * np.where(rows * cols, 1, 0.5)).astype(np.float32)
    passband = np.flatnonzero((frequency > 0) & (frequency < _FREQUENCY_COUNT))
    transform = _SpectrumTransform(views, rows[passband], cols[passband])
    descriptors = np.empty((len(grey), len(views), len(passband)), np.float32)
    for start in range(0, len(grey), _WORK_BATCH_SIZE):
        vectors = transform.compute_spectra(grey[start : start + _WORK_BATCH_SIZE])
        vectors *= weights[passband, None]
        vectors /= np.sqrt(np.sqrt(np.abs(vectors) + 1e-6))  # so that no single term dominates
        vectors /= np.sqrt(np.einsum("vfw,vfw->vw", vectors, vectors))[:, None] + 1e-9
        descriptors[start : start + _WORK_BATCH_SIZE] = vectors.transpose(2, 0, 1)
    return descriptors


class _SpectrumTransform:
    """The cosine transform under each of `views`, at the frequencies (`rows`, `cols`).

    Views share their vertical intervals, so each distinct one is transformed once.
    """

    def __init__(self, views: FloatArray, rows: IntArray, cols: IntArray) -> None:
        intervals = np.stack([views[..., 0] + views[..., 1], views[..., 2]], axis=-1)
        y_intervals, self._y_indices = np.unique(intervals[:, 1], axis=0, return_inverse=True)
        self._y_bases = np.vstack([_build_cosine_basis(*interval) for interval in y_intervals])
        self._x_bases = [_build_cosine_basis(*interval) for interval in intervals[:, 0]]
        # A spectrum has the axes (y, x) of the image, which a quarter turn swaps.
        is_upright = views[:, 0, :1] != 0
        self._terms = np.where(is_upright, rows, cols) * _FREQUENCY_COUNT
        self._terms += np.where(is_upright, cols, rows)

    def compute_spectra(self, grey: PixelArray) -> FloatArray:
        """Transform `grey` to shape (views, frequencies, works). Works last makes long rows."""
        images = grey.astype(np.float32)
        images -= images.mean(axis=(1, 2), keepdims=True)
        columns = self._y_bases @ images.transpose(1, 2, 0).reshape(GREY_SIDE, -1)
        columns = columns.reshape(-1, _FREQUENCY_COUNT, GREY_SIDE, len(grey))
        spectra = np.empty((*self._terms.shape, len(grey)), np.float32)
        for index, (x_basis, y_index) in enumerate(
            zip(self._x_bases, self._y_indices, strict=True)
        ):
            spectra[index] = (x_basis @ columns[y_index]).reshape(-1, len(grey))[self._terms[index]]
        return spectra


@cache
def _build_cosine_basis(scale: float, shift: float) -> FloatArray:
    """Build the cosine basis for the interval ``shift ± scale`` of one axis.

    It is tapered at the ends, where crops and frames differ most.
    """
    position = ((np.arange(GREY_SIDE) + 0.5) / GREY_SIDE * 2 - 1 - shift) / scale
    taper = np.sin(np.pi / 2 * np.clip((1 - np.abs(position)) / (2 * _TAPER_FRACTION), 0, 1)) ** 2
    basis = np.cos(np.pi * np.arange(_FREQUENCY_COUNT)[:, None] * (position + 1) / 2) * taper
    basis[1:] -= basis[1:].sum(axis=1, keepdims=True) * taper / taper.sum()
    return basis.astype(np.float32)
