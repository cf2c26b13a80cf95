"""The artists that a path must pass through or avoid, and the years of its ends."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import pandas as pd

from vasari.errors import TooLittleData, VasariError
from vasari.graph.connection import Graph
from vasari.graph.influence import read_oeuvre
from vasari.graph.lookup import read_credited_artist_ids
from vasari.pipeline.influence.endpoints import Endpoint
from vasari.session.filters import (
    NameFilter,
    WorkFilter,
    YearFilter,
    parse_year_range,
    to_name_list,
)
from vasari.session.lookup import find_artist
from vasari.text import format_list

_MAX_WAYPOINTS = 5


@dataclass(frozen=True)
class PathConstraints:
    """Conditions on the nodes of a path.

    Attributes
    ----------
    waypoints : sequence of list of str
        Groups of node ids. The path visits a node of each, in this order.
    avoided_ids : sequence of str
        Ids of the nodes that the path must not visit.
    description : str
        The conditions as a phrase with a leading space, or empty if there are none.
    year_range : tuple of (int or None)
        The first and the last year of the works that stand for a style.
    artist_by_end : mapping of str to str
        The artist of each work that stands for a style. Paths prefer to differ in these.
    selected_ids : frozenset of str, optional
        Ids of the only nodes that the path may pass through. By default it may pass through any.
    """

    waypoints: Sequence[list[str]] = ()
    avoided_ids: Sequence[str] = ()
    description: str = ""
    year_range: tuple[int | None, int | None] = (None, None)
    artist_by_end: Mapping[str, str] = field(default_factory=dict)
    selected_ids: frozenset[str] | None = None

    @classmethod
    def resolve(
        cls,
        graph: Graph,
        start: Endpoint,
        end: Endpoint,
        via: NameFilter,
        avoid: NameFilter,
        years: YearFilter,
        work_filter: WorkFilter,
    ) -> Self:
        """Find the artists `via` and `avoid`. Their works stand for them on a path of works.

        The path stays among the works of `work_filter`, or between artists among their artists.

        Raises
        ------
        VasariError
            If a name matches no artist, or the conditions contradict each other or the ends.
        """
        year_range = parse_year_range(years)
        if any(year_range) and "style" not in (start.kind, end.kind):
            raise VasariError("`years` selects works of a style, but neither end is a style.")
        via_names, avoided_names = (
            {row["id"]: row["name"] for row in (find_artist(graph, name) for name in names)}
            for names in (to_name_list(via), to_name_list(avoid))
        )
        if len(via_names) > _MAX_WAYPOINTS:
            raise VasariError(
                f"`via` must name at most {_MAX_WAYPOINTS} artists, got {len(via_names)}."
            )
        is_between_artists = start.kind == end.kind == "artist"
        node_ids = {
            artist_id: (
                [artist_id] if is_between_artists else read_oeuvre(graph, artist_id)["id"].tolist()
            )
            for artist_id in via_names | avoided_names
        }
        for artist_id, name in avoided_names.items():
            if artist_id in via_names:
                raise VasariError(f"`via` and `avoid` both name {name}.")
            if {start.id, end.id} & {artist_id, *node_ids[artist_id]}:
                raise VasariError(f"`avoid` names {name}, who is at one end of the path.")
        for artist_id, name in via_names.items():
            if artist_id in (start.id, end.id):
                raise VasariError(f"`via` names {name}, who is at one end of the path.")
        phrases = (
            f" {preposition} {format_list(names.values())}"
            for preposition, names in (("through", via_names), ("without", avoided_names))
            if names
        )
        bounds = "–".join(dict.fromkeys(str(year or "") for year in year_range))
        selected_ids = work_filter.select_ids(graph)
        if selected_ids is not None and is_between_artists:
            selected_ids = [*read_credited_artist_ids(graph, selected_ids), *via_names]
        filter_text = "" if work_filter.is_empty else f" among {work_filter.describe(graph)}"
        return cls(
            [node_ids[artist_id] for artist_id in via_names],
            [node_id for artist_id in avoided_names for node_id in node_ids[artist_id]],
            "".join(phrases) + filter_text + (f" ({bounds})" if bounds else ""),
            year_range,
            selected_ids=None if selected_ids is None else frozenset(selected_ids),
        )

    def read_end_works(self, graph: Graph, endpoint: Endpoint) -> pd.DataFrame:
        """Read the scored works of `endpoint`: of a style, only those within `year_range`.

        An artist or a style stands only for its works in `selected_ids`.

        Raises
        ------
        TooLittleData
            If there is none.
        """
        works = endpoint.read_scored_works(graph)
        if endpoint.kind != "work" and self.selected_ids is not None:
            works = works[works["id"].isin(self.selected_ids)]
            if works.empty:
                raise TooLittleData(f"The filters leave no scored work of {endpoint.name}.")
        if endpoint.kind != "style":
            return works
        first_year, last_year = works["year"].agg(["min", "max"]).astype(int)
        low, high = self.year_range
        selected = works[works["year"].between(low or first_year, high or last_year)]
        if selected.empty:
            raise TooLittleData(
                f"`years` selects no work of {endpoint.name}, whose works are of {first_year} to "
                f"{last_year}."
            )
        return selected
