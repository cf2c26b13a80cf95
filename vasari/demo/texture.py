"""Simulated paint texture: displaced edges, bristle marks, relief lighting and canvas weave."""

from dataclasses import dataclass

import cv2
import numpy as np

from vasari.demo.styles import StyleParameters
from vasari.records.arrays import FloatArray, PixelArray

_TEXTURE_SIDE = 720
_STROKE_COUNT = 5200
_PRIMER_RGB = np.array([226, 212, 184], dtype=np.float32)


@dataclass(frozen=True)
class BrushTexture:
    """A square field of brush strokes, from which each image takes a random crop.

    Attributes
    ----------
    displacement : ndarray of shape (side, side, 2)
        Offset (x, y) to the position from which each pixel's colour is taken.
    tint : ndarray of shape (side, side, 3)
        Deviation from the intended sRGB colour.
    relief : ndarray of shape (side, side)
        Shading of the strokes' ridges.
    """

    displacement: FloatArray
    tint: FloatArray
    relief: FloatArray


def generate_brush_texture(rng: np.random.Generator) -> BrushTexture:
    """Generate overlapping strokes whose directions are spatially correlated."""
    side = _TEXTURE_SIDE
    centres = rng.uniform(0, side, (_STROKE_COUNT, 2))
    local_angles = _generate_smooth_noise(rng, side, side, 6)[tuple(centres.astype(int).T)]
    angles = 0.7 * local_angles + rng.normal(0, 0.35, _STROKE_COUNT)
    directions = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    half_vectors = directions * rng.uniform(12, 38, (_STROKE_COUNT, 1))
    segments = np.stack([centres - half_vectors, centres + half_vectors], axis=1).astype(int)
    label_image = np.zeros((side, side), dtype=np.float32)
    for index, (start, end) in enumerate(segments.tolist()):
        cv2.line(label_image, start, end, (index,), int(rng.integers(6, 15)))
    strokes = label_image.astype(int)  # the index of the topmost stroke at each pixel

    offset, direction = _build_pixel_grid(side, side) - centres[strokes], directions[strokes]
    along = np.clip((offset * direction).sum(axis=2) / 30, -1, 1)
    across = offset[..., 0] * direction[..., 1] - offset[..., 1] * direction[..., 0]
    bristles = np.interp(
        (0.7 * across + 17 * strokes) % 4096, np.arange(4096), rng.normal(size=4096)
    )
    displacement = direction * (-along * (0.75 + 0.25 * bristles))[..., None]
    stroke_tints = rng.normal(0, 2, (_STROKE_COUNT, 1)) + rng.normal(0, 1.1, (_STROKE_COUNT, 3))
    tint = cv2.GaussianBlur(stroke_tints[strokes] + 1.1 * bristles[..., None], (0, 0), 0.7)
    height = cv2.GaussianBlur(
        strokes / _STROKE_COUNT * 5 + 0.45 * bristles + 0.5 * along, (0, 0), 0.8
    )
    relief = 4.5 * (height - np.roll(height, (1, 1), axis=(0, 1)))
    return BrushTexture(*(array.astype(np.float32) for array in (displacement, tint, relief)))


def apply_texture(
    image: PixelArray, style: StyleParameters, texture: BrushTexture, rng: np.random.Generator
) -> PixelArray:
    """Render a flat-colour `image` as a photograph of a canvas painted in `style`.

    `image` and the result are sRGB, of shape (rows, cols, 3), and smaller than `texture`.
    """
    rows, cols = image.shape[:2]
    top, left = rng.integers(_TEXTURE_SIDE - rows), rng.integers(_TEXTURE_SIDE - cols)
    crop = np.s_[top : top + rows, left : left + cols]
    displaced = _displace_edges(image, style, texture.displacement[crop], rng)
    weave, impasto = _generate_weave(rng, rows, cols), float(style.impasto)
    tint = texture.tint[crop]

    # Where the paint is dry, the primer shows through on the tops of the threads.
    dryness = _generate_smooth_noise(rng, rows, cols, 7) + 0.3 * tint[..., 1] + 0.16 * weave
    transparency = (0.07 * (dryness - 0.6)).clip(0, 0.3)
    paint = displaced + (_PRIMER_RGB - displaced) * cv2.merge([transparency] * 3)

    shading = (
        impasto * texture.relief[crop] + weave + 1.6 * _generate_smooth_noise(rng, rows, cols, 18)
    )
    colour_noise = np.dstack([_generate_smooth_noise(rng, rows, cols, 6) for _ in "rgb"])
    red, green, blue = cv2.split(displaced)
    chroma = (np.abs(red - green) + np.abs(green - blue))[..., None] / 3
    # Saturated colours deviate more from the intended colour than white and black do.
    deviation = (0.7 + 0.5 * impasto + chroma / 70) * tint + (0.5 + chroma / 14) * colour_noise
    illumination = 0.985 + 0.022 * _generate_smooth_noise(rng, rows, cols, 3)
    photograph = (paint + deviation + shading[..., None]) * illumination[..., None]
    return photograph.clip(0, 255).astype(np.uint8)


def _displace_edges(
    image: PixelArray, style: StyleParameters, displacement: FloatArray, rng: np.random.Generator
) -> FloatArray:
    """Blend two copies of `image` warped in opposite directions, so that edges fray softly."""
    rows, cols = image.shape[:2]
    blurred = cv2.GaussianBlur(image, (0, 0), max(style.blur_sigma, 0.4))
    drag = float(style.edge_drag)
    jitter = np.dstack([_generate_smooth_noise(rng, rows, cols, 14) for _ in "xy"])
    grid = _build_pixel_grid(rows, cols) + (0.3 + 0.2 * drag) * jitter
    top, bottom = (
        cv2.remap(blurred, coordinates, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
        for coordinates in (
            grid + drag * displacement,
            grid - 0.5 * drag * displacement[::-1, ::-1],
        )
    )
    return 0.55 * top.astype(np.float32) + 0.45 * bottom.astype(np.float32)


def _build_pixel_grid(rows: int, cols: int) -> FloatArray:
    """Return the (x, y) coordinates of every pixel, with shape (rows, cols, 2)."""
    return np.dstack(np.meshgrid(*(np.arange(size, dtype=np.float32) for size in (cols, rows))))


def _generate_smooth_noise(
    rng: np.random.Generator, rows: int, cols: int, cell_count: int
) -> FloatArray:
    """Upsample standard normal noise with `cell_count` cells per side to shape (rows, cols)."""
    coarse = rng.standard_normal((cell_count, cell_count), dtype=np.float32)
    return cv2.resize(coarse, (cols, rows), interpolation=cv2.INTER_CUBIC).astype(np.float32)


def _generate_weave(rng: np.random.Generator, rows: int, cols: int) -> FloatArray:
    """Generate the shading of a plain weave with uneven threads, with shape (rows, cols)."""
    weft, warp = (
        np.sin(1.9 * np.arange(size) + rng.normal(0, 0.35, size)) for size in (rows, cols)
    )
    thickness = rng.normal(0, 0.7, (rows, 1)) + rng.normal(0, 0.7, cols)
    grain = rng.random((rows, cols), dtype=np.float32) - 0.5
    return (3 * np.outer(weft, warp) + thickness).astype(np.float32) + 5 * grain
