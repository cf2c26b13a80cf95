import numpy as np

from vasari.ingest.compression.pixel_formats import decode_srgb, to_lab, to_rgb


def test_srgb_round_trip_preserves_every_byte():
    rgb = np.arange(256, dtype=np.uint8).reshape(16, 16, 1).repeat(3, axis=2)
    np.testing.assert_array_equal(to_rgb(decode_srgb(rgb)), rgb)


def test_to_lab_converts_pure_red():
    lab = to_lab(np.array([1, 0, 0], np.float32).reshape(3, 1, 1)).ravel()
    np.testing.assert_allclose(
        (lab - [0, 0.5, 0.5]) * [100, 255, 255], [53.2, 80.1, 67.2], atol=0.2
    )
