"""The `View` type, and the readers that several views share."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from vasari.graph.analysis import read_state
from vasari.graph.connection import Graph
from vasari.graph.explorer import read_works
from vasari.graph.influence import read_documented_links
from vasari.registry.scores import SCORES
from vasari.session.lookup import get_artist_names

type View = dict[str, Any]
"""The data of one page: DataFrames and JSON-serialisable values, by name."""


def has_current_scores(graph: Graph) -> bool:
    """Return whether the stored analysis is current and has scores."""
    state = read_state(graph)
    return state.is_current and not state.unscored_reason


def read_work_table(graph: Graph, work_ids: Sequence[str] | None = None) -> pd.DataFrame:
    """Return `read_works` for `work_ids` or all works, with the scores only if they are current."""
    return read_works(graph, work_ids, list(SCORES) if has_current_scores(graph) else [])


def read_documented_link_table(graph: Graph, artist_ids: list[str] | None = None) -> pd.DataFrame:
    """Read the documented links between `artist_ids`, or between all artists.

    As in a table of computed links, the endpoints are in the columns `influencer`, `influenced`,
    `influencer_id` and `influenced_id`.
    """
    links = read_documented_links(graph, artist_ids)
    names_by_id = get_artist_names(graph, links["source"], links["target"])
    roles = {"source": "influencer", "target": "influenced"}
    names = pd.DataFrame({role: links[column].map(names_by_id) for column, role in roles.items()})
    id_columns = {column: f"{role}_id" for column, role in roles.items()}
    return names.join(links.rename(columns=id_columns))
