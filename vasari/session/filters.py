"""The filters that every command and study on works shares.

A public method takes the six filter parameters, and passes them on as one `FilterOptions`. The
command calls `resolve_filter`, and then `WorkFilter.select_ids` or `WorkFilter.compute_mask`.
"""

import re
from collections.abc import Sequence, Sized
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from vasari.errors import VasariError
from vasari.graph.connection import Graph
from vasari.graph.lookup import (
    ColumnCondition,
    read_artist_names,
    read_credited_artist_ids,
    read_filtered_work_ids,
)
from vasari.records.arrays import BoolArray
from vasari.session.column_conditions import WhereFilter as WhereFilter
from vasari.session.column_conditions import resolve_conditions
from vasari.session.lookup import find_artist, find_group_names
from vasari.session.selections import find_selection

NameFilter = str | Sequence[str] | None
YearFilter = str | int | tuple[int | None, int | None] | None

_YEAR_RANGE_PATTERN = re.compile(r"(\d{4})?\s*(?:-|–|\.\.|:)\s*(\d{4})?")


@dataclass(frozen=True)
class FilterOptions:
    """The filters as the user gave them, before `resolve_filter` looks up the names."""

    artist: NameFilter = None
    style: NameFilter = None
    collection: NameFilter = None
    years: YearFilter = None
    selection: NameFilter = None
    where: WhereFilter = None

    def list_given_names(self) -> list[str]:
        """Return the names of the parameters that are set."""
        return [
            name
            for name, value in vars(self).items()
            if (len(value) if isinstance(value, Sized) else value)
        ]


NO_FILTERS = FilterOptions()


@dataclass(frozen=True)
class WorkFilter:
    """Conditions that a work must all meet. None means no condition.

    Attributes
    ----------
    artist_ids : list of str, optional
        Ids of artists, one of whom created the work.
    styles, collections : list of str, optional
        Exact names, one of which is the work's.
    first_year, last_year : int, optional
        Inclusive bounds on the work's year.
    selections : dict, optional
        The name of each selection by its id. One of them has the work.
    conditions : tuple of ColumnCondition
        Conditions on catalogue columns.
    """

    artist_ids: list[str] | None = None
    styles: list[str] | None = None
    collections: list[str] | None = None
    first_year: int | None = None
    last_year: int | None = None
    selections: dict[str, str] | None = None
    conditions: tuple[ColumnCondition, ...] = ()

    @property
    def is_empty(self) -> bool:
        """Whether the filter has no condition, and so selects every work."""
        return self == WorkFilter()

    def select_ids(self, graph: Graph) -> list[str] | None:
        """Return the ids of the selected works, or None without a query if the filter is empty."""
        if self.is_empty:
            return None
        return read_filtered_work_ids(
            graph,
            artist_ids=self.artist_ids,
            styles=self.styles,
            collections=self.collections,
            first_year=self.first_year,
            last_year=self.last_year,
            selection_ids=list(self.selections) if self.selections else None,
            conditions=self.conditions,
        )

    def compute_mask(self, graph: Graph, works: pd.DataFrame) -> BoolArray:
        """Return whether each row of `works`, a table with an `id` column, is selected."""
        work_ids = self.select_ids(graph)
        if work_ids is None:
            return np.ones(len(works), dtype=bool)
        return works["id"].isin(work_ids).to_numpy(bool)

    def select_rows(self, graph: Graph, rows: pd.DataFrame, *id_columns: str) -> pd.DataFrame:
        """Return the `rows` in which any of `id_columns` is a selected work or one's artist."""
        work_ids = self.select_ids(graph)
        if work_ids is None:
            return rows
        node_ids = {*work_ids, *read_credited_artist_ids(graph, work_ids)}
        return rows[rows[list(id_columns)].isin(node_ids).any(axis=1)].reset_index(drop=True)

    def describe(self, graph: Graph) -> str:
        """Describe the conditions for a title, such as "Cubism, 1910–1919, genre is portrait"."""
        artist_names = read_artist_names(graph, self.artist_ids) if self.artist_ids else {}
        parts = [
            *(self.selections or {}).values(),
            *(artist_names[artist_id] for artist_id in self.artist_ids or []),
            *(self.styles or []),
            *(self.collections or []),
        ]
        if self.first_year is not None or self.last_year is not None:
            years = (str(year or "") for year in (self.first_year, self.last_year))
            parts.append("–".join(dict.fromkeys(years)))
        return ", ".join([*parts, *(condition.description for condition in self.conditions)])


def resolve_filter(graph: Graph, filters: FilterOptions) -> WorkFilter:
    """Build a filter from approximate names, and from `years` as `parse_year_range` reads it.

    Raises
    ------
    NotFound
        If a name matches no artist, style, collection, selection, column or value, or several.
    """
    return WorkFilter(
        [find_artist(graph, name)["id"] for name in to_name_list(filters.artist)] or None,
        _resolve_group_names(graph, "Style", filters.style),
        _resolve_group_names(graph, "Collection", filters.collection),
        *parse_year_range(filters.years),
        dict(find_selection(graph, name) for name in to_name_list(filters.selection)) or None,
        resolve_conditions(graph, filters.where),
    )


def to_name_list(names: NameFilter) -> list[str]:
    """Convert None, one name or a sequence of names, such as a column of ids, to a list."""
    return [names] if isinstance(names, str) else [] if names is None else list(names)


def check_top(top: int | None) -> None:
    """Raise `VasariError` if the number of rows `top` is negative."""
    if top is not None and top < 0:
        raise VasariError(f"`top` must be at least 0, got {top}.")


def parse_year_range(years: YearFilter) -> tuple[int | None, int | None]:
    """Parse `years` into an inclusive first and last year. None is an open end.

    >>> [parse_year_range(years) for years in (1912, "1910s", "1900-", (None, 1950))]
    [(1912, 1912), (1910, 1919), (1900, None), (None, 1950)]
    """
    if years is None:
        return None, None
    first_year, last_year = years if isinstance(years, tuple) else _parse_year_text(str(years))
    if first_year is not None and last_year is not None and first_year > last_year:
        raise VasariError(f"`years` must not end before it begins, got {years!r}.")
    return first_year, last_year


def _parse_year_text(text: str) -> tuple[int | None, int | None]:
    from vasari.ingest.dates.parse import parse_date  # its patterns are slow to compile

    text = text.strip()
    if match := _YEAR_RANGE_PATTERN.fullmatch(text):
        first_year, last_year = (int(year) if year else None for year in match.groups())
        return first_year, last_year
    if dates := parse_date(text):
        return dates.year_from, dates.year_to
    raise VasariError(
        f"Cannot read {text!r} as years. Give `years` as 1912, 1910-1919, 1910s or 1900-."
    )


def _resolve_group_names(
    graph: Graph, label: Literal["Style", "Collection"], names: NameFilter
) -> list[str] | None:
    """Return every stored spelling of the groups that `names` match, or None if none is given."""
    return [
        spelling
        for name in to_name_list(names)
        for spelling in find_group_names(graph, label, name)
    ] or None
