"""Separate the user's values on a work or artist node from the values that links added.

A node's ``linked`` property holds the properties that links set, as JSON. Its ``given`` property
lists the keys that the catalogue set.
"""

import json
from functools import cache

from vasari.graph.connection import Row
from vasari.ingest.catalogue.headers import normalize_header
from vasari.records.catalogue import Value
from vasari.records.links import AddedFacts

_HEADERS_BY_FACT = {
    "medium": "medium technique material materials mediumdisplay",
    "size": "size dimensions measurements",
    "rights": "rights licence license copyright",
    "institution": "institution museum repository holdinginstitution",
    "accession_number": "accessionnumber accessionnum accessionno accession acno objectnumber "
    "inventorynumber inventory invno invnr inv mainreferencenumber momanumber inventarnummer "
    "inventarienummer objectnummer numerodinventaire inventario museumnumber inventoryno "
    "inventorynr invnumber inventarnr objectno accno museumno",
    "object_id": "objectid contentid",
    "wikidata_id": "wikidata wikidataid wikidataurl qid objectwikidata objectwikidataurl",
    "artist_wikidata": "artistwikidata artistwikidataid artistwikidataurl artistqid wikiqid",
    "ulan_id": "ulan ulanid ulanurl artistulan artistulanid artistulanurl",
    "birth": "birth",
    "death": "death",
    "nationality": "nationality",
}
_FACT_BY_HEADER = {
    header: fact for fact, headers in _HEADERS_BY_FACT.items() for header in headers.split()
}


def extract_standard_facts(node: Row) -> dict[str, Value]:
    """Return the recognized properties of `node` under their standard names.

    >>> extract_standard_facts({"Inv. no": "12.7", "Technique": "oil", "Room": 4})
    {'accession_number': '12.7', 'medium': 'oil'}
    """
    return {fact: node[key] for key in sorted(node) if (fact := _get_fact_name(key))}


def extract_user_facts(node: Row) -> dict[str, Value]:
    """Return the standard facts of `node`, without those that a link added."""
    linked_properties = get_linked_properties(node)
    return extract_standard_facts(
        {key: value for key, value in node.items() if key not in linked_properties}
    )


def compute_property_changes(node: Row, added_facts: AddedFacts) -> Row:
    """Return the updates that replace the linked properties of `node` with `added_facts`.

    A value of None removes a property. A property that the user set is never updated.
    """
    old_properties = get_linked_properties(node)
    new_properties = {
        key: value for key, value in added_facts.items() if key in old_properties or key not in node
    }
    updates = dict.fromkeys(old_properties) | new_properties
    updates["linked"] = (
        json.dumps(new_properties, ensure_ascii=False, sort_keys=True) if new_properties else None
    )
    return {key: value for key, value in updates.items() if node.get(key) != value}


@cache
def _get_fact_name(header: str) -> str | None:
    return _FACT_BY_HEADER.get(normalize_header(header))


def get_linked_properties(node: Row) -> Row:
    """Return the properties that a link set on `node`, and no catalogue or query has set since."""
    linked_properties = json.loads(node.get("linked", "{}"))
    catalogue_keys = node.get("given", ())
    return {
        key: value
        for key, value in linked_properties.items()
        if node.get(key) == value and key not in catalogue_keys
    }
