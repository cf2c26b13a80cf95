"""Loading and resizing of the workspace's thumbnails."""

import io
import re

from PIL import Image

from vasari.errors import NotFound
from vasari.session.session import Session

_WORK_ID_PATTERN = re.compile(r"w[0-9a-z]{4,64}")


def load_thumbnail(session: Session, work_id: str, side: int) -> Image.Image:
    """Decode the thumbnail of `work_id` at the lowest JPEG scale that gives `side` pixels.

    Raises
    ------
    NotFound
        If `work_id` is not a valid id, or its thumbnail is missing or unreadable.
    """
    not_found_error = NotFound(f"The work {work_id!r} has no thumbnail. `ingest()` creates them.")
    if not _WORK_ID_PATTERN.fullmatch(work_id):
        raise not_found_error
    try:
        with Image.open(session.get_thumbnail_path(work_id), formats=["JPEG"]) as image:
            scale = side / max(image.size)
            draft_size = max(int(image.width * scale), 1), max(int(image.height * scale), 1)
            image.draft("RGB", draft_size)
            return image.convert("RGB")
    except OSError as error:
        raise not_found_error from error


def render_thumbnail(session: Session, work_id: str, side: int) -> bytes:
    """Return the thumbnail of `work_id` as a JPEG of at most `side` pixels a side."""
    image = load_thumbnail(session, work_id, side)
    image.thumbnail((side, side))
    return encode_jpeg(image, quality=92 if side > 400 else 82)


def encode_jpeg(image: Image.Image, **options: int) -> bytes:
    """Encode `image` as a JPEG, passing `options` to Pillow's encoder."""
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", **options)
    return buffer.getvalue()
