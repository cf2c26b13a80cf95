"""Figure of `show --transforms`: a contact sheet of one image under many transforms."""

import math
from collections.abc import Sequence

from matplotlib.figure import Figure

from vasari.figures.style import LIGHT_GREY, apply_style, create_figure, format_label
from vasari.records.arrays import PixelArray

# Lengths are in inches. The sheet is wider than a journal page because it is read on a screen.
_SHEET_WIDTH = 14.0
_GAP, _CAPTION_HEIGHT, _HEADER_HEIGHT = 0.08, 0.3, 0.55
_SQUARE_IMAGE_COLUMN_COUNT = 8


@apply_style
def plot_contact_sheet(
    images: Sequence[PixelArray], captions: Sequence[str], *, title: str, note: str
) -> Figure:
    """Plot `images` in a grid above their two-line `captions`, under `title` and `note`.

    Each image has the shape (rows, cols, 3), with about the aspect ratio of the first.
    """
    aspect_ratio = images[0].shape[0] / images[0].shape[1]
    column_count = min(max(round(_SQUARE_IMAGE_COLUMN_COUNT / math.sqrt(aspect_ratio)), 2), 9)
    column_width = (_SHEET_WIDTH - _GAP) / column_count
    panel_width = column_width - _GAP
    panel_height = min(panel_width * aspect_ratio, 3.0)
    row_height = panel_height + _CAPTION_HEIGHT + _GAP
    height = _HEADER_HEIGHT + math.ceil(len(images) / column_count) * row_height

    figure = create_figure(height, width=_SHEET_WIDTH)
    figure.set_layout_engine("none")
    margin = _GAP / _SHEET_WIDTH
    figure.text(margin, 1 - 0.22 / height, format_label(title, 140), size=11, weight="bold")
    figure.text(margin, 1 - 0.42 / height, note, size=8)
    for index, (image, caption) in enumerate(zip(images, captions, strict=True)):
        row, column = divmod(index, column_count)
        left = _GAP + column * column_width
        bottom = height - _HEADER_HEIGHT - row * row_height - panel_height
        bounds = (
            left / _SHEET_WIDTH, bottom / height, panel_width / _SHEET_WIDTH, panel_height / height,
        )  # fmt: skip
        axes = figure.add_axes(bounds, xticks=[], yticks=[], anchor="SW")
        axes.imshow(image)
        axes.spines[:].set(visible=True, color=LIGHT_GREY)
        axes.annotate(
            caption, (0, 0), (0, -3), "axes fraction", "offset points", va="top", size=6.5
        )
    return figure
