"""Recognition of the thumbnails and cache files that Vasari wrote.

A workspace may share its directory with the user's files, even in ``thumbnails`` and ``cache``.
Those directories are therefore never deleted, moved or copied as a whole.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

CACHE_MARKER_FILENAME = ".vasari-cache"
"""An empty file in the cache directory of each analysis run."""

MAPPED_ARRAY_SUFFIX = ".vasari-array"
"""The suffix of a cached array that is memory-mapped, and of its temporary file."""

_THUMBNAIL_NAME = re.compile(r"([0-9a-f]{2})/w\1[0-9a-f]{9}(\.removed)?\.jpg")
# Vasari 0.1.0 wrote no marker, so its caches are recognised by their directory and file names.
_UNMARKED_CACHE_NAME = re.compile(
    r"analysis-[0-9a-f]{12}/(ids|timeline|(network|vectors|scores)-.+)\.npz"
)


def list_thumbnails(workspace_directory: Path) -> list[Path]:
    """Return the sorted paths of the thumbnails, including those of removed works."""
    return sorted(
        path
        for path in workspace_directory.glob("thumbnails/??/w*.jpg")
        if _THUMBNAIL_NAME.fullmatch(f"{path.parent.name}/{path.name}")
    )


def delete_caches(cache_directory: Path, *, kept_directories: Collection[Path] = ()) -> None:
    """Delete the cache of each analysis run below `cache_directory`, except `kept_directories`."""
    for directory in _find_caches(cache_directory):
        if directory in kept_directories:
            continue
        paths = *directory.glob("*.npz"), *directory.glob(f"*{MAPPED_ARRAY_SUFFIX}")
        for path in (*paths, directory / CACHE_MARKER_FILENAME):
            with suppress(OSError):
                path.unlink()
        with suppress(OSError):  # It holds a file that Vasari did not write.
            directory.rmdir()


def _find_caches(cache_directory: Path) -> Iterator[Path]:
    for directory in list(cache_directory.glob("analysis-*/")):
        if (directory / CACHE_MARKER_FILENAME).exists() or any(
            _UNMARKED_CACHE_NAME.fullmatch(f"{directory.name}/{path.name}")
            for path in directory.glob("*.npz")
        ):
            yield directory
