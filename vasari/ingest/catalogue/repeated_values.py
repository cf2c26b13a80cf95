"""Join the values that a catalogue spreads over repeated columns or continuation rows."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from vasari.ingest.catalogue.cells import is_missing
from vasari.ingest.catalogue.column_mapping import DATE_FIELDS, MAKER_FIELDS
from vasari.ingest.catalogue.headers import (
    IDENTIFIER_HEADERS,
    get_header_key,
    get_header_term,
    has_namespace,
)
from vasari.text import format_count, format_truncated_list

logger = logging.getLogger(__name__)

_SINGLE_VALUE_FIELDS = DATE_FIELDS | {"title", "collection", "crop", "exclude"}
_MAX_LISTED_ROWS = 10


def join_repeated_columns(table: pd.DataFrame, mapping: Mapping[str, str]) -> pd.DataFrame:
    """Return `table` with repeated columns, such as "creator" and "creator (3)", joined.

    Makers are joined with "|". A repeated term of a vocabulary, such as "dc:subject", is joined
    with "; ", unless it is a field with one value: its later columns then only fill empty cells.
    Other repeated headers may mean different things, and stay apart.
    """
    fields_by_header = {header: field for field, header in mapping.items()}
    headers_by_term = defaultdict(list)
    for header in table.columns:
        headers_by_term[get_header_term(header), has_namespace(header)].append(header)
    joined_columns, dropped_headers = {}, []
    for (_, is_term), headers in headers_by_term.items():
        mapped_headers = [header for header in headers if header in fields_by_header]
        if len(headers) == 1 or len(mapped_headers) > 1:
            continue
        target = (mapped_headers or headers)[0]
        field = fields_by_header.get(target)
        repeated_headers = [name for name in headers if name != target]
        rows = table[[target, *repeated_headers]].to_numpy().tolist()
        if field in MAKER_FIELDS:
            joined_columns[target] = list(map(_join_makers, rows))
            dropped_headers += repeated_headers
        elif is_term and field:
            joined_columns[target] = [next(filter(None, row), "") for row in rows]
        elif is_term:
            joined_columns[target] = list(map(_join_values, rows))
            dropped_headers += repeated_headers
    table = table.drop(columns=dropped_headers)
    for header, cells in joined_columns.items():
        table[header] = pd.Series(cells, index=table.index, dtype=str)
    return table


def join_continuation_rows(table: pd.DataFrame, mapping: Mapping[str, str]) -> pd.DataFrame:
    """Return `table` with each continuation row joined to the row above. The index is preserved.

    A continuation row has no title and no date. It either repeats the id of the row above, or has
    no id and no file. The row above must have two of these four.
    """
    single_headers = [mapping[field] for field in mapping.keys() & _SINGLE_VALUE_FIELDS]
    id_headers = [
        header
        for index, header in enumerate(table.columns)
        # An export's first column is usually its key, whatever its name.
        if header not in mapping.values() and (index == 0 or _is_key_header(header))
    ]
    key_headers = list({*single_headers, *id_headers, *filter(None, [mapping.get("file")])})
    can_continue = (table[single_headers] == "").all(axis=1).tolist()
    if not single_headers or not any(can_continue[1:]):
        return table
    key_counts = (table[key_headers] != "").sum(axis=1).tolist()
    ids = table[id_headers].to_numpy().tolist()
    groups: dict[int, list[int]] = defaultdict(list)
    parent = 0
    for index in range(1, len(table)):
        pairs = zip(ids[index], ids[parent], strict=True)
        has_same_id = any(ids[index]) and all(cell in ("", above) for cell, above in pairs)
        is_same_work = has_same_id or not key_counts[index]
        if can_continue[index] and is_same_work and key_counts[parent] > 1:
            groups[parent].append(index)
        else:
            parent = index
    if not groups:
        return table
    cells = table.to_numpy(dtype=object, copy=True)
    maker_headers = {mapping[field] for field in mapping.keys() & MAKER_FIELDS}
    is_maker = table.columns.isin(maker_headers)
    for parent, indices in groups.items():
        rows = cells[[parent, *indices]]
        maker_rows = rows[(rows[:, is_maker] != "").any(axis=1)]
        cells[parent] = [
            _join_makers(maker_rows[:, column])
            if is_maker_column
            else _join_values(rows[:, column])
            for column, is_maker_column in enumerate(is_maker)
        ]
    continuation_indices = [index for indices in groups.values() for index in indices]
    _log_continuation_rows(continuation_indices)
    return pd.DataFrame(cells, columns=table.columns, dtype=str).drop(index=continuation_indices)


def _is_key_header(header: str) -> bool:
    key = get_header_key(header)
    return key in IDENTIFIER_HEADERS or key.endswith(("url", "uri", "link", "slug"))


def _join_makers(cells: Iterable[str]) -> str:
    """Join one cell per maker. Empty cells keep the makers' columns aligned."""
    return "|".join("" if is_missing(cell) else cell for cell in cells).rstrip("|")


def _join_values(cells: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(filter(None, cells)))


def _log_continuation_rows(indices: Sequence[int]) -> None:
    logger.warning(
        "Joined %s to the work above: %s. To keep such a row apart, give it a title or an id.",
        format_count(len(indices), "continuation row"),
        format_truncated_list([index + 1 for index in indices], _MAX_LISTED_ROWS),
    )
