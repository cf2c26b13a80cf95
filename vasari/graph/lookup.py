"""Readers that look up works, artists, styles and collections."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict, cast

import pandas as pd

from vasari.graph.connection import Graph, Row


class WorkMatch(TypedDict):
    """A work that a search found, with its image's `path` and its normalised search `words`."""

    id: str
    file: str
    artist: str | None
    title: str | None
    year: int | None
    path: str
    words: str


class WorkRecord(TypedDict):
    """The properties of a work, its image's `path` and `crop`, and its regions, largest first."""

    work: Row
    path: str
    crop: list[float] | None
    attached_files: list[str] | None
    regions: list[Row]


class CollectionCounts(TypedDict):
    """Counts over the whole workspace, its range of years, and the extractors of its works."""

    works: int
    artists: int
    regions: int
    flagged: int
    duplicates: int
    excluded: int
    undated: int
    vaguely_dated: int
    first_year: int | None
    last_year: int | None
    extractors: list[str]


@dataclass(frozen=True)
class ColumnCondition:
    """A work's property `key` is among `values`, or is absent and `matches_missing` is true.

    `is_negated` inverts the condition, and `description` states it for a title.
    """

    key: str
    values: list[object]
    matches_missing: bool
    is_negated: bool
    description: str


def read_work_summaries(graph: Graph, work_ids: Sequence[str]) -> pd.DataFrame:
    """Read a row for each of `work_ids` that exists, in the same order.

    The columns are `id`, `file`, `artist`, `title`, `year`, `style`, `flags` and `duplicate_of`.
    """
    return graph.read_dataframe("browse/works", ids=list(work_ids))


def read_work_summary(graph: Graph, work_id: str) -> Row | None:
    """Read the row of `read_work_summaries` for `work_id`, or None if there is no such work."""
    return next(iter(graph.read("browse/works", ids=[work_id])), None)


def read_work_record(graph: Graph, work_id: str) -> WorkRecord:
    """Read the properties, image and regions of the existing work `work_id`."""
    [record] = graph.read("browse/work", id=work_id)
    return cast("WorkRecord", record)


def search_works(graph: Graph, words: Sequence[str], path: str | None) -> list[WorkMatch]:
    """Find the work whose image is at the absolute `path`, and the works that match `words`.

    A work matches if its artists, title, year and file name together contain all of `words`, which
    must be normalised. No work matches an empty list. The result is ordered by year.
    """
    return cast("list[WorkMatch]", graph.read("browse/search_works", words=list(words), path=path))


def read_artist(graph: Graph, artist_id: str) -> Row | None:
    """Read `id`, `name`, `birth`, `death` and `works` of an artist credited with a stored work."""
    return next(iter(graph.read("browse/artist", id=artist_id)), None)


def read_artist_names(graph: Graph, artist_ids: Iterable[str]) -> dict[str, str]:
    """Read the name of each artist among `artist_ids`, including those without a stored work."""
    return dict(graph.stream("browse/artist_names", ids=list(artist_ids)))


def read_credited_artist_ids(
    graph: Graph, work_ids: Iterable[str], *, creators_only: bool = False
) -> list[str]:
    """Read the ids of the creators of `work_ids`, and unless `creators_only` of other artists."""
    [row] = graph.read("browse/artists_of_works", ids=list(work_ids), creators_only=creators_only)
    return row["ids"]


def read_group_names(graph: Graph, label: Literal["Style", "Collection"]) -> list[str]:
    """Read the sorted names of the nodes with `label`."""
    return [row["name"] for row in graph.read("browse/groups", LABEL=label)]


def read_style_members(graph: Graph) -> dict[str, list[str]]:
    """Read the ids of the works in each style."""
    return dict(graph.stream("analysis/read_style_members"))


def read_column_values(graph: Graph, key: str) -> list[object]:
    """Read the distinct values of the property `key` of works, in no set order."""
    [row] = graph.read("browse/column_values", key=key)
    return row["values"]


def read_filtered_work_ids(
    graph: Graph,
    *,
    artist_ids: Sequence[str] | None,
    styles: Sequence[str] | None,
    collections: Sequence[str] | None,
    first_year: int | None,
    last_year: int | None,
    selection_ids: Sequence[str] | None,
    conditions: Sequence[ColumnCondition],
) -> list[str]:
    """Read the ids of the works that meet every condition that is not None, in no set order."""
    [row] = graph.read(
        "browse/filter_works",
        artist_ids=artist_ids,
        styles=styles,
        collections=collections,
        first_year=first_year,
        last_year=last_year,
        selection_ids=selection_ids,
        conditions=[vars(condition) for condition in conditions],
    )
    return row["ids"]


def read_collection_counts(graph: Graph, date_range_limit: int) -> CollectionCounts:
    """Count what the workspace holds. A date range of `date_range_limit` years or more is vague."""
    [counts] = graph.read("browse/counts", date_range_limit=date_range_limit)
    return cast("CollectionCounts", counts)
