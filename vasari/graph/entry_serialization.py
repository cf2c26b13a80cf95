"""Stored form of a catalogue entry and its credits.

The property keys and list positions spelled out here are part of the workspace format. They do not
follow the fields of the dataclasses.
"""

import datetime
import hashlib
import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from vasari.graph.connection import Row
from vasari.records.catalogue import Artist, Credit, Entry
from vasari.records.works import WORK_COLUMNS, Credits
from vasari.registry.scores import LEARNED_PREFIX, STABILITY_PREFIX, list_score_columns
from vasari.text import normalize_search_text

DATE_KEYS = ("date", "year", "year_from", "year_to", "day")
"""The properties that together hold the date of a work."""

UNKNOWN_VALUE = {"unknown": True}
"""Stands in a baseline for a value that could not be recovered. No property is equal to it."""

_RESERVED_KEYS = {
    *WORK_COLUMNS,
    *list_score_columns(),
    *DATE_KEYS,
    *("style", "collection", "extractor", "flags", "exclude", "duplicate_of", "given", "linked"),
}
_RESERVED_KEY_PREFIXES = (LEARNED_PREFIX, STABILITY_PREFIX)
_MAX_NAME_BYTES = 8000  # Neo4j refuses an indexed value of more than about 8,160 bytes.
_TRUNCATED_NAME_LENGTH = 200


def serialize_entry(entry: Entry) -> Row:
    """Convert `entry` to work properties, prefixing reserved column names with ``catalogue_``."""
    properties: Row = {
        "title": entry.title,
        "date": entry.date,
        "year": entry.year,
        "year_from": entry.dates and entry.dates.year_from,
        "year_to": entry.dates and entry.dates.year_to,
        "day": entry.dates and entry.dates.day,
        "style": entry.style,
        "collection": entry.collection,
        "exclude": entry.exclude or None,
    }
    for header, value in entry.extra.items():
        is_oversized = isinstance(value, int) and not -(2**63) <= value < 2**63
        properties[_get_property_key(header, entry.extra)] = str(value) if is_oversized else value
    return drop_nulls(properties)


@lru_cache(maxsize=8)
def list_column_keys(headers: frozenset[str]) -> frozenset[str]:
    """Return the property keys under which columns with `headers` are stored as extra columns."""
    return frozenset(_get_property_key(header, headers) for header in headers)


def limit_name_length(name: str) -> str:
    """Return `name`, or its start and a digest if it is too long for an id or a property key."""
    if len(name.encode()) <= _MAX_NAME_BYTES:
        return name
    return f"{name[:_TRUNCATED_NAME_LENGTH]}#{_compute_digest(name)}"


def drop_nulls(properties: Row) -> Row:
    """Return `properties` without the keys whose value is None."""
    return {key: value for key, value in properties.items() if value is not None}


def compute_entry_digest(entry: Entry) -> str:
    """Compute a digest of the values of `entry`, and of the columns that its catalogue has."""
    content = _list_entry_content(serialize_entry(entry), entry.row is not None, entry.credits)
    return _compute_digest([*content, sorted(entry.fields), sorted(entry.headers)])


def compute_format_1_digest(
    properties: Row, is_catalogued: bool, work_credits: Iterable[Credit]
) -> str:
    """Compute the digest that format 1 stored in place of a baseline."""
    return _compute_digest(_list_entry_content(properties, is_catalogued, work_credits))


def serialize_baseline(baseline: Row) -> str:
    """Encode `baseline`, the catalogue's values as they were last applied, as JSON."""
    return json.dumps(baseline, sort_keys=True, ensure_ascii=False, default=str)


def deserialize_baseline(text: str) -> Row:
    """Parse the result of `serialize_baseline`."""
    baseline: Row = json.loads(text)
    if isinstance(baseline.get("day"), str):
        baseline["day"] = datetime.date.fromisoformat(baseline["day"])
    return baseline


def serialize_credits(work_credits: Credits) -> str:
    """Encode `work_credits` as a JSON array of [credit, artist or null] pairs."""
    return json.dumps(
        [
            [_serialize_credit(credit), artist and _serialize_artist(artist)]
            for credit, artist in work_credits
        ]
    )


def deserialize_credits(text: str) -> Credits:
    """Parse the result of `serialize_credits`."""
    return tuple(
        (_deserialize_credit(credit), artist and _deserialize_artist(artist))
        for credit, artist in json.loads(text)
    )


def format_byline(work_credits: Credits) -> str | None:
    """Format the `artist` property, such as "Rembrandt (workshop of); Gerrit Dou"."""
    names = (
        (artist or credit).name + (f" ({credit.qualifier})" if credit.qualifier else "")
        for credit, artist in work_credits
    )
    return "; ".join(dict.fromkeys(names)) or None


def format_search_words(work_credits: Credits, title: object, year: object) -> str:
    """Format the `words` property, by which a work is searched."""
    return normalize_search_text(*(credit.name for credit, _ in work_credits), title, year)


def _get_property_key(header: str, headers: Iterable[str]) -> str:
    key = header
    if key.casefold() in _RESERVED_KEYS or key.casefold().startswith(_RESERVED_KEY_PREFIXES):
        while key in headers:
            key = f"catalogue_{key}"
    return limit_name_length(key)


def _list_entry_content(
    properties: Row, is_catalogued: bool, work_credits: Iterable[Credit]
) -> list[object]:
    return [properties, not is_catalogued, [_serialize_credit(credit) for credit in work_credits]]


def _compute_digest(content: object) -> str:
    text = json.dumps(content, sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _serialize_credit(credit: Credit) -> list[object]:
    return [credit.name, credit.life, credit.role, credit.qualifier, credit.autograph]


def _deserialize_credit(values: Sequence[Any]) -> Credit:
    name, life, role, qualifier, autograph = values
    return Credit(name=name, life=life, role=role, qualifier=qualifier, autograph=autograph)


def _serialize_artist(artist: Artist) -> list[object]:
    return [artist.id, artist.name, artist.birth, artist.death]


def _deserialize_artist(values: Sequence[Any]) -> Artist:
    artist_id, name, birth, death = values
    return Artist(id=artist_id, name=name, birth=birth, death=death)
