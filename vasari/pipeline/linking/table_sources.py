"""The source name of a user's table, which tells apart files that have the same name."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from vasari.pipeline.linking.state import LinkState
from vasari.records.museums import Record

logger = logging.getLogger(__name__)


def assign_table_source(
    state: LinkState, path: Path, records: Iterable[Record]
) -> Iterator[Record]:
    """Yield the `records` of the file at `path`, those of a user's table under its source name.

    The name is recorded in `state.table_paths`. A table of works is streamed. Any other is named
    once it has been read to its end.
    """
    filename, streamed_source = path.name.removesuffix(".gz"), None
    table_records = []
    for record in records:
        if record.own:
            table_records.append(record)
        elif record.source == filename:
            streamed_source = streamed_source or _register_table(state, path, [record])
            yield _rename_source(record, streamed_source)
        else:
            yield record
    if table_records:
        source = _register_table(state, path, table_records)
        yield from (_rename_source(record, source) for record in table_records)


def find_table_source(state: LinkState, path: Path) -> str | None:
    """Return the name of the source that was linked from the file at `path`, or None."""
    for source, linked_path in state.table_paths.items():
        if linked_path.resolve() == path.resolve():
            return source
        if linked_path.exists() and path.exists() and linked_path.samefile(path):
            return source
    return None


def _register_table(state: LinkState, path: Path, records: list[Record]) -> str:
    """Choose the source name of the table at `path`, and record it in `state.table_paths`."""
    path = path.parent.resolve() / path.name
    source = _choose_source_name(state, path, records)
    state.table_paths[source] = path
    return source


def _choose_source_name(state: LinkState, path: Path, records: list[Record]) -> str:
    """Return the source that the table at `path` is a new version of, or else an unused name."""
    if source := find_table_source(state, path):
        return source
    filename = records[0].source
    used_names = {source for source, _ in state.records} | state.table_paths.keys()
    for source in sorted(used_names):
        if source.rpartition("/")[2] == filename and _is_moved_table(state, source, records):
            return source
    parents = path.parent.parts[1:]
    names = chain(
        ("/".join([*parents[index:], filename]) for index in range(len(parents), -1, -1)),
        (f"{number}/{filename}" for number in count(2)),
    )
    folded_names = {name.casefold() for name in used_names}  # `unlink` ignores case.
    source = next(name for name in names if name.casefold() not in folded_names)
    if source != filename:
        logger.info(
            "Another file is linked as %s, so %s is added as %s. If it replaces that file, run "
            "`unlink(%r)`.",
            filename,
            path,
            source,
            filename,
        )
    return source


def _is_moved_table(state: LinkState, source: str, records: list[Record]) -> bool:
    """Return whether the file of `source` is gone, and `records` repeat most of its statements.

    Version 0.1.0 stored no paths, so the content alone decides for a table that it linked.
    """
    if (linked_path := state.table_paths.get(source)) and linked_path.exists():
        return False
    stored = _collect_statements(
        record for record in state.records.values() if record.source == source and record.own
    )
    return 2 * len(stored & _collect_statements(records)) > len(stored)


def _collect_statements(records: Iterable[Record]) -> set[tuple[object, ...]]:
    """Return the relations that `records` state or, if they have none, the facts of each person."""
    relations: set[tuple[object, ...]] = set()
    people: set[tuple[object, ...]] = set()
    for record in records:
        relations |= {
            (record.uri, relation.type, relation.other.uri) for relation in record.relations
        }
        people.add((record.uri, record.birth, record.death, record.nationality, record.ids))
    return relations or people


def _rename_source(record: Record, source: str) -> Record:
    if record.source == source:
        return record
    relations = tuple(
        replace(relation, other=_rename_source(relation.other, source))
        for relation in record.relations
    )
    makers = tuple(
        replace(maker, person=_rename_source(maker.person, source)) for maker in record.makers
    )
    return replace(record, source=source, relations=relations, makers=makers)
