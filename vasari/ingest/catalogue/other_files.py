"""Recognition of the files that hold pictures although they have no image extension."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from vasari.ingest.catalogue.file_listing import get_extension

_DOCUMENT_EXTENSIONS = frozenset({"pdf", "ai", "djvu", "ps"})
# Such files can be as many as the images, so they are not opened.
_SIDECAR_EXTENSIONS = frozenset({"json", "xml", "xmp", "txt", "csv", "md5"})
_IMAGE_SIGNATURE = re.compile(
    rb"\xff\xd8\xff|\x89PNG|GIF8|II[*+]\0|MM\0[*+]|RIFF....WEBP|....ftyp(avi|hei)|....jP  ",
    re.DOTALL,
)


def find_unusable_pictures(other_files: Iterable[Path]) -> dict[Path, str]:
    """Map those of `other_files` that are documents or misnamed images to the reason."""
    reasons = {}
    for path in other_files:
        extension = get_extension(path.name)
        if extension in _DOCUMENT_EXTENSIONS:
            reasons[path] = (
                f"a document ({extension.upper()}), not an image; export the image as JPEG or TIFF"
            )
        elif extension not in _SIDECAR_EXTENSIONS and _has_image_signature(path):
            reasons[path] = "an image without an image extension; rename it"
    return reasons


def _has_image_signature(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return bool(_IMAGE_SIGNATURE.match(file.read(16)))
    return False
