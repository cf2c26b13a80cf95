"""A contact sheet of one image under each transform of the compression ensemble."""

from pathlib import Path

from matplotlib.figure import Figure

from vasari.errors import ImageError
from vasari.figures.transforms import plot_contact_sheet
from vasari.ingest.compression.definitions import IDENTITY_TRANSFORM, get_ensemble_features
from vasari.ingest.compression.features import FeatureEvaluator
from vasari.ingest.compression.pixel_formats import to_rgb
from vasari.ingest.images.decode import load_image
from vasari.records.catalogue import Box

_CAPTION = (
    "Each number is the size of the result as a GIF, over that of the unchanged picture. "
    "For the unchanged picture and its spectrum, it is over the size of the raw pixels."
)


def plot_transform_sheet(
    image: Path, *, crop: Box | None = None, title: str | None = None
) -> Figure:
    """Plot `image`, its 51 full-size transforms and its spectrum, each with its feature value.

    The image is first cut to the box `crop`. `title` defaults to the file name.
    """
    try:
        evaluator = FeatureEvaluator(load_image(image, crop=crop).rgb)
    except ImageError as error:
        raise ImageError(f"{image}: {error}") from error
    ensemble = get_ensemble_features()
    features = [feature for feature in ensemble if feature.measure == "gif" and feature.scale == 1]
    features.sort(key=lambda feature: feature.transform != IDENTITY_TRANSFORM)
    features += [feature for feature in ensemble if feature.name in ("fft1", "fft2")]
    panels = [to_rgb(evaluator.render_image(feature)) for feature in features]
    labels = [
        f"{feature.name.removesuffix('_gif_x1')}\n{evaluator.compute_value(feature):.3f}"
        for feature in features
    ]
    return plot_contact_sheet(panels, labels, title=title or image.name, note=_CAPTION)
