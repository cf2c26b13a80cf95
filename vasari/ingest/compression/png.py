"""The size of an image as a PNG."""

import cv2
import deflate
import numpy as np
from numba import njit, uint64

from vasari.ingest.compression.pixel_formats import Planes, to_uint16
from vasari.records.arrays import PixelArray

_HEADER_BYTES = 220
_BAND_BYTES = 3000  # five rows of residuals of this length fit in the L1 cache


def compute_png_size(planes: Planes) -> float:
    """Return the bytes of `planes` as a PNG, averaged over 0° and 90° clockwise.

    As in the paper's program, values are truncated to 8 bits without sRGB encoding, so colour
    images stay linear.
    """
    upright = cv2.merge(list((to_uint16(planes) // 257).astype(np.uint8)))
    sizes = [
        compute_deflated_size(filter_scanlines(pixels.reshape(len(pixels), -1), len(planes)))
        for pixels in (upright, cv2.rotate(upright, cv2.ROTATE_90_CLOCKWISE))
    ]
    return sum(sizes) / 2 + _HEADER_BYTES


def compute_deflated_size(scanlines: PixelArray) -> int:
    """Return the bytes of `scanlines` compressed by libdeflate at level 1.

    ISA-L is faster, but its output depends on the address of its working memory.
    """
    return len(deflate.zlib_compress(scanlines.data, 1))


def filter_scanlines(scanlines: PixelArray, channel_count: int) -> PixelArray:
    """Apply to each scanline the PNG filter with the smallest sum of absolute residuals.

    Parameters
    ----------
    scanlines : ndarray of uint8, shape (rows, cols * channel_count)
    channel_count : int
        The number of interleaved channels.

    Returns
    -------
    ndarray of uint8, shape (rows, 1 + cols * channel_count)
        Each row holds the filter type, from 0 to 4, and then the residuals.
    """
    padded = cv2.copyMakeBorder(scanlines, 1, 0, channel_count, 0, cv2.BORDER_CONSTANT)
    return _apply_best_filters(np.asarray(padded, np.uint8).ravel(), padded.shape[1], channel_count)


@njit(cache=True)
def _apply_best_filters(padded: PixelArray, row_stride: int, channel_count: int) -> PixelArray:
    """Filter flattened scanlines that have a row of zeros above and a pixel of zeros to the left.

    Residuals are computed in bands of rows, so that the loops are long enough to vectorise well.
    """
    length = row_stride - channel_count
    out = np.empty((padded.size // row_stride - 1, length + 1), np.uint8)
    band_rows = 1 + _BAND_BYTES // row_stride
    residuals = np.empty((5, band_rows * row_stride), np.uint8)
    for top in range(0, len(out), band_rows):
        bottom = min(top + band_rows, len(out))
        band = padded[top * row_stride : (bottom + 1) * row_stride]
        _compute_residuals(band, row_stride, channel_count, residuals)
        for row in range(top, bottom):
            start = uint64((row - top) * row_stride)
            best_filter, min_cost = 0, 2**31
            for filter_type in range(5):
                cost = np.int32(0)
                for i in range(start, start + uint64(length)):
                    # LLVM compiles this form of the signed byte's magnitude to one instruction.
                    biased = np.int32(np.uint8(residuals[filter_type, i] ^ 128))
                    cost = np.int32(cost + abs(np.int32(biased - 128)))
                if cost < min_cost:
                    best_filter, min_cost = filter_type, int(cost)
            out[row, 0] = best_filter
            for i in range(uint64(length)):
                out[row, i + uint64(1)] = residuals[best_filter, start + i]
    return out


@njit(cache=True)
def _compute_residuals(
    band: PixelArray, row_stride: int, channel_count: int, residuals: PixelArray
) -> None:
    """Fill a row of `residuals` per filter type, for all but the first scanline of `band`."""
    current, left = band[row_stride + channel_count :], band[row_stride:]
    above, upper_left = band[channel_count:], band
    for i in range(current.size):
        residuals[0, i] = current[i]
    for i in range(current.size):
        residuals[1, i] = current[i] - left[i]
    for i in range(current.size):
        residuals[2, i] = current[i] - above[i]
    for i in range(current.size):
        residuals[3, i] = current[i] - ((left[i] + above[i]) >> 1)
    for i in range(current.size):
        residuals[4, i] = current[i] - _predict_paeth(left[i], above[i], upper_left[i])


@njit(cache=True)
def _predict_paeth(left: np.uint8, above: np.uint8, upper_left: np.uint8) -> np.uint8:
    """Return the neighbour that is closest to `left + above - upper_left`."""
    low, high = min(left, above), max(left, above)
    threshold = np.int16(3 * np.int16(upper_left) - np.int16(left) - np.int16(above))
    fallback = low if np.int16(high) <= threshold else upper_left
    return high if threshold <= np.int16(low) else fallback
