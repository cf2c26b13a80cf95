"""The check that works have the thumbnails from which a model computes their vectors."""

import pandas as pd

from vasari.errors import VasariError
from vasari.session.session import Session
from vasari.text import format_examples


def require_thumbnails(session: Session, works: pd.DataFrame) -> None:
    """Raise `VasariError` if the thumbnail of any of `works`, with `id` and `file`, is missing."""
    missing_files = [
        file
        for work_id, file in works[["id", "file"]].to_numpy()
        if not session.get_thumbnail_path(work_id).exists()
    ]
    if missing_files:
        raise VasariError(
            f"The workspace is missing the thumbnails of {format_examples(missing_files)}. "
            "`ingest(FOLDER)` recreates them."
        )
