"""An image resampled to a standard size, with cached intermediates that transforms share."""

from functools import cached_property
from typing import Self

import numpy as np

from vasari.ingest.compression import lines, pixel_formats
from vasari.ingest.compression.despeckle import despeckle_planes
from vasari.ingest.compression.filters import blur_planes
from vasari.ingest.compression.flood import choose_fill_colour
from vasari.ingest.compression.octree import quantise_colours
from vasari.ingest.compression.pixel_formats import IndexedImage, Planes
from vasari.ingest.compression.resample import LANCZOS, MITCHELL, resize_planes
from vasari.records.arrays import BoolArray, FloatArray, IntArray, PixelArray

STANDARD_PIXEL_COUNT = 160_000
_MIN_SIDE = 40  # limits the aspect ratio to 100:1


class Canvas:
    """A linear RGB image whose derived representations are computed lazily and cached.

    Parameters
    ----------
    planes : ndarray of shape (3, rows, cols)
        Linear RGB in 0-1.
    """

    def __init__(self, planes: Planes) -> None:
        self.planes = planes
        self.rows, self.cols = planes.shape[1:]
        self._despeckled_by_iterations = {0: planes}

    @classmethod
    def from_rgb(cls, rgb: PixelArray) -> Self:
        """Resample `rgb`, sRGB of shape (rows, cols, 3), to about `STANDARD_PIXEL_COUNT` pixels."""
        if rgb.dtype != np.uint8 or rgb.shape[2:] != (3,) or rgb.size == 0:
            raise ValueError(
                f"`rgb` must be a non-empty uint8 RGB array, got {rgb.dtype} of shape {rgb.shape}."
            )
        scale = (STANDARD_PIXEL_COUNT / (rgb.shape[0] * rgb.shape[1])) ** 0.5
        rows, cols = (
            min(max(round(side * scale), _MIN_SIDE), STANDARD_PIXEL_COUNT // _MIN_SIDE)
            for side in rgb.shape[:2]
        )
        planes = pixel_formats.decode_srgb(np.ascontiguousarray(rgb))
        return cls(resize_planes(planes, rows, cols, MITCHELL))

    def make_scaled_copy(self, scale: float) -> Canvas:
        """Return a new canvas with each side multiplied by `scale`."""
        rows, cols = round(self.rows * scale), round(self.cols * scale)
        return Canvas(resize_planes(self.planes, rows, cols, LANCZOS))

    def get_despeckled(self, iterations: int) -> Planes:
        """Return `planes` despeckled `iterations` times, resuming from a cached result."""
        cached = self._despeckled_by_iterations
        if iterations not in cached:
            completed = max(count for count in cached if count < iterations)
            cached[iterations] = despeckle_planes(cached[completed], iterations - completed)
        return cached[iterations]

    @cached_property
    def pixels(self) -> PixelArray:
        """The image as 8-bit sRGB."""
        return pixel_formats.to_pixels(self.planes)

    @cached_property
    def grey(self) -> Planes:
        """The image as one sRGB-encoded grey plane."""
        return pixel_formats.to_grey(self.planes)

    @cached_property
    def lab(self) -> Planes:
        """The image in CIELAB, scaled to 0-1."""
        return pixel_formats.to_lab(self.planes)

    @cached_property
    def five_colours(self) -> IndexedImage:
        """The image quantised to five colours, with the palette in CIELAB."""
        return quantise_colours(self.lab, 5)

    @cached_property
    def blurred(self) -> Planes:
        """The image after a Gaussian blur of radius and standard deviation 10."""
        return blur_planes(self.planes, 10, 10)

    @cached_property
    def gradients(self) -> tuple[IntArray, IntArray]:
        """The horizontal and vertical gradients of the despeckled image."""
        return lines.compute_gradients(self.get_despeckled(2))

    @cached_property
    def edges(self) -> BoolArray:
        """The Canny edge mask of `gradients`."""
        return lines.detect_edges(*self.gradients, 0.4)

    @cached_property
    def hough_votes(self) -> FloatArray:
        """The Hough accumulator of `edges`."""
        return lines.compute_hough_votes(self.edges)

    @cached_property
    def fill_colour(self) -> PixelArray:
        """The colour that the flood transforms paint with."""
        return choose_fill_colour(self.pixels)
