"""The `influences` command: the computed links between artists, or those of a style."""

import logging
from dataclasses import replace

import pandas as pd

from vasari.errors import VasariError
from vasari.graph.influence import read_artist_links, read_strongest_artist_links
from vasari.pipeline.decisions.links import LinkDecisions
from vasari.pipeline.influence.computed_links import load_source_model, map_indices_to_ids
from vasari.pipeline.influence.link_tables import add_artist_names, add_documented_column
from vasari.pipeline.influence.style_links import list_style_links
from vasari.session.filters import (
    NO_FILTERS,
    FilterOptions,
    WorkFilter,
    check_top,
    resolve_filter,
    to_name_list,
)
from vasari.session.lookup import find_artist
from vasari.session.session import Session
from vasari.session.stored_analysis import StoredAnalysis

logger = logging.getLogger(__name__)


def list_influences(
    session: Session,
    artist: str | None = None,
    *,
    all_pairs: bool = False,
    filters: FilterOptions = NO_FILTERS,
    top: int | None = None,
) -> pd.DataFrame:
    """List links between artists by descending score. See `vasari.Workspace.influences`.

    `artist` selects the links to and from one artist. `all_pairs` scores every pair that the dates
    allow instead of reading the stored links. With a style in `filters`, the rows are the styles
    that are linked to its selected works. Other `filters` select the links of the works' artists.
    """
    _check_style_options(filters, all_pairs)
    check_top(top)
    analysis, graph = StoredAnalysis(session), session.graph
    if filters.style:
        work_filter = resolve_filter(graph, replace(filters, artist=artist))
        return list_style_links(analysis, work_filter, top)
    artist_id = None if artist is None else find_artist(graph, artist)["id"]
    work_filter = resolve_filter(graph, filters)
    decisions = LinkDecisions(graph)
    has_confirmed = bool(decisions.list_pairs(is_confirmed=True, kind="artist"))
    if all_pairs:
        pairs = _score_all_pairs(analysis, decisions, artist_id, work_filter, top)
    elif top and not artist_id and work_filter.is_empty and not has_confirmed:
        pairs = read_strongest_artist_links(graph, top)
    else:
        links = decisions.add_confirmed(
            read_artist_links(graph, artist_id), "artist", node_id=artist_id
        )
        pairs = _select_strongest(work_filter.select_rows(graph, links, "source", "target"), top)
    if pairs.empty:
        logger.info(
            "No %s to show: a link needs two named artists with dated works%s.",
            "pairs" if all_pairs else "links",
            "" if all_pairs else " that resemble each other more than is usual",
        )
    return add_artist_names(graph, decisions.mark_confirmed(add_documented_column(graph, pairs)))


def _check_style_options(filters: FilterOptions, all_pairs: bool) -> None:
    if filters.years and not filters.style:
        raise VasariError("`years` selects works of a style, so it requires `style`.")
    if filters.style and all_pairs:
        raise VasariError("`all_pairs` scores pairs of artists: leave out it or `style`.")
    if len(to_name_list(filters.style)) > 1:
        raise VasariError(f"`style` must name one style, got {filters.style!r}.")


def _score_all_pairs(
    analysis: StoredAnalysis,
    decisions: LinkDecisions,
    artist_id: str | None,
    work_filter: WorkFilter,
    top: int | None,
) -> pd.DataFrame:
    """Score every possible pair, or those that include `artist_id`, and keep the `top` ones."""
    model = load_source_model(analysis)
    pairs, artist_ids = model.score_pairs(), model.space.artist_ids
    pairs = decisions.drop_rejected(pairs, artist_ids)
    if artist_id:
        [artist_index] = artist_ids.get_indexer([artist_id])
        pairs = pairs[pairs[["source", "target"]].eq(artist_index).any(axis=1)]
    if not work_filter.is_empty:
        artists = pd.DataFrame({"id": artist_ids, "index": range(len(artist_ids))})
        indices = work_filter.select_rows(analysis.graph, artists, "id")["index"].tolist()
        pairs = pairs[pairs["source"].isin(indices) | pairs["target"].isin(indices)]
    return map_indices_to_ids(model.add_shared_facts(_select_strongest(pairs, top)), artist_ids)


def _select_strongest(links: pd.DataFrame, top: int | None) -> pd.DataFrame:
    """Sort `links` by descending score and keep the first `top`, or all if it is 0 or None.

    A link without a score is confirmed by the user, and comes first.
    """
    links = links.sort_values("score", ascending=False, kind="stable", na_position="first")
    return links[: top or None]
