"""Application of decided dates, attributions and duplicates to the nodes of their works.

A decision is an overlay. The work's properties and credit edges show the decided values, so no
other query needs a condition on decisions. The values beneath are kept for an undo, and ingest goes
on updating them: the properties as JSON in the image's `decided`, and the credit edges under the
type ``OVERRULED_<TYPE>``.
"""

import datetime
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from neo4j.time import Date

from vasari.graph.analysis import build_invalidation_statement
from vasari.graph.catalogue_edges import StoredEdge
from vasari.graph.connection import Graph, Row
from vasari.graph.decisions import build_retype_statements
from vasari.graph.edge_types import FORMER_PREFIX, OVERRULED_PREFIX, get_credit_type
from vasari.graph.entry_serialization import (
    DATE_KEYS,
    deserialize_credits,
    drop_nulls,
    format_byline,
    format_search_words,
)
from vasari.graph.statements import Statement, load_statement
from vasari.records.decisions import Decision, format_attribution
from vasari.text import normalize_search_text

_CREDIT_KEYS = ("role", "qualifier", "decided")


@dataclass
class WorkDecisions:
    """What is decided about one work.

    Attributes
    ----------
    date
        The values of `DATE_KEYS`, without nulls. Empty if the work is decided to be undated.
    duplicates
        ``VALUE:ID`` for each other work that it is decided to duplicate or not.
    """

    date: Row | None = None
    attribution: Decision | None = None
    duplicates: list[str] = field(default_factory=list)


def write_work_decisions(graph: Graph, decisions: Mapping[str, WorkDecisions]) -> bool:
    """Make the works show exactly `decisions`, which are by work id. Return whether any changed.

    A change marks the analysis as stale, in a way that a revalidation can reverse.
    """
    rows, edges = [], _CreditEdgeChanges()
    for stored in graph.read("decisions/read_decided_works", ids=list(decisions)):
        work, image = stored["properties"], stored["image"]
        if isinstance(work["day"], Date):
            work["day"] = work["day"].to_native()
        expected = decisions.get(work["id"], WorkDecisions())
        properties, image_properties = _compute_properties(work, image, expected)
        changes = {
            "properties": {key: value for key, value in properties.items() if work[key] != value},
            "image": {key: value for key, value in image_properties.items() if image[key] != value},
        }
        if any(changes.values()):
            rows.append({"id": work["id"], **changes})
        stored_edges = [StoredEdge(*values) for values in stored["edges"]]
        edges.add_work(work["id"], stored_edges, expected.attribution)
    statements = edges.build_statements()
    if rows:
        statements.append(load_statement("works/write_entries", works=rows))
    if statements:
        graph.run_transaction(build_invalidation_statement(permanent=False), *statements)
    return bool(statements)


def deserialize_overlay(text: str | None) -> Row:
    """Parse an image's `decided`.

    Returns
    -------
    dict
        `date` and `previous_date` if the date is decided. `artist` if the attribution is, with
        `previous_artist` if the user had edited that text before.
    """
    overlay: Row = json.loads(text or "{}")
    for date in filter(None, map(overlay.get, ("date", "previous_date"))):
        if isinstance(date.get("day"), dict):
            date["day"] = datetime.date.fromisoformat(date["day"]["iso"])
    return overlay


def serialize_overlay(overlay: Row) -> str | None:
    """Reverse `deserialize_overlay`."""

    def encode_value(value: object) -> object:
        return {"iso": value.isoformat()} if isinstance(value, datetime.date) else str(value)

    return json.dumps(overlay, sort_keys=True, default=encode_value) if overlay else None


