"""The part of an ingest that concerns the further images of a work, such as its verso."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from vasari.graph.attached_files import update_attached_files
from vasari.graph.connection import Graph
from vasari.ingest.catalogue.scan import DirectoryScan
from vasari.pipeline.ingest.report import IngestReport
from vasari.records.catalogue import Entry
from vasari.records.works import StoredWork, Work


def retain_stored_works(
    scan: DirectoryScan, directory: Path, stored_works: Sequence[StoredWork]
) -> DirectoryScan:
    """Return `scan` with each attached image that is already a stored work among its `works`.

    Such a work may have the user's notes, so only the user removes it. Its entry has no fields,
    and therefore changes none of its properties.
    """
    if not scan.attached_images:
        return scan
    stored_paths = {work.image.path for work in stored_works}
    stored_sizes = {(work.image.file, work.image.size) for work in stored_works}
    entries = {}
    for path, main_path in scan.attached_images.items():
        with suppress(OSError):
            # The second condition finds the work after its directory has moved.
            file = path.relative_to(directory).as_posix()
            if path in stored_paths or (file, path.stat().st_size) in stored_sizes:
                problem = (
                    f"a further image of {main_path.relative_to(directory).as_posix()}, but "
                    "already a work of its own. It stays one until you `remove()` it"
                )
                entries[path] = Entry(problems=(problem,))
    return replace(
        scan,
        works=sorted([*scan.works, *entries.items()], key=lambda work: work[0].parts),
        attached_images={
            path: main_path
            for path, main_path in scan.attached_images.items()
            if path not in entries
        },
    )


def store_attached_files(graph: Graph, works: Sequence[Work], report: IngestReport) -> None:
    """Store the attached files of those `works` that have a catalogue row."""
    files_by_id = {
        work.id: work.entry.attached_files
        for work in works
        if work.entry.row is not None and not work.is_copy
    }
    for work_id in update_attached_files(graph, files_by_id):
        report.mark_updated(work_id)
