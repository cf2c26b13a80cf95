"""Carries the stored options of an image directory over to its new path."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from vasari.errors import ImageError
from vasari.graph.connection import Graph
from vasari.graph.works import read_stored_works
from vasari.ingest.catalogue.file_listing import is_image_filename, list_visible_files
from vasari.ingest.work_identity import describe_image_file, get_image_directory
from vasari.records.works import ImageFile, IngestOptions

_MAX_SAMPLED_FILES = 25


def find_previous_directory(graph: Graph, directory: Path, options: IngestOptions) -> Path | None:
    """Find the directory with stored `options` that `directory` was moved or copied from.

    Returns None if `directory` has options of its own.
    """
    keys = {*options.catalogues, *options.encodings}
    keys.update(key for key, columns in options.columns.items() if columns)
    if not keys or str(directory) in keys or str(directory) in options.columns:
        return None
    images = [work.image for work in read_stored_works(graph)]
    images = [image for image in images if str(get_image_directory(image)) in keys]
    sources = islice(_generate_source_directories(directory, images), _MAX_SAMPLED_FILES)
    return next((source for source, _ in Counter(sources).most_common(1)), None)


def inherit_options(
    options: IngestOptions, previous: Path | None, directory: Path
) -> IngestOptions:
    """Return `options` with the catalogue settings of `previous` given to `directory`."""
    if previous is None:
        return options
    key, catalogues = str(directory), dict(options.catalogues)
    if stored_catalogue := catalogues.get(str(previous)):
        paths = _list_catalogue_paths(Path(stored_catalogue), previous, directory)
        if catalogue := next(filter(Path.exists, paths), None):
            catalogues[key] = str(catalogue)
    columns = options.columns | {key: options.columns.get(str(previous), {})}
    encodings = dict(options.encodings)
    if str(previous) in encodings:
        encodings[key] = encodings[str(previous)]
    return replace(options, catalogues=catalogues, columns=columns, encodings=encodings)


def _generate_source_directories(
    directory: Path, stored_images: Sequence[ImageFile]
) -> Iterator[Path]:
    """Yield the directory of each of `stored_images` whose content is found under `directory`."""
    images_by_size = defaultdict(list)
    for image in stored_images:
        images_by_size[image.size].append(image)
    for path in list_visible_files(directory) if directory.is_dir() else ():
        with suppress(OSError, ImageError):
            if is_image_filename(path.name) and (images := images_by_size.get(path.stat().st_size)):
                digest = describe_image_file(path, directory, {}).digest
                yield from (
                    get_image_directory(image) for image in images if image.digest == digest
                )


def _list_catalogue_paths(catalogue: Path, previous: Path, directory: Path) -> list[Path]:
    """List where the `catalogue` of `previous` may be now. A copy shares no outside catalogue."""
    if catalogue.is_relative_to(previous):
        return [directory / catalogue.relative_to(previous)]
    if previous.exists() and any(
        is_image_filename(path.name) for path in list_visible_files(previous)
    ):
        return []
    with suppress(ValueError):  # On Windows, paths on different drives have no relative path.
        return [(directory / os.path.relpath(catalogue, previous)).resolve(), catalogue]
    return [catalogue]
