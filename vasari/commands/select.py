"""The `select` command: save a named group of works, and list, show, change or delete it."""

import logging
from collections.abc import Iterable, Sequence
from pathlib import Path

import pandas as pd

from vasari.errors import CatalogueError, NotFound, VasariError
from vasari.graph.connection import Graph
from vasari.graph.lookup import read_work_summaries
from vasari.graph.removal import read_present_works
from vasari.graph.selections import (
    delete_selection,
    read_selection_work_ids,
    read_selections,
    write_selection,
)
from vasari.records.path_types import PathLike
from vasari.session.exact_lookup import ExactIndex
from vasari.session.filters import NO_FILTERS, FilterOptions, resolve_filter
from vasari.session.lookup import find_work
from vasari.session.selections import find_selection, match_selection
from vasari.session.session import Session
from vasari.text import fold_case, format_count, format_list

logger = logging.getLogger(__name__)

_MAX_NAME_LENGTH = 100
# As a name, each of these is more likely a mistake for a subcommand.
_RESERVED_NAMES = {"list", "show", "add", "remove", "replace", "delete"}
# With more names, one index of all works is faster than a search for each.
_MAX_SEARCHED_NAMES = 20
_MAX_LISTED_ROWS = 5
_TABLE_HEADERS = ("id", "file")


def list_selections(session: Session) -> pd.DataFrame:
    """List the selections by name. See `vasari.Workspace.selections`."""
    return read_selections(session.graph)


def select_works(
    session: Session,
    name: str,
    works: str | Iterable[str] = (),
    *,
    table: PathLike | None = None,
    encoding: str | None = None,
    filters: FilterOptions = NO_FILTERS,
    note: str | None = None,
    add: bool = False,
    remove: bool = False,
    replace: bool = False,
    delete: bool = False,
) -> pd.DataFrame:
    """Save, change, show or delete the selection `name`. See `vasari.Workspace.select`."""
    work_names = [works] if isinstance(works, str) else list(map(str, works))
    has_works = bool(work_names or table or filters.list_given_names())
    action = _get_action(has_works, add=add, remove=remove, replace=replace, delete=delete)
    if action == "show" and note is None:
        return _read_selection_rows(session.graph, find_selection(session.graph, name)[0])
    with session.lock_for_writing() as graph:
        if action in ("show", "delete", "remove", "add"):
            selection_id, name = find_selection(graph, name)
        else:
            selection_id, name = match_selection(graph, name) or _build_new_selection(name)
        if action == "delete":
            rows = _read_selection_rows(graph, selection_id)
            delete_selection(graph, selection_id)
            logger.info("Deleted the selection %r. Its works are still in the workspace.", name)
            return rows
        if action == "show":
            write_selection(graph, selection_id, name, note=note)
        else:
            work_ids, source = _choose_works(graph, work_names, table, encoding, filters)
            _apply_change(graph, selection_id, name, action, work_ids, source, note)
        return _read_selection_rows(graph, selection_id)


def _get_action(has_works: bool, **flags: bool) -> str:
    """Return the name of the one flag that is set, or else "save" or "show"."""
    actions = [name for name, is_set in flags.items() if is_set]
    if len(actions) > 1:
        raise VasariError(f"Give only one of {format_list(f'`{name}`' for name in actions)}.")
    if not actions:
        return "save" if has_works else "show"
    [action] = actions
    if action == "delete" and has_works:
        raise VasariError(
            "`delete` deletes the whole selection, and takes no works or filters. To take only "
            "those works out of it, use `remove`."
        )
    if action != "delete" and not has_works:
        hint = " To delete the whole selection, use `delete`." if action == "remove" else ""
        raise VasariError(f"`{action}` needs works, a `table` or a filter.{hint}")
    return action


def _build_new_selection(name: str) -> tuple[str, str]:
    """Return the id and the trimmed name of a new selection, or raise if `name` is invalid."""
    name = " ".join(name.split())
    if not 0 < len(name) <= _MAX_NAME_LENGTH or not name.isprintable():
        raise VasariError(
            f"A selection's name must have 1 to {_MAX_NAME_LENGTH} printable characters, got "
            f"{name[: 2 * _MAX_NAME_LENGTH]!r}."
        )
    if fold_case(name) in _RESERVED_NAMES:
        raise VasariError(
            f"{name!r} cannot be a selection's name. The name comes first, as in "
            "`select(NAME, delete=True)`."
        )
    return f"selection:{fold_case(name)}", name


