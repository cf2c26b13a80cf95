"""Disk cache, per analysis run, of arrays that are slow to read from the graph."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Self
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from vasari.errors import VasariError
from vasari.file_output import write_atomically
from vasari.workspace_files import CACHE_MARKER_FILENAME, MAPPED_ARRAY_SUFFIX, delete_caches

type NamedArrays = Mapping[str, NDArray[Any]]

_SHARED_RUN = "shared"


class ArrayCache:
    """The cache of the analysis `run`, with one file per entry below `cache_directory`.

    Any file may be deleted at any time, and a failure to write one is ignored.
    """

    def __init__(self, cache_directory: Path, run: str | None) -> None:
        self.directory = cache_directory / f"analysis-{run}"

    @classmethod
    def open_shared(cls, cache_directory: Path) -> Self:
        """Open the cache of entries that outlast an analysis, and so must carry their own keys."""
        return cls(cache_directory, _SHARED_RUN)

    def load(self, name: str) -> NamedArrays | None:
        """Load the entry `name`, or return None if it is missing or corrupt."""
        with (
            suppress(OSError, ValueError, EOFError, BadZipFile),
            np.load(self._get_path(name)) as arrays,
        ):
            return dict(arrays)
        return None

    def save(self, name: str, arrays: NamedArrays) -> None:
        """Store `arrays` as the entry `name`."""
        with suppress(OSError, VasariError):
            self._create_directory()
            with write_atomically(self._get_path(name), overwrite=True) as temporary_path:
                np.savez(temporary_path, allow_pickle=False, **arrays)

    def get_or_compute(self, name: str, compute: Callable[[], NamedArrays]) -> NamedArrays:
        """Load the entry `name`. On a miss, call `compute` and store its result."""
        arrays = self.load(name)
        if arrays is None:
            arrays = compute()
            self.save(name, arrays)
        return arrays

    def map_or_compute(
        self, name: str, row_count: int, compute_batches: Callable[[], Iterable[NDArray[Any]]]
    ) -> NDArray[Any]:
        """Memory-map the array `name`. On a miss, first write the rows of `compute_batches`.

        Only one batch is in memory at a time, unless the cache cannot be written.
        """
        path = self.directory / f"{name}{MAPPED_ARRAY_SUFFIX}"
        with suppress(OSError, ValueError, EOFError):
            return np.asarray(np.load(path, mmap_mode="r"))
        with suppress(OSError):
            self._create_directory()
            with (
                write_atomically(path, overwrite=True) as temporary_path,
                temporary_path.open("wb") as file,
            ):
                for index, batch in enumerate(compute_batches()):
                    if index == 0:
                        shape = row_count, *batch.shape[1:]
                        header = {"descr": batch.dtype.str, "fortran_order": False, "shape": shape}
                        np.lib.format.write_array_header_1_0(file, header)
                    file.write(batch.tobytes())
            return np.asarray(np.load(path, mmap_mode="r"))
        return np.concatenate(list(compute_batches()))

    def delete_other_runs(self) -> None:
        """Delete the caches of all other analysis runs, but not that of `open_shared`."""
        shared_directory = self.open_shared(self.directory.parent).directory
        delete_caches(self.directory.parent, kept_directories=(self.directory, shared_directory))

    def _create_directory(self) -> None:
        self.directory.mkdir(parents=True, exist_ok=True)
        (self.directory / CACHE_MARKER_FILENAME).touch()

    def _get_path(self, name: str) -> Path:
        return self.directory / f"{name}.npz"
