"""The `features` command: compression features of image files, without a database."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from vasari.errors import ImageError
from vasari.ingest.catalogue.file_listing import is_image_filename, list_visible_files
from vasari.ingest.compression.definitions import get_feature_names
from vasari.ingest.extraction import (
    ExtractionJob,
    extract_compression_features,
    get_extractor_version,
)
from vasari.ingest.workers import map_in_workers
from vasari.progress import create_progress_bar
from vasari.records.path_types import PathLike

logger = logging.getLogger(__name__)


def features(
    images: PathLike | Iterable[PathLike], *, ensemble: str = "full", workers: int | None = None
) -> pd.DataFrame:
    """Compute the compression features of image files. No workspace is needed.

    Parameters
    ----------
    images : path-like or iterable of path-like
        Image files, or directories to search recursively for images.
    ensemble : {"full", "quick"}, default "full"
        Compute all 112 features, or a faster subset of them.
    workers : int, optional
        Number of worker processes. By default, one for each CPU core.

    Returns
    -------
    pandas.DataFrame
        A row for each usable image, with its path in `file` and a column for each feature.
        ``attrs["extractor"]`` is the extractor version. A file that cannot be used has no row: it
        is logged, and ``attrs["skipped"]`` maps its path to the reason.

    Raises
    ------
    VasariError
        If `ensemble` is unknown.
    """
    extractor = get_extractor_version(ensemble)
    sources = [images] if isinstance(images, str | os.PathLike) else images
    paths = [path for source in sources for path in _list_images(Path(source).expanduser())]
    jobs = (ExtractionJob(path.absolute(), ensemble) for path in paths)
    files, vectors, skip_reasons = [], [], {}
    with create_progress_bar("Measuring", len(paths), "images") as bar:
        results = map_in_workers(extract_compression_features, jobs, workers=workers)
        for path, result in zip(paths, results, strict=True):
            if isinstance(result, ImageError):
                skip_reasons[str(path)] = str(result)
                logger.warning("Skipped %s: %s", path, result)
            else:
                files.append(str(path))
                vectors.append(result)
            bar.update()
    feature_names = list(get_feature_names(ensemble))
    table = pd.DataFrame(np.reshape(vectors, (-1, len(feature_names))), columns=feature_names)
    table.insert(0, "file", files)
    table.attrs |= {"extractor": extractor, "skipped": skip_reasons}
    return table


def _list_images(source: Path) -> list[Path]:
    """List the images under the directory `source`, or `source` itself if it is no directory."""
    if not source.is_dir():
        return [source]
    return [path for path in list_visible_files(source) if is_image_filename(path.name)]
