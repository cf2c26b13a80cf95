"""Readers for the rankings of works and artists, and for one work's scores by layer."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from vasari.graph.connection import Graph, Row, build_dataframe
from vasari.registry.scores import list_layer_scores

type ComputedScore = tuple[str, float, float]
"""A work's id, its score and its raw score."""


@dataclass(frozen=True, kw_only=True)
class RankingQuery:
    """The parameters of a ranking. Second reproductions and unscored works are never ranked.

    Attributes
    ----------
    score : str
        Name of the score.
    sort_by_raw : bool
        Sort by the raw score rather than by the score adjusted for date.
    layer : str, optional
        Read the scores in this layer rather than the works' own scores.
    computed_scores : sequence of ComputedScore, optional
        Rank by these values rather than by stored ones.
    work_ids : sequence of str, optional
        Use only these works.
    """

    score: str
    sort_by_raw: bool
    layer: str | None = None
    computed_scores: Sequence[ComputedScore] | None = None
    work_ids: Sequence[str] | None = None

    def to_parameters(self) -> Row:
        """Return the Cypher parameters that choose the works and their scores."""
        return {
            "score": self.score,
            "layer": self.layer,
            "computed_scores": self.computed_scores,
            "work_ids": self.work_ids,
        }


def read_work_ranking(graph: Graph, query: RankingQuery, max_rows: int) -> pd.DataFrame:
    """Read the `max_rows` highest-scoring works, best first.

    The columns are `id`, `file`, `artist`, `title`, `year`, `style`, `score`, `raw`, `flags`, and
    the stored rank interval `rank_low` and `rank_high`, which may be missing.
    """
    return graph.read_dataframe(
        "browse/rank_works",
        sort_by_raw=query.sort_by_raw,
        max_rows=max_rows,
        **query.to_parameters(),
    )


def read_work_scores(graph: Graph, query: RankingQuery) -> pd.DataFrame:
    """Read every work that `query` ranks, in no order.

    The columns are `id`, `year`, `score`, `raw`, `is_flagged` and `artists`, a list of ids.
    """
    [columns] = graph.read("browse/work_scores", **query.to_parameters())
    dtypes = {
        "id": str,
        "year": int,
        "score": float,
        "raw": float,
        "is_flagged": bool,
        "artists": object,
    }
    return pd.DataFrame({name: pd.Series(columns[name], dtype=dtypes[name]) for name in dtypes})


def read_ranked_artists(graph: Graph, artist_ids: Sequence[str], score: str) -> pd.DataFrame:
    """Read `artist`, the name, and the stored `rank_low` and `rank_high` for each id, in order."""
    return graph.read_dataframe("browse/ranked_artists", ids=artist_ids, score=score)


def read_layer_breakdown(graph: Graph, work_id: str, max_works: int) -> pd.DataFrame:
    """Read a row for each layer in which the work `work_id` has scores.

    The columns are `layer`, each per-layer score, the link counts `departs_from`, `echoes` and
    `echoed_by`, and the most similar earlier work as `nearest_id` and `nearest_earlier`. The last
    is a dictionary with `file`, `artist`, `title` and `year`. `departs_from_ids`, `echoes_ids` and
    `echoed_by_ids` each list up to `max_works` of the counted works, most similar first.
    """
    score_names = list_layer_scores()
    rows = graph.stream("browse/why", id=work_id, scores=score_names, max_works=max_works)
    return build_dataframe(
        [(layer, *scores, *links) for layer, scores, *links in rows],
        [
            "layer",
            *score_names,
            *("departs_from", "echoes", "echoed_by", "nearest_id", "nearest_earlier"),
            *("departs_from_ids", "echoes_ids", "echoed_by_ids"),
        ],
    )
