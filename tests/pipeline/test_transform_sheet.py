import pytest
from PIL import Image

from tests.ingest.compression.scenes import make_scene
from vasari.errors import ImageError
from vasari.figures.style import render_figure
from vasari.ingest.compression.definitions import get_feature_names
from vasari.ingest.compression.features import compute_compression_features
from vasari.pipeline.transform_sheet import plot_transform_sheet


def test_transform_sheet_labels_each_panel_with_its_feature(tmp_path):
    Image.fromarray(make_scene()).save(tmp_path / "$cene_$.png")
    figure = plot_transform_sheet(tmp_path / "$cene_$.png")
    panels = {axes.texts[0].get_text(): axes.images[0].get_array() for axes in figure.axes}
    values = dict(zip(get_feature_names(), compute_compression_features(make_scene()), strict=True))
    assert len(panels) == 54
    assert next(iter(panels)) == f"compress\n{values['compress_gif_x1']:.3f}"
    grey = panels[f"colors_grayscale\n{values['colors_grayscale_gif_x1']:.3f}"]
    assert (grey == grey[..., :1]).all()
    assert render_figure(figure, "png", dpi=30).startswith(b"\x89PNG")


def test_transform_sheet_error_names_missing_file(tmp_path):
    with pytest.raises(ImageError, match=r"missing\.jpg"):
        plot_transform_sheet(tmp_path / "missing.jpg")
