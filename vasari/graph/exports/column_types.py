"""Inference of one Arrow type per property, since Neo4j lets the type vary between nodes."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa

from vasari.graph.connection import Row

type ColumnTypes = dict[str, pa.DataType]

STRING, INTEGER, FLOAT, BOOLEAN = pa.string(), pa.int64(), pa.float64(), pa.bool_()
STRING_LIST, FLOAT_LIST = pa.list_(STRING), pa.list_(FLOAT)

_ARROW_TYPES = {str: STRING, int: INTEGER, float: FLOAT, bool: BOOLEAN}


def infer_column_types(rows: Iterable[Row], leading_keys: Sequence[str] = ()) -> ColumnTypes:
    """Infer the type of each key of `rows`, ordered by `leading_keys` and then alphabetically.

    A mixture of integers and floats is `FLOAT`, and any other mixture is `STRING`. The type of a
    list is inferred from its first element.
    """
    observed = set[tuple[str, type, type | None]]()
    for row in rows:
        for key, value in row.items():
            if isinstance(value, list):
                observed.update((key, list, type(item)) for item in value[:1])
            else:
                observed.add((key, type(value), None))
    types: ColumnTypes = {}
    for key, value_type, item_type in observed:
        arrow_type = pa.list_(_ARROW_TYPES[item_type]) if item_type else _ARROW_TYPES[value_type]
        types[key] = _unify_types(types.get(key, arrow_type), arrow_type)
    return {key: types[key] for key in (*leading_keys, *sorted(types)) if key in types}


def _unify_types(first: pa.DataType, second: pa.DataType) -> pa.DataType:
    if first == second:
        return first
    return FLOAT if {first, second} == {INTEGER, FLOAT} else STRING


def format_value(value: Any) -> str:
    """Return a string as it is, a list of strings joined by "; ", and any other `value` as JSON."""
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "; ".join(value)
    return value if isinstance(value, str) else json.dumps(value)


def build_record_batch(rows: Sequence[Row], columns: Mapping[str, pa.DataType]) -> pa.RecordBatch:
    """Convert `rows` to the types in `columns`. A missing key becomes null."""

    def build_array(name: str, arrow_type: pa.DataType) -> pa.Array:
        values = [row.get(name) for row in rows]
        if arrow_type == STRING:
            values = [None if value is None else format_value(value) for value in values]
        return pa.array(values, arrow_type, safe=False)

    return pa.record_batch(
        {name: build_array(name, arrow_type) for name, arrow_type in columns.items()}
    )
