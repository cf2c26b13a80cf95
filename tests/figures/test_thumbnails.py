from vasari.figures.style import create_figure
from vasari.figures.thumbnails import draw_thumbnail


def test_draw_thumbnail_draws_square_for_missing_file(tmp_path):
    axes = create_figure(1).subplots()
    draw_thumbnail(axes, tmp_path / "missing.jpg", 0, 0, 2)
    assert list(axes.images[0].get_extent()) == [-1, 1, -1, 1]
