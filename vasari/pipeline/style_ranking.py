"""The ranking of styles by the finished scores of their works."""

import logging

import pandas as pd

from vasari.analytics.style_scores import compute_style_scores, unify_style_spellings
from vasari.errors import TooLittleData
from vasari.graph.rankings import RankingQuery, read_work_scores
from vasari.registry.scores import SCORES
from vasari.session.lookup import get_artist_names
from vasari.session.stored_analysis import StoredAnalysis
from vasari.text import format_count

logger = logging.getLogger(__name__)


def rank_styles(analysis: StoredAnalysis, query: RankingQuery, top: int | None) -> pd.DataFrame:
    """Return the `top` styles of the works that `query` selects, best first.

    The columns are `style`, `works`, `artists`, `year_from`, `year_to`, `score`, `low`, `high`,
    `raw` and `leading_artist`. The last, and the interval, refer to the score that sorts the rows.

    Raises
    ------
    TooLittleData
        If no work in the collection has a style.
    """
    styles = unify_style_spellings(analysis.works["style"]).set_axis(analysis.works["id"])
    if styles.isna().all():
        raise TooLittleData("No work has a style. Add a column named style to the catalogue.")
    works = read_work_scores(analysis.graph, query)
    works["style"] = styles.reindex(works["id"]).to_numpy()
    if unstyled_count := int(works["style"].isna().sum()):
        logger.info("Left out: %s without a style.", format_count(unstyled_count, "work"))
    works = works.dropna(subset="style")
    # A joint work counts for one of its artists, and an anonymous work as an artist of its own.
    works["named_artist"] = [min(artist_ids, default=None) for artist_ids in works["artists"]]
    works["artist"] = works["named_artist"].astype("str").fillna(works["id"])

    baselines = {"score": 0.0, "raw": SCORES[query.score].raw_baseline}
    scores = {name: compute_style_scores(works, name, value) for name, value in baselines.items()}
    sort_column = "raw" if query.sort_by_raw else "score"
    leading_ids = scores[sort_column]["leading_artist"]
    rows = works.groupby("style").agg(
        works=("id", "size"),
        artists=("named_artist", "nunique"),
        year_from=("year", "min"),
        year_to=("year", "max"),
    )
    rows = rows.assign(
        score=scores["score"]["score"],
        low=scores[sort_column]["low"],
        high=scores[sort_column]["high"],
        raw=scores["raw"]["score"],
        leading_artist=leading_ids.map(get_artist_names(analysis.graph, leading_ids)),
    )
    rows = rows.sort_values(sort_column, ascending=False, kind="stable").reset_index()
    return rows[: top or None]