def _apply_change(
    graph: Graph,
    selection_id: str,
    name: str,
    action: str,
    work_ids: Sequence[str],
    source: str,
    note: str | None,
) -> None:
    """Write the result of `action` with `work_ids`, which `source` describes, and log it."""
    stored_ids, chosen_ids = set(read_selection_work_ids(graph, selection_id)), set(work_ids)
    exists = match_selection(graph, name) is not None
    if action == "save" and exists and stored_ids != chosen_ids:
        raise VasariError(
            f"The selection {name!r} exists, with {format_count(len(stored_ids), 'work')}. To "
            "change it, use `add`, `remove` or `replace`."
        )
    new_ids = {"add": stored_ids | chosen_ids, "remove": stored_ids - chosen_ids}.get(
        action, chosen_ids
    )
    added_ids, removed_ids = sorted(new_ids - stored_ids), sorted(stored_ids - new_ids)
    reset = action == "replace" or not exists
    if reset:
        change = f"Saved {format_count(len(new_ids), 'work')}"
    elif added_ids:
        change = f"Added {format_count(len(added_ids), 'work')}"
    else:
        change = f"Removed {format_count(len(removed_ids), 'work')}"
    is_changed = reset or stored_ids != new_ids
    if is_changed or note is not None:
        write_selection(
            graph,
            selection_id,
            name,
            added_ids=added_ids,
            removed_ids=removed_ids,
            history=[f"{change}: {source}"] if is_changed else [],
            note=note,
            reset=reset,
        )
    total = format_count(len(new_ids), "work")
    if not is_changed:
        logger.info("The selection %r is unchanged, with %s.", name, total)
    elif reset:
        replaced = f", in place of {len(stored_ids):,}" if exists else ""
        logger.info("%s as %r%s. Use them with `selection=%r`.", change, name, replaced, name)
    else:
        logger.info("%s. The selection %r now has %s.", change, name, total)


def _choose_works(
    graph: Graph,
    work_names: Sequence[str],
    table: PathLike | None,
    encoding: str | None,
    filters: FilterOptions,
) -> tuple[list[str], str]:
    """Return the ids of the named works, or of all, that meet `filters`, and their description."""
    work_filter = resolve_filter(graph, filters)
    filtered_ids = work_filter.select_ids(graph)
    work_ids = _find_named_ids(graph, work_names)
    sources = ["by name"] if work_names else []
    if table:
        table_path = Path(table).expanduser()
        work_ids += _read_table_ids(graph, table_path, encoding)
        sources.append(f"from {table_path.name}")
    if filtered_ids is not None:
        named_ids = set(work_ids)
        work_ids = list(named_ids.intersection(filtered_ids)) if sources else filtered_ids
        if 0 < len(work_ids) < len(named_ids):
            count = len(named_ids) - len(work_ids)
            logger.warning("Named works that the filters leave out: %d.", count)
        sources.append(work_filter.describe(graph))
    source = ", ".join(sources)
    if not work_ids:
        raise NotFound(f"No work matches ({source}), so nothing was changed.")
    return work_ids, source


def _find_named_ids(graph: Graph, names: Sequence[str]) -> list[str]:
    """Return the id of the work that each of `names` identifies, as `find_work` does."""
    known_ids = set(read_work_summaries(graph, names)["id"])
    other_names = [name for name in dict.fromkeys(names) if name not in known_ids]
    is_indexed = len(other_names) > _MAX_SEARCHED_NAMES
    index = ExactIndex(read_present_works(graph) if is_indexed else [], "work")
    work_ids = list(known_ids)
    for name in other_names:
        matches = index.match_works(name)
        work_ids.append(matches[0]["id"] if len(matches) == 1 else find_work(graph, name)["id"])
    return work_ids


def _read_table_ids(graph: Graph, path: Path, encoding: str | None) -> list[str]:
    """Return the id of the work that each row of the table `path` names by `id`, or else `file`."""
    from vasari.ingest.catalogue.headers import normalize_header
    from vasari.ingest.catalogue.table_reader import read_table

    table = read_table(path, _TABLE_HEADERS, encoding)
    headers = {normalize_header(header): header for header in reversed(table.columns)}
    columns = [headers[key] for key in _TABLE_HEADERS if key in headers]
    if not columns:
        raise CatalogueError(
            f"{path} needs a column id or file, and has {format_list(table.columns)}."
        )
    rows = [row for row in table[columns].itertuples(index=False, name=None) if any(row)]
    known_ids = set(read_work_summaries(graph, [row[0] for row in rows])["id"])
    other_rows = [row for row in rows if row[0] not in known_ids]
    index = ExactIndex(read_present_works(graph) if other_rows else [], "work")
    work_ids, unknown_names = list(known_ids), []
    for row in other_rows:
        if row[-1] and index.match_works(row[-1]):
            work_ids.append(index.find_work(row[-1])["id"])  # Raises if it is ambiguous.
        else:
            unknown_names.append(row[-1] or row[0])
    if unknown_names:
        raise NotFound(
            f"No work matches {format_count(len(unknown_names), 'row')} of {path}, so nothing was "
            f"changed: {', '.join(map(repr, unknown_names[:_MAX_LISTED_ROWS]))}."
        )
    return work_ids


def _read_selection_rows(graph: Graph, selection_id: str) -> pd.DataFrame:
    return read_work_summaries(graph, read_selection_work_ids(graph, selection_id))