def _compute_properties(work: Row, image: Row, expected: WorkDecisions) -> tuple[Row, Row]:
    """Return the properties of a work and of its image with the `expected` decisions applied.

    A value that a query has set since it was decided is kept, until the decision changes.
    """
    previous_overlay = deserialize_overlay(image["decided"])
    overlay: Row = {}
    work_credits = deserialize_credits(image["credits"])
    date = drop_nulls({key: work[key] for key in DATE_KEYS})
    is_date_applied = date == previous_overlay.get("date")
    if expected.date is None:
        date = previous_overlay["previous_date"] if is_date_applied else date
    elif expected.date == previous_overlay.get("date"):
        overlay |= {key: previous_overlay[key] for key in ("date", "previous_date")}
    else:
        previous_date = previous_overlay["previous_date"] if is_date_applied else date
        overlay |= {"date": expected.date, "previous_date": previous_date}
        date = expected.date

    byline, catalogue_byline = work["artist"], format_byline(work_credits)
    is_edited = byline not in (catalogue_byline, previous_overlay.get("artist", catalogue_byline))
    words: str | None = format_search_words(work_credits, work["title"], date.get("year"))
    if expected.attribution:
        overlay["artist"] = format_attribution(expected.attribution, with_life_dates=False)
        is_new = overlay["artist"] != previous_overlay.get("artist")
        if is_edited and is_new:
            overlay["previous_artist"] = byline
        elif "previous_artist" in previous_overlay:
            overlay["previous_artist"] = previous_overlay["previous_artist"]
        byline = overlay["artist"] if is_new or not is_edited else byline
        words = normalize_search_text(overlay["artist"], work["title"], date.get("year"))
    elif not is_edited:
        byline = previous_overlay.get("previous_artist", catalogue_byline)

    # The words beneath are kept as well, since a query's edit does not update them.
    if overlay:
        overlay["previous_words"] = previous_overlay.get("previous_words", image["words"])
    else:
        words = previous_overlay.get("previous_words", image["words"])
    image_properties = {
        "words": words,
        "decided": serialize_overlay(overlay),
        "duplicate_decisions": sorted(expected.duplicates) or None,
    }
    return dict.fromkeys(DATE_KEYS) | date | {"artist": byline}, image_properties


class _CreditEdgeChanges:
    """Collects the changes to the credit edges of several works."""

    def __init__(self) -> None:
        self._new_types: dict[str, str] = {}
        self._deleted_ids: list[str] = []
        self._created: defaultdict[str, list[tuple[str, str, Row]]] = defaultdict(list)

    def add_work(
        self, work_id: str, edges: Sequence[StoredEdge], attribution: Decision | None
    ) -> None:
        """Plan to replace the `edges` of a work with those of `attribution`, or to restore them."""
        missing = _list_decided_credits(attribution) if attribution else []
        for edge in sorted(edges, key=lambda edge: edge.type.startswith(FORMER_PREFIX)):
            base_type = edge.type.removeprefix(OVERRULED_PREFIX).removeprefix(FORMER_PREFIX)
            values = {key: edge.properties[key] for key in _CREDIT_KEYS if key in edge.properties}
            if "decided" not in values:
                if edge.type.startswith(FORMER_PREFIX):
                    continue
                new_type = OVERRULED_PREFIX + base_type if attribution else base_type
            elif (base_type, edge.node_id, values) in missing:
                missing.remove((base_type, edge.node_id, values))
                new_type = base_type
            elif values == edge.properties:
                self._deleted_ids.append(edge.element_id)
                continue
            else:
                new_type = FORMER_PREFIX + base_type
            if new_type != edge.type:
                self._new_types[edge.element_id] = new_type
        for edge_type, artist_id, properties in missing:
            self._created[edge_type].append((artist_id, work_id, properties))

    def build_statements(self) -> list[Statement]:
        """Build the statements that apply the changes. The list is empty if there are none."""
        statements = build_retype_statements(self._new_types)
        if self._deleted_ids:
            statements.append(load_statement("links/delete_edges", element_ids=self._deleted_ids))
        return statements + [
            load_statement("links/create_edges", TYPE=edge_type, edges=rows)
            for edge_type, rows in self._created.items()
        ]


def _list_decided_credits(attribution: Decision) -> list[tuple[str, str, Row]]:
    """List the type, the artist id and the properties of each edge that `attribution` gives."""
    return [
        (
            get_credit_type(credit),
            attribution.subjects[position].id,
            drop_nulls({"role": credit.role, "qualifier": credit.qualifier, "decided": True}),
        )
        for position, credit in enumerate(attribution.credits, 1)
        if position in attribution.subjects
    ]
