"""Readers of the tables that the explorer and the report show."""

from collections.abc import Sequence

import pandas as pd

from vasari.graph.connection import Graph, build_dataframe, prepare_query_text
from vasari.graph.statements import get_similarity_type, load_statement

_WORK_COLUMNS = (
    *("id", "file", "artist", "title", "year", "style", "collection", "artists", "flags"),
    *("duplicate_of", "width", "height", "digest"),
)


def count_works(graph: Graph) -> int:
    """Return the number of stored works."""
    [row] = graph.read("explorer/work_count")
    return int(row["work_count"])


def read_version(graph: Graph) -> frozenset[str]:
    """Return a value that changes with every write to the database, whichever client made it."""
    with graph.open_session(write=False) as session:
        query = load_statement("schema/read_format_version").text  # Any cheap query will do.
        session.run(prepare_query_text(query)).consume()
        return session.last_bookmarks().raw_values  # They name the last committed transaction.


def read_works(
    graph: Graph, work_ids: Sequence[str] | None, score_names: Sequence[str]
) -> pd.DataFrame:
    """Read the catalogue data, image sizes and scores of works.

    Parameters
    ----------
    work_ids : sequence of str or None
        The works to read, or None for all. Unknown ids are ignored.
    score_names : sequence of str
        The score properties to add as float columns.

    Returns
    -------
    DataFrame
        Sorted by year and id, with the undated last. The columns are `id`, `file`, `artist`,
        `title`, `year`, `style`, `collection`, `artists` (a list of ids), `flags`, `duplicate_of`,
        the image's `width`, `height` and `digest`, and then `score_names`.
    """
    [row] = graph.read(
        "explorer/works",
        work_ids=None if work_ids is None else list(work_ids),
        score_names=list(score_names),
    )
    works = build_dataframe(row["works"], [*_WORK_COLUMNS, *score_names])
    works = works.astype({"year": "Int64"} | dict.fromkeys(score_names, float))
    return works.sort_values(["year", "id"], ignore_index=True)


def read_artist_work_ids(graph: Graph, artist_id: str) -> list[str]:
    """Return the ids of the works that the artist `artist_id` created."""
    return [row["id"] for row in graph.read("explorer/artist_work_ids", artist_id=artist_id)]


def read_linked_records(graph: Graph, node_id: str) -> pd.DataFrame:
    """Read the external records linked to the work or artist `node_id`.

    The columns are `source`, `name`, `uri`, `institution`, `method` and `confidence`.
    """
    return graph.read_dataframe("explorer/linked_records", node_id=node_id)


def read_layer_scores(graph: Graph, layer: str, score_names: Sequence[str]) -> pd.DataFrame:
    """Read the scores of all works in `layer`. The columns are `id` and then `score_names`."""
    [row] = graph.read("explorer/layer_scores", layer=layer, score_names=list(score_names))
    return pd.DataFrame(row["works"], columns=["id", *score_names])


def read_work_layer_scores(graph: Graph, work_id: str, score_names: Sequence[str]) -> pd.DataFrame:
    """Read the scores of `work_id` in each layer, with the aggregates first.

    The columns are `layer`, `kind` and then `score_names`.
    """
    rows = graph.read("explorer/work_layer_scores", work_id=work_id, score_names=list(score_names))
    return build_dataframe(
        [(row["layer"], row["kind"], *row["scores"]) for row in rows],
        ["layer", "kind", *score_names],
    )


def read_echoes(graph: Graph, work_id: str, layer: str, limit: int) -> pd.DataFrame:
    """Read up to `limit` earlier works that `work_id` echoes in `layer`, and as many later ones.

    The columns are `side` ("earlier" or "later"), `id`, `file`, `artist`, `title`, `year` and
    `similarity`. Each side is sorted by descending similarity.
    """
    return graph.read_dataframe(
        "explorer/echoes", work_id=work_id, TYPE=get_similarity_type(layer), limit=limit
    )


def read_work_links(
    graph: Graph, work_id: str | None, limit: int, among_ids: Sequence[str] | None = None
) -> pd.DataFrame:
    """Read the `limit` strongest computed links of `work_id`, or among `among_ids`, or else of all.

    The columns are `id`, `artist`, `title` and `year` with the prefixes `influencer_` and
    `influenced_`, and then `score` and `layers`.
    """
    return graph.read_dataframe(
        "explorer/work_links", work_id=work_id, among_ids=among_ids, limit=limit
    )


def read_region_statistics(graph: Graph, work_ids: Sequence[str]) -> pd.DataFrame:
    """Read summary statistics of the regions of `work_ids`.

    The columns are `id`, `year`, `regions` (their count), and the area-weighted mean `lightness`
    and `chroma` in CIELAB units.
    """
    return graph.read_dataframe("explorer/region_statistics", work_ids=list(work_ids))
