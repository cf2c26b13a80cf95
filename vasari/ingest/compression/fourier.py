"""The Fourier spectrum of an image, rendered as a magnitude image and a phase image."""

from functools import cache

import cv2
import numpy as np
from numba import njit
from numpy.typing import NDArray

from vasari.ingest.compression.pixel_formats import (
    LOOKUP_LEVELS,
    Planes,
    apply_lookup_table,
    apply_per_plane,
    to_pixels,
    to_uint16,
)
from vasari.ingest.compression.resample import AREA, resize_planes
from vasari.records.arrays import FloatArray, PixelArray

type Spectrum = NDArray[np.complex64]

_MAX_SIDE = 800  # the cost grows with the square of the longer side

# The odd coefficients of a polynomial that is within 1.2e-5 of arctan on 0-1, highest first.
_ARCTAN_COEFFICIENTS = (0.0208351, -0.085133, 0.180141, -0.3302995, 0.999866)
_AMBIGUOUS_PHASE = 0  # no phase is black together with its conjugate


def compute_spectrum(planes: Planes) -> dict[str, PixelArray]:
    """Compute the spectrum of `planes` padded to a square, with zero frequency at the centre.

    Returns
    -------
    dict
        "magnitude" and "phase", each a uint8 array of shape (channels, side, side). The magnitude
        is relative to that of a white image, so it is nearly black.
    """
    rows, cols = planes.shape[1:]
    if (reduction := max(rows, cols) / _MAX_SIDE) > 1:
        rows, cols = round(rows / reduction), round(cols / reduction)
        planes = resize_planes(planes, rows, cols, AREA)
    half_spectrum = _compute_padded_fft(planes, max(rows, cols) + max(rows, cols) % 2)
    magnitude = to_pixels(np.abs(half_spectrum))
    return {
        "magnitude": _expand_spectrum(magnitude, magnitude),
        "phase": _expand_spectrum(*render_phases(half_spectrum)),
    }


def render_phases(spectrum: Spectrum) -> tuple[PixelArray, PixelArray]:
    """Return the pixels of 0.5 plus, and of 0.5 minus, the phase of `spectrum` in cycles.

    `np.angle` is slow without AVX-512, so a polynomial estimates each phase to within one 16-bit
    level. `np.angle` is called only where that error could change a pixel.
    """
    values = spectrum.ravel()
    estimates = _estimate_phases(values.view(np.float32))
    packed = apply_lookup_table(estimates, _build_phase_table(len(spectrum)))
    indices = np.flatnonzero(packed == _AMBIGUOUS_PHASE)
    cycles = np.angle(values[indices]) / np.float32(2 * np.pi)
    packed[indices] = _pack_phase_pixels(cycles, len(spectrum))
    packed = packed.reshape(spectrum.shape)
    return packed.astype(np.uint8), (packed >> 8).astype(np.uint8)


def _compute_padded_fft(planes: Planes, side: int) -> Spectrum:
    """Return `rfft2` of `planes`, rounded to 16 bits and edge-padded to a square of `side`."""
    channels, rows, cols = planes.shape
    padded_rows = np.empty((rows, side), np.float32)
    spectrum = np.empty((channels, side, side // 2 + 1), np.complex64)
    for levels, plane_spectrum in zip(to_uint16(planes), spectrum, strict=True):
        np.divide(levels, np.float32(65535), out=padded_rows[:, :cols])
        padded_rows[:, cols:] = padded_rows[:, cols - 1, None]
        np.fft.rfft(padded_rows, norm="forward", out=plane_spectrum[:rows])
        plane_spectrum[rows:] = plane_spectrum[rows - 1]  # equal rows have equal transforms
        np.fft.fft(plane_spectrum, axis=0, norm="forward", out=plane_spectrum)
    return spectrum


def _pack_phase_pixels(cycles: FloatArray, channel_count: int) -> NDArray[np.uint16]:
    """Pack the pixel of `0.5 + cycles` in the low byte, and of `0.5 - cycles` in the high byte."""
    planes = np.tile(cycles, (channel_count, 1))  # the channel count selects the encoding
    return to_pixels(0.5 + planes)[0] | to_pixels(0.5 - planes)[0].astype(np.uint16) << 8


@cache
def _build_phase_table(channel_count: int) -> NDArray[np.uint16]:
    """Tabulate `_pack_phase_pixels`, with `_AMBIGUOUS_PHASE` where adjacent levels differ."""
    table = _pack_phase_pixels((LOOKUP_LEVELS - 0.5).astype(np.float32), channel_count)
    padded = np.pad(table, 1, "edge")
    table[padded[:-2] != padded[2:]] = _AMBIGUOUS_PHASE
    return table


def _expand_spectrum(half_spectrum: PixelArray, conjugate: PixelArray) -> PixelArray:
    """Centre `half_spectrum`, and mirror `conjugate` into the negative frequencies."""
    channels, side, _ = half_spectrum.shape
    centre = side // 2
    out = np.empty((channels, side, side), np.uint8)
    out[:, :centre, centre:] = half_spectrum[:, centre:, :-1]
    out[:, centre:, centre:] = half_spectrum[:, :centre, :-1]
    mirrored = apply_per_plane(cv2.flip, conjugate, -1)[:, :, :-1]
    out[:, : centre + 1, :centre] = mirrored[:, centre - 1 :]
    out[:, centre + 1 :, :centre] = mirrored[:, : centre - 1]
    return out


@njit(cache=True, error_model="numpy")
def _estimate_phases(components: FloatArray) -> FloatArray:
    """Return 0.5 plus the phase in cycles, for interleaved real and imaginary `components`."""
    out = np.empty(components.size // 2, np.float32)
    quarter, half = np.float32(0.25), np.float32(0.5)
    for i in range(out.size):
        x, y = components[2 * i], components[2 * i + 1]
        larger = max(abs(x), abs(y))
        ratio = min(abs(x), abs(y)) / larger if larger > 0 else np.float32(0)
        polynomial = np.float32(0)
        for coefficient in _ARCTAN_COEFFICIENTS:
            polynomial = polynomial * (ratio * ratio) + np.float32(coefficient / (2 * np.pi))
        cycles = polynomial * ratio
        cycles = quarter - cycles if abs(y) > abs(x) else cycles
        cycles = half - cycles if np.copysign(half, x) < 0 else cycles
        out[i] = half + np.copysign(cycles, y)
    return out
