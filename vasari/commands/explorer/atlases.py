"""Texture atlases: sheets of small thumbnails, from which a browser draws a whole collection."""

import hashlib
import math
import threading
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from PIL import Image

from vasari.commands.explorer.thumbnails import encode_jpeg, load_thumbnail
from vasari.errors import NotFound
from vasari.graph.analysis import read_state
from vasari.session.cache import ArrayCache, NamedArrays
from vasari.session.session import Session

SHEET_COLUMNS = 32
"""The number of cells in a row of a sheet, and its maximum number of rows."""

CELLS_PER_SHEET = SHEET_COLUMNS**2

CELL_SIDES = (8, 16, 32)
"""A cell's side in pixels at each level. Each is whole JPEG blocks, so no cell tints the next."""

_PLACEHOLDER_RGB = (222, 217, 207)


@dataclass(frozen=True)
class _Sheet:
    work_ids: list[str]
    cache: ArrayCache
    render_lock: threading.Lock = field(default_factory=threading.Lock)


class AtlasStore:
    """Render and cache atlas sheets, in which each thumbnail is resized to a square cell.

    A sheet's name is a digest of its images and of the analysis run.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._sheets: dict[str, _Sheet] = {}

    def register_sheets(self, works: pd.DataFrame) -> list[str]:
        """Assign `works` to sheets in row order, and return their names. Nothing is rendered."""
        cache = ArrayCache(self._session.cache_directory, read_state(self._session.graph).run_id)
        rows = works[["id", "digest", "width", "height"]].to_numpy(dtype=object).tolist()
        names = []
        for start in range(0, len(rows), CELLS_PER_SHEET):
            sheet_rows = rows[start : start + CELLS_PER_SHEET]
            content_key = repr((sheet_rows, cache.directory.name))
            name = hashlib.sha256(content_key.encode()).hexdigest()[:20]
            self._sheets.setdefault(name, _Sheet([row[0] for row in sheet_rows], cache))
            names.append(name)
        return names

    def get_sheet(self, name: str, side: int) -> bytes:
        """Return the sheet `name` with cells of `side` pixels as a JPEG, rendering it if needed.

        A sheet with a missing thumbnail is not cached.

        Raises
        ------
        NotFound
            If `name` is not registered, or `side` is not one of `CELL_SIDES`.
        """
        if name not in self._sheets or side not in CELL_SIDES:
            raise NotFound(
                f"There is no thumbnail sheet {name!r} with cells of {side} pixels. "
                "Reload the page."
            )
        sheet, cache_key = self._sheets[name], f"atlas-{name}"
        with sheet.render_lock:
            levels = sheet.cache.load(cache_key)
            if levels is None:
                levels, is_complete = self._render_levels(sheet.work_ids)
                if is_complete:
                    sheet.cache.save(cache_key, levels)
        return levels[f"side_{side}"].tobytes()

    def _render_levels(self, work_ids: list[str]) -> tuple[NamedArrays, bool]:
        """Return each level's JPEG bytes, and whether all of `work_ids` had a thumbnail."""
        max_side, is_complete = max(CELL_SIDES), True
        row_count = math.ceil(len(work_ids) / SHEET_COLUMNS)
        image = Image.new("RGB", (SHEET_COLUMNS * max_side, row_count * max_side), _PLACEHOLDER_RGB)
        for cell_index, work_id in enumerate(work_ids):
            try:
                thumbnail = load_thumbnail(self._session, work_id, 2 * max_side)
            except NotFound:
                is_complete = False
                continue
            row, col = divmod(cell_index, SHEET_COLUMNS)
            cell = thumbnail.resize((max_side, max_side), Image.Resampling.HAMMING)
            image.paste(cell, (col * max_side, row * max_side))
        levels: NamedArrays = {
            f"side_{side}": np.frombuffer(
                encode_jpeg(image.reduce(max_side // side), quality=88, subsampling=0), np.uint8
            )
            for side in CELL_SIDES
        }
        return levels, is_complete
