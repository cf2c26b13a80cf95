import numpy as np
import pytest

from vasari.ingest.compression.gif import assign_palette_symbols, compute_gif_size
from vasari.ingest.compression.pixel_formats import to_pixels


def test_palette_preserves_up_to_256_colours(rng):
    palette = np.stack([np.arange(256) % 16, np.arange(256) // 16, np.zeros(256)]).astype(np.uint8)
    indices = rng.integers(0, 256, (80, 90))
    symbols, palette_bits = assign_palette_symbols(palette[:, indices])
    assert palette_bits == 8
    assert len(set(zip(indices.flat, symbols.flat, strict=True))) == len(np.unique(symbols)) == 256


def test_palette_merges_similar_colours_above_256(rng):
    pixels = rng.integers(0, 128, (3, 100, 100), dtype=np.uint8)
    symbols, palette_bits = assign_palette_symbols(pixels)
    colour_count = len(np.unique(symbols))
    assert colour_count > 150
    assert palette_bits == 8
    assert symbols.max() == colour_count - 1
    ranges = [np.ptp(pixels[:, symbols == symbol], axis=1).max() for symbol in range(colour_count)]
    assert max(ranges) < 32


@pytest.mark.parametrize(
    ("common_levels", "rare_level", "expected_bits"),
    [([9], 9, 1), ([0, 1], 1, 1), ([0, 1], 2, 2), ([7, 200], 90, 2), (range(100, 240), 0, 8)],
)
def test_palette_of_grey_levels_has_fewest_bits(rng, common_levels, rare_level, expected_bits):
    levels = rng.choice(common_levels, (1, 200, 200)).astype(np.uint8)
    levels[0, 0, 1] = rare_level
    symbols, palette_bits = assign_palette_symbols(levels)
    assert palette_bits == expected_bits
    assert symbols.max() < 2**palette_bits
    np.testing.assert_array_equal(
        *(np.unique(image.ravel(), return_inverse=True)[1] for image in (symbols, levels))
    )


@pytest.mark.parametrize("level_count", [5, 7, 1000])
def test_palette_of_planes_equals_palette_of_their_pixels(rng, level_count):
    levels = np.linspace(-0.1, 1.1, level_count, dtype=np.float32)
    planes = rng.choice(levels, (3, 70, 61))
    np.testing.assert_equal(
        assign_palette_symbols(planes), assign_palette_symbols(to_pixels(planes))
    )


def test_gif_size_averages_both_orientations(rng):
    stripes = np.tile(rng.integers(0, 256, 300, dtype=np.uint8), (1, 300, 1))
    transposed = np.ascontiguousarray(stripes.transpose(0, 2, 1))
    assert compute_gif_size(stripes) == compute_gif_size(transposed)
