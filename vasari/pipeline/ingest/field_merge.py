"""Three-way merge of a catalogue row into the properties of a stored work.

The baseline holds the catalogue's values as they were last applied. A field that the catalogue has
changed since is applied, unless the user has changed it in the graph too.
"""

import reprlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from vasari.graph.connection import Row
from vasari.graph.entry_serialization import (
    DATE_KEYS,
    UNKNOWN_VALUE,
    drop_nulls,
    list_column_keys,
    serialize_entry,
)
from vasari.records.catalogue import Credit, Entry
from vasari.records.works import StoredWork

DATE_FIELDS = frozenset({"date", "year", "year_from", "year_to"})

_CREDIT_FIELDS = {
    "life": frozenset({"artist_bio", "birth", "death"}),
    "role": frozenset({"role"}),
    "qualifier": frozenset({"qualifier", "artist_suffix"}),
}
_SCALAR_FIELDS = frozenset({"title", "style", "collection", "exclude"})
_VALUE_FORMATTER = reprlib.Repr(maxstring=80, maxother=80)


@dataclass(frozen=True)
class MergeResult:
    """The outcome of `merge_properties`.

    Attributes
    ----------
    changes
        The properties to set. None removes one.
    baseline
        The new baseline. A conflicting key keeps its old value, so it is merged again next time.
    conflicting_keys
        The keys that both sides changed, to different values.
    """

    changes: Row
    baseline: Row
    conflicting_keys: list[str]


def list_supplied_values(entry: Entry, baseline: Row, previous_fields: Collection[str]) -> Row:
    """Return the properties that `entry` has a value or a column for. An empty cell is None.

    Parameters
    ----------
    baseline, previous_fields
        The values and the standard columns of the row that was last applied.
    """
    values = serialize_entry(entry)
    keys = {*values, *(entry.fields & _SCALAR_FIELDS), *list_column_keys(entry.headers)}
    if "collection" not in entry.fields:
        keys.discard("collection")  # The value is only a default.
    keys -= set(DATE_KEYS)
    keys.update(_list_supplied_date_keys(entry.fields, values, baseline, previous_fields))
    return {key: values.get(key) for key in keys if key in values or key in baseline}


def merge_properties(current: Row, baseline: Row, supplied: Row) -> MergeResult:
    """Apply to `current` the `supplied` values that differ from `baseline`.

    >>> result = merge_properties(
    ...     {"title": "Mine", "room": 1}, {"title": "Mill", "room": 1}, {"title": "Mill", "room": 2}
    ... )
    >>> result.changes, result.conflicting_keys
    ({'room': 2}, [])
    """
    accepted, conflicting_keys = {}, []
    for key, value in sorted(supplied.items()):
        previous = baseline.get(key)
        if _is_identical(value, previous):
            continue
        if _is_equivalent(current.get(key), previous) or _is_equivalent(current.get(key), value):
            accepted[key] = value
        elif not _is_equivalent(value, previous):
            conflicting_keys.append(key)
    # The keys of a date are applied together or not at all, so that they stay consistent.
    changed_date_keys = [key for key in DATE_KEYS if accepted.get(key) != current.get(key)]
    if not _has_consistent_years(current | accepted) or set(conflicting_keys) & set(DATE_KEYS):
        rejected_keys = [key for key in changed_date_keys if key in accepted]
        accepted = {key: value for key, value in accepted.items() if key not in rejected_keys}
        if not set(conflicting_keys) & set(DATE_KEYS):
            conflicting_keys += rejected_keys[:1]
    changes = {
        key: value for key, value in accepted.items() if not _is_identical(value, current.get(key))
    }
    return MergeResult(changes, drop_nulls(baseline | accepted), conflicting_keys)


def describe_conflict(key: str, current: object, supplied: object, previous: object) -> str:
    """Describe a conflict on the property `key`, given its three values."""
    origin = "" if previous == UNKNOWN_VALUE else f"changed from {_format_value(previous)} to "
    return (
        f"conflict: {key} is {_format_value(current)} in the graph, which is kept, but "
        f"{origin}{_format_value(supplied)} in the catalogue"
    )


