"""A reference implementation of the compression ensemble on ImageMagick 6.

It is a timing baseline and an independent check, and shares only the list of features with Vasari.
Every transform is an ImageMagick operator and every size is that of a real file, with dithering
off. NumPy computes the statistics that the paper's program computes in R.
"""

import os
import re
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from vasari.ingest.compression.definitions import Feature, get_ensemble_features

CONVERT_EXECUTABLE = os.environ.get("CONVERT", "convert")
PIXEL_COUNT = 160_000
SCALES = (1, 0.4, 0.2, 0.1)

GREY = "-colorspace Gray"
BLUR = "-blur 10x10"
GREEN = "-color-matrix 0,1,0,0,1,0,0,1,0"
BLUE = "-color-matrix 0,0,1,0,0,1,0,0,1"
LUMA = "-color-matrix " + ",".join(["0.212656,0.715158,0.072186"] * 3)
DOUBLE = "-evaluate Multiply 2"
BLEND = "-compose Mathematics -define compose:args=0,2,1,-1 -composite"
OUTLINE = (
    "-morphology Convolve 7x7:10,-5,-2,-1,-2,-5,-10,-5,0,3,4,3,0,-5,-2,3,6,7,6,3,-2,"
    "-1,4,7,8,7,4,-1,-2,3,6,7,6,3,-2,-5,0,3,4,3,0,-5,-10,-5,-2,-1,-2,-5,-10"
)


def format_despeckle(iteration_count: int) -> str:
    """Return the arguments that despeckle `iteration_count` times."""
    return " ".join(["-despeckle"] * iteration_count)


def format_quantize(colour_count: int, colour_space: str) -> str:
    """Return the arguments that quantize to `colour_count` colours in `colour_space`."""
    return f"-quantize {colour_space} -colors {colour_count}"


def format_canny(upper_threshold: int) -> str:
    """Return the arguments of Canny edge detection, with `upper_threshold` in percent."""
    return f"-canny 0x1+10%+{upper_threshold}%"


def format_hough(window_size: int, min_votes: int) -> str:
    """Return the arguments that draw the Hough lines with `min_votes`, black on white."""
    style = "-background white -fill black -stroke black -strokewidth 3"
    return f"{style} -hough-lines {window_size}x{window_size}+{min_votes} -alpha off"


def format_flood_fill(fuzz_percent: int, *point_names: str) -> str:
    """Return the arguments that flood-fill from `point_names`, keys of `FLOOD_SEED_POINTS`."""
    fills = " ".join(f"-draw {{{name}}}" for name in point_names)
    return f"-fuzz {fuzz_percent}% -fill lime {fills} -fuzz 0 -alpha off"


EDGES = f"{format_despeckle(2)} {format_canny(40)}"
# (x, y) as fractions of the width and height.
FLOOD_SEED_POINTS = {
    "centre": (1 / 2, 1 / 2),
    "a": (1 / 3, 1 / 3),
    "b": (2 / 3, 1 / 3),
    "c": (1 / 3, 2 / 3),
    "d": (2 / 3, 2 / 3),
    "nw": (0, 0),
    "se": (1, 1),
    "sw": (0, 1),
    "ne": (1, 0),
}
MODULUS_ADD = "-compose ModulusAdd -composite"

