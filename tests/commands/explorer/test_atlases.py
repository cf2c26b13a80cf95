import io

import numpy as np
from PIL import Image, ImageColor

from tests.assertions import get_ids_by_file
from vasari.commands.explorer import Explorer


def decode_pixels(jpeg_bytes):
    return np.asarray(Image.open(io.BytesIO(jpeg_bytes)), dtype=float)


def compute_thumbnail_means(explorer, work_ids):
    return [
        decode_pixels(explorer.get_thumbnail(work_id, 64)).mean(axis=(0, 1)) for work_id in work_ids
    ]


def test_sheet_cells_match_thumbnails(demo_workspace):
    explorer = Explorer(demo_workspace._session)
    view = explorer.get_collection()
    [name], column_count = view["atlas"]["sheets"], view["atlas"]["columns"]
    expected_means = compute_thumbnail_means(explorer, view["works"]["id"])
    for side in view["atlas"]["sides"]:
        pixels = decode_pixels(explorer.atlases.get_sheet(name, side))
        cell_means = (
            pixels.reshape(-1, side, column_count, side, 3).mean(axis=(1, 3)).reshape(-1, 3)
        )
        assert np.abs(cell_means[: len(expected_means)] - expected_means).max() < 4


def test_atlas_colours_match_thumbnail_means(demo_workspace):
    explorer = Explorer(demo_workspace._session)
    view = explorer.get_collection()
    expected_means = compute_thumbnail_means(explorer, view["works"]["id"])
    colours = [ImageColor.getrgb(colour) for colour in view["atlas"]["colours"]]
    assert np.abs(np.subtract(colours, expected_means)).mean() < 6


def test_sheet_is_cached_when_complete_and_renamed_when_works_change(ingested_workspace):
    explorer = Explorer(ingested_workspace._session)
    [name] = explorer.get_collection()["atlas"]["sheets"]
    work_id = next(iter(get_ids_by_file(ingested_workspace).values()))
    thumbnail_path = ingested_workspace._session.get_thumbnail_path(work_id)
    thumbnail_bytes = thumbnail_path.read_bytes()
    thumbnail_path.write_bytes(b"damaged")
    incomplete_sheet = explorer.atlases.get_sheet(name, 8)
    thumbnail_path.write_bytes(thumbnail_bytes)
    complete_sheet = explorer.atlases.get_sheet(name, 8)
    ingested_workspace.remove(work_id)
    assert incomplete_sheet != complete_sheet == explorer.atlases.get_sheet(name, 8)
    assert explorer.get_collection()["atlas"]["sheets"] != [name]
