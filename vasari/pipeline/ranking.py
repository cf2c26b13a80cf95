"""Rankings of works and artists, with intervals for the ranks among the rows that are ranked."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from vasari.analytics.artist_scores import ArtistPeriods
from vasari.analytics.timeline import encode_artists
from vasari.graph.rankings import (
    RankingQuery,
    read_ranked_artists,
    read_work_ranking,
    read_work_scores,
)
from vasari.pipeline.analysis.resampled_scores import load_resampled_scores
from vasari.records.arrays import BoolArray, FloatArray
from vasari.registry.scores import RAW_SUFFIX, SCORE_VERSION, SCORES
from vasari.session.stored_analysis import StoredAnalysis

_INTERVAL_COLUMNS = ["rank_low", "rank_high"]

logger = logging.getLogger(__name__)


class Ranker:
    """Ranks the works that `query` selects, or their artists.

    The graph stores intervals only for the whole collection's ranking by the adjusted score. Those
    of any other ranking are computed from the cached draws of the same study.
    """

    def __init__(self, analysis: StoredAnalysis, query: RankingQuery) -> None:
        self._analysis, self._graph, self._query = analysis, analysis.graph, query
        self._sort_column = "raw" if query.sort_by_raw else "score"
        self._is_default_ranking = query.work_ids is None and not query.sort_by_raw
        self._is_resampled = (
            query.computed_scores is None
            and not query.layer
            and analysis.state.stability_run_id == analysis.state.run_id
        )

    def rank_works(self, top: int | None, per_artist: int | None) -> pd.DataFrame:
        """Return the `top` works, with at most `per_artist` by one artist.

        The columns are those of `read_work_ranking`, less the interval if there is none.
        """
        max_rows, query = top or self._analysis.state.scored_count, self._query
        if not per_artist and (self._is_default_ranking or not self._is_resampled):
            return self._drop_missing_intervals(read_work_ranking(self._graph, query, max_rows))
        works = self._sort_rows(read_work_scores(self._graph, query))
        if per_artist:
            works = works[_limit_per_artist(works["artists"].tolist(), per_artist)]
        query = replace(query, work_ids=works["id"][:max_rows].tolist())
        rows = self._drop_missing_intervals(read_work_ranking(self._graph, query, max_rows))
        return self._replace_intervals(rows, works, works["id"].tolist(), lambda draws: draws)

    def rank_artists(self, top: int | None, artist_ids: Sequence[str] | None) -> pd.DataFrame:
        """Return the `top` artists, among `artist_ids` if they are given.

        The columns are `id`, `artist`, `works`, `year_from`, `year_to`, `best_from`, `best_to`,
        `best_works`, `score`, `raw` and `flagged`, and the interval if there is one.
        """
        works = read_work_scores(self._graph, self._query)
        periods = ArtistPeriods(works["year"].to_numpy(), encode_artists(works["artists"].tolist()))
        baselines = {"score": 0.0, "raw": SCORES[self._query.score].raw_baseline}
        best_periods = {
            column: periods.find_best_periods(works[column].to_numpy(), baseline)
            for column, baseline in baselines.items()
        }
        shown_period = best_periods[self._sort_column]
        # Unsorted groups are in order of first appearance, as in `encode_artists`.
        artists = (
            works.explode("artists")
            .groupby("artists", sort=False)
            .agg(
                works=("id", "size"),
                year_from=("year", "min"),
                year_to=("year", "max"),
                flagged=("is_flagged", "sum"),
            )
            .reset_index(names="id")
            .astype({"id": str})
        )
        flagged = artists.pop("flagged")
        artists = artists.assign(
            best_from=shown_period.first_years,
            best_to=shown_period.last_years,
            best_works=shown_period.work_counts,
            score=best_periods["score"].scores,
            raw=best_periods["raw"].scores,
            flagged=flagged,
        )
        artists = self._sort_rows(
            artists[artists["id"].isin(artist_ids)] if artist_ids else artists
        )
        rows = artists[: top or None].reset_index(drop=True)
        stored = read_ranked_artists(self._graph, rows["id"].tolist(), self._query.score)
        rows.insert(1, "artist", stored["artist"])
        rows = self._drop_missing_intervals(rows.join(stored[_INTERVAL_COLUMNS]))
        # Intervals that an earlier version stored are for the mean over a career.
        if self._is_default_ranking and self._analysis.state.score_version == SCORE_VERSION:
            return rows

        def score_artists(draws: FloatArray) -> FloatArray:
            return periods.score_draws(draws, baselines[self._sort_column])[:, artists.index]

        return self._replace_intervals(rows, artists, works["id"].tolist(), score_artists)

    def _sort_rows(self, table: pd.DataFrame) -> pd.DataFrame:
        """Sort `table` as rank_works.cypher does, and keep its index."""
        return table.sort_values([self._sort_column, "id"], ascending=[False, True])

    def _drop_missing_intervals(self, rows: pd.DataFrame) -> pd.DataFrame:
        if self._is_resampled and rows["rank_low"].notna().any():
            return rows
        return rows.drop(columns=_INTERVAL_COLUMNS)

    def _replace_intervals(
        self,
        rows: pd.DataFrame,
        ranked: pd.DataFrame,
        work_ids: Sequence[str],
        score_items: Callable[[FloatArray], FloatArray],
    ) -> pd.DataFrame:
        """Replace the stored intervals of `rows`, the first of `ranked`, by those among `ranked`.

        `score_items` maps the draws of `work_ids` to draws with a column for each of `ranked`.
        """
        if "rank_low" not in rows:
            return rows
        column = self._query.score + (RAW_SUFFIX if self._query.sort_by_raw else "")
        draws = load_resampled_scores(self._analysis, column, work_ids)
        if draws is None:
            logger.info(
                "Intervals for this ranking need draws that are not cached. "
                "Run `study.stability(by=%r)` again.",
                self._query.score,
            )
            return rows.drop(columns=_INTERVAL_COLUMNS)
        from vasari.analytics.rank_intervals import compute_rank_intervals  # Imports SciPy.

        ranks = compute_rank_intervals(ranked[self._sort_column].to_numpy(), score_items(draws))
        rows[_INTERVAL_COLUMNS] = pd.DataFrame(ranks[: len(rows), 1:]).astype("Int64")
        return rows


def _limit_per_artist(artist_ids: Sequence[Sequence[str]], max_count: int) -> BoolArray:
    """Select works in order, skipping each that has an artist with `max_count` selected works.

    >>> _limit_per_artist([["a"], ["a", "b"], ["b"], [], []], 1).tolist()
    [True, False, True, True, True]
    """
    counts: Counter[str] = Counter()
    is_selected = np.zeros(len(artist_ids), dtype=bool)
    for index, work_artists in enumerate(artist_ids):
        if all(counts[artist] < max_count for artist in work_artists):
            counts.update(work_artists)
            is_selected[index] = True
    return is_selected
