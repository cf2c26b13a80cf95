"""Convert the stored works and artists to the subjects of record linkage."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath

from vasari.graph.connection import Row
from vasari.graph.links import WorkNode
from vasari.ingest.museums.identifiers import parse_identifier
from vasari.pipeline.linking.node_facts import extract_user_facts
from vasari.records.catalogue import DateRange, Value
from vasari.records.links import Subject

_WORK_ID_SCHEMES = {
    "accession_number": "accession",
    "object_id": "object",
    "wikidata_id": "wikidata",
}
_ARTIST_ID_SCHEMES = {"wikidata_id": "wikidata", "ulan_id": "ulan"}
_MAKER_ID_SCHEMES = {"artist_wikidata": "wikidata", "ulan_id": "ulan"}
"""The facts of a work that identify its maker."""

_INSTITUTION_NAME = re.compile(
    r"mus[eé]|galer|galler|institut|kunsthal|pina[ck]o|foundation|\b(?:tate|louvre|prado|moma)\b"
    r"|hermitage|uffizi",
    re.IGNORECASE,
)


def build_subjects(work_nodes: list[WorkNode], artist_nodes: list[Row]) -> list[Subject]:
    """Build a subject for each of `work_nodes`, then for each of `artist_nodes` that has a work."""
    works = list(map(_build_work_subject, work_nodes))
    wikidata_id_counts = Counter(
        identifier
        for work in works
        for identifier in work.ids
        if identifier.startswith("wikidata:")
    )
    works_by_artist: defaultdict[str, list[Subject]] = defaultdict(list)
    for work in works:
        for artist_id in work.makers:
            works_by_artist[artist_id].append(work)
    artists = [
        _build_artist_subject(node, works_by_artist[node["id"]], wikidata_id_counts)
        for node in artist_nodes
        if node["id"] in works_by_artist
    ]
    return [*map(_normalize_id_facts, works), *artists]


def _parse_ids(facts: Mapping[str, Value], schemes: Mapping[str, str]) -> frozenset[str]:
    """Parse the identifiers in `facts`. `schemes` maps each fact to read to its scheme."""
    return frozenset(
        identifier
        for fact, scheme in schemes.items()
        if fact in facts
        for identifier in parse_identifier(scheme, str(facts[fact]))
    )


def _build_work_subject(work_node: WorkNode) -> Subject:
    node = work_node.properties
    facts = extract_user_facts(node)
    collection = str(node.get("collection", ""))
    # If the catalogue has no collection column, the collection is only a directory name.
    is_directory_name = collection in PurePath(work_node.image_path).parts
    if _INSTITUTION_NAME.search(collection) and not is_directory_name:
        facts.setdefault("institution", collection)
    is_dated = isinstance(node.get("year_from"), int) and isinstance(node.get("year_to"), int)
    return Subject(
        "work",
        node["id"],
        name=str(node["title"]) if "title" in node else None,
        ids=_parse_ids(facts, _WORK_ID_SCHEMES),
        dates=(DateRange(node["year_from"], node["year_to"]),) if is_dated else (),
        makers=work_node.makers,
        facts=facts,
    )


def _normalize_id_facts(work: Subject) -> Subject:
    """Rewrite the identifiers among the facts of `work` in the form that a link would add."""
    values_by_scheme = dict(identifier.split(":", 1) for identifier in work.ids)
    id_facts = {
        fact: values_by_scheme[scheme]
        for fact, scheme in _WORK_ID_SCHEMES.items()
        if scheme in values_by_scheme
    }
    return replace(work, facts={**work.facts, **id_facts})


def _build_artist_subject(
    node: Row, works: list[Subject], wikidata_id_counts: Counter[str]
) -> Subject:
    """Build the subject of the artist `node`, with maker ids from `works` by that artist alone."""
    facts = extract_user_facts(node)
    autograph_works = [work for work in works if work.makers[node["id"]]]
    artist_ids = set(_parse_ids(facts, _ARTIST_ID_SCHEMES))
    for work in (work for work in autograph_works if len(work.makers) == 1):
        single_values = {fact: value for fact, value in work.facts.items() if "|" not in str(value)}
        artist_ids |= _parse_ids(single_values, _MAKER_ID_SCHEMES)
        # A Wikidata id that several works share identifies their maker.
        artist_ids |= {identifier for identifier in work.ids if wikidata_id_counts[identifier] > 1}
    dates = tuple(date_range for work in autograph_works for date_range in work.dates)
    return Subject("person", node["id"], node["name"], frozenset(artist_ids), dates, facts=facts)
