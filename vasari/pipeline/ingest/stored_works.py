"""The part of an ingest that updates the works that are already stored."""

from collections.abc import Mapping, Sequence

from vasari.graph.connection import Graph
from vasari.graph.entry_serialization import format_byline
from vasari.graph.works import release_paths, update_locations
from vasari.pipeline.ingest.artist_resolution import resolve_work_credits
from vasari.pipeline.ingest.entry_updates import merge_entries, select_credits
from vasari.pipeline.ingest.field_merge import describe_conflict
from vasari.pipeline.ingest.report import IngestReport
from vasari.records.works import Credits, StoredWork, Work


def update_stored_works(
    graph: Graph,
    works: Sequence[Work],
    stored_works: Sequence[StoredWork],
    overrides: Mapping[str, str],
    report: IngestReport,
) -> dict[str, Credits]:
    """Update the artists, credits, properties and paths of those `works` that are stored.

    The parameters and the result are those of `resolve_work_credits`.
    """
    _release_reused_paths(graph, works, stored_works, report)
    # The digest of a row marks it as applied, so the credits are written before it.
    new_credits = {work.id: select_credits(work) for work in works}
    years = {work.id: work.entry.year for work in works if work.entry.year and not work.is_copy}
    credits_by_work = resolve_work_credits(graph, new_credits, stored_works, overrides, years)
    merge_entries(graph, works, credits_by_work, report)
    update_locations(graph, works)
    for work in works:
        if stored := work.stored:
            if work.image.path != stored.image.path and not work.is_copy:
                report.mark_updated(work.id)
            if new_credits[work.id] != tuple(credit for credit, _ in stored.credits):
                report.mark_updated(work.id)
                _report_byline_conflict(stored, credits_by_work[work.id], report)
            elif format_byline(stored.credits) != format_byline(credits_by_work[work.id]):
                report.mark_updated(work.id)
    return credits_by_work


def _release_reused_paths(
    graph: Graph, works: Sequence[Work], stored_works: Sequence[StoredWork], report: IngestReport
) -> None:
    """Detach from its path each stored work whose file now holds another work's picture."""
    ids_by_path = {work.image.path: work.id for work in works}
    work_ids = set(ids_by_path.values())
    replaced_works = [
        work for work in stored_works if work.id not in work_ids and work.image.path in ids_by_path
    ]
    release_paths(graph, replaced_works)
    for work in replaced_works:
        report.add_problem(
            ids_by_path[work.image.path],
            f"another picture than before, so another work; the earlier one is kept as {work.id}",
        )


def _report_byline_conflict(
    stored: StoredWork, work_credits: Credits, report: IngestReport
) -> None:
    previous, present = format_byline(stored.credits), format_byline(work_credits)
    if previous != present and stored.byline not in (previous, present):
        report.add_problem(stored.id, describe_conflict("artist", stored.byline, present, previous))
