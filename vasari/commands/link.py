"""The `link` command: link works and artists to the records of museums and authorities."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from vasari.errors import CatalogueError
from vasari.ingest.museums.layout_selection import LayoutSelector
from vasari.ingest.museums.review_decisions import read_decisions
from vasari.pipeline.linking.decisions import apply_decisions, apply_workspace_decisions
from vasari.pipeline.linking.holding_spool import open_holding_spool
from vasari.pipeline.linking.record_loading import load_files, load_records
from vasari.pipeline.linking.report import LinkReport, save_and_report
from vasari.pipeline.linking.state import LinkState
from vasari.records.museums import Record
from vasari.records.path_types import PathLike
from vasari.session.session import Session


def link_files(
    session: Session,
    *sources: PathLike,
    source_format: str | None = None,
    institution: str | None = None,
    encoding: str | None = None,
) -> LinkReport:
    """Link to the records in `sources`, and apply the review tables among them.

    Decisions in the workspace's review file are applied even if it is not among `sources`.

    See `vasari.Workspace.link`.

    Raises
    ------
    CatalogueError
        If none of `sources` can be read, or a review table is invalid. Nothing is changed.
    """
    paths = [Path(source).expanduser() for source in sources]
    layout_selector = LayoutSelector(source_format, institution)
    with session.lock_for_writing() as graph, open_holding_spool(graph, session.directory) as spool:
        state = LinkState(graph)
        decisions_by_path = {
            path: decisions
            for path in paths
            if (decisions := read_decisions(path, encoding)) is not None
        }
        record_paths = [path for path in paths if path not in decisions_by_path]
        apply_workspace_decisions(state, session.directory, excluded_paths=decisions_by_path)
        collector, failures = load_files(state, record_paths, spool, layout_selector, encoding)
        if failures and not (decisions_by_path or collector.sources):
            raise CatalogueError("\n".join(failures))
        for path, decisions in decisions_by_path.items():
            apply_decisions(state, decisions, path)
        layout_selector.log_findings()
        report = save_and_report(session, state, collector)
        return replace(report, failures=failures, unused_columns=layout_selector.unused_columns)


def link_records(session: Session, records: Iterable[Record]) -> LinkReport:
    """Link to `records` that do not come from a file, such as the results of a web service."""
    with session.lock_for_writing() as graph, open_holding_spool(graph, session.directory) as spool:
        state = LinkState(graph)
        apply_workspace_decisions(state, session.directory)
        collector = load_records(state, records, spool)
        return save_and_report(session, state, collector)
