"""Load candidate records from files or iterables into a `LinkState`."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from vasari.analytics.record_linkage.candidates import CandidateCollector, merge_records
from vasari.analytics.record_linkage.resolution import collect_linked_ids
from vasari.errors import CatalogueError
from vasari.ingest.log_suppression import suppress_log_messages
from vasari.ingest.museums.layout_selection import LayoutSelector
from vasari.pipeline.linking.holding_spool import HoldingRowFilter, HoldingSpool
from vasari.pipeline.linking.state import LinkState
from vasari.pipeline.linking.table_sources import assign_table_source
from vasari.records.museums import Record

logger = logging.getLogger(__name__)


def load_records(
    state: LinkState, records: Iterable[Record], spool: HoldingSpool
) -> CandidateCollector:
    """Add the candidates among `records` to `state` and the holdings to `spool`."""
    collector = CandidateCollector(state.index, _compute_linked_ids(state))
    _collect_records(state, collector, spool, records)
    _merge_candidates(state, collector)
    state.new_holdings = spool.iter_rows(partial(_is_possible_artist, state, collector))
    return collector


def load_files(
    state: LinkState,
    paths: Sequence[Path],
    spool: HoldingSpool,
    layout_selector: LayoutSelector,
    encoding: str | None = None,
) -> tuple[CandidateCollector, list[str]]:
    """Add the candidates in the files or directories at `paths` to `state`.

    Their holdings go to `spool`, which must stay open until `state` is saved. The files are read
    again for as long as one source provides new identifiers that may select records of another.

    Returns
    -------
    collector : CandidateCollector
        The collector of the last pass.
    failures : list of str
        The error message of each file that could not be read.
    """
    read_files = partial(_read_files, state, paths, spool, layout_selector, encoding)
    linked_ids = _compute_linked_ids(state)
    collector, failures = read_files(linked_ids)
    while True:
        _merge_candidates(state, collector)
        previous_ids, linked_ids = linked_ids, _compute_linked_ids(state)
        sources_with_new_ids = {
            source
            for identifier, sources in linked_ids.items()
            for source in sources
            if identifier not in previous_ids
        }
        if not any(sources_with_new_ids - {source} for source in collector.sources):
            state.new_holdings = spool.iter_rows(partial(_is_possible_artist, state, collector))
            return collector, failures
        linked_ids = previous_ids | linked_ids
        with suppress_log_messages():
            collector, failures = read_files(linked_ids)


def _compute_linked_ids(state: LinkState) -> dict[str, set[str]]:
    """Map each identifier that the current links provide to its sources."""
    return collect_linked_ids(state.compute_result().links, state.records)


def _is_possible_artist(state: LinkState, collector: CandidateCollector, person: Record) -> bool:
    return person.key in state.records or collector.is_candidate_person(person)


def _collect_records(
    state: LinkState, collector: CandidateCollector, spool: HoldingSpool, records: Iterable[Record]
) -> None:
    """Add `records` to both `collector` and `spool`, or to neither if iterating raises."""
    collector.add_records(
        spool.spool_works(records, partial(_is_possible_artist, state, collector))
    )


def _read_files(
    state: LinkState,
    paths: Sequence[Path],
    spool: HoldingSpool,
    layout_selector: LayoutSelector,
    encoding: str | None,
    linked_ids: Mapping[str, set[str]],
) -> tuple[CandidateCollector, list[str]]:
    """Read `paths` once. Return the collected candidates and the error messages."""
    from vasari.ingest.museums.reader import read_source  # imports rdflib

    collector, failures = CandidateCollector(state.index, linked_ids), list[CatalogueError]()
    spool.clear()
    for path in paths:
        try:
            failures += read_source(
                path,
                partial(_collect_records, state, collector, spool),
                HoldingRowFilter(collector, spool),
                transform=partial(assign_table_source, state),
                layout_selector=layout_selector,
                encoding=encoding,
            )
        except CatalogueError as error:
            failures.append(error)
    return collector, list(map(str, failures))


def _merge_candidates(state: LinkState, collector: CandidateCollector) -> None:
    """Merge the records of `collector` into `state`.

    A museum's file adds to that museum's records. A user's table replaces its previous version.
    """
    old_records = state.records
    state.records = {
        key: record for key, record in old_records.items() if not collector.sources.get(key[0])
    }
    for key, record in collector.records.items():
        is_stored = key in state.records
        state.records[key] = merge_records(record, old_records[key]) if is_stored else record
    for source in sorted({source for source, _ in old_records.keys() - state.records.keys()}):
        logger.info("The new version of %s replaces the one that was linked before.", source)
    # Correcting a year changes the URI of a row, so decisions follow the person's name.
    for subject_id, key in list(state.decisions):
        if key not in state.records and key in old_records:
            old_record = old_records[key]
            new_keys = [
                record.key
                for record in collector.records.values()
                if (record.source, record.name) == (old_record.source, old_record.name)
            ]
            if len(new_keys) == 1:
                state.move_decision((subject_id, key), new_keys[0])
