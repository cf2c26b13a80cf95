"""Extract named fields from table rows and flat JSON objects, using a layout's column mapping."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from vasari.ingest.catalogue.cells import clean_text
from vasari.ingest.catalogue.headers import normalize_header
from vasari.ingest.museums.json_values import get_text

type RawRow = Sequence[Any]
"""The cells of a table row, or the values of a JSON object, in the order of the header."""

type Fields = Mapping[str, str]
"""Non-blank text values by field name."""

_clean_text_cached = lru_cache(maxsize=65_536)(clean_text)


class FieldExtractor:
    """Extract fields from rows that share a header.

    Parameters
    ----------
    field_columns : mapping of str to str
        The alternative columns of each field, in the notation of `layouts`.
    header : sequence of str
        The column names. Of several with the same normalized name, the first is used.

    Attributes
    ----------
    column_indices : set of int
        The indices of the columns that are read.
    """

    def __init__(self, field_columns: Mapping[str, str], header: Sequence[str]) -> None:
        index_by_column = {
            normalize_header(name): index for index, name in reversed(list(enumerate(header)))
        }
        self._lookups = [
            (field_name, index_by_column[column], json_path)
            for field_name, alternatives in field_columns.items()
            for column, *json_path in (name.split(".") for name in alternatives.split())
            if column in index_by_column
        ]
        self.column_indices = {index for _, index, _ in self._lookups}

    def extract_fields(self, row: RawRow) -> dict[str, str]:
        """Return the first non-blank value of each field in `row`."""
        fields = {}
        for field_name, index, json_path in self._lookups:
            value = row[index]
            if json_path or value.__class__ is not str:
                value = _format_json_value(value, json_path)
            if value and field_name not in fields and not value.isspace():
                is_plain = value.isascii() and "<" not in value and "&" not in value
                fields[field_name] = value if is_plain else _clean_text_cached(value)
        return fields


def _format_json_value(value: Any, json_path: list[str]) -> str | None:
    """Return the text at `json_path` in `value`, or a list of scalars joined with commas."""
    if isinstance(value, list) and value and not isinstance(value[0], dict):
        return ", ".join(map(str, value))  # the format of the same museum's CSV export
    return get_text(value, *json_path)