def get_previous_fields(entry: Entry, stored: StoredWork) -> frozenset[str]:
    """Return the standard columns that the values of `stored` came from.

    Format 1 did not store them. Roles and qualifiers can also be written in the artist's cell, so
    they are assumed to have had columns only if `entry` lacks another column that `stored` had.
    """
    if stored.catalogue_fields is not None:
        return frozenset(stored.catalogue_fields)
    present_keys = {*entry.fields, *list_column_keys(entry.headers), *DATE_KEYS, "collection"}
    if present_keys.issuperset(stored.catalogue_keys):
        return DATE_FIELDS | _CREDIT_FIELDS["life"]
    return DATE_FIELDS.union(*_CREDIT_FIELDS.values())


def merge_credits(entry: Entry, stored: StoredWork) -> tuple[Credit, ...]:
    """Return the credits of `entry`, completed from `stored` where a column is now absent."""
    previous_credits = {credit.name: credit for credit, _ in stored.credits}
    if "artist" not in entry.fields and not entry.credits:
        return tuple(credit for credit, _ in stored.credits)
    lost_fields = get_previous_fields(entry, stored) - entry.fields
    lost_attributes = [
        attribute
        for attribute, fields in _CREDIT_FIELDS.items()
        if fields & lost_fields and not fields & entry.fields
    ]
    return tuple(
        _complete_credit(credit, previous_credits.get(credit.name), lost_attributes)
        for credit in entry.credits
    )


def list_retained_fields(entry: Entry, stored: StoredWork, baseline: Row) -> list[str]:
    """List the standard columns of `entry`, and the absent ones whose values `baseline` keeps."""
    retained_fields = set(entry.fields)
    previous_fields, values = get_previous_fields(entry, stored), serialize_entry(entry)
    if any(baseline.get(key) != values.get(key) for key in DATE_KEYS):
        retained_fields |= previous_fields & DATE_FIELDS
    if merge_credits(entry, stored) != entry.credits:
        retained_fields |= previous_fields & frozenset().union(*_CREDIT_FIELDS.values())
    return sorted(retained_fields)


def _complete_credit(
    credit: Credit, previous: Credit | None, attributes: Collection[str]
) -> Credit:
    """Copy from `previous` those `attributes` that `credit` lacks."""
    if previous is None:
        return credit
    if "life" in attributes:
        credit = replace(credit, life=credit.life or previous.life)
    if "role" in attributes:
        credit = replace(credit, role=credit.role or previous.role)
    if "qualifier" in attributes and not credit.qualifier:
        credit = replace(credit, qualifier=previous.qualifier, autograph=previous.autograph)
    return credit


def _list_supplied_date_keys(
    fields: frozenset[str], values: Row, baseline: Row, previous_fields: Collection[str]
) -> tuple[str, ...]:
    """List the date keys to merge. Several columns make one date, and some may now be absent."""
    present_fields = fields & DATE_FIELDS
    if not present_fields:
        return DATE_KEYS if "year" in values else ()
    if not DATE_FIELDS.intersection(previous_fields) - fields:
        return DATE_KEYS
    if all(values.get(key) == baseline.get(key) for key in present_fields):
        return ()
    has_range = baseline.get("year_from") != baseline.get("year_to")
    if present_fields == {"year"} and "year" in values and has_range:
        years = {key: baseline.get(key) for key in DATE_KEYS} | {"year": values["year"]}
        if "date" not in values and _has_consistent_years(years):
            return ("year",)
    return DATE_KEYS


def _has_consistent_years(properties: Mapping[str, object]) -> bool:
    years = [properties.get(key) for key in ("year_from", "year", "year_to")]
    integers = [year for year in years if isinstance(year, int)]
    return integers == sorted(integers)


def _is_identical(first: object, second: object) -> bool:
    return type(first) is type(second) and first == second


def _is_equivalent(first: object, second: object) -> bool:
    """Compare values regardless of type: a cell of another row can turn a column into text."""
    if first is None or second is None:
        return first is second
    return first == second or str(first) == str(second)


def _format_value(value: object) -> str:
    if value is None:
        return "empty"
    return _VALUE_FORMATTER.repr(value) if isinstance(value, str | list) else str(value)
