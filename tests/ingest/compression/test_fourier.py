from itertools import product

import numpy as np
import pytest

from vasari.ingest.compression.fourier import compute_spectrum, render_phases
from vasari.ingest.compression.pixel_formats import to_pixels


def test_spectrum_matches_complex_fft(planes):
    square = np.pad(planes, ((0, 0), (0, 8), (0, 1)), "edge")
    fft = np.fft.fftshift(np.fft.fft2(square, norm="forward"), (1, 2))
    spectrum = compute_spectrum(planes)
    for name, expected in (("magnitude", abs(fft)), ("phase", 0.5 + np.angle(fft) / 2 / np.pi)):
        error = abs(spectrum[name].astype(int) - to_pixels(expected))
        assert (error > 1).sum() <= 12  # four real terms per channel may have a phase of pi or -pi


@pytest.mark.parametrize("channel_count", [1, 3])
def test_render_phases_equals_exact_angle(rng, channel_count):
    components = rng.standard_normal((channel_count, 300, 1000), np.float32)
    special_values = [0.0, -0.0, 1, -1, 1e-42, -1e-42, 1e-7, -1e-7]
    components[:, 0, :128] = np.ravel(list(product(special_values, repeat=2)))
    spectrum = components.view(np.complex64)
    cycles = np.angle(spectrum) / np.float32(2 * np.pi)
    expected = to_pixels(0.5 + cycles), to_pixels(0.5 - cycles)
    np.testing.assert_array_equal(render_phases(spectrum), expected)
