"""The fixed palette of 180 swatches after Itten, and the eleven basic colour names."""

import numpy as np
from numpy.typing import ArrayLike

from vasari.concepts.colour import find_max_chroma, lab_to_lch, lch_to_lab
from vasari.records.arrays import FloatArray, IntArray

COLOUR_GROUPS = (
    "black", "blue", "brown", "grey", "green", "orange", "pink", "purple", "red", "white", "yellow",
)  # fmt: skip

# Itten's wheel as CIELAB hue angles: from yellow through red, violet and blue to yellow-green.
_HUES = (96.0, 78.0, 60.0, 44.0, 26.0, 352.0, 318.0, 292.0, 265.0, 205.0, 152.0, 120.0)
_LIGHTNESSES = (12.0, 32.0, 52.0, 72.0, 90.0)
_COLOUR_BATCH_SIZE = 4096


def _build_itten_swatches() -> FloatArray:
    """Build the palette. Its lowest chroma is nearly neutral, so that greys match a grey swatch."""
    hue, lightness = np.meshgrid(_HUES, _LIGHTNESSES, indexing="ij")
    max_chroma = np.minimum(find_max_chroma(lightness, hue), 66)
    chroma = np.stack(
        [np.full_like(max_chroma, 3), np.maximum(0.42 * max_chroma, 8), max_chroma], axis=-1
    )
    swatches = lch_to_lab(lightness[..., None], chroma, hue[..., None]).reshape(-1, 3)
    swatches.flags.writeable = False
    return swatches


SWATCHES = _build_itten_swatches()
"""CIELAB, shape (180, 3): 12 hues, each at 5 lightnesses, each at 3 saturations."""


def find_nearest_swatch(lab: ArrayLike, swatches: FloatArray = SWATCHES) -> IntArray:
    """Find the nearest swatch to each colour, by Euclidean distance in CIELAB.

    Parameters
    ----------
    lab : array_like of shape (..., 3)
    swatches : ndarray of shape (swatches, 3)
        The palette, in CIELAB.

    Returns
    -------
    ndarray of shape (...)
        Indices into `swatches`. The lowest index wins a tie.
    """
    colours = np.asarray(lab, dtype=float)
    flat_colours = colours.reshape(-1, 3)
    half_squared_norms = (swatches**2).sum(axis=1) / 2
    indices = np.empty(len(flat_colours), dtype=np.int64)
    for start in range(0, len(flat_colours), _COLOUR_BATCH_SIZE):
        batch = slice(start, start + _COLOUR_BATCH_SIZE)
        # Half the squared distance, minus a term that is constant for each colour.
        costs = half_squared_norms - flat_colours[batch] @ swatches.T
        # A pure grey is equidistant from twelve swatches, and rounding must not break the tie.
        indices[batch] = (costs <= costs.min(axis=1, keepdims=True) + 1e-6).argmax(axis=1)
    return indices.reshape(colours.shape[:-1])


def classify_colour(lab: ArrayLike) -> IntArray:
    """Return the index into `COLOUR_GROUPS` of each colour in `lab`.

    The boundaries between the groups are specific to Vasari.

    Examples
    --------
    >>> groups = classify_colour([[50, 0, 0], [35, 15, 25], [40, 5, -45]])
    >>> [COLOUR_GROUPS[group] for group in groups]
    ['grey', 'brown', 'blue']
    """
    lightness, chroma, hue = lab_to_lch(lab)
    has_red_hue = (hue >= 345) | (hue < 48)
    rules = [  # the first match wins
        ("black", (lightness < 20) & (chroma < 10)),
        ("white", (lightness > 84) & (chroma < np.where((hue > 60) & (hue < 120), 14, 7))),
        ("grey", chroma < 7.5),
        ("pink", ((hue >= 325) | (hue < 40)) & (lightness > 60)),
        ("pink", (hue >= 40) & (hue < 62) & (lightness > 68) & (chroma < 35)),
        ("pink", ((hue >= 338) | (hue < 12)) & (lightness > 45)),
        ("red", has_red_hue & (chroma >= np.interp(hue, [15, 48, 49], [20, 55, 32]))),
        ("purple", (hue >= np.where(chroma > 70, 308, 300)) | (hue < 10)),
        ("blue", hue >= 200),
        ("green", hue >= np.where(lightness > 70, 110, 98)),
        ("yellow", (hue >= 77) & (lightness > 64) & ((chroma > 35) | (lightness > 78))),
        ("orange", (hue < 80) & (lightness > 50) & ((chroma > 45) | (lightness > 76))),
    ]
    return np.select(
        [condition for _, condition in rules],
        [COLOUR_GROUPS.index(name) for name, _ in rules],
        COLOUR_GROUPS.index("brown"),
    )
