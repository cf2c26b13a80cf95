"""The size of an image as a GIF, computed without encoding a file."""

from typing import Any

import cv2
import numpy as np
from numba import njit, uint64
from numpy.typing import NDArray

from vasari.ingest.compression.lzw import compute_lzw_sizes
from vasari.ingest.compression.octree import (
    build_pruned_octree,
    compute_colour_cells,
    compute_srgb_cells,
)
from vasari.ingest.compression.pixel_formats import Image, IndexedImage, to_pixels, to_planes
from vasari.records.arrays import PixelArray

_HEADER_BYTES = 64
_SAMPLE_SIZE = 1500


def compute_gif_size(image: Image) -> float:
    """Return the bytes of `image` as an undithered GIF, averaged over 0° and 90° clockwise."""
    symbols, palette_bits = assign_palette_symbols(image)
    rotated = np.asarray(cv2.rotate(symbols, cv2.ROTATE_90_CLOCKWISE), np.uint8)
    lzw_bytes = sum(compute_lzw_sizes(symbols.ravel(), rotated.ravel(), max(2, palette_bits))) / 2
    return lzw_bytes * 255 / 254 + 3 * 2**palette_bits + _HEADER_BYTES


def assign_palette_symbols(image: Image) -> tuple[PixelArray, int]:
    """Assign a palette index to each pixel of `image`.

    An image of up to 256 colours keeps them all. With more, each pixel takes the index of its
    octree node. The palette's colours do not affect the file size, so they are not computed.

    Returns
    -------
    symbols : ndarray of uint8, shape (rows, cols)
    palette_bits : int
        The fewest bits, at least 1, that can index the colours. Every symbol fits in them.
    """
    if isinstance(image, IndexedImage):
        return _assign_level_symbols(image.indices)
    if len(image) == 1:
        return _assign_level_symbols(to_pixels(image)[0])
    if image.dtype == np.float32 and _sample_colour_count(image) > 256:
        cells = compute_srgb_cells(to_planes(image))
    else:
        pixels = to_pixels(image)
        symbols, colour_count = _enumerate_colours(*pixels.reshape(3, -1))
        if colour_count <= 256:
            return symbols.reshape(image.shape[1:]), _count_palette_bits(colour_count)
        cells = compute_colour_cells(pixels)
    tree = build_pruned_octree(cells, 256)
    symbols = tree.label_cells(cells, tree.compute_palette_indices())
    return symbols.reshape(image.shape[1:]), _count_palette_bits(np.count_nonzero(tree.has_pixels))


def _sample_colour_count(image: NDArray[Any]) -> int:
    """Count the 8-bit colours, up to 257, of about `_SAMPLE_SIZE` pixels of the RGB `image`."""
    channels = image.reshape(3, -1)
    sample = channels[:, :: 1 + channels.shape[1] // _SAMPLE_SIZE]
    return _enumerate_colours(*to_pixels(sample))[1]


def _assign_level_symbols(levels: PixelArray) -> tuple[PixelArray, int]:
    """Assign symbols to one channel. Renumbering does not change the size, so it is avoided."""
    sample_bits = _count_palette_bits(np.count_nonzero(_mark_used_levels(levels.ravel(), 31)))
    if sample_bits == 8 or levels.max() < 2**sample_bits:
        return levels, sample_bits
    is_used = _mark_used_levels(levels.ravel(), 1)
    symbols = cv2.LUT(levels, (np.cumsum(is_used) - is_used).astype(np.uint8))
    return np.asarray(symbols, np.uint8), _count_palette_bits(np.count_nonzero(is_used))


def _count_palette_bits(colour_count: int | np.integer) -> int:
    return max(1, int(colour_count - 1).bit_length())


@njit(cache=True)
def _mark_used_levels(values: PixelArray, stride: int) -> PixelArray:
    """Return 1 for each of the 256 levels that occurs in `values[::stride]`, and otherwise 0."""
    is_used = np.zeros(256, np.uint8)
    for i in range(uint64(0), uint64(values.size), uint64(stride)):
        is_used[values[i]] = 1
    return is_used


@njit(cache=True)
def _enumerate_colours(
    red: PixelArray, green: PixelArray, blue: PixelArray
) -> tuple[PixelArray, int]:
    """Index colours in order of first appearance. Stop at the 257th, leaving symbols incomplete."""
    symbols = np.empty(red.size, np.uint8)
    slot_keys = np.full(4096, -1, np.int32)  # a hash table with linear probing
    slot_symbols = np.empty(4096, np.uint8)
    colour_count = 0
    for i in range(red.size):
        key = np.int64(red[i]) << 16 | np.int64(green[i]) << 8 | np.int64(blue[i])
        slot = uint64(key * 2654435761 >> 20 & 4095)
        while slot_keys[slot] != key:
            if slot_keys[slot] >= 0:
                slot = uint64((slot + uint64(1)) & uint64(4095))
            elif colour_count == 256:
                return symbols, 257
            else:
                slot_keys[slot], slot_symbols[slot] = key, colour_count
                colour_count += 1
        symbols[i] = slot_symbols[slot]
    return symbols, colour_count
