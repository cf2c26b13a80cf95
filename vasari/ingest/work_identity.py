"""Matching of image files to stored works, so that ids survive moves, renames and rescans."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Protocol

from vasari.errors import ImageError
from vasari.records.works import ImageFile, StoredWork


class KnownWork(Protocol):
    """A work with the file that it was last ingested from."""

    @property
    def id(self) -> str:
        """The work's id."""

    @property
    def image(self) -> ImageFile:
        """The work's file."""


def describe_image_file(
    path: Path, image_directory: Path, stored_files: Mapping[Path, ImageFile]
) -> ImageFile:
    """Return the size, modification time and SHA-256 digest of an image file.

    Parameters
    ----------
    path : Path
        A file below `image_directory`.
    image_directory : Path
        The directory that the result's `file` is relative to.
    stored_files : mapping of Path to ImageFile
        Earlier results. A digest is reused if the size and modification time are unchanged.

    Raises
    ------
    ImageError
        If the file is unreadable, or its name is not valid Unicode.
    """
    try:
        str(path).encode()
        stat = path.stat()
        stored = stored_files.get(path)
        if stored and (stored.size, stored.modified_ns) == (stat.st_size, stat.st_mtime_ns):
            digest = stored.digest
        else:
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
    except UnicodeEncodeError as error:
        raise ImageError("has a name that is not valid Unicode: rename it") from error
    except OSError as error:
        raise ImageError(f"cannot be opened: {error.strerror}") from error
    relative_path = path.relative_to(image_directory).as_posix()
    return ImageFile(path, relative_path, stat.st_size, stat.st_mtime_ns, digest)


def match_stored_works[Known: KnownWork](
    images: Sequence[ImageFile], stored_works: Sequence[Known]
) -> dict[Path, Known]:
    """Map the path of each of `images` to the one of `stored_works` with the same content, if any.

    The rules are applied from the strictest to the loosest, and each work matches at most once.
    """
    matches: dict[Path, Known] = {}
    unmatched = {work.id: work for work in stored_works}

    def match_by_key(
        key: Callable[[ImageFile], Hashable],
        is_eligible: Callable[[ImageFile], bool] = lambda _: True,
    ) -> None:
        candidates = defaultdict(list)
        for work in sorted(unmatched.values(), key=lambda work: work.image.path, reverse=True):
            if is_eligible(work.image):
                candidates[key(work.image)].append(work)
        for image in images:
            if image.path not in matches and candidates[key(image)]:
                matches[image.path] = unmatched.pop(candidates[key(image)].pop().id)

    current_paths = {image.path for image in images}
    # The file is unchanged.
    match_by_key(lambda image: (image.path, image.digest))
    # The image directory was moved or copied.
    match_by_key(lambda image: (image.file, image.digest))
    # The file was renamed.
    match_by_key(
        lambda image: image.digest,
        lambda stored: stored.path in current_paths or not stored.path.exists(),
    )
    return matches


def list_replacement_candidates(
    images: Sequence[ImageFile],
    stored_works: Sequence[StoredWork],
    matches: Mapping[Path, StoredWork],
) -> list[tuple[Path, StoredWork]]:
    """Pair the `images` that are not in `matches` with the works whose files they may replace.

    Such a file has the name of a work's file that is gone, apart from the extension, in the same
    directory or in that directory after a move. It may be a better scan, or another picture. The
    pairs with identical paths come first.
    """
    new_images = [image for image in images if image.path not in matches]
    if not new_images:
        return []
    matched_ids = {work.id for work in matches.values()}
    moved_directories = {
        directory
        for directory in {get_image_directory(work.image) for work in matches.values()}
        if not directory.exists()
    }
    works_by_stem: dict[Path | PurePosixPath, list[StoredWork]] = defaultdict(list)
    for work in stored_works:
        if work.id not in matched_ids:
            is_moved = moved_directories and get_image_directory(work.image) in moved_directories
            location = PurePosixPath(work.image.file) if is_moved else work.image.path
            works_by_stem[location.with_suffix("")].append(work)
    candidates = [
        (image.path, work)
        for image in new_images
        for location in (image.path, PurePosixPath(image.file))
        for work in works_by_stem.get(location.with_suffix(""), ())
        if work.image.path == image.path or not work.image.path.exists()
    ]
    return sorted(candidates, key=lambda pair: pair[0].name != pair[1].image.path.name)


def has_stored_content(image: ImageFile) -> bool:
    """Return whether the file of the stored `image` still exists with the same content."""
    try:
        current = describe_image_file(image.path, image.path.parent, {image.path: image})
    except ImageError:
        return False
    return current.digest == image.digest


def allocate_work_id(image: ImageFile, used_ids: set[str]) -> str:
    """Derive an id that is not in `used_ids` from the digest of `image`, and add it to the set."""
    digest = image.digest
    while (work_id := f"w{digest[:11]}") in used_ids:
        digest = hashlib.sha256(digest.encode()).hexdigest()
    used_ids.add(work_id)
    return work_id


def get_image_directory(image: ImageFile) -> Path:
    """Return the directory that `image.file` is relative to."""
    return image.path.parents[image.file.count("/")]
