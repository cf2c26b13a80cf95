"""Recovery of the baseline of a work that format 1 stored with only a digest of its row.

Each value of that row is now in the graph, in the catalogue or in both, unless both have changed
it. The digest shows which combination of the candidates is the row.
"""

from collections.abc import Sequence
from itertools import islice, product

from vasari.graph.catalogue_edges import MEMBERSHIP_TYPES, StoredEdge
from vasari.graph.connection import Row
from vasari.graph.entry_serialization import (
    DATE_KEYS,
    UNKNOWN_VALUE,
    compute_format_1_digest,
    format_search_words,
)
from vasari.graph.works import StoredEntry
from vasari.ingest.dates.parse import parse_date
from vasari.records.works import StoredWork

_MAX_COMBINATIONS = 4096


def recover_baseline(
    stored: StoredWork, stored_entry: StoredEntry, edges: Sequence[StoredEdge], row_values: Row
) -> Row:
    """Return the values of the row that `stored` was last written from.

    Parameters
    ----------
    stored, stored_entry, edges
        What the graph holds of the work.
    row_values
        The values of its row now.

    Returns
    -------
    dict
        A value that cannot be determined is `UNKNOWN_VALUE`.
    """
    current, keys = stored_entry.properties, stored.catalogue_keys
    known_values = _read_membership_names(edges)
    candidates = [
        _list_distinct_values(known_values.get(key), current.get(key), row_values.get(key))
        for key in keys
    ]
    work_credits = [credit for credit, _ in stored.credits]
    for values in islice(product(*candidates), _MAX_COMBINATIONS):
        baseline = dict(zip(keys, values, strict=True))
        digest = compute_format_1_digest(baseline, stored.is_catalogued, work_credits)
        if digest == stored.entry_digest:
            return baseline
    known_values |= _infer_title_and_date(stored, stored_entry, row_values)
    return {key: known_values.get(key, UNKNOWN_VALUE) for key in keys}


def _read_membership_names(edges: Sequence[StoredEdge]) -> Row:
    """Read the style and the collection from `edges`, which an edit of the property leaves."""
    names = {}
    for key, edge_type in MEMBERSHIP_TYPES.items():
        node_ids = [edge.node_id for edge in edges if edge.type == edge_type]
        if len(node_ids) == 1:
            names[key] = node_ids[0].removeprefix(f"{key}:")
    return names


def _infer_title_and_date(stored: StoredWork, stored_entry: StoredEntry, row_values: Row) -> Row:
    """Return the title and the date as far as the stored search words confirm them."""
    current, words = stored_entry.properties, stored_entry.words
    known_values = {}
    titles = _list_distinct_values(current.get("title"), row_values.get("title"))
    words_before_year = words.rpartition(" ")[0] if "year" in stored.catalogue_keys else words
    confirmed_titles = [
        title
        for title in titles
        if format_search_words(stored.credits, title, None) == words_before_year
    ]
    if len(confirmed_titles) == 1:  # Titles that differ only in accents are not told apart.
        known_values["title"] = confirmed_titles[0]
    confirmed_dates = [
        {key: values[key] for key in DATE_KEYS if key in values}
        for values in (current, row_values)
        if words.rpartition(" ")[2] == str(values.get("year")).lstrip("-")
        and _has_range_of_date_text(values)
    ]
    return known_values | (confirmed_dates[0] if len(confirmed_dates) == 1 else {})


def _has_range_of_date_text(values: Row) -> bool:
    dates = parse_date(str(values.get("date", values.get("year"))))
    years = values.get("year_from"), values.get("year_to")
    return dates is not None and (dates.year_from, dates.year_to) == years


def _list_distinct_values(*values: object) -> list[object]:
    return list({repr(value): value for value in values if value is not None}.values())
