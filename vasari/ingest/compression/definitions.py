"""The names and order of the compression features. Importing this module does not load NumPy."""

from typing import NamedTuple

from vasari.errors import VasariError

ENSEMBLES = ("full", "quick")

VERSION = 3
"""Increment whenever the value of any feature, or the set of quick features, changes."""

IDENTITY_TRANSFORM = "compress"
"""The name of the transform that leaves the image unchanged."""


class Feature(NamedTuple):
    """The definition of one compression feature.

    Attributes
    ----------
    name : str
        The column name.
    transform : str
        The name of the transform that is applied to the image.
    measure : str
        A file format, a part of the Fourier spectrum ("magnitude" or "phase"), or "statistic".
    scale : float
        The factor by which each side of the image is multiplied before the transform.
    """

    name: str
    transform: str
    measure: str
    scale: float = 1


_FULL_SIZE_TRANSFORMS = (
    "blur10 blur30 colors_brightness colors_acos colors_sqrt colors_p10 colors_round "
    "colors_roundchroma colors_quantize_bw_dither colors_quantize_bw colors_quantize3 "
    "colors_quantize5 colors_saturate colors_grayscale color_chroma_divide color_luminance_lighten "
    "color_luminance_divide color_darken_intensity colors_add2 morph_despecle10 morph_pixelate10 "
    "morph_pixelate20 morph_add3_pixelate morph_oilpaint morph_squares lines_color_conv "
    "lines_color_comp lines_edge1_color lines_edge2_color lines_edge_lat lines_cartoon "
    "lines_edge5_gray lines_edge10_gray lines_division_gray lines_bw_canny lines_hough50 "
    "lines_hough40 flood_hole flood_thirds flood_corners flood_centre emboss_col1 "
    "emboss_conv_grayd emboss_conv_grayp emboss_gray4 emboss_modulate fx_deskew_zoom fx_implode "
    "fx_noise fx_scramble fx_stripes"
)
_REDUCED_SIZE_TRANSFORMS = (
    "blur10 colors_acos colors_p10 colors_quantize_bw_dither colors_quantize_bw colors_quantize3 "
    "colors_grayscale morph_pixelate10 morph_pixelate20 lines_edge1_color lines_cartoon "
    "lines_edge10_gray lines_edge5_gray lines_division_gray lines_bw_canny lines_hough50 "
    "flood_hole flood_centre emboss_gray4 fx_deskew_zoom"
)
_PNG_TRANSFORMS = "lines_edge5_gray blur10 lines_division_gray"
_STATISTIC_NAMES = (
    "fractaldim1 fractaldim2 fractaldim3 stats_colfreq_mean stats_colfreq_median stats_colfreq_sd "
    "stats_colfreq_max stats_colfreq_entropy stats_colorfulness_rgb stats_colorfulness_lab "
    "stats_contrastsd stats_contrastrange stats_angleentropy"
)
# The quick ensemble is these plus every reduced-size feature. See benchmarks/ensemble_quick.py.
_QUICK_FULL_SIZE_FEATURES = (
    "colors_round_gif_x1 color_chroma_divide_gif_x1 color_luminance_divide_gif_x1 "
    "morph_squares_gif_x1 lines_edge_lat_gif_x1 flood_corners_gif_x1 compress_gif_x1 fractaldim1 "
    "fractaldim2 stats_colfreq_mean stats_colfreq_median stats_colfreq_sd stats_colfreq_max "
    "stats_colfreq_entropy stats_colorfulness_rgb stats_colorfulness_lab stats_contrastsd "
    "stats_contrastrange"
)


def _define_size_features(transforms: str, formats: str, scale: float) -> list[Feature]:
    """Define a feature for each combination of the space-separated `transforms` and `formats`."""
    return [
        Feature(f"{transform}_{file_format}_x{scale}", transform, file_format, scale)
        for transform in transforms.split()
        for file_format in formats.split()
    ]


def _define_spectrum_features(transform: str) -> list[Feature]:
    suffix = "" if transform == IDENTITY_TRANSFORM else f"_{transform}"
    return [
        Feature(f"fft1{suffix}", transform, "magnitude"),
        Feature(f"fft2{suffix}", transform, "phase"),
    ]


_FULL_ENSEMBLE = (
    *_define_size_features(_FULL_SIZE_TRANSFORMS, "gif", 1),
    *_define_size_features(IDENTITY_TRANSFORM, "gif png jpeg0 jpeg100", 1),
    *_define_size_features(_PNG_TRANSFORMS, "png", 1),
    *_define_size_features(_REDUCED_SIZE_TRANSFORMS, "gif", 0.4),
    *_define_size_features(IDENTITY_TRANSFORM, "gif png jpeg0 jpeg100", 0.4),
    *_define_size_features(_PNG_TRANSFORMS, "png", 0.4),
    *_define_size_features(IDENTITY_TRANSFORM, "gif png jpeg0", 0.2),
    *_define_size_features(IDENTITY_TRANSFORM, "gif png jpeg0", 0.1),
    *_define_spectrum_features(IDENTITY_TRANSFORM),
    *_define_spectrum_features("colors_quantize3"),
    *_define_spectrum_features("blur10"),
    *_define_spectrum_features("lines_division_gray"),
    *(Feature(name, IDENTITY_TRANSFORM, "statistic") for name in _STATISTIC_NAMES.split()),
)
_QUICK_ENSEMBLE = tuple(
    feature
    for feature in _FULL_ENSEMBLE
    if feature.scale < 1 or feature.name in _QUICK_FULL_SIZE_FEATURES.split()
)


def get_ensemble_features(ensemble: str = "full") -> tuple[Feature, ...]:
    """Return the features of `ensemble`, in the order of the paper's columns.

    Raises
    ------
    VasariError
        If `ensemble` is not one of `ENSEMBLES`.
    """
    if ensemble not in ENSEMBLES:
        raise VasariError(f"`ensemble` must be {' or '.join(ENSEMBLES)}, got {ensemble!r}.")
    return _FULL_ENSEMBLE if ensemble == "full" else _QUICK_ENSEMBLE


def get_feature_names(ensemble: str = "full") -> tuple[str, ...]:
    """Return the column names of `ensemble`, spelled as the paper's authors spell them.

    Examples
    --------
    >>> len(get_feature_names()), get_feature_names()[0]
    (112, 'blur10_gif_x1')
    """
    return tuple(feature.name for feature in get_ensemble_features(ensemble))
