"""Writing a figure to a file. Importing this module does not load Matplotlib."""

from pathlib import Path
from typing import TYPE_CHECKING

from vasari.errors import VasariError
from vasari.file_output import OutputPolicy
from vasari.provenance import Provenance
from vasari.records.path_types import PathLike

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FIGURE_FORMATS = ("png", "svg", "pdf")
SCREEN_DPI, PRINT_DPI = 200, 300


def get_figure_format(path: Path) -> str:
    """Return the one of `FIGURE_FORMATS` that the suffix of `path` names, or raise."""
    file_format = path.suffix.lower()[1:]
    if file_format not in FIGURE_FORMATS:
        raise VasariError(f"Cannot write {path}: end its name in .png, .svg or .pdf.")
    return file_format


def check_figure_path(out: PathLike | None, policy: OutputPolicy) -> Path | None:
    """Return any `out` as a path, after checking its suffix and that `policy` allows writing it."""
    if out is None:
        return None
    path = Path(out).expanduser()
    get_figure_format(path)
    policy.check_path(path)
    return path


def save_figure(
    figure: Figure,
    path: Path,
    policy: OutputPolicy,
    *,
    dpi: int = SCREEN_DPI,
    provenance: Provenance | None = None,
) -> None:
    """Write `figure` to `path` as `render_figure` renders it, if `policy` allows it."""
    from vasari.figures.style import render_figure

    file_format = get_figure_format(path)
    with policy.write_file(path) as temporary_path:
        temporary_path.write_bytes(
            render_figure(figure, file_format, dpi=dpi, provenance=provenance)
        )
