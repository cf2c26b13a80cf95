"""Order in which sources take precedence when their values differ."""

from collections import defaultdict
from collections.abc import Iterable

from vasari.records.museums import Record


def get_precedence_key(record: Record) -> tuple[bool, bool, bool, str]:
    """Return the sort key of `record`: user tables, ULAN, Wikidata, then museums by name."""
    return not record.own, record.source != "ulan", record.source != "wikidata", record.source


def group_by_source(records: Iterable[Record]) -> list[list[Record]]:
    """Group `records` by source in order of precedence, with each group sorted by key."""
    groups = defaultdict(list)
    for record in sorted(records, key=lambda record: record.key):
        groups[get_precedence_key(record)].append(record)
    return [groups[precedence_key] for precedence_key in sorted(groups)]
