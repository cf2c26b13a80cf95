"""Reader for the Getty Union List of Artist Names (ULAN): Getty's RDF and an older conversion."""

from collections.abc import Iterator

from rdflib.term import Node

from vasari.ingest.museums.builders import build_person
from vasari.ingest.museums.identifiers import extract_authority_ids, find_id_value
from vasari.ingest.museums.rdf import TripleStore, get_node_uri
from vasari.records.museums import Record, Relation, RelationType

SOURCE = "ulan"

_RELATION_PREDICATES: dict[str, tuple[RelationType, bool]] = {
    "ulan1101_teacher_of|ulan1106_apprentice_was|ulan1111_master_of|teacher_of": ("TAUGHT", False),
    "ulan1102_student_of|ulan1105_apprentice_of|ulan1112_master_was|student_of": ("TAUGHT", True),
    "ulan1107_influenced|influenced": ("INFLUENCED", False),
    "ulan1108_influenced_by|influenced_by": ("INFLUENCED", True),
}
"""The `Relation.type` and `Relation.inverse` of each group of predicates."""


def read_graph(triples: TripleStore) -> Iterator[Record]:
    """Yield the people in `triples` whose URI has a ULAN id."""
    for node in triples.find_instances("PersonConcept", "Person"):
        if _get_ulan_id(node) and not str(node).endswith("-agent"):
            yield _parse_person(triples, node)


def _get_ulan_id(node: Node) -> str | None:
    return find_id_value(extract_authority_ids([get_node_uri(node)]), "ulan")


def _format_canonical_uri(node: Node) -> str:
    return f"http://vocab.getty.edu/ulan/{_get_ulan_id(node)}"


def _build_person_reference(node: Node) -> Record:
    """Build a record with only the URI and the ULAN id of `node`."""
    uri = _format_canonical_uri(node)
    return build_person(SOURCE, [], uri=uri, ids=[f"ulan:{_get_ulan_id(node)}"])


def _parse_person(triples: TripleStore, node: Node) -> Record:
    """Parse the person `node`.

    Years in the biography's text take precedence, because Getty's estimates give a year of death
    even to living people.
    """
    uri = _format_canonical_uri(node)
    agents = triples.follow_path(node, "focus")
    biographies = triples.follow_path(agents, "biographyPreferred")
    return build_person(
        SOURCE,
        triples.get_literals(node, "prefLabelGVP", "literalForm")
        + triples.get_literals(node, "prefLabel|labelPreferred|altLabel|labelNonPreferred"),
        uri=uri,
        ids=extract_authority_ids([uri, *triples.get_uris([node, *agents], "exactMatch|sameAs")]),
        life=triples.get_literal(biographies, "description")
        or triples.get_literal(node, "biographyPreferred"),
        birth=triples.get_literal(biographies, "estStart")
        or triples.get_literal(node, "birthDate"),
        death=triples.get_literal(biographies, "estEnd") or triples.get_literal(node, "deathDate"),
        nationality=triples.get_literal(agents, "nationalityPreferred", "prefLabel"),
        relations=[
            Relation(relation_type, _build_person_reference(other_node), inverse)
            for predicates, (relation_type, inverse) in _RELATION_PREDICATES.items()
            for other_node in triples.follow_path(node, predicates)
            if _get_ulan_id(other_node)
        ],
    )
