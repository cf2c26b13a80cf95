"""Life dates, nationalities and places of activity, from linked records and from catalogues."""

from collections import defaultdict

import pandas as pd

from vasari.graph.connection import Graph
from vasari.graph.influence import read_artist_facts, read_catalogue_facts, read_property_keys
from vasari.ingest.catalogue.headers import normalize_header
from vasari.records.artist_facts import (
    NATIONALITY_COLUMNS,
    PLACE_COLUMNS,
    split_nationalities,
    split_places,
)

_FACTS = (
    ("nationalities", "nationality", NATIONALITY_COLUMNS.split(), split_nationalities),
    ("places", "places", PLACE_COLUMNS.split(), split_places),
)
"""Each result column, with its `Artist` property, its catalogue headers and its cell parser."""


def collect_artist_facts(graph: Graph) -> pd.DataFrame:
    """Combine the properties of each artist with the catalogue's columns on the artist's works.

    Returns
    -------
    DataFrame
        Indexed by artist id, with `name`, `birth`, `death`, and the sorted tuples `nationalities`
        and `places`, which are empty if unknown.
    """
    artists, keys = read_artist_facts(graph).set_index("id"), read_property_keys(graph)
    facts = artists[["name", "birth", "death"]].copy()
    for column, artist_property, headers, split_cell in _FACTS:
        cells = list(artists[artist_property].dropna().items())
        if work_keys := [key for key in keys if normalize_header(key) in headers]:
            cells += read_catalogue_facts(graph, work_keys)
        names = defaultdict(set)
        for artist_id, cell in cells:
            for text in cell if isinstance(cell, list) else [cell]:
                names[artist_id].update(split_cell(str(text)))
        facts[column] = [tuple(sorted(names[artist_id])) for artist_id in facts.index]
    return facts
