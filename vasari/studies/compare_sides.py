"""The two sides of the `compare` study: from names to disjoint groups of works."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from vasari.errors import NotFound, TooLittleData
from vasari.graph.connection import Graph
from vasari.graph.lookup import read_group_names
from vasari.graph.selections import read_selection_names
from vasari.records.arrays import IntArray
from vasari.session.filters import FilterOptions, WorkFilter, resolve_filter
from vasari.session.lookup import AmbiguousNameError
from vasari.studies.scope import StudyScope
from vasari.text import fold_case, format_alternatives, format_count

MIN_SIDE_WORKS = 5

_KINDS = ("selection", "artist", "style", "collection")


@dataclass(frozen=True)
class Side:
    """A selection, artist, style or collection, as `kind` says, and the `rows` of its works."""

    kind: str
    name: str
    rows: IntArray


def resolve_sides(scope: StudyScope, name_a: str, name_b: str) -> tuple[Side, Side, str]:
    """Resolve both names to the counted works in `scope`, and give each shared work to one side.

    An artist keeps the works shared with another kind of side, and otherwise the smaller side does.

    Returns
    -------
    tuple
        The two sides, and a sentence on the shared works, which is empty if there are none.
    """
    sides = [_resolve_side(scope, name) for name in (name_a, name_b)]
    if fold_case(sides[0].name) == fold_case(sides[1].name):
        sides = [replace(side, name=f"{side.name} ({side.kind})") for side in sides]
    shared_rows, note = np.intersect1d(sides[0].rows, sides[1].rows), ""
    if len(shared_rows) == len(sides[0].rows) == len(sides[1].rows) > 0:
        raise TooLittleData(f"{name_a!r} and {name_b!r} are the same works. Name two groups.")
    if len(shared_rows):
        owner = min(sides, key=lambda side: (side.kind != "artist", len(side.rows)))
        sides = [
            side if side is owner else replace(side, rows=np.setdiff1d(side.rows, shared_rows))
            for side in sides
        ]
        note = f"Works in both groups ({len(shared_rows):,}) count only for {owner.name}."
    for side in sides:
        if len(side.rows) < MIN_SIDE_WORKS:
            raise TooLittleData(
                f"Each group needs at least {MIN_SIDE_WORKS} works, and {side.name} has "
                f"{format_count(len(side.rows), 'work')}"
                f"{' within the filters' if scope.is_filtered else ''}. {note}".strip()
            )
    return sides[0], sides[1], note


def _resolve_side(scope: StudyScope, name: str) -> Side:
    graph = scope.session.graph
    kind, work_filter = find_group(graph, name)
    rows = scope.select_counted_rows()
    is_member = work_filter.compute_mask(graph, scope.works)
    return Side(kind, work_filter.describe(graph), rows[is_member[rows]])


def find_group(graph: Graph, name: str) -> tuple[str, WorkFilter]:
    """Resolve `name` by its prefix, such as ``style:``, or else as the first kind that matches."""
    prefix, separator, remainder = name.partition(":")
    if separator and (kind := fold_case(prefix)) in _KINDS:
        return kind, resolve_filter(graph, FilterOptions(**{kind: remainder.strip()}))
    names_by_kind = {
        "selection": list(read_selection_names(graph).values()),
        "style": read_group_names(graph, "Style"),
    }
    exact_kinds = [
        kind for kind, names in names_by_kind.items() if fold_case(name) in map(fold_case, names)
    ]
    artist_hint = ""
    for kind in (*exact_kinds, *_KINDS[1:]):
        options: dict[str, Any] = {kind: [name]}
        try:
            return kind, resolve_filter(graph, FilterOptions(**options))
        except AmbiguousNameError:
            raise
        except NotFound as error:
            if kind == "artist":
                artist_hint = str(error).partition(f"{name!r}. ")[2]
    names = [*names_by_kind["selection"], *names_by_kind["style"]]
    hint = artist_hint or format_alternatives(name, list(map(str, names)), "selections and styles")
    raise NotFound(f"No selection, artist, style or collection matches {name!r}. {hint}")
