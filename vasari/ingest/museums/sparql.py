"""Reader for Wikidata SPARQL results, interpreted by the conventional names of their variables."""

import re
from collections.abc import Iterator, Mapping

from vasari.ingest.catalogue.headers import normalize_header
from vasari.ingest.museums.builders import (
    build_maker,
    build_person,
    build_work,
    parse_makers,
    parse_year,
)
from vasari.ingest.museums.identifiers import extract_authority_ids, find_id_value, parse_identifier
from vasari.ingest.museums.json_values import JsonObject
from vasari.ingest.museums.time_values import YEAR_PRECISION, convert_iso_date, expand_year
from vasari.ingest.museums.wikidata import SOURCE, format_entity_uri
from vasari.records.museums import Record, Relation, RelationType

_WORK_VARIABLES = ("painting", "work", "artwork")
_MAKER_VARIABLES = ("artist", "painter", "creator")
_PERSON_VARIABLES = (*_MAKER_VARIABLES, "person", "influenced", "student")
SUBJECT_VARIABLES = ("item", *_WORK_VARIABLES, *_PERSON_VARIABLES)
"""The variables that may hold the entity that a row describes."""

_UNKNOWN_VALUE = re.compile(r"/\.well-known/genid/|^_:|^t\d{5,}$")
"""Wikidata's "unknown value": a skolem IRI, or the blank node that older results have."""

_BIRTH_VARIABLES = ("birth", "born", "birthdate", "dateofbirth", "dob")
_DEATH_VARIABLES = ("death", "died", "deathdate", "dateofdeath", "dod")
_INCEPTION_VARIABLES = ("inception", "date", "year", "created")
_INVENTORY_VARIABLES = ("inventory", "inventorynumber", "inv", "accession", "accessionnumber")
_RELATION_VARIABLES: dict[str, tuple[RelationType, bool]] = {
    "influencedby": ("INFLUENCED", True),
    "influencer": ("INFLUENCED", True),
    "influence": ("INFLUENCED", True),
    "influenced": ("INFLUENCED", False),
    "teacher": ("TAUGHT", True),
    "studentof": ("TAUGHT", True),
    "student": ("TAUGHT", False),
}
"""The `Relation.type` and `Relation.inverse` of each variable."""


def is_binding(item: JsonObject) -> bool:
    """Check whether `item` is a row of SPARQL JSON results that refers to a Wikidata entity."""
    terms = list(item.values())
    is_result_row = all(
        isinstance(term, dict) and {"type", "value"} <= term.keys() for term in terms
    )
    return is_result_row and any("wikidata.org/entity/Q" in str(term["value"]) for term in terms)


def read_binding(binding: JsonObject) -> Iterator[Record]:
    """Yield the work or the person in `binding`, a row of SPARQL JSON results."""
    return read_row({variable: str(term["value"]) for variable, term in binding.items()})


def read_row(cells: Mapping[str, str]) -> Iterator[Record]:
    """Yield the work or the person in `cells`, which maps variable names to values.

    ``?item`` is a work if the row has a maker, an inception or an inventory number.
    """
    bound_cells = {normalize_header(variable): value for variable, value in cells.items() if value}
    row = {name: value for name, value in bound_cells.items() if not _UNKNOWN_VALUE.search(value)}
    person_variable = next((name for name in _PERSON_VARIABLES if _get_entity_id(row, name)), None)
    work_variable = next((name for name in _WORK_VARIABLES if _get_entity_id(row, name)), None)
    if not work_variable and _get_entity_id(row, "item"):
        work_properties = (*_MAKER_VARIABLES, "inception", *_INVENTORY_VARIABLES)
        if any(f"{name}label" in bound_cells or name in bound_cells for name in work_properties):
            work_variable = "item"
        else:
            person_variable = "item"
    if work_variable:
        yield _parse_work(row, work_variable, person_variable)
    elif person_variable:
        yield _parse_person(row, person_variable)


def _get_entity_id(row: Mapping[str, str], variable: str) -> str | None:
    """Return the Q number to which `variable` is bound in `row`, if any."""
    return find_id_value(extract_authority_ids([row.get(variable)]), "wikidata")


def _get_first_value(row: Mapping[str, str], *variables: str) -> str | None:
    return next((row[variable] for variable in variables if variable in row), None)


def _get_years(row: Mapping[str, str], *variables: str) -> tuple[int | None, int | None]:
    """Return the first and last year of the first of `variables` that is bound in `row`.

    A time is taken for an exact year unless a variable such as ``?inceptionPrecision`` is bound.
    """
    variable = next((name for name in variables if name in row), "")
    precision = row.get(f"{variable}precision", "")
    year = parse_year(convert_iso_date(row.get(variable)))
    return expand_year(year, int(precision) if precision.isdecimal() else YEAR_PRECISION)


def _get_exact_year(row: Mapping[str, str], *variables: str) -> int | None:
    first_year, last_year = _get_years(row, *variables)
    return first_year if first_year == last_year else None


def _get_labels(row: Mapping[str, str], variable: str) -> list[str]:
    """Return the label of `variable`, unless it is the Q number that replaces a missing label."""
    label = row.get(f"{variable}label")
    return [label] if label and label != _get_entity_id(row, variable) else []


def _build_person_reference(row: Mapping[str, str], variable: str) -> Record:
    """Build a record with only the id and the label of the person bound to `variable`."""
    entity_id = str(_get_entity_id(row, variable))
    return build_person(
        SOURCE,
        _get_labels(row, variable),
        uri=format_entity_uri(entity_id),
        ids=[f"wikidata:{entity_id}"],
    )


def _parse_person(row: Mapping[str, str], variable: str) -> Record:
    entity_id = str(_get_entity_id(row, variable))
    aliases = row.get(f"{variable}altlabel", "").split(", ")
    ulan_ids = parse_identifier("ulan", _get_first_value(row, "ulan", "ulanid"))
    return build_person(
        SOURCE,
        _get_labels(row, variable) + aliases,
        uri=format_entity_uri(entity_id),
        ids=[f"wikidata:{entity_id}", *ulan_ids],
        birth=_get_exact_year(row, *_BIRTH_VARIABLES),
        death=_get_exact_year(row, *_DEATH_VARIABLES),
        nationality=_get_first_value(row, "nationalitylabel", "citizenshiplabel"),
        relations=[
            Relation(relation_type, _build_person_reference(row, other_variable), inverse)
            for other_variable, (relation_type, inverse) in _RELATION_VARIABLES.items()
            if other_variable != variable and _get_entity_id(row, other_variable)
        ],
    )


def _parse_work(row: Mapping[str, str], variable: str, maker_variable: str | None) -> Record:
    entity_id = str(_get_entity_id(row, variable))
    maker_label = _get_first_value(row, *(f"{name}label" for name in _PERSON_VARIABLES))
    first_year, last_year = _get_years(row, *_INCEPTION_VARIABLES)
    accession_ids = parse_identifier("accession", _get_first_value(row, *_INVENTORY_VARIABLES))
    return build_work(
        SOURCE,
        format_entity_uri(entity_id),
        [*_get_labels(row, variable), row.get("title")],
        ids=[f"wikidata:{entity_id}", *accession_ids],
        begin=first_year,
        end=last_year,
        makers=(
            [build_maker(_parse_person(row, maker_variable))]
            if maker_variable
            else parse_makers(SOURCE, maker_label or "")
        ),
        images=[row.get("image")],
        institution=row.get("collectionlabel"),
        medium=row.get("materiallabel"),
    )