# The arguments of each transform. `MagickEvaluator` fills in the placeholders in braces.
FULL_SIZE_OPERATORS = {
    "compress": "",
    "blur10": BLUR,
    "blur30": "-blur 30x30",
    "colors_brightness": "-modulate 300",
    "colors_acos": "-fx acos(u)",
    "colors_sqrt": "-evaluate Pow 0.5",
    "colors_p10": "-evaluate Pow 10",
    "colors_round": "-channel RGB -threshold 50% +channel",
    "colors_roundchroma": "-channel G -threshold 50% +channel -set colorspace RGB",
    "colors_quantize_bw_dither": (
        f"{GREY} -normalize -dither Riemersma {format_quantize(2, 'Gray')}"
    ),
    "colors_quantize_bw": f"-modulate 150 {format_quantize(2, 'Gray')}",
    "colors_quantize3": format_quantize(3, "RGB"),
    "colors_quantize5": format_quantize(5, "Lab"),
    "colors_saturate": "-modulate 100,5000",
    "colors_grayscale": GREY,
    "color_chroma_divide": f"( +clone {GREEN} ) -compose DivideDst -composite",
    "color_luminance_lighten": (
        f"( +clone {BLUR} {BLUE} ) ( -clone 0 {DOUBLE} ) -swap 0,2 +delete {BLEND}"
    ),
    "color_luminance_divide": f"( +clone {BLUE} ) -compose DivideDst -composite",
    "color_darken_intensity": (
        f"( +clone {format_despeckle(10)} -negate ) -compose DarkenIntensity -composite"
    ),
    "colors_add2": f"( +clone ) {MODULUS_ADD} -despeckle",
    "morph_despecle10": format_despeckle(10),
    "morph_pixelate10": "-scale {tenth} -scale {size}!",
    "morph_pixelate20": "-scale {twentieth} -scale {size}!",
    "morph_add3_pixelate": (
        f"( +clone ( +clone ) {MODULUS_ADD} ) {MODULUS_ADD} -scale {{third}} -scale {{size}}!"
    ),
    "morph_oilpaint": f"{format_despeckle(10)} -paint 5",
    "morph_squares": "-morphology Dilate:7 Square",
    "lines_color_conv": f"{OUTLINE} {OUTLINE}",
    "lines_color_comp": (
        f"( +clone {format_despeckle(5)} ) -compose Difference -composite "
        "-grayscale RMS -threshold 5% -negate"
    ),
    "lines_edge1_color": f"-colorspace Lab {format_quantize(5, 'Lab')} -edge 1",
    "lines_edge2_color": "-edge 2",
    "lines_edge_lat": "-lat 10x10+5%",
    "lines_cartoon": (
        f"{format_despeckle(2)} ( +clone {format_canny(40)} -negate ) -compose Multiply -composite"
    ),
    "lines_edge5_gray": f"{GREY} -edge 5",
    "lines_edge10_gray": (f"{format_despeckle(2)} {format_quantize(10, 'Gray')} {GREY} -edge 10"),
    "lines_division_gray": f"{GREY} ( +clone -blur 1x0.5 ) -compose DivideSrc -composite",
    "lines_bw_canny": EDGES,
    "lines_hough50": f"{EDGES} {format_hough(50, 70)}",
    "lines_hough40": f"{EDGES} {format_hough(40, 20)}",
    "flood_hole": "+antialias -fill lime -draw {wide_disc} -alpha off",
    "flood_thirds": format_flood_fill(10, "a", "b", "c", "d"),
    "flood_corners": format_flood_fill(10, "nw", "se", "sw", "ne"),
    "flood_centre": format_flood_fill(20, "centre"),
    "emboss_col1": "-emboss 1x0.1",
    "emboss_conv_grayd": (
        f"{GREY} -define convolve:scale=-200%! -bias 20% -morphology Convolve DoG:0,0,2"
    ),
    "emboss_conv_grayp": f"{GREY} -bias 10% -morphology Convolve Prewitt",
    "emboss_gray4": f"{GREY} -emboss 4x1",
    "emboss_modulate": f"{LUMA} ( +clone {DOUBLE} ) +swap {BLEND} -despeckle",
    "fx_deskew_zoom": (
        "-deskew 40% +repage -gravity center -crop 70%x70%+0+0 +repage "
        "-filter Mitchell -resize {size}"
    ),
    "fx_implode": f"-implode 1.01 {format_quantize(15, 'Lab')}",
    "fx_noise": "-seed 1 +noise Multiplicative",
}
REDUCED_SIZE_OPERATORS = FULL_SIZE_OPERATORS | {
    "blur10": "-blur 10x5",
    "colors_quantize_bw": format_quantize(2, "Gray"),
    "lines_edge1_color": f"-colorspace Lab {format_quantize(10, 'Lab')} -edge 1",
    "lines_edge10_gray": FULL_SIZE_OPERATORS["lines_edge10_gray"].replace(
        "-colors 10", "-colors 15"
    ),
    "flood_hole": FULL_SIZE_OPERATORS["flood_hole"].replace("wide_disc", "narrow_disc"),
    "flood_centre": format_flood_fill(60, "centre"),
    "emboss_gray4": f"{GREY} -emboss 4x0.5",
    "fx_deskew_zoom": FULL_SIZE_OPERATORS["fx_deskew_zoom"]
    .replace("40%", "50%")
    .replace("70%", "60%"),
}
ENCODER_OPTIONS = {
    "gif": "-colorspace sRGB",
    "png": "-depth 8 -define png:bit-depth=8",
    "jpeg0": "-colorspace sRGB -sampling-factor 2x2 -quality 92",
    "jpeg100": "-colorspace sRGB -sampling-factor 2x2 -quality 100",
}


