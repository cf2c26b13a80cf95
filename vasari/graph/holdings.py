"""Read and write holdings: ``(:Institution)-[:HOLDS]->(:Record)-[:CREDITED_TO]->(:Artist)``.

A holding is a work record with a maker who may be a stored artist. Its node stores those credits,
and its edges are derived from them, so a later decision on an artist needs no second reading of the
source. Every write is a bounded batch, and `update_holding_edges` completes an interrupted one.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import batched

import pandas as pd

from vasari.graph.connection import Graph, Row
from vasari.graph.edge_types import FORMER_PREFIX
from vasari.graph.link_edges import EdgeKey, StoredEdge, build_edge_statements
from vasari.graph.record_serialization import (
    RECORD_KEYS,
    deserialize_credit,
    deserialize_record,
    serialize_record_fields,
)
from vasari.graph.schema import FORMAT_VERSION, build_workspace_statement
from vasari.graph.statements import Statement, load_statement
from vasari.records.museums import Maker, Record

_BATCH_SIZE = 2000
_CREDIT_KEYS = ("qualifier", "role", "autograph", "source", "linked")
_OWN_EDGE_KEYS = {"CREDITED_TO": _CREDIT_KEYS, "HOLDS": ("source", "linked")}


def serialize_holding(record: Record) -> Row:
    """Return the row of `record` for `write_holdings`, without its ``credits``."""
    shared = serialize_record_fields(record)
    added = {
        "title": record.name,
        "maker": record.credit_line,
        "year_from": record.dates and record.dates.year_from,
        "year_to": record.dates and record.dates.year_to,
    }
    # A value that this file lacks may have come from another file of the source, so it is kept.
    return {
        "id": shared.pop("id"),
        "shared": {key: value for key, value in shared.items() if value is not None},
        "added": {key: value for key, value in added.items() if value is not None},
    }


def write_holdings(graph: Graph, rows: Iterable[Row]) -> None:
    """Write the nodes of `rows`, each from `serialize_holding` with its serialized ``credits``.

    The edges are left to `update_holding_edges`, which deletes a holding with no credit.
    """
    # Version 0.1.0 would misread a record that has no `content`.
    format_statement = build_workspace_statement({"format": FORMAT_VERSION})
    for batch in batched(rows, _BATCH_SIZE, strict=False):
        records = [row | {"digest": _compute_digest(json.dumps(row))} for row in batch]
        graph.run_transaction(
            format_statement, load_statement("holdings/write_records", records=records)
        )


def stream_holding_identifiers(graph: Graph) -> Iterator[tuple[str, str, str | None]]:
    """Yield the node id, the source and the first identifier of each stored holding."""
    return graph.stream("holdings/read_identifiers")


def read_holding_credits(graph: Graph) -> dict[str, Maker]:
    """Read the distinct credits of the stored holdings, by their serialized form."""
    return {text: deserialize_credit(text) for (text,) in graph.stream("holdings/read_credits")}


def update_holding_edges(
    graph: Graph,
    makers: Mapping[str, Maker],
    artists_by_credit: Mapping[str, Sequence[str]],
    removed_source: str | None = None,
) -> None:
    """Make the ``HOLDS`` and ``CREDITED_TO`` edges and the institutions agree with the credits.

    What a user added to an edge, a record or an institution is kept: see `vasari.graph.link_edges`.

    Parameters
    ----------
    graph : Graph
        The connection to write to.
    makers : mapping of str to Maker
        The result of `read_holding_credits`.
    artists_by_credit : mapping of str to sequence of str
        The ids of the artists whom each key of `makers` denotes.
    removed_source : str, optional
        A source whose holdings are deleted.
    """
    after_id = "record:"
    while rows := graph.read(
        "holdings/read_outdated",
        after_id=after_id,
        limit=_BATCH_SIZE,
        artists_by_credit=artists_by_credit,
        removed_source=removed_source,
    ):
        for row in rows:
            if row["source"] == removed_source:
                row["credits"] = []
        graph.run_transaction(*_build_update_statements(rows, makers, artists_by_credit))
        after_id = rows[-1]["id"]
    graph.write("holdings/prune_institutions")


def count_holdings_by_source(graph: Graph) -> dict[str, int]:
    """Count the holdings that are credited to an artist, for each source that has any holding."""
    return dict(graph.stream("holdings/count_by_source"))


def find_sources_without_holdings(graph: Graph) -> list[str]:
    """Return the sources that credit a candidate with works, but have no holding stored.

    These were linked by version 0.1.0.
    """
    rows = graph.stream("holdings/read_sources_without_holdings")
    records = [deserialize_record(content) for (content,) in rows]
    keys = {record.key for record in records}
    return sorted(
        {
            record.source
            for record in records
            if not record.own
            # A person has both a range and life dates only if the range is that of their works.
            and (
                (record.dates and (record.birth or record.death))
                or any(maker.person.key in keys for maker in record.makers)
            )
        }
    )


def read_credited_artists(graph: Graph, ids: Sequence[str]) -> dict[str, str]:
    """Read the names of the artists in `ids` and of the makers of its works, by id and in order."""
    return {row["id"]: row["name"] for row in graph.read("holdings/read_artists", ids=list(ids))}


def read_holdings(graph: Graph, artist_ids: list[str] | None, subject: str | None) -> pd.DataFrame:
    """Read the records credited to `artist_ids` (None for all) that have the term `subject`."""
    return graph.read_dataframe(
        "holdings/read_holdings", artist_ids=artist_ids, subject=subject and subject.lower()
    )


def count_holdings(graph: Graph, artist_ids: list[str] | None, subject: str | None) -> pd.DataFrame:
    """Count the rows of `read_holdings` by institution, artist and source."""
    return graph.read_dataframe(
        "holdings/count_holdings", artist_ids=artist_ids, subject=subject and subject.lower()
    )


def _compute_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


@lru_cache(maxsize=1024)
def _compute_institution_id(name: str) -> str:
    return f"institution:{_compute_digest(name.casefold())}"


def _build_update_statements(
    rows: list[Row], makers: Mapping[str, Maker], artists_by_credit: Mapping[str, Sequence[str]]
) -> list[Statement]:
    """Build the statements that bring the `rows` of ``holdings/read_outdated`` up to date."""
    institutions: dict[str, str] = {}
    expected: dict[EdgeKey, Row] = {}
    for row in rows:
        provenance = {"source": row["source"], "linked": True}
        # An artist who is credited twice gets one edge, with the least qualified credit.
        credit_texts = sorted(
            row["credits"],
            key=lambda text: (not makers[text].autograph, bool(makers[text].qualifier)),
        )
        for text in credit_texts:
            maker = makers[text]
            for artist_id in artists_by_credit[text]:
                expected.setdefault(
                    EdgeKey("CREDITED_TO", row["id"], artist_id),
                    {"qualifier": maker.qualifier, "role": maker.role, "autograph": maker.autograph}
                    | provenance,
                )
        if row["institution"] is not None and any(map(artists_by_credit.get, credit_texts)):
            institution_id = _compute_institution_id(str(row["institution"]))
            institutions.setdefault(institution_id, row["institution"])
            expected[EdgeKey("HOLDS", institution_id, row["id"])] = provenance
    stored_edges = [_parse_edge(*edge) for row in rows for edge in row["edges"]]
    stored_edges.sort(key=lambda edge: -len(edge.user_keys))
    return [
        load_statement("holdings/write_institutions", institutions=list(institutions.items())),
        *build_edge_statements(stored_edges, expected, is_external=False),
        load_statement("holdings/clear_pending", ids=[row["id"] for row in rows if row["credits"]]),
        load_statement(
            "holdings/delete_records",
            ids=[row["id"] for row in rows if not row["credits"]],
            record_keys=RECORD_KEYS,
        ),
    ]


def _parse_edge(
    element_id: str, stored_type: str, start_id: str, end_id: str, properties: Row
) -> StoredEdge:
    edge_type = stored_type.removeprefix(FORMER_PREFIX)
    own_keys = _OWN_EDGE_KEYS[edge_type]
    return StoredEdge(
        element_id,
        EdgeKey(edge_type, start_id, end_id),
        is_former=edge_type != stored_type,
        is_external=False,
        values={key: properties.get(key) for key in own_keys},
        user_keys=frozenset(properties).difference(own_keys),
    )
