import numpy as np

from vasari.ingest.compression.oil_paint import apply_oil_paint
from vasari.ingest.compression.pixel_formats import to_grey, to_pixels, to_uint8


def test_oil_paint_selects_last_pixel_of_modal_grey(planes):
    planes = 0.3 + planes / 20
    grey = np.pad(to_uint8(to_grey(planes))[0], 5, "edge")
    pixels = np.pad(to_pixels(planes), ((0, 0), (5, 5), (5, 5)), "edge")
    result = apply_oil_paint(planes)
    for row, col in np.ndindex(planes.shape[1:]):
        window = grey[row : row + 11, col : col + 11]
        mode = 255 - np.bincount(window.ravel(), minlength=256)[::-1].argmax()
        row_offset, col_offset = np.argwhere(window == mode)[-1]
        assert (result[:, row, col] == pixels[:, row + row_offset, col + col_offset]).all()
