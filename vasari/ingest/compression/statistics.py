"""The thirteen features that are not file sizes, computed in groups that share intermediates."""

from collections.abc import Callable

import cv2
import numpy as np

from vasari.ingest.compression import lines
from vasari.ingest.compression.canvas import Canvas
from vasari.ingest.compression.fractal import estimate_fractal_dimensions
from vasari.ingest.compression.octree import quantise_colours
from vasari.records.arrays import BoolArray, FloatArray, IntArray

_MIN_BIN_COUNT = 160  # a lightness bin counts towards the range only with more pixels than this


def compute_statistic_group(canvas: Canvas, name: str) -> dict[str, float]:
    """Compute the statistic `name` of `canvas` and the others of its group, keyed by name."""
    function = next(function for function, names in _STATISTIC_GROUPS.items() if name in names)
    return dict(zip(_STATISTIC_GROUPS[function], function(canvas), strict=True))


def _compute_two_tone_dimensions(canvas: Canvas) -> tuple[float, ...]:
    """Return the negated fractal dimension of the two-colour image, at two window sizes."""
    mask = quantise_colours(canvas.lab, 2).indices > 0
    return _compute_negated_dimensions(mask, (10, 40), (3, 4))


def _compute_edge_dimension(canvas: Canvas) -> tuple[float, ...]:
    """Return the negated fractal dimension of the Canny edges."""
    edges = lines.detect_edges(*lines.compute_gradients(canvas.planes), 0.4)
    return _compute_negated_dimensions(edges, (5, 6))


def _compute_negated_dimensions(mask: BoolArray, *divisors: tuple[int, int]) -> tuple[float, ...]:
    """Divide the mean side of `mask` by each pair of `divisors` for a window size and a stride."""
    mean_side = sum(mask.shape) / 2
    windows = [(round(mean_side / size), round(mean_side / stride)) for size, stride in divisors]
    return tuple(-dimension for dimension in estimate_fractal_dimensions(mask, *windows))


def _summarise_colour_frequencies(canvas: Canvas) -> tuple[float, ...]:
    """Return 1 minus the frequencies' mean, median, deviation and maximum, then their entropy."""
    sample = np.ascontiguousarray(canvas.lab[:, ::2, ::2])
    frequencies = _compute_frequencies(quantise_colours(sample, 200).indices)
    standard_deviation = frequencies.std(ddof=1) if frequencies.size > 1 else 0
    summary = (frequencies.mean(), np.median(frequencies), standard_deviation, frequencies.max())
    return (*(1 - float(value) for value in summary), _compute_entropy(frequencies))


def _compute_rgb_colourfulness(canvas: Canvas) -> tuple[float, ...]:
    """Return metric M3 of Hasler and Süsstrunk (2003), doi:10.1117/12.477378."""
    red, green, blue = canvas.pixels.astype(np.float32)
    means, deviations = zip(
        _compute_mean_and_std(red - green),
        _compute_mean_and_std((red + green) / 2 - blue),
        strict=True,
    )
    return (float(np.hypot(*deviations) + 0.3 * np.hypot(*means)) / 255,)


def _compute_lab_statistics(canvas: Canvas) -> tuple[float, ...]:
    """Return Hasler and Süsstrunk's M2, and the standard deviation and range of lightness."""
    a, b = canvas.lab[1:] - 0.5
    mean_chroma = _compute_mean_and_std(np.sqrt(a * a + b * b))[0]
    std_norm = np.hypot(_compute_mean_and_std(a)[1], _compute_mean_and_std(b)[1])
    colourfulness = 255 * (std_norm + 0.94 * mean_chroma)
    histogram = cv2.calcHist([canvas.lab[0]], [0], None, [101], [-0.005, 1.005]).ravel()
    return (
        float(colourfulness),
        _compute_mean_and_std(canvas.lab[0])[1],
        np.ptp(np.flatnonzero(histogram > _MIN_BIN_COUNT)) / 100,
    )


def _compute_angle_entropy(canvas: Canvas) -> tuple[float, ...]:
    """Return the entropy of the angles of the Hough lines."""
    # A lower threshold only adds edges, so only their votes are still to be counted.
    added_edges = lines.detect_edges(*canvas.gradients, 0.3) & ~canvas.edges
    votes = canvas.hough_votes + lines.compute_hough_votes(added_edges)
    return (_compute_entropy(_compute_frequencies(lines.find_hough_lines(votes, 40, 30).angles)),)


def _compute_mean_and_std(values: FloatArray) -> tuple[float, float]:
    mean, standard_deviation = cv2.meanStdDev(values)
    return mean.item(), standard_deviation.item()


def _compute_frequencies(labels: IntArray) -> FloatArray:
    """Return the relative frequency of each value that occurs in `labels`."""
    counts = np.bincount(labels.ravel())
    return counts[counts > 0] / labels.size


def _compute_entropy(frequencies: FloatArray) -> float:
    return float(np.sum(frequencies * np.log(1 / frequencies)))


_STATISTIC_GROUPS: dict[Callable[[Canvas], tuple[float, ...]], tuple[str, ...]] = {
    _compute_two_tone_dimensions: ("fractaldim1", "fractaldim2"),
    _compute_edge_dimension: ("fractaldim3",),
    _summarise_colour_frequencies: tuple(
        f"stats_colfreq_{name}" for name in ("mean", "median", "sd", "max", "entropy")
    ),
    _compute_rgb_colourfulness: ("stats_colorfulness_rgb",),
    _compute_lab_statistics: ("stats_colorfulness_lab", "stats_contrastsd", "stats_contrastrange"),
    _compute_angle_entropy: ("stats_angleentropy",),
}
