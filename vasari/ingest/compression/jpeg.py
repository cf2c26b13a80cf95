"""The size of an image as a JPEG."""

import cv2

from vasari.records.arrays import PixelArray


def compute_jpeg_size(pixels: PixelArray, quality: int) -> float:
    """Return the bytes of `pixels` as a JPEG of `quality`, averaged over 0° and 90° clockwise.

    The encoding is baseline, with 4:2:0 subsampling and the standard Huffman tables.
    """
    options = [
        *(cv2.IMWRITE_JPEG_QUALITY, quality),
        *(cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_420),
    ]
    upright = cv2.merge(list(pixels[::-1]))
    rotated = cv2.rotate(upright, cv2.ROTATE_90_CLOCKWISE)
    return sum(cv2.imencode(".jpg", bgr, options)[1].size for bgr in (upright, rotated)) / 2