def run_convert(*args: object, stdin: bytes | None = None) -> bytes:
    """Run `convert` with `args` on one thread with dithering off, and return its stdout."""
    command = [CONVERT_EXECUTABLE, "-limit", "thread", "1", "+dither", *map(str, args)]
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout


class MagickEvaluator:
    """Computes the features of the image at `path`, with intermediate files in `directory`."""

    def __init__(self, path: Path, directory: Path) -> None:
        self.directory = directory
        with Image.open(path) as image:
            factor = (PIXEL_COUNT / (image.width * image.height)) ** 0.5
            width, height = (round(side * factor) for side in image.size)
        self.sizes = {scale: (round(width * scale), round(height * scale)) for scale in SCALES}
        self.paths = {scale: directory / f"x{scale}.miff" for scale in SCALES}

        linearize = "-strip -depth 16 -colorspace sRGB -colorspace RGB"
        operators = f"{linearize} -filter Mitchell -resize {width}x{height}!"
        run_convert(path, *operators.split(), self.paths[1])
        for scale in SCALES[1:]:
            width, height = self.sizes[scale]
            operators = f"-filter Lanczos -resize {width}x{height}!"
            run_convert(self.paths[1], *operators.split(), self.paths[scale])

        self.get_placeholders = cache(self._build_placeholders)
        self.get_transformed_path = cache(self._apply_transform)
        self.get_file_size = cache(self._measure_file_size)
        self.get_spectrum_paths = cache(self._compute_spectrum)

    def read_pixels(self, operators: str) -> np.ndarray:
        """Apply `operators` to the full-size image, and return its 16-bit pixels scaled to 0-1.

        The shape is (height, width, 3), and the colour space is the one that `operators` leave.
        """
        output_options = "-set colorspace sRGB -depth 16 -endian LSB rgb:-"
        data = run_convert(self.paths[1], *operators.split(), *output_options.split())
        width, height = self.sizes[1]
        return np.frombuffer(data, "<u2").reshape(height, width, 3) / 65535

    def compute_size_ratio(self, feature: Feature) -> float:
        """Compute a `feature` that is a ratio of file sizes."""
        _, transform, measure, scale = feature
        width, height = self.sizes[1]
        raw_size = 6 * width * height
        if measure in ("magnitude", "phase"):
            paths = (self.get_spectrum_paths(transform, angle)[measure] for angle in (0, 90))
            return sum(self.get_file_size(path, "gif") for path in paths) / 2 / raw_size
        baseline_size = self.get_file_size(self.paths[scale], measure)
        if transform == "compress":
            return baseline_size / raw_size
        transformed_path = self.get_transformed_path(transform, scale)
        return self.get_file_size(transformed_path, measure) / baseline_size

    def compute_statistics(self) -> dict[str, float]:
        """Compute the features that are not ratios of file sizes, by name."""
        side = sum(self.sizes[1]) / 2
        two_colours = self.read_pixels(format_quantize(2, "Lab")).sum(axis=2)
        mask = two_colours > two_colours.min()
        edges = self.read_pixels(format_canny(40))[..., 0] > 0.5
        quantized = self.read_pixels(format_quantize(200, "Lab")).reshape(-1, 3)
        colour_frequencies = _compute_frequencies(quantized @ [2.0**32, 2.0**16, 1])
        red, green, blue = self.read_pixels("-colorspace sRGB").T
        rg, yb = red - green, (red + green) / 2 - blue
        lab = (self.read_pixels("-colorspace Lab") - [0, 0.5, 0.5]) * [100, 255, 255]
        lightness, a, b = lab.T
        common_levels = np.flatnonzero(np.bincount(np.rint(lightness).astype(int).ravel()) > 160)
        angle_frequencies = _compute_frequencies(self._detect_line_angles())
        return {
            "fractaldim1": -_estimate_fractal_dimension(mask, round(side / 10), round(side / 40)),
            "fractaldim2": -_estimate_fractal_dimension(mask, round(side / 3), round(side / 4)),
            "fractaldim3": -_estimate_fractal_dimension(edges, round(side / 5), round(side / 6)),
            "stats_colfreq_mean": 1 - colour_frequencies.mean(),
            "stats_colfreq_median": 1 - np.median(colour_frequencies),
            "stats_colfreq_sd": 1 - colour_frequencies.std(ddof=1),
            "stats_colfreq_max": 1 - colour_frequencies.max(),
            "stats_colfreq_entropy": -colour_frequencies @ np.log(colour_frequencies),
            "stats_colorfulness_rgb": (
                np.hypot(rg.std(), yb.std()) + 0.3 * np.hypot(rg.mean(), yb.mean())
            ),
            "stats_colorfulness_lab": np.hypot(a.std(), b.std()) + 0.94 * np.hypot(a, b).mean(),
            "stats_contrastsd": lightness.std() / 100,
            "stats_contrastrange": np.ptp(common_levels) / 100,
            "stats_angleentropy": -angle_frequencies @ np.log(angle_frequencies),
        }

    def _detect_line_angles(self) -> np.ndarray:
        """Return the angle of each Hough line, in whole degrees from 0 to 179."""
        operators = f"{format_despeckle(2)} {format_canny(30)} -hough-lines 40x40+30 mvg:-"
        drawing = run_convert(self.paths[1], *operators.split()).decode()
        lines = re.findall(r"line (\S+),(\S+) (\S+),(\S+)", drawing)
        x0, y0, x1, y1 = np.array(lines, float).reshape(-1, 4).T
        return np.rint(np.degrees(np.arctan2(y1 - y0, x1 - x0))) % 180

    def _build_placeholders(self, scale: float) -> dict[str, str]:
        """Return the sizes and drawing primitives that the operators refer to, at `scale`."""
        width, height = self.sizes[scale]
        placeholders = {"size": f"{width}x{height}"}
        for name, divisor in (("third", 3), ("tenth", 10), ("twentieth", 20)):
            placeholders[name] = f"{width // divisor}x{height // divisor}"
        for name, fraction in (("wide_disc", 0.95), ("narrow_disc", 0.8)):
            x, y = (width - 1) / 2, (height - 1) / 2
            placeholders[name] = f"circle {x},{y} {x},{y + fraction * min(width, height) / 2}"
        for name, (x, y) in FLOOD_SEED_POINTS.items():
            column, row = min(int(x * width), width - 1), min(int(y * height), height - 1)
            placeholders[name] = f"color {column},{row} floodfill"
        return placeholders

    def _apply_transform(self, transform: str, scale: float) -> Path:
        """Apply `transform` to the image at `scale`, and return the path of the result."""
        output_path = self.directory / f"{transform}_x{scale}.miff"
        if transform in ("fx_scramble", "fx_stripes"):
            pixels = self._shuffle_pixels() if transform == "fx_scramble" else self._draw_stripes()
            size = f"{pixels.shape[1]}x{pixels.shape[0]}"
            data = np.rint(255 * pixels).astype("u1").tobytes()
            run_convert("-size", size, "-depth", 8, "rgb:-", output_path, stdin=data)
        else:
            template = (FULL_SIZE_OPERATORS if scale == 1 else REDUCED_SIZE_OPERATORS)[transform]
            args = [arg.format(**self.get_placeholders(scale)) for arg in template.split()]
            run_convert(self.paths[scale], *args, "+dither", output_path)
        return output_path

    def _shuffle_pixels(self) -> np.ndarray:
        pixels = self.read_pixels("-colorspace sRGB")
        return np.random.default_rng(1).permutation(pixels.reshape(-1, 3)).reshape(pixels.shape)

    def _draw_stripes(self) -> np.ndarray:
        """Draw one vertical stripe per quantized colour, with a width proportional to its count."""
        pixels = self.read_pixels(f"{format_quantize(20, 'RGB')} -colorspace sRGB")
        palette, counts = np.unique(pixels.reshape(-1, 3), axis=0, return_counts=True)
        order = np.argsort(-counts)
        row = np.repeat(palette[order], np.rint(counts[order] / len(pixels)).astype(int), axis=0)
        return np.tile(row, (len(pixels), 1, 1))

    def _measure_file_size(self, path: Path, encoder: str) -> float:
        """Return the mean size of `path` encoded with `encoder`, upright and rotated 90 degrees."""
        extension = encoder.rstrip("01")
        upright_path = self.directory / f"upright.{extension}"
        rotated_path = self.directory / f"rotated.{extension}"
        options = [*ENCODER_OPTIONS[encoder].split(), "-strip"]
        write_upright = ["(", "+clone", "-write", upright_path, "+delete", ")"]
        run_convert(path, *options, *write_upright, "-rotate", 90, rotated_path)
        return (upright_path.stat().st_size + rotated_path.stat().st_size) / 2

    def _compute_spectrum(self, transform: str, angle: int) -> dict[str, Path]:
        """Return the paths of the FFT magnitude and phase of `transform`, rotated by `angle`."""
        stem = self.directory / f"fft_{transform}_{angle}"
        operators = f"-rotate {angle} -define fourier:normalize=forward -fft +adjoin"
        run_convert(self.get_transformed_path(transform, 1), *operators.split(), f"{stem}_%d.miff")
        return {"magnitude": Path(f"{stem}_0.miff"), "phase": Path(f"{stem}_1.miff")}


