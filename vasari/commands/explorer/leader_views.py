"""The view of the artists and works of a period that were most ahead of their time."""

import pandas as pd

from vasari.commands.explorer.common import View
from vasari.commands.rank import rank_items
from vasari.graph.rankings import RankingQuery, read_work_scores
from vasari.session.filters import FilterOptions, resolve_filter
from vasari.session.session import Session
from vasari.text import format_count

_TOP_ARTIST_COUNT = 6
_TOP_WORK_COUNT = 18
_MAX_WORKS_PER_ARTIST = 2
# With fewer works or artists than these, the caution says that the period is thinly covered.
_MIN_WORK_COUNT = 50
_MIN_ARTIST_COUNT = 10


def build_leaders_view(
    session: Session, by: str, years: tuple[int | None, int | None], selection: str | None
) -> View:
    """Return the top `artists` and `works` of `years`, as `rank` lists them, and a `caution`.

    Only those with a positive score `by` are listed. Each artist has the `work_id` of a leading
    work.
    """
    filters = FilterOptions(years=years, selection=selection)
    work_ids = resolve_filter(session.graph, filters).select_ids(session.graph)
    scores = read_work_scores(
        session.graph, RankingQuery(score=by, sort_by_raw=False, work_ids=work_ids)
    )
    if scores.empty:
        return {"artists": pd.DataFrame(), "works": pd.DataFrame(), "caution": None}
    artists = rank_items(
        session, "artists", by=by, filters=filters, top=_TOP_ARTIST_COUNT, log_unscored=False
    )
    works = rank_items(
        session, by=by, filters=filters, per_artist=_MAX_WORKS_PER_ARTIST, top=_TOP_WORK_COUNT
    )
    credited_works = scores.explode("artists", ignore_index=True)
    artists = artists[artists[by] > 0]
    return {
        "artists": artists.assign(work_id=_choose_leading_works(artists, credited_works)),
        "works": works[works[by] > 0],
        "caution": format_caution(by, len(scores), credited_works["artists"].nunique()),
    }


def format_caution(score: str, work_count: int, artist_count: int) -> str:
    """Format one sentence on how far to trust a ranking of `work_count` works by `score`."""
    sample = f"{format_count(work_count, 'work')} by {format_count(artist_count, 'artist')}"
    is_small = work_count < _MIN_WORK_COUNT or artist_count < _MIN_ARTIST_COUNT
    measure = (
        "look like what this collection holds from later years"
        if score == "precocity"
        else "differ from this collection's earlier works and look like its later ones"
    )
    return (
        f"{'Too few to trust' if is_small else 'A lead, not a verdict'}: this ranks "
        f"{'only ' if is_small else ''}{sample} by how far they {measure}, so an early follower "
        "can outrank a founder, and whoever the collection lacks cannot appear."
    )


def _choose_leading_works(artists: pd.DataFrame, credited_works: pd.DataFrame) -> list[str]:
    """Return the id of each artist's best work of their best years, preferring unflagged ones."""
    works = credited_works[credited_works["artists"].isin(artists["id"])]
    works = works.sort_values(["is_flagged", "score", "id"], ascending=[True, False, True])
    return [
        works["id"][
            (works["artists"] == artist.id)
            & works["year"].between(artist.best_from, artist.best_to)
        ].iloc[0]
        for artist in artists.itertuples()
    ]
