"""The views of the strongest links, of paths, and of the evidence for one link."""

from collections.abc import Sequence

import pandas as pd

from vasari.commands.explain import explain_link
from vasari.commands.explorer.common import View, read_documented_link_table
from vasari.commands.explorer.decided_links import read_decided_link_table
from vasari.commands.influences import list_influences
from vasari.commands.path import find_paths
from vasari.errors import NotAnalysed, NotFound, TooLittleData
from vasari.graph.connection import Graph
from vasari.graph.explorer import read_work_links
from vasari.graph.influence import read_documented_links, read_oeuvre
from vasari.graph.lookup import read_credited_artist_ids
from vasari.pipeline.influence.endpoints import Endpoint
from vasari.pipeline.influence.representative_works import RepresentativeWorkSelector
from vasari.session.lookup import get_artist_names
from vasari.session.session import Session

_PATH_COUNT = 3
_DEFAULT_LINK_COUNT = 12
_ID_COLUMNS = ["influencer_id", "influenced_id"]
_OUTLINE_KEYS = ("outline", "centre_x", "centre_y")


def build_links_view(
    session: Session, link_count: int = _DEFAULT_LINK_COUNT, work_ids: Sequence[str] | None = None
) -> View:
    """Return up to `link_count` of the strongest links between `artists`, and between `works`.

    No work is in more than one of the links between works. If `work_ids` is given, the links are
    those among these works and among their creators.
    """
    artist_links = list_influences(session, top=link_count if work_ids is None else None)
    if work_ids is not None:
        artist_ids = read_credited_artist_ids(session.graph, work_ids, creators_only=True)
        ends = artist_links[_ID_COLUMNS]
        artist_links = artist_links[ends.isin(artist_ids).all(axis=1)].head(link_count)
    work_links = read_work_links(session.graph, None, 20 * link_count, work_ids)
    is_selected: list[bool] = []
    selected_ids: set[str] = set()
    for pair in zip(work_links["influencer_id"], work_links["influenced_id"], strict=True):
        is_selected.append(selected_ids.isdisjoint(pair))
        if is_selected[-1]:
            selected_ids.update(pair)
    return {
        "artists": RepresentativeWorkSelector(session, work_ids).add_work_columns(artist_links),
        "works": work_links.loc[is_selected].head(link_count),
    }


def build_lineage_view(session: Session, source: str, target: str, layer: str | None) -> View:
    """Build the view of `Explorer.get_lineage`."""
    graph = session.graph
    try:
        start, end = (Endpoint.resolve_with_styles(graph, name) for name in (source, target))
    except NotFound as error:
        return {"problem": str(error)}
    view = _serialize_endpoints(start, end)
    if start.id == end.id:
        return view | {"problem": f"Both ends are {start.name}. Choose another for one of them."}
    view["decisions"] = _read_decisions_between(graph, start, end)
    try:
        view["computed"] = find_paths(session, start.id, end.id, k=_PATH_COUNT, layers=layer)
    except (NotAnalysed, TooLittleData) as error:
        view["problem"] = str(error)
    if start.kind == end.kind == "artist":
        if len(read_documented_links(graph)):
            view["documented"] = find_paths(
                session, start.id, end.id, k=_PATH_COUNT, documented=True
            )
        selector = RepresentativeWorkSelector(session)
        for key in view.keys() & {"computed", "documented"}:
            view[key] = selector.add_work_columns(view[key])
    return view


def build_evidence_view(
    session: Session, source: str, target: str, layer: str | None, work_ids: Sequence[str]
) -> View:
    """Build the view of `Explorer.get_evidence`."""
    graph = session.graph
    # A documented artist may have no work in the collection, and is then found only by id.
    artist_names = get_artist_names(graph, [source, target])
    start, end = (
        Endpoint("artist", key, artist_names[key])
        if key in artist_names
        else Endpoint.resolve(graph, key)
        for key in (source, target)
    )
    documented_links = read_documented_link_table(graph, [start.id, end.id])
    try:
        explanation = explain_link(session, start.id, end.id, layer=layer, works=work_ids)
    except (NotAnalysed, NotFound, TooLittleData) as error:
        has_no_work = any(
            node.kind == "artist" and read_oeuvre(graph, node.id).empty for node in (start, end)
        )
        return _serialize_endpoints(start, end) | {
            "documented": documented_links,
            "decisions": _read_decisions_between(graph, start, end),
            "problem": (
                "One of the two has no work in this collection." if has_no_work else str(error)
            ),
        }
    return {
        "linked": explanation.linked,
        "decision": explanation.decision,
        "score": explanation.score,
        "lift": explanation.lift,
        "layer": explanation.layer,
        "similarity": explanation.similarity,
        "work_count": explanation.work_count,
        "direction": explanation.direction,
        "shared_nationalities": explanation.shared_nationalities,
        "shared_places": explanation.shared_places,
        "sentences": explanation.sentences,
        "threshold": explanation.threshold,
        "layers": explanation.layers,
        "works": explanation.works,
        "regions": explanation.regions,
        **_serialize_endpoints(explanation.source, explanation.target),
        "documented": documented_links,
        "outlines": {
            work_id: {
                region["rank"]: {key: region[key] for key in _OUTLINE_KEYS} for region in regions
            }
            for work_id, regions in explanation.outlines.items()
        },
    }


def _read_decisions_between(graph: Graph, start: Endpoint, end: Endpoint) -> pd.DataFrame:
    decisions = read_decided_link_table(graph, start.id)
    return decisions[decisions[_ID_COLUMNS].eq(end.id).any(axis=1)]


def _serialize_endpoints(source: Endpoint, target: Endpoint) -> View:
    return {
        role: {"kind": endpoint.kind, "id": endpoint.id, "name": endpoint.name}
        for role, endpoint in (("source", source), ("target", target))
    }
