"""Final step of linking and unlinking: save the result, write the review files, and report."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from vasari.analytics.record_linkage.candidates import CandidateCollector
from vasari.pipeline.influence.computed_links import refresh_influence_links
from vasari.pipeline.linking.result_tables import (
    build_conflicts_table,
    build_review_table,
    build_sources_table,
)
from vasari.pipeline.linking.review_files import ReviewFile
from vasari.pipeline.linking.state import LinkState
from vasari.session.session import Session
from vasari.text import format_truncated_list

logger = logging.getLogger(__name__)

_MAX_LOGGED_NAMES = 10


@dataclass(frozen=True)
class LinkReport:
    """The state of all linked sources after a call that links or unlinks.

    Attributes
    ----------
    sources : DataFrame
        One row per source, with the counts ``works``, ``artists``, ``documented``, ``doubts``,
        ``conflicts`` and ``holdings``.
    doubts : DataFrame
        The review table: the ambiguous matches, then the pairs that the user has decided.
    conflicts : DataFrame
        The sources' values that differ from the retained ones.
    review_file, conflicts_file : Path or None
        The files that `doubts` and `conflicts` were written to. None if a table is empty, or could
        not be written.
    new_conflicts : DataFrame
        The rows of `conflicts` that this call brought about.
    failures : sequence of str
        The error messages of the files that could not be read and the look-ups that failed.
    unused_columns : mapping of str to list of str
        The columns of the tables just read that were not used, by source.
    """

    sources: pd.DataFrame
    doubts: pd.DataFrame
    conflicts: pd.DataFrame
    review_file: Path | None
    conflicts_file: Path | None
    new_conflicts: pd.DataFrame
    failures: Sequence[str] = ()
    unused_columns: Mapping[str, list[str]] = field(default_factory=dict)


def save_and_report(
    session: Session, state: LinkState, collector: CandidateCollector | None = None
) -> LinkReport:
    """Save `state` and its review files, and recompute influence links if their inputs changed.

    `collector` holds the records that were just read, if any. Its sources and names that matched
    nothing are logged.
    """
    result, artist_facts_changed = state.save_changes()
    review_table = build_review_table(state, result, session.get_thumbnail_path)
    conflicts_table = build_conflicts_table(state, result)
    old_conflicts = set(state.compute_stored_conflicts())
    report = LinkReport(
        build_sources_table(state, result, collector.sources if collector else ()),
        review_table,
        conflicts_table,
        ReviewFile(session.directory, "review").write_rows(review_table, state.answers),
        ReviewFile(session.directory, "conflicts").write_rows(conflicts_table, {}),
        conflicts_table.loc[[conflict not in old_conflicts for conflict in result.conflicts]],
    )
    if collector:
        unmatched_sources = collector.sources.keys() - {source for source, _ in collector.records}
        unmatched_sources -= set(report.sources.loc[report.sources["holdings"] > 0, "source"])
        _log_names("No work or artist matches the records read from", unmatched_sources)
        _log_names("Not among the collection's artists:", collector.unmatched_names)
    if artist_facts_changed:
        refresh_influence_links(session)
    return report


def _log_names(prefix: str, names: set[str]) -> None:
    """Log `prefix` and up to `_MAX_LOGGED_NAMES` of `names`, unless `names` is empty."""
    if names:
        logger.info("%s %s.", prefix, format_truncated_list(sorted(names), _MAX_LOGGED_NAMES, "; "))
