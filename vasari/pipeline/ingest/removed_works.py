"""Restoration of the removed works whose files are ingested again."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from vasari.errors import ImageError
from vasari.graph.removal import WorkRow, get_image_file, read_present_works, read_removed_works
from vasari.ingest.work_identity import describe_image_file, match_stored_works
from vasari.pipeline.removal import restore_works
from vasari.records.works import ImageFile
from vasari.session.session import Session
from vasari.text import format_count

logger = logging.getLogger(__name__)


class _Candidate(NamedTuple):
    id: str
    image: ImageFile
    row: WorkRow


def restore_ingested_works(session: Session, directory: Path, paths: Iterable[Path]) -> set[str]:
    """Restore each removed work whose file is among the `paths` in `directory`. Return their ids.

    A file is matched as if no work had been removed, so an ingest never creates a second work
    without the user's additions.
    """
    if not (removed_works := read_removed_works(session.graph)):
        return set()
    candidates = [
        _Candidate(row["id"], get_image_file(row), row)
        for row in (*read_present_works(session.graph), *removed_works)
    ]
    stored_images = {candidate.image.path: candidate.image for candidate in candidates}
    sizes, images = {work["size"] for work in removed_works}, []
    for path in paths:
        with suppress(OSError, ImageError):  # The ingest reports an unreadable file.
            if path.stat().st_size in sizes:
                images.append(describe_image_file(path, directory, stored_images))
    matches = match_stored_works(images, candidates).values()
    works = [match.row for match in matches if match.row["removal_number"] is not None]
    if works:
        restore_works(session, works)
        logger.info(
            "Restored %s from this directory. To keep a work out, also move its file.",
            format_count(len(works), "removed work"),
        )
    return {work["id"] for work in works}
