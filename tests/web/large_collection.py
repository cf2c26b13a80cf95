"""A synthetic large collection for the canvas, which repeats the images of a small workspace."""

import math

import numpy as np
import pandas as pd

from vasari.commands.explorer import Explorer
from vasari.commands.explorer.atlases import CELLS_PER_SHEET, AtlasStore
from vasari.commands.explorer.common import read_work_table
from vasari.registry.scores import SCORES


def _strip_copy_suffix(name):
    return name.partition("-")[0]


class _RepeatedAtlasStore(AtlasStore):
    """Serve one real sheet under many names, so that the browser fetches and decodes each."""

    def get_sheet(self, name, side):
        return super().get_sheet(_strip_copy_suffix(name), side)


class LargeCollectionExplorer(Explorer):
    """An explorer of `work_count` works with random years, scores and layout."""

    def __init__(self, workspace, work_count=75_000):
        session = workspace._session
        super().__init__(session)
        rng, real_works = np.random.default_rng(0), read_work_table(session.graph)
        sheet_works = real_works.sample(
            CELLS_PER_SHEET, replace=True, random_state=0, ignore_index=True
        )
        self.atlases = _RepeatedAtlasStore(session)
        [sheet_name] = self.atlases.register_sheets(sheet_works)

        works = sheet_works.iloc[np.arange(work_count) % CELLS_PER_SHEET].reset_index(drop=True)
        works["id"] += [f"-{index}" for index in range(work_count)]
        works["title"] = [f"Study No. {index}" for index in range(work_count)]
        works["year"] = np.sort(2020 - np.minimum(rng.gamma(2.5, 55, work_count), 620).astype(int))
        works[list(SCORES)] = rng.normal(size=(work_count, len(SCORES))).round(3)
        cluster_centres = rng.normal(0, 4, (30, 2))[rng.integers(30, size=work_count)]
        points = pd.DataFrame(
            cluster_centres + rng.normal(size=(work_count, 2)), columns=["x", "y"]
        )
        self._points = points.round(3).assign(id=works["id"])

        self._collection_view = super().get_collection() | {"works": works.drop(columns="digest")}
        atlas = self._collection_view["atlas"]
        colours_by_id = dict(zip(real_works["id"], atlas["colours"], strict=True))
        atlas["colours"] = [colours_by_id[_strip_copy_suffix(work_id)] for work_id in works["id"]]
        sheet_count = math.ceil(work_count / CELLS_PER_SHEET)
        atlas["sheets"] = [f"{sheet_name}-{index}" for index in range(sheet_count)]

    def get_collection(self):
        return self._collection_view

    def get_layout(self, layer):
        return {"places": self._points}

    def get_thumbnail(self, work_id, side):
        return super().get_thumbnail(_strip_copy_suffix(work_id), side)
