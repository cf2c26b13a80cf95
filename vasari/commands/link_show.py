"""The read-only listings of the `link` command: sources, links, ambiguous matches and conflicts."""

import pandas as pd

from vasari.pipeline.linking.result_tables import (
    build_conflicts_table,
    build_links_table,
    build_review_table,
    build_sources_table,
)
from vasari.pipeline.linking.state import LinkState
from vasari.session.filters import NO_FILTERS, FilterOptions, resolve_filter
from vasari.session.session import Session


def list_linked_sources(session: Session) -> pd.DataFrame:
    """List the linked sources.

    See `vasari.Workspace.link_sources`.
    """
    state = LinkState(session.graph)
    return build_sources_table(state, state.compute_result())


def list_links(session: Session, filters: FilterOptions = NO_FILTERS) -> pd.DataFrame:
    """List every link from a work or an artist to a record.

    See `vasari.Workspace.links`.
    """
    state = LinkState(session.graph)
    rows = build_links_table(state, state.compute_result())
    return _filter_rows(session, rows, filters)


def list_ambiguous_matches(session: Session, filters: FilterOptions = NO_FILTERS) -> pd.DataFrame:
    """List the matches that await review, then the pairs that have been decided.

    See `vasari.Workspace.link_doubts`.
    """
    state = LinkState(session.graph)
    rows = build_review_table(state, state.compute_result(), session.get_thumbnail_path)
    return _filter_rows(session, rows, filters)


def list_link_conflicts(session: Session, filters: FilterOptions = NO_FILTERS) -> pd.DataFrame:
    """List the values of linked records that differ from the retained values.

    See `vasari.Workspace.link_conflicts`.
    """
    state = LinkState(session.graph)
    rows = build_conflicts_table(state, state.compute_result())
    return _filter_rows(session, rows, filters)


def _filter_rows(session: Session, rows: pd.DataFrame, filters: FilterOptions) -> pd.DataFrame:
    """Return the `rows` of the works that meet `filters`, and of their artists."""
    return resolve_filter(session.graph, filters).select_rows(session.graph, rows, "id")
