"""Reader for CIDOC-CRM graphs: objects, their production events, and the actors of those events."""

from collections.abc import Iterator

from rdflib.term import Node

from vasari.concepts import aat
from vasari.ingest.museums.builders import build_maker, build_person, build_work, credit_influencers
from vasari.ingest.museums.identifiers import (
    derive_source_name,
    extract_authority_ids,
    parse_identifier,
)
from vasari.ingest.museums.rdf import TripleStore, get_local_name, get_node_uri
from vasari.ingest.museums.time_values import convert_iso_date
from vasari.records.museums import Maker, Record

_TEXT_PREDICATES = "P190|value|label|prefLabel|P3"

# Concepts of the Getty Art & Architecture Thesaurus
_PREFERRED_TITLE_TYPES = {aat.PRIMARY_NAME, "300417208"}
_ACCESSION_NUMBER_TYPES = {aat.ACCESSION_NUMBER, "300404626"}
_STATEMENT_TYPES = {
    "medium": {aat.MATERIAL_STATEMENT, "300010358", "300264237"},
    "size": {aat.DIMENSION_STATEMENT, "300266036"},
}


def read_graph(triples: TripleStore) -> Iterator[Record]:
    """Yield the works in `triples`, then the named people."""
    for node in triples.find_instances("E22", "E24", "E84"):
        # A part, such as a panel or a ground layer, has no title, production or identifier.
        if triples.follow_path(node, "P102|P108i|P48|P1"):
            yield _parse_work(triples, node)
    for node in triples.find_instances("E21"):
        source = derive_source_name(get_node_uri(node), "cidoc-crm")
        if (person := _parse_person(triples, node, source)).name:
            yield person


def _get_types(triples: TripleStore, node: Node) -> set[str]:
    """Return the local names of the "P2 has type" values of `node`."""
    return {get_local_name(type_node) for type_node in triples.follow_path(node, "P2")}


def _get_names(triples: TripleStore, node: Node) -> list[str]:
    """Return the titles of `node`, preferred first, then its labels and appellations."""
    titles = triples.follow_path(node, "P102")
    titles.sort(key=lambda title: not _PREFERRED_TITLE_TYPES & _get_types(triples, title))
    appellations = [
        appellation
        for appellation in triples.follow_path(node, "P131|P1")
        if not triples.has_type(appellation, "E42")
    ]
    return [
        *(name for title in titles for name in triples.get_literals(title, _TEXT_PREDICATES)),
        *triples.get_literals(node, "P102|label|prefLabel"),
        *triples.get_literals(appellations, _TEXT_PREDICATES),
    ]


def _get_authority_ids(triples: TripleStore, node: Node) -> tuple[str, ...]:
    return extract_authority_ids([get_node_uri(node), *triples.get_uris(node, "sameAs|exactMatch")])


def _parse_person(triples: TripleStore, node: Node, source: str) -> Record:
    nationalities = [
        group
        for group in triples.follow_path(node, "P107i")
        if "nationality" in str(group) or aat.NATIONALITY in _get_types(triples, group)
    ]
    return build_person(
        source,
        _get_names(triples, node),
        uri=get_node_uri(node),
        ids=_get_authority_ids(triples, node),
        birth=convert_iso_date(triples.get_literal(node, "P98i|P92i", "P4", "P82a|P82|label")),
        death=convert_iso_date(triples.get_literal(node, "P100i|P93i", "P4", "P82a|P82|label")),
        nationality=triples.get_literal(nationalities, _TEXT_PREDICATES),
    )


def _parse_makers(triples: TripleStore, productions: list[Node], source: str) -> Iterator[Maker]:
    """Yield the actors of `productions` and their parts. An influencing actor is "manner of"."""
    for activity in productions + triples.follow_path(productions, "P9"):
        actors = triples.follow_path(activity, "P14")
        makers = [build_maker(_parse_person(triples, actor, source)) for actor in actors]
        influencers = [
            _parse_person(triples, influencer, source)
            for influencer in triples.follow_path(activity, "P15")
            if triples.has_type(influencer, "E21", "E39")
        ]
        yield from credit_influencers(makers, influencers)


def _get_accession_ids(triples: TripleStore, node: Node) -> list[str]:
    """Return the accession numbers of `node`, or all its identifiers if none is marked as one."""
    id_nodes = [
        id_node for id_node in triples.follow_path(node, "P1") if triples.has_type(id_node, "E42")
    ]
    accession_nodes = [
        id_node for id_node in id_nodes if _ACCESSION_NUMBER_TYPES & _get_types(triples, id_node)
    ] + triples.follow_path(node, "P48")
    return [
        identifier
        for number in triples.get_literals(accession_nodes or id_nodes, _TEXT_PREDICATES)
        for identifier in parse_identifier("accession", number)
    ]


def _get_statement(triples: TripleStore, node: Node, field_name: str) -> str | None:
    """Return the text of the statement about `node` that gives its "medium" or "size"."""
    statements = [
        statement
        for statement in triples.follow_path(node, "P67i")
        if _STATEMENT_TYPES[field_name] & _get_types(triples, statement)
    ]
    return triples.get_literal(statements, _TEXT_PREDICATES)


def _parse_work(triples: TripleStore, node: Node) -> Record:
    source = derive_source_name(get_node_uri(node), "cidoc-crm")
    productions = triples.follow_path(node, "P108i")
    time_span = (
        triples.follow_path(productions, "P4") or triples.follow_path(productions, "P9", "P4")
    )[:1]
    titles, accession_ids = _get_names(triples, node), _get_accession_ids(triples, node)
    return build_work(
        source,
        get_node_uri(node) or " ".join(accession_ids + titles[:1]),
        titles,
        ids=[*accession_ids, *_get_authority_ids(triples, node)],
        date=triples.get_literal(time_span, "label|P82")
        or triples.get_literal(time_span, "P1", _TEXT_PREDICATES),
        begin=convert_iso_date(triples.get_literal(time_span, "P82a|P81a")),
        end=convert_iso_date(triples.get_literal(time_span, "P82b|P81b")),
        makers=list(_parse_makers(triples, productions, source)),
        images=triples.get_uris(node, "P138i"),
        institution=triples.get_literal(node, "P52|P50", _TEXT_PREDICATES),
        medium=_get_statement(triples, node, "medium")
        or ", ".join(triples.get_literals(node, "P45", _TEXT_PREDICATES)),
        size=_get_statement(triples, node, "size"),
        rights=triples.get_literal(node, "P104", _TEXT_PREDICATES),
    )