def _compute_frequencies(labels: np.ndarray) -> np.ndarray:
    """Return the relative frequency of each distinct value in `labels`."""
    return np.unique(labels, return_counts=True)[1] / len(labels)


def _estimate_fractal_dimension(mask: np.ndarray, window_size: int, stride: int) -> float:
    """Estimate the mean fractal dimension, from 2 to 3, over sliding windows of `mask`."""
    windows = sliding_window_view(mask.astype(np.int8), (window_size, window_size))
    windows = windows[::stride, ::stride].reshape(-1, window_size, window_size)

    def compute_variation(before, centre, after):
        """Return the mean squared second difference of each window."""
        return ((before - 2 * centre + after) ** 2).mean(axis=(1, 2))

    def compute_axial_variation(lag):
        return sum(
            compute_variation(view[:, : -2 * lag], view[:, lag:-lag], view[:, 2 * lag :])
            for view in (windows, windows.transpose(0, 2, 1))
        )

    diagonal = sum(
        compute_variation(view[:, :-2, :-2], view[:, 1:-1, 1:-1], view[:, 2:, 2:])
        for view in (windows, windows[:, ::-1])
    )
    variations = np.array([compute_axial_variation(1), diagonal, compute_axial_variation(2)])
    variations = variations[:, (variations > 0).all(axis=0)]
    if not variations.size:
        return 2
    slopes = np.polyfit(np.log([1, 2**0.5, 2]), np.log(variations), 1)[0]
    return np.clip(3 - slopes / 2, 2, 3).mean()


def compute_magick_features(path: Path) -> list[float]:
    """Compute the 112 features of the image at `path`, in the order of `get_ensemble_features`."""
    with TemporaryDirectory() as directory:
        evaluator = MagickEvaluator(path, Path(directory))
        statistics = evaluator.compute_statistics()
        return [
            statistics[feature.name]
            if feature.measure == "statistic"
            else evaluator.compute_size_ratio(feature)
            for feature in get_ensemble_features()
        ]
