"""Removal, restoration and purging of works, with their thumbnails, artists and links."""

from collections.abc import Sequence
from pathlib import Path

from vasari.graph.ingest_options import read_ingest_options
from vasari.graph.removal import WorkRow, delete_hidden_works, hide_works, unhide_works
from vasari.graph.works import prune_nodes, read_stored_works
from vasari.pipeline.decisions.enforcement import enforce_decisions
from vasari.pipeline.ingest.artist_resolution import resolve_work_credits
from vasari.pipeline.linking.refresh import refresh_links
from vasari.session.session import Session
from vasari.workspace_files import delete_caches


def remove_works(session: Session, works: Sequence[WorkRow]) -> None:
    """Hide the present `works` and their thumbnails, as one removal."""
    hide_works(session.graph, works)
    for work in works:
        _move_file(*_get_thumbnail_paths(session, work))
    refresh_links(session)


def restore_works(session: Session, works: Sequence[WorkRow]) -> None:
    """Bring back the removed `works`, and apply the renames and merges of artists since then."""
    for work in works:
        _move_file(*reversed(_get_thumbnail_paths(session, work)))
    graph = session.graph
    unhide_works(graph, works)
    restored_ids = {work["id"] for work in works}
    # The last credit of an artist gives their node's baseline, so the outdated credits come first.
    stored_works = sorted(read_stored_works(graph), key=lambda work: work.id not in restored_ids)
    resolve_work_credits(graph, {}, stored_works, read_ingest_options(graph).artists)
    enforce_decisions(graph)
    prune_nodes(graph)
    refresh_links(session)


def purge_works(session: Session, works: Sequence[WorkRow]) -> None:
    """Delete `works` and their thumbnails irreversibly, whether they are present or removed."""
    if present_works := [work for work in works if work["removal_number"] is None]:
        remove_works(session, present_works)
    for work in works:
        for path in _get_thumbnail_paths(session, work):
            path.unlink(missing_ok=True)
    delete_hidden_works(session.graph, works)
    prune_nodes(session.graph)
    delete_caches(session.cache_directory)  # They may hold vectors and tokens of these works.
    refresh_links(session)


def _get_thumbnail_paths(session: Session, work: WorkRow) -> tuple[Path, Path]:
    """Return the path of the thumbnail of `work` while it is present, and while it is removed."""
    path = session.get_thumbnail_path(work["id"])
    return path, path.with_suffix(".removed.jpg")


def _move_file(source: Path, target: Path) -> None:
    if source.exists():
        source.replace(target)
