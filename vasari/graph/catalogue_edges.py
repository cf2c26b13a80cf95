"""The edges that a catalogue gives a work: its credits, its style and its collection.

Only the difference between the catalogue's previous and present edges is written, so the edges
that a user has added, annotated or deleted stay as they are.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from vasari.graph.connection import Graph, Row
from vasari.graph.edge_types import FORMER_PREFIX, get_credit_type
from vasari.graph.entry_serialization import drop_nulls, limit_name_length
from vasari.graph.statements import Statement, load_statement
from vasari.records.catalogue import Artist
from vasari.records.works import Credits

MEMBERSHIP_TYPES = {"style": "IN_STYLE", "collection": "IN_COLLECTION"}
"""The edge type that corresponds to each of these work properties."""

_CREDIT_KEYS = ("role", "qualifier")


@dataclass(frozen=True)
class CatalogueEdge:
    """An edge between a work and the node `node_id`, as a catalogue describes it.

    Attributes
    ----------
    label, node_properties
        Used only if the node has to be created.
    credited_name
        The artist's name as the catalogue spells it.
    """

    type: str
    node_id: str
    properties: Row
    label: str = field(compare=False)
    node_properties: Row = field(compare=False)
    credited_name: str | None = field(default=None, compare=False)


@dataclass(frozen=True)
class StoredEdge:
    """An edge in the graph between a work and an artist, a style or a collection."""

    element_id: str
    type: str
    node_id: str
    properties: Row


def read_stored_edges(graph: Graph, work_ids: Iterable[str]) -> dict[str, list[StoredEdge]]:
    """Read the present and former credit and membership edges of each of `work_ids`."""
    edges_by_work = defaultdict(list)
    for work_id, *values in graph.stream("works/read_catalogue_edges", ids=list(work_ids)):
        edges_by_work[work_id].append(StoredEdge(*values))
    return edges_by_work


def list_credit_edges(work_credits: Credits) -> list[CatalogueEdge]:
    """List the edges of those `work_credits` that name an artist."""
    edges = []
    for credit, artist in work_credits:
        if artist:
            edges.append(
                CatalogueEdge(
                    type=get_credit_type(credit),
                    node_id=artist.id,
                    properties=drop_nulls({"role": credit.role, "qualifier": credit.qualifier}),
                    label="Artist",
                    node_properties=build_artist_properties(artist),
                    credited_name=credit.name,
                )
            )
    return edges


def build_artist_properties(artist: Artist) -> Row:
    """Build the properties of a new node for `artist`, apart from its id."""
    life_dates = drop_nulls({"birth": artist.birth, "death": artist.death})
    return {"name": artist.name, "given": list(life_dates), **life_dates}


def list_membership_edges(properties: Row) -> list[CatalogueEdge]:
    """List the edges to the style and the collection that the work `properties` name."""
    return [
        CatalogueEdge(
            edge_type, limit_name_length(f"{key}:{name}"), {}, key.title(), {"name": name}
        )
        for key, edge_type in MEMBERSHIP_TYPES.items()
        if isinstance(name := properties.get(key), str)
    ]


class EdgeChanges:
    """Collects the edges to delete and to create for several works."""

    def __init__(self) -> None:
        self._deleted_element_ids: list[str] = []
        self._created_rows: list[Row] = []

    def add_difference(
        self,
        work_id: str,
        previous: Sequence[CatalogueEdge],
        present: Sequence[CatalogueEdge],
        stored: Sequence[StoredEdge] = (),
    ) -> None:
        """Plan the change from the catalogue's `previous` edges of a work to its `present` ones.

        The user's properties on an edge follow it if its artist or its credited name stays the
        same. Otherwise an edge with such properties is kept under the type ``FORMER_<TYPE>``,
        until the catalogue names its node again.
        """
        unclaimed, added, removed = list(stored), list(present), []
        for edge in previous:
            if edge in added:
                added.remove(edge)
                _pop_stored_edge(unclaimed, edge)
            else:
                removed.append(edge)
        for edge in removed:
            self._remove_edge(work_id, edge, unclaimed, added)
        for edge in added:
            self._add_edge(work_id, edge, unclaimed)

    def build_statements(self) -> list[Statement]:
        """Build the statements that apply the changes."""
        return [
            load_statement("links/delete_edges", element_ids=self._deleted_element_ids),
            load_statement("works/create_edges", edges=self._created_rows),
        ]

    def _remove_edge(
        self,
        work_id: str,
        edge: CatalogueEdge,
        unclaimed: list[StoredEdge],
        added: list[CatalogueEdge],
    ) -> None:
        successor = _pop_first(added, lambda new_edge: new_edge.node_id == edge.node_id)
        if successor is None and edge.credited_name:
            successor = _pop_first(
                added, lambda new_edge: new_edge.credited_name == edge.credited_name
            )
        stored = _pop_stored_edge(unclaimed, edge)
        if stored is None:
            if successor and successor.node_id != edge.node_id:
                added.append(successor)
            return
        self._deleted_element_ids.append(stored.element_id)
        user_properties = {
            key: value
            for key, value in stored.properties.items()
            if edge.properties.get(key) != value
        }
        if successor:
            properties = successor.properties | user_properties
            self._create_edge(work_id, successor, successor.type, properties)
        elif user_properties:
            self._create_edge(work_id, edge, FORMER_PREFIX + edge.type, stored.properties)

    def _add_edge(self, work_id: str, edge: CatalogueEdge, unclaimed: list[StoredEdge]) -> None:
        """Create `edge`, with the properties of an equivalent edge that it replaces."""
        equivalent = _pop_first(
            unclaimed,
            lambda stored: (
                stored.node_id == edge.node_id
                and stored.type.removeprefix(FORMER_PREFIX) == edge.type
                and all(
                    stored.properties.get(key) in (None, edge.properties.get(key))
                    for key in _CREDIT_KEYS
                )
            ),
        )
        if equivalent:
            self._deleted_element_ids.append(equivalent.element_id)
        user_properties = equivalent.properties if equivalent else {}
        self._create_edge(work_id, edge, edge.type, edge.properties | user_properties)

    def _create_edge(
        self, work_id: str, edge: CatalogueEdge, edge_type: str, properties: Row
    ) -> None:
        self._created_rows.append(
            {
                "work_id": work_id,
                "type": edge_type,
                "properties": properties,
                "node_id": edge.node_id,
                "label": edge.label,
                "node_properties": edge.node_properties,
            }
        )


def _pop_stored_edge(unclaimed: list[StoredEdge], edge: CatalogueEdge) -> StoredEdge | None:
    """Remove and return the stored edge that was created for `edge`, even if it was edited."""

    def has_same_ends(stored: StoredEdge) -> bool:
        return (stored.type, stored.node_id) == (edge.type, edge.node_id)

    def has_same_credit(stored: StoredEdge) -> bool:
        return has_same_ends(stored) and all(
            stored.properties.get(key) == edge.properties.get(key) for key in _CREDIT_KEYS
        )

    return _pop_first(unclaimed, has_same_credit) or _pop_first(unclaimed, has_same_ends)


def _pop_first[Item](items: list[Item], predicate: Callable[[Item], bool]) -> Item | None:
    return next((items.pop(index) for index, item in enumerate(items) if predicate(item)), None)
