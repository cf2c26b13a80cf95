"""Generation of the demo collection's images and catalogue."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PIL import Image

from vasari.demo import freehand, geometric
from vasari.demo.ground_truth import PAINTERS, Painter
from vasari.demo.sampler import CompositionSampler
from vasari.demo.styles import STYLE_PARAMETERS, StyleParameters
from vasari.demo.texture import BrushTexture, apply_texture, generate_brush_texture
from vasari.errors import VasariError
from vasari.file_output import OutputPolicy, write_atomically
from vasari.output_records import is_unchanged_output
from vasari.records.arrays import PixelArray

_PIXEL_COUNT = 172_000
_COPY_NOISE_SCALE = 0.14
_MOTIF_FUNCTIONS = {
    "dabs": freehand.draw_dabs,
    "discs": geometric.draw_discs,
    "divisions": geometric.draw_divisions,
    "gestures": freehand.draw_gestures,
    "horizons": freehand.draw_horizons,
    "shards": geometric.draw_shards,
    "waves": geometric.draw_waves,
}
_PAINTERS_BY_NAME = {painter.name: painter for painter in PAINTERS}


@dataclass(frozen=True)
class WorkSpecification:
    """The metadata and rendering parameters of one work.

    `number` counts the painter's works from 1. A copy has the `design_seed` of its `original`.
    """

    painter: Painter
    number: int
    title: str
    year: int
    style: StyleParameters
    design_seed: int
    original: WorkSpecification | None = None

    @property
    def file_name(self) -> str:
        """The name of the work's JPEG file."""
        return f"generated-{self.painter.subject.split()[-1].lower()}-{self.number:02}.jpg"


def generate_collection(output_directory: Path, *, seed: int = 0) -> Path:
    """Write the images and their catalogue, replacing those of an earlier call.

    Parameters
    ----------
    output_directory : Path
        Created if it does not exist.
    seed : int
        Determines the images. The painters and their influences are the same for every seed.

    Returns
    -------
    Path
        The catalogue, ``catalogue.csv``.

    Raises
    ------
    VasariError
        If `output_directory` holds files, but not the unchanged catalogue of an earlier call.
    """
    output_directory.mkdir(parents=True, exist_ok=True)
    works = plan_works(seed)
    catalogue_path = output_directory / "catalogue.csv"
    _write_catalogue(works, catalogue_path)
    texture = generate_brush_texture(np.random.default_rng(seed))
    for work in works:
        rng = np.random.default_rng([work.design_seed, work.year])
        image = Image.fromarray(_render_work(work, texture, rng))
        with write_atomically(output_directory / work.file_name, overwrite=True) as temporary_path:
            image.save(temporary_path, quality=90)
    return catalogue_path


def _write_catalogue(works: list[WorkSpecification], path: Path) -> None:
    """Write the catalogue. It comes before the images, as the proof that they are generated."""
    rows = [_build_catalogue_row(work) for work in works]
    buffer = io.StringIO(newline="")
    writer = csv.DictWriter(buffer, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    content = buffer.getvalue().encode()
    is_generated = path.is_file() and (
        path.read_bytes() == content or is_unchanged_output(path, "demo")
    )
    if not is_generated and any(path.parent.glob("[!.]*")):
        raise VasariError(
            f"{path.parent} holds files that the demo did not write, or an edited catalogue. "
            "Move that directory, or choose another `workspace`."
        )
    with OutputPolicy("demo", overwrite=is_generated).write_file(path) as temporary_path:
        temporary_path.write_bytes(content)


def plan_works(seed: int = 0) -> list[WorkSpecification]:
    """List the works that `generate_collection` renders for `seed`, in the order of `PAINTERS`."""
    works: list[WorkSpecification] = []
    for index, painter in enumerate(PAINTERS, start=1):
        rng = np.random.default_rng([seed, index])
        if painter.role == "copyist":
            originals = [work for work in works if work.painter.name in painter.follows]
            works += _plan_copies(painter, originals, rng)
        else:
            works += _plan_originals(painter, rng)
    return works


def _list_years(painter: Painter) -> list[int]:
    """Return an evenly spaced year for each of the works of `painter`."""
    years = np.linspace(painter.first_year, painter.last_year, painter.work_count)
    return years.round().astype(int).tolist()


def _plan_originals(painter: Painter, rng: np.random.Generator) -> Iterator[WorkSpecification]:
    """Yield the works of `painter`. A follower's style moves from the master's to their own."""
    final_style = initial_style = STYLE_PARAMETERS[painter.subject]
    if painter.follows:
        initial_style = STYLE_PARAMETERS[_PAINTERS_BY_NAME[painter.follows[0]].subject]
    for number, year in enumerate(_list_years(painter), start=1):
        progress = float(np.interp(number / painter.work_count, [0.15, 0.95], [0, 1]))
        style = initial_style.interpolate(final_style, progress)
        style = replace(
            style,
            aspect_ratio=style.aspect_ratio * rng.uniform(0.94, 1.06),
            density=style.density * rng.uniform(0.88, 1.12),
        )
        title = f"{style.title} No. {number}"
        yield WorkSpecification(painter, number, title, year, style, int(rng.integers(2**32)))


def _plan_copies(
    painter: Painter, originals: list[WorkSpecification], rng: np.random.Generator
) -> Iterator[WorkSpecification]:
    """Yield copies by `painter` of distinct `originals`, yellowed and with thinner lines."""
    indices = rng.choice(len(originals), painter.work_count, replace=False)
    for number, (year, index) in enumerate(zip(_list_years(painter), indices, strict=True), 1):
        original = originals[index]
        style = replace(
            original.style,
            palette=original.style.palette * (0.98, 0.96, 0.92),
            line_width=0.82 * original.style.line_width,
        )
        title = f"Echo of {original.title}"
        yield WorkSpecification(painter, number, title, year, style, original.design_seed, original)


def _render_work(
    work: WorkSpecification, texture: BrushTexture, rng: np.random.Generator
) -> PixelArray:
    """Draw the motif of `work` in flat colours, and apply `texture`. The result is sRGB."""
    style = work.style
    rows = round(np.sqrt(_PIXEL_COUNT / style.aspect_ratio))
    canvas = np.full((rows, _PIXEL_COUNT // rows, 3), style.palette[0], dtype=np.uint8)
    sampler = CompositionSampler(work.design_seed, rng, _COPY_NOISE_SCALE if work.original else 0)
    _MOTIF_FUNCTIONS[style.motif](canvas, style, sampler)
    return apply_texture(canvas, style, texture, rng)


def _build_catalogue_row(work: WorkSpecification) -> dict[str, str | int]:
    """Return the catalogue's columns for `work`."""
    painter = work.painter
    return {
        "file": work.file_name,
        "artist": painter.name,
        "artist_bio": f"{painter.first_year - 24}-{painter.last_year + 6}",
        "title": work.title,
        "date": work.year,
        "style": painter.style,
        "note": "Generated by Vasari: the work and its painter are fictional",
    }
