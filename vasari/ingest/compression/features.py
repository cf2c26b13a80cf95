"""Computation of the compression features of one image."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import cv2
import numpy as np

from vasari.ingest.compression.canvas import Canvas
from vasari.ingest.compression.definitions import (
    IDENTITY_TRANSFORM,
    Feature,
    get_ensemble_features,
)
from vasari.ingest.compression.fourier import compute_spectrum
from vasari.ingest.compression.gif import compute_gif_size
from vasari.ingest.compression.jpeg import compute_jpeg_size
from vasari.ingest.compression.pixel_formats import Image, to_planes
from vasari.ingest.compression.png import compute_png_size
from vasari.ingest.compression.statistics import compute_statistic_group
from vasari.ingest.compression.transforms import FULL_SIZE_TRANSFORMS, REDUCED_SIZE_TRANSFORMS
from vasari.records.arrays import FloatArray, PixelArray

_JPEG_QUALITY = {"jpeg0": 92, "jpeg100": 100}  # in ImageMagick, quality 0 selects the default
_SPECTRUM_MEASURES = ("magnitude", "phase")
_FEATURE_COUNT_BY_IMAGE = Counter(
    (feature.transform, feature.scale) for feature in get_ensemble_features()
)


def compute_compression_features(rgb: PixelArray, *, ensemble: str = "full") -> FloatArray:
    """Compute the compression features of an image, on one thread.

    Parameters
    ----------
    rgb : ndarray of uint8, shape (rows, cols, 3)
        Upright sRGB, red first, of any size.
    ensemble : {"full", "quick"}
        The set of features to compute.

    Returns
    -------
    ndarray of shape (features,)
        Finite values, in the order of `get_feature_names(ensemble)`.
    """
    features = get_ensemble_features(ensemble)
    with _disable_opencv_threads():
        evaluator = FeatureEvaluator(rgb)
        return np.array([evaluator.compute_value(feature) for feature in features])


class FeatureEvaluator:
    """Compute the features of one image on demand, caching the intermediates that they share.

    Parameters
    ----------
    rgb : ndarray of uint8, shape (rows, cols, 3)
        Upright sRGB, red first, of any size.
    """

    def __init__(self, rgb: PixelArray) -> None:
        self._full_canvas = Canvas.from_rgb(rgb)
        self._canvases: dict[float, Canvas] = {1: self._full_canvas}
        self._baseline_sizes: dict[tuple[str, float], float] = {}
        self._shared_images: dict[tuple[str, float], Image] = {}
        self._spectra: dict[str, dict[str, PixelArray]] = {}
        self._statistics: dict[str, float] = {}

    def compute_value(self, feature: Feature) -> float:
        """Compute the value of `feature`.

        The size of a transformed image is divided by that of the untransformed image in the same
        format and at the same scale. The size of the untransformed image, or of a spectrum, is
        divided by that of the full-size image as raw 16-bit RGB.
        """
        if feature.measure == "statistic":
            if feature.name not in self._statistics:
                self._statistics |= compute_statistic_group(self._full_canvas, feature.name)
            return self._statistics[feature.name]
        raw_size = 2 * self._full_canvas.planes.size
        if feature.measure in _SPECTRUM_MEASURES:
            return compute_gif_size(self.render_image(feature)) / raw_size
        key = feature.measure, feature.scale
        if key not in self._baseline_sizes:
            baseline = feature._replace(transform=IDENTITY_TRANSFORM)
            self._baseline_sizes[key] = self._compute_file_size(baseline)
        if feature.transform == IDENTITY_TRANSFORM:
            return self._baseline_sizes[key] / raw_size
        return self._compute_file_size(feature) / self._baseline_sizes[key]

    def render_image(self, feature: Feature) -> Image:
        """Return the image whose compressed size `feature` measures."""
        image = self._apply_transform(feature.transform, feature.scale)
        if feature.measure not in _SPECTRUM_MEASURES:
            return image
        if feature.transform not in self._spectra:
            self._spectra[feature.transform] = compute_spectrum(to_planes(image))
        return self._spectra[feature.transform][feature.measure]

    def _apply_transform(self, name: str, scale: float) -> Image:
        if (name, scale) in self._shared_images:
            return self._shared_images[name, scale]
        transforms = FULL_SIZE_TRANSFORMS if scale == 1 else REDUCED_SIZE_TRANSFORMS
        image = transforms[name](self._get_canvas(scale))
        if _FEATURE_COUNT_BY_IMAGE[name, scale] > 1:
            self._shared_images[name, scale] = image
        return image

    def _get_canvas(self, scale: float) -> Canvas:
        if scale not in self._canvases:
            self._canvases[scale] = self._full_canvas.make_scaled_copy(scale)
        return self._canvases[scale]

    def _compute_file_size(self, feature: Feature) -> float:
        if feature.measure in _JPEG_QUALITY:
            pixels = self._get_canvas(feature.scale).pixels
            return compute_jpeg_size(pixels, _JPEG_QUALITY[feature.measure])
        image = self.render_image(feature)
        if feature.measure == "gif":
            return compute_gif_size(image)
        return compute_png_size(to_planes(image))


@contextmanager
def _disable_opencv_threads() -> Iterator[None]:
    """Limit OpenCV to one thread: at the canvas size, threading overhead exceeds the gain."""
    thread_count = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        yield
    finally:
        cv2.setNumThreads(thread_count)
