"""The `holdings` command: the works that linked museums hold by given artists."""

import logging
from collections.abc import Sequence
from operator import itemgetter

import pandas as pd

from vasari.errors import VasariError
from vasari.graph import holdings
from vasari.session.filters import NO_FILTERS, FilterOptions, resolve_filter
from vasari.session.lookup import find_artist
from vasari.session.session import Session
from vasari.text import format_truncated_list

_MAX_LOGGED_NAMES = 10

logger = logging.getLogger(__name__)


def list_holdings(
    session: Session,
    *artists: str,
    path: Sequence[str] | None = None,
    k: int = 1,
    documented: bool = False,
    subject: str | None = None,
    associated: bool = False,
    counts: bool = False,
    filters: FilterOptions = NO_FILTERS,
) -> pd.DataFrame:
    """List or count the linked records of works by `artists`. See `vasari.Workspace.holdings`."""
    graph = session.graph
    work_ids = resolve_filter(graph, filters).select_ids(graph)
    names_by_id = _select_artists(session, artists, path, k, documented)
    if work_ids is not None:
        selected_names = holdings.read_credited_artists(graph, work_ids)
        if names_by_id is None:
            names_by_id = dict(sorted(selected_names.items(), key=itemgetter(1)))
        names_by_id = {key: name for key, name in names_by_id.items() if key in selected_names}
        if not names_by_id:
            logger.info("The filters leave no artist.")
    artist_ids = None if names_by_id is None else list(names_by_id)
    subject = (subject or "").strip() or None
    rows = (holdings.count_holdings if counts else holdings.read_holdings)(
        graph, artist_ids, subject
    )
    _log_missing_holdings(session, rows, names_by_id, subject)
    if not (counts or associated):
        is_own = rows["autograph"].astype(bool)
        if not is_own.all():
            logger.info(
                "Not listed: %d by a workshop, follower or copyist. Add `associated=True`.",
                (~is_own).sum(),
            )
        rows = rows[is_own]
    return _sort_rows(rows, artist_ids)


def _select_artists(
    session: Session, artists: Sequence[str], path: Sequence[str] | None, k: int, documented: bool
) -> dict[str, str] | None:
    """Return the names of `artists` and of those on `path` by id, or None for every artist."""
    if path is None and (k != 1 or documented):
        raise VasariError("`k` and `documented` choose a path, so they require `path`.")
    if path is None and not artists:
        return None
    node_ids = [find_artist(session.graph, name)["id"] for name in artists]
    if path is not None:
        from vasari.commands.path import find_paths

        if isinstance(path, str) or len(path) != 2:
            raise VasariError(f"`path` must be a pair of artists or works, got {path!r}.")
        steps = find_paths(session, path[0], path[1], k=k, documented=documented)
        for _, path_steps in steps.groupby("path"):
            ids = [*path_steps["influencer_id"], path_steps["influenced_id"].iloc[-1]]
            names = holdings.read_credited_artists(session.graph, ids).values()
            logger.info("Path: %s.", " → ".join(names))
            node_ids += ids
    return holdings.read_credited_artists(session.graph, node_ids)


def _log_missing_holdings(
    session: Session, rows: pd.DataFrame, names_by_id: dict[str, str] | None, subject: str | None
) -> None:
    """Log the sources whose holdings were never stored, and the artists that `rows` lacks."""
    if sources := holdings.find_sources_without_holdings(session.graph):
        logger.warning(
            "No holdings are stored for %s. Version 0.1.0 kept none: run `link(FILE)` again.",
            ", ".join(sources),
        )
    elif rows.empty and not holdings.count_holdings_by_source(session.graph):
        logger.info("No museum's works are linked yet. Add them with `link(FILE)`.")
    elif missing_ids := (names_by_id or {}).keys() - set(rows["artist_id"]):
        names = [name for key, name in (names_by_id or {}).items() if key in missing_ids]
        logger.info(
            "No linked record%s is credited to %s. An artist who was ingested after a source was "
            "linked, or whose match is doubtful, has no holdings from it.",
            f" with the subject {subject!r}" if subject else "",
            format_truncated_list(names, _MAX_LOGGED_NAMES, "; "),
        )


def _sort_rows(rows: pd.DataFrame, artist_ids: list[str] | None) -> pd.DataFrame:
    """Sort by institution, by artist in the order of `artist_ids` or by name, and by date."""
    positions = {artist_id: index for index, artist_id in enumerate(artist_ids or ())}
    keys = ["institution", "position", "artist", "year_from", "title", "source", "uri"]
    rows = rows.assign(position=rows["artist_id"].map(positions))
    rows = rows.sort_values([key for key in keys if key in rows], ignore_index=True)
    return rows.drop(columns="position")
