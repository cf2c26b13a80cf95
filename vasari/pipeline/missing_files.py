"""Detection of deleted image files, as distinct from files on a drive that is not mounted."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from vasari.errors import VasariError
from vasari.graph.removal import WorkRow, get_image_file
from vasari.ingest.catalogue.file_listing import is_image_filename, list_visible_files
from vasari.ingest.work_identity import get_image_directory
from vasari.text import format_count


def select_missing_works(works: Sequence[WorkRow]) -> list[WorkRow]:
    """Return those `works` whose image file has been deleted.

    Raises
    ------
    VasariError
        If a missing file's source directory is absent or has no image at all, as an empty mount
        point has, or if a file's existence cannot be determined.
    """
    missing_works = [work for work in works if _is_missing(Path(work["path"]))]
    works_by_directory = defaultdict(list)
    for work in missing_works:
        works_by_directory[get_image_directory(get_image_file(work))].append(work)
    for directory, directory_works in works_by_directory.items():
        if problem := _describe_unavailability(directory, directory_works):
            raise VasariError(
                f"Nothing was removed, because {problem}: a drive may be disconnected. It is the "
                f"source of {format_count(len(directory_works), 'missing work')}. If the images "
                "have moved, ingest their new directory. If they are gone, leave out `missing` "
                "and name the works or their `collection`."
            )
    return missing_works


def _is_missing(path: Path) -> bool:
    try:
        path.stat()
    except FileNotFoundError, NotADirectoryError:
        return True
    except OSError as error:
        raise VasariError(
            f"Nothing was removed, because {path} cannot be checked: {error.strerror}."
        ) from error
    return False


def _describe_unavailability(directory: Path, missing_works: Sequence[WorkRow]) -> str | None:
    """Say why the source `directory` looks disconnected, or return None if it does not."""
    if not directory.is_dir():
        return f"the directory {directory} is absent"
    parents = {parent for work in missing_works for parent in Path(work["path"]).parents}
    for parent in sorted(parents):
        if parent.is_symlink() and not parent.exists():
            return f"the directory that {parent} links to is absent"
    if not any(is_image_filename(path.name) for path in list_visible_files(directory)):
        return f"the directory {directory} has no images"
    return None
