"""Readers and writers of computed and documented influence links."""

from collections.abc import Iterable, Sequence
from itertools import batched
from typing import Literal

import pandas as pd

from vasari.graph.connection import Graph, Row
from vasari.graph.statements import get_similarity_type

_LINK_BATCH_SIZE = 10_000
_COMPUTED_KEYS = frozenset(
    {"score", "lift", "layers", "works", "direction", "resemblance", "prior"}
    | {"shared_nationalities", "shared_places", "year_from", "year_to"}
)
"""The properties that Vasari writes on a link. Any other is the user's."""


def replace_computed_links(
    graph: Graph, label: Literal["Artwork", "Artist"], links: pd.DataFrame, *, tolerance: float = 0
) -> None:
    """Replace the MAY_HAVE_INFLUENCED relationships between nodes with `label`.

    A link that no longer holds is deleted, unless the user has set a property on it. It then
    becomes FORMER_MAY_HAVE_INFLUENCED until it holds again.

    Parameters
    ----------
    graph : Graph
        The connection.
    label : {"Artwork", "Artist"}
        Label of both ends of each link.
    links : pandas.DataFrame
        Node ids in `source` and `target`. The other columns become properties.
    tolerance : float
        A stored link is not rewritten if its score differs by less than this, or if all its
        properties are equal.
    """
    stored_links: dict[tuple[str, str], Row] = {}
    former_pairs = set()
    for source, target, properties, is_former in graph.stream("influence/links", LABEL=label):
        if is_former:
            former_pairs.add((source, target))
        else:
            stored_links[source, target] = properties
    changed_links, restored_pairs = [], []
    for link in links.to_dict("records"):
        node_ids = link.pop("source"), link.pop("target")
        stored = stored_links.pop(node_ids, {})
        if not stored and node_ids in former_pairs:
            restored_pairs.append(node_ids)
        is_close = link.keys() <= stored.keys() and abs(stored["score"] - link["score"]) < tolerance
        if not is_close and any(stored.get(key) != value for key, value in link.items()):
            changed_links.append((*node_ids, link))
    retired_pairs = {
        pair for pair, stored in stored_links.items() if stored.keys() - _COMPUTED_KEYS
    }
    deleted_pairs = [pair for pair in stored_links if pair not in retired_pairs]
    for query_name, rows in (
        ("influence/retire", retired_pairs),
        ("influence/delete", deleted_pairs),
        ("influence/restore", restored_pairs),
        ("influence/write", changed_links),
    ):
        for batch in batched(rows, _LINK_BATCH_SIZE, strict=False):
            graph.write(query_name, links=batch)


def read_artist_links(graph: Graph, artist_id: str | None = None) -> pd.DataFrame:
    """Read the computed links between artists, or only those to and from `artist_id`.

    The columns are `source`, `target`, `score`, `lift`, `works`, `direction`, `resemblance`,
    `prior`, `shared_nationalities`, `shared_places`, `year_from`, `year_to` and `layers`.
    """
    return graph.read_dataframe("influence/artist_links", artist_id=artist_id)


def read_strongest_artist_links(graph: Graph, max_rows: int) -> pd.DataFrame:
    """Read the `max_rows` highest-scoring rows of `read_artist_links`, best first."""
    return graph.read_dataframe("influence/strongest_artist_links", max_rows=max_rows)


def read_ancestry(graph: Graph, work_ids: Sequence[str], first_year: int) -> pd.DataFrame:
    """Read the computed links on any path to `work_ids`, back to `first_year`.

    The columns are `source`, `target`, `score`, `lift` and `layers`.
    """
    return graph.read_dataframe("influence/ancestry", ids=list(work_ids), year=first_year)


def read_oeuvre(graph: Graph, node_id: str) -> pd.DataFrame:
    """Read `id`, `year` and `scored` of the works of the artist `node_id`, or of that one work.

    A second reproduction is replaced by the one that is scored, so no painting appears twice.
    """
    return graph.read_dataframe("influence/oeuvre", id=node_id)


def read_documented_links(graph: Graph, artist_ids: Sequence[str] | None = None) -> pd.DataFrame:
    """Read a row for each documented pair of artists, or for each such pair among `artist_ids`.

    The columns are `source`, `target`, and the lists `documented` (relationship types in lower
    case), `sources` and `citations`.
    """
    return graph.read_dataframe(
        "influence/documented", artist_ids=None if artist_ids is None else list(artist_ids)
    )


def read_computed_link(graph: Graph, source_id: str, target_id: str) -> Row | None:
    """Read the properties of the computed link from `source_id` to `target_id`, if it exists."""
    rows = graph.read("influence/link", source=source_id, target=target_id)
    return rows[0]["properties"] if rows else None


def read_echo_similarities(
    graph: Graph, source_id: str, target_id: str, layer_names: Iterable[str]
) -> dict[str, float]:
    """Read the similarity in each of `layer_names` in which `target_id` echoes `source_id`."""
    names_by_type = {get_similarity_type(name): name for name in layer_names}
    rows = graph.stream(
        "influence/echoes_between", source=source_id, target=target_id, types=list(names_by_type)
    )
    return {names_by_type[edge_type]: similarity for edge_type, similarity in rows}


def read_artist_facts(graph: Graph) -> pd.DataFrame:
    """Read `id`, `name`, `birth`, `death`, `nationality` and `places` of each credited artist."""
    return graph.read_dataframe("influence/artist_facts")


def read_catalogue_facts(graph: Graph, keys: Sequence[str]) -> list[tuple[str, object]]:
    """Read ``(artist id, value)`` for the properties `keys` of the works that have one credit."""
    rows = graph.stream("influence/catalogue_facts", keys=list(keys))
    return [(artist_id, value) for artist_id, _, value in rows]


def read_property_keys(graph: Graph) -> list[str]:
    """Read every property key in the database, without scanning its nodes."""
    return [key for (key,) in graph.stream("influence/property_keys")]
