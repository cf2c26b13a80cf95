"""Resolution of credits to artists, repeated over the whole workspace at each ingest."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from vasari.graph.analysis_inputs import read_work_properties
from vasari.graph.artists import CreditChange, update_artists, update_credits
from vasari.graph.connection import Graph
from vasari.graph.links import read_artist_properties
from vasari.ingest.names.anachronisms import resolve_dated_credits
from vasari.pipeline.ingest.artist_nodes import describe_artist_node, plan_artist_changes
from vasari.pipeline.ingest.artist_succession import find_successors
from vasari.records.catalogue import Credit
from vasari.records.works import Credits, StoredWork


def resolve_work_credits(
    graph: Graph,
    new_credits: Mapping[str, Sequence[Credit]],
    stored_works: Sequence[StoredWork],
    overrides: Mapping[str, str],
    new_years: Mapping[str, int] = {},
) -> dict[str, Credits]:
    """Resolve the credits of all works together, and update the stored artists and credits.

    Parameters
    ----------
    graph : Graph
        The connection.
    new_credits : mapping of str to sequence of Credit
        The credits of the works of this ingest, which may not be stored yet, by work id.
    stored_works : sequence of StoredWork
        Every work in the workspace.
    overrides : mapping of str to str
        Maps a spelling to the artist that it names.
    new_years : mapping of str to int
        The years that the rows of this ingest give, by work id.

    Returns
    -------
    dict of str to Credits
        For each work id, its credits paired with their artists.
    """
    unresolved: dict[str, Sequence[Credit]] = {
        work.id: [credit for credit, _ in work.credits] for work in stored_works
    }
    unresolved |= new_credits
    years = _read_years(graph, [work.id for work in stored_works]) | dict(new_years)
    artists_by_credit = resolve_dated_credits(
        ((credit, years.get(key)) for key, values in unresolved.items() for credit in values),
        overrides,
    )
    resolved = {
        work_id: tuple((credit, artists_by_credit.get(credit)) for credit in work_credits)
        for work_id, work_credits in unresolved.items()
    }
    renamed_credits = _update_artist_nodes(graph, stored_works, resolved, overrides)
    update_credits(
        graph,
        [
            CreditChange(work_id, previous, resolved[work_id])
            for work_id, previous in renamed_credits.items()
            if previous != resolved[work_id]
        ],
    )
    return resolved


def _read_years(graph: Graph, work_ids: Sequence[str]) -> dict[str, int]:
    years = read_work_properties(graph, work_ids, ["year"])["year"].tolist()
    return {key: year for key, year in zip(work_ids, years, strict=True) if type(year) is int}


def _update_artist_nodes(
    graph: Graph,
    stored_works: Sequence[StoredWork],
    resolved: Mapping[str, Credits],
    overrides: Mapping[str, str],
) -> dict[str, Credits]:
    """Rename, merge and update the artist nodes. Return the stored credits with their new names."""
    nodes = {node["id"]: node for node in read_artist_properties(graph)}
    baselines = {artist.id: artist for work in stored_works for _, artist in work.credits if artist}
    stored_artists = {
        node_id: baselines.get(node_id) or describe_artist_node(node)
        for node_id, node in nodes.items()
    }
    successors = find_successors(stored_artists, stored_works, resolved, overrides)
    resolved_ids = {artist.id for pairs in resolved.values() for _, artist in pairs if artist}
    changes = plan_artist_changes(nodes, baselines, successors, resolved_ids)
    renamed_artists = {
        change.node_ids[0]: replace(stored_artists[change.node_ids[0]], id=change.new_id)
        for change in changes
    } | successors
    renamed_credits = {
        work.id: tuple(
            (credit, artist and renamed_artists.get(artist.id, artist))
            for credit, artist in work.credits
        )
        for work in stored_works
    }
    credit_changes = [
        CreditChange(work.id, work.credits, renamed_credits[work.id])
        for work in stored_works
        if work.credits != renamed_credits[work.id]
    ]
    update_artists(graph, changes, credit_changes)
    return renamed_credits
