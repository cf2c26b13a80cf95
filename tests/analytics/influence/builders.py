"""Builders of synthetic multiplexes with known influences."""

import numpy as np
import pandas as pd

from vasari.analytics.influence.artist_links import ArtistInfluenceModel
from vasari.analytics.influence.discriminant_space import DiscriminantSpace
from vasari.analytics.multiplex import Multiplex, fit_layers
from vasari.records.analysis import AnalysisSettings
from vasari.registry.layers import COMPRESSION_LAYER, FORMAL_LAYERS, REGION_COUNT_LAYERS

LAYER_WIDTHS = dict.fromkeys(FORMAL_LAYERS, 3) | {COMPRESSION_LAYER: 20}
TOTAL_WIDTH = sum(LAYER_WIDTHS.values())


def make_style(seed):
    """Return a random vector that spans all base layers."""
    return np.random.default_rng(seed).normal(size=TOTAL_WIDTH)


def make_works(artist, style, first_year, work_count=8, *, noise=0.5, seed=0):
    """Return one row per year for `artist`, with vectors scattered around `style`."""
    rng = np.random.default_rng([seed, *artist.encode()])
    return [
        {"artists": [artist], "year": year, "vector": style + noise * rng.normal(size=TOTAL_WIDTH)}
        for year in range(first_year, first_year + work_count)
    ]


def make_unrelated_works(artist_count=30):
    """Return rows for artists with independent styles, who start between 1850 and 1970."""
    return [
        row
        for i in range(artist_count)
        for row in make_works(f"crowd {i}", make_style(1000 + i), 1850 + 120 * i // artist_count)
    ]


def make_multiplex(rows, make_custom_vector=None):
    """Build a multiplex from `rows`. `make_custom_vector` maps a row to a custom layer's vector."""
    works = pd.DataFrame(rows).sort_values("year", kind="stable", ignore_index=True)
    for column in ("year_from", "year_to"):
        works[column] = works.get(column, works["year"]).fillna(works["year"])
    works = works.assign(day=None, scored=True, id=[f"w{index}" for index in range(len(works))])
    offsets = np.cumsum(list(LAYER_WIDTHS.values()))[:-1]
    blocks = np.split(np.stack(works["vector"]), offsets, axis=1)
    vectors = dict(zip(LAYER_WIDTHS, blocks, strict=True))
    for name in REGION_COUNT_LAYERS:
        vectors[name] = np.column_stack([vectors[name], np.full(len(works), 10)])
    if make_custom_vector:
        vectors["custom"] = np.stack([make_custom_vector(row) for row in works.to_dict("records")])
    layers = fit_layers(vectors, {"custom": "vectors"} if make_custom_vector else {})
    return Multiplex(works, AnalysisSettings(), layers, vectors, {})


def make_influence_model(rows, make_custom_vector=None, **life_dates):
    """Build the model of `rows`. Each keyword gives an artist's (birth, death)."""
    table = pd.DataFrame.from_dict(life_dates, orient="index", columns=["birth", "death"])
    space = DiscriminantSpace.from_multiplex(make_multiplex(rows, make_custom_vector))
    return ArtistInfluenceModel(space, table)
