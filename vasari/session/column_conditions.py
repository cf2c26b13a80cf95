"""The `where` filter: conditions on any catalogue column, resolved to its stored values."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal

from vasari.errors import NotFound, VasariError
from vasari.graph.connection import Graph
from vasari.graph.lookup import ColumnCondition, read_column_values
from vasari.graph.study_inputs import read_work_property_names
from vasari.registry.scores import STABILITY_PREFIX, list_score_columns
from vasari.text import fold_case, format_alternatives, normalize_search_text

WhereFilter = Mapping[str, object] | str | Sequence[str] | None

_CATALOGUE_PREFIX = "catalogue_"
_INTERNAL_KEYS = {"given", "linked", "words", "extractor"}
_OPTIONAL_KEYS = {"flags", "duplicate_of", "exclude"}  # Valid even if no work has them.
_ITEM_SEPARATOR_PATTERN = re.compile(r"[;|]")
_NUMBER_PATTERN = re.compile(r"[+-]?\d+(\.\d+)?")
_BOOLEAN_WORDS = {True: ("true", "yes"), False: ("false", "no")}


def resolve_conditions(graph: Graph, where: WhereFilter) -> tuple[ColumnCondition, ...]:
    """Resolve `where` to conditions that a work must all meet.

    Raises
    ------
    NotFound
        If no work has one of the columns, or one of the values in its column.
    """
    columns = _ColumnReader(graph)
    values_by_key: dict[tuple[str, bool], list[tuple[str, list[object]]]] = {}
    for column, is_negated, text in parse_where(where):
        key, values = columns.match_column(column, text)
        values_by_key.setdefault((key, is_negated), []).append((text, values))
    return tuple(
        ColumnCondition(
            key=key,
            values=[value for _, values in matches for value in values],
            matches_missing=any(not text for text, _ in matches),
            is_negated=is_negated,
            description=f"{key} {'is not' if is_negated else 'is'} "
            + " or ".join(dict.fromkeys(text or "empty" for text, _ in matches)),
        )
        for (key, is_negated), matches in values_by_key.items()
    )


def parse_where(where: WhereFilter) -> list[tuple[str, bool, str]]:
    """Parse `where` into (column, is_negated, value) triples. An empty value means a missing one.

    >>> parse_where(["genre=portrait", "Room != a=b"])
    [('genre', False, 'portrait'), ('Room', True, 'a=b')]
    >>> parse_where({"room": [1, None]})
    [('room', False, '1'), ('room', False, '')]
    """
    if isinstance(where, Mapping):
        return [
            (str(column), False, "" if value is None else str(value).strip())
            for column, values in where.items()
            for value in _list_values(column, values)
        ]
    assignments = [where] if isinstance(where, str) else where or ()
    return [_parse_assignment(str(assignment)) for assignment in assignments]


def match_values(text: str, stored_values: Sequence[object]) -> list[object]:
    """Return the `stored_values` that equal `text` in any letter case, or that list it as an item.

    If there are none, accents and punctuation are ignored too, unless `text` is a number.

    >>> match_values("still life", ["Still Life", "still life; flowers", "life", 3])
    ['Still Life', 'still life; flowers']
    >>> match_values("3.0", [3, 30, "3-0"]), match_values("cezanne", ["Cézanne"])
    ([3], ['Cézanne'])
    """
    number = Decimal(text) if _NUMBER_PATTERN.fullmatch(text) else None

    def select_matches(normalize: Callable[[str], str]) -> list[object]:
        expected = normalize(text)

        def is_match(item: object) -> bool:
            if isinstance(item, bool):
                return expected in _BOOLEAN_WORDS[item]
            if isinstance(item, int | float) and number is not None:
                return Decimal(str(item)) == number
            return normalize(str(item)) == expected

        return [value for value in stored_values if any(map(is_match, _iter_items(value)))]

    matches = select_matches(fold_case)
    if matches or number is not None or not normalize_search_text(text):
        return matches
    return select_matches(normalize_search_text)


class _ColumnReader:
    """Reads the distinct values of columns, each at most once."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._values_by_key: dict[str, list[object]] = {}

    def match_column(self, column: str, text: str) -> tuple[str, list[object]]:
        """Return the property key that `column` names, and its values that match `text`."""
        first_key = None
        for key in self._iter_keys(column):
            first_key = first_key or key
            if not text:
                return key, []
            if values := match_values(text, self._values_by_key[key]):
                return key, values
        if not text and fold_case(column) in _OPTIONAL_KEYS:
            return fold_case(column), []
        if first_key is None:
            names = sorted(self._list_catalogue_keys())
            hint = format_alternatives(column, names, "columns")
            raise NotFound(f"No work has a column {column!r}, which `where` names. {hint}")
        texts = sorted({str(value) for value in self._values_by_key[first_key]}, key=fold_case)
        hint = format_alternatives(text, texts, "values")
        raise NotFound(f"No work has the value {text!r} in the column {first_key!r}. {hint}")

    def _iter_keys(self, column: str) -> Iterator[str]:
        """Yield the keys that `column` may name, best first. Only the later ones list all keys.

        A catalogue's column that is named like a property of Vasari's is stored with a prefix.
        """
        exact_keys = (_CATALOGUE_PREFIX + column, column)
        yield from filter(self._has_values, exact_keys)
        keys = sorted(set(read_work_property_names(self._graph)) - set(exact_keys))
        for normalize in (fold_case, normalize_search_text):
            if normalize(column):
                spellings = set(map(normalize, exact_keys))
                yield from (k for k in keys if normalize(k) in spellings and self._has_values(k))

    def _has_values(self, key: str) -> bool:
        if key not in self._values_by_key:
            self._values_by_key[key] = read_column_values(self._graph, key) if key else []
        return bool(self._values_by_key[key])

    def _list_catalogue_keys(self) -> list[str]:
        hidden_keys = {*_INTERNAL_KEYS, *list_score_columns()}
        keys = read_work_property_names(self._graph)
        return [
            key for key in keys if key not in hidden_keys and not key.startswith(STABILITY_PREFIX)
        ]


def _parse_assignment(assignment: str) -> tuple[str, bool, str]:
    column, separator, value = assignment.partition("=")
    is_negated = column.endswith("!")
    column = column.removesuffix("!").strip()
    if not separator or not column or column.endswith(("<", ">")):
        raise VasariError(
            f"`where` must be COLUMN=VALUE or COLUMN!=VALUE, as in genre=portrait, got "
            f"{assignment!r}. For a range of years, use `years`."
        )
    return column, is_negated, value.strip()


def _list_values(column: str, values: object) -> list[object]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [values]
    if not (items := list(values)):
        raise VasariError(f"`where` must give at least one value for {column!r}, got {values!r}.")
    return items


def _iter_items(value: object) -> Iterator[object]:
    """Yield `value`, and its items if it is a list or text that ; or | separates."""
    if isinstance(value, list):
        yield from value
        return
    yield value
    if isinstance(value, str) and _ITEM_SEPARATOR_PATTERN.search(value):
        yield from _ITEM_SEPARATOR_PATTERN.split(value)
