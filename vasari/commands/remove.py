"""The `remove` command: remove works reversibly, bring them back, or purge them."""

import logging
from collections.abc import Sequence

import pandas as pd

from vasari.errors import NotFound, VasariError
from vasari.graph.connection import Graph, build_dataframe
from vasari.graph.removal import WorkRow, read_present_works, read_removed_works
from vasari.pipeline import removal
from vasari.pipeline.missing_files import select_missing_works
from vasari.records.works import WORK_COLUMNS
from vasari.session.exact_lookup import ExactIndex
from vasari.session.filters import NameFilter, to_name_list
from vasari.session.session import Session
from vasari.text import format_count

logger = logging.getLogger(__name__)


def remove_works(
    session: Session,
    works: str | Sequence[str] = (),
    *,
    artist: NameFilter = None,
    collection: NameFilter = None,
    missing: bool = False,
    undo: bool = False,
    purge: bool = False,
    dry_run: bool = False,
) -> pd.DataFrame:
    """Remove, restore or purge the works that meet every condition, and list them.

    See `vasari.Workspace.remove`. Image files are never changed.
    """
    if undo and (purge or missing):
        raise VasariError(f"`undo` cannot be combined with `{'purge' if purge else 'missing'}`.")
    names, artists, collections = map(to_name_list, (works, artist, collection))
    has_condition = bool(names or artists or collections or missing)
    if not (has_condition or undo or purge):
        raise VasariError(
            "Name the works to remove, or give `artist`, `collection` or `missing=True`."
        )
    with session.lock_for_writing() as graph:
        if has_condition:
            candidates = _read_candidates(graph, names, undo=undo, purge=purge)
            noun = "removed work" if undo else "work"
            selected = _select_works(candidates, noun, names, artists, collections)
            selected = select_missing_works(selected) if missing else selected
        else:
            selected = read_removed_works(graph)
            selected = _select_last_removal(selected) if undo else selected
        if selected and not dry_run:
            _apply_action(session, selected, undo=undo, purge=purge)
    rows = [(x["id"], x["file"], x["artist"], x["title"], x["year"]) for x in selected]
    return build_dataframe(rows, list(WORK_COLUMNS)).sort_values(["file", "id"], ignore_index=True)


def _read_candidates(
    graph: Graph, names: Sequence[str], *, undo: bool, purge: bool
) -> list[WorkRow]:
    """Read the works that the action applies to. Raises if a name's work is already removed."""
    removed_works = read_removed_works(graph)
    if undo:
        return removed_works
    present_works = read_present_works(graph)
    if purge:
        return present_works + removed_works
    present, removed = ExactIndex(present_works, "work"), ExactIndex(removed_works, "work")
    for name in names:
        if removed.match_works(name) and not present.match_works(name):
            raise NotFound(
                f"No work matches {name!r}: it has already been removed. `remove(undo=True)` "
                "brings it back, and `remove(purge=True)` deletes it permanently."
            )
    return present_works


def _select_works(
    candidates: list[WorkRow],
    noun: str,
    names: Sequence[str],
    artists: Sequence[str],
    collections: Sequence[str],
) -> list[WorkRow]:
    """Return the `candidates` that match one item of each list that is not empty."""
    index = ExactIndex(candidates, noun)
    conditions = (
        [{index.find_work(name)["id"]} for name in names],
        [index.find_artist_work_ids(name) for name in artists],
        [index.find_collection_work_ids(name) for name in collections],
    )
    for id_sets in filter(None, conditions):
        work_ids = set().union(*id_sets)
        candidates = [work for work in candidates if work["id"] in work_ids]
    return candidates


def _select_last_removal(removed_works: Sequence[WorkRow]) -> list[WorkRow]:
    last_number = max((work["removal_number"] or 0 for work in removed_works), default=0)
    return [work for work in removed_works if work["removal_number"] == last_number]


def _apply_action(session: Session, works: Sequence[WorkRow], *, undo: bool, purge: bool) -> None:
    count = format_count(len(works), "work")
    if undo:
        removal.restore_works(session, works)
        logger.info("Restored %s. Run `analyze()` to score the collection again.", count)
    elif purge:
        removal.purge_works(session, works)
        logger.info("Deleted %s permanently.", count)
    else:
        removal.remove_works(session, works)
        logger.info(
            "Removed %s. `remove(undo=True)` reverses this. Run `analyze()` to score the rest.",
            count,
        )
