"""A model's quantized weights, in one memory-mapped cache file that all processes share."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import deflate
import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from vasari.errors import VasariError
from vasari.file_output import write_atomically
from vasari.ingest.vision.checkpoint import Checkpoint
from vasari.ingest.vision.integer_matrix import (
    PANEL_WIDTH,
    IntegerMatrix,
    get_packed_size,
    pack_matrix,
)
from vasari.user_cache import get_cache_directory

MIN_CACHED_BYTES = 10_000_000
"""A smaller model is quantized in each process, and leaves no file."""

_FORMAT_VERSION = 1  # increment whenever the result of `pack_matrix` changes
_CHECKSUM_BYTES = 4
_LOCK_TIMEOUT_SECONDS = 120


def load_integer_matrices(
    checkpoint: Checkpoint, module_names: Sequence[str]
) -> dict[str, IntegerMatrix]:
    """Return the quantized weights of the linear layers `module_names`, by name.

    A missing or damaged cache file is written again. If that fails, as in a read-only home
    directory, this process keeps a copy of its own.
    """
    tensor_names = [f"{name}.weight" for name in module_names]
    shapes = [checkpoint.get_shape(name) for name in tensor_names]
    *offsets, byte_count = np.cumsum([0, *map(get_packed_size, shapes)]).tolist()
    buffer = None
    if byte_count >= MIN_CACHED_BYTES:
        with suppress(OSError, VasariError):
            buffer = _load_cache_file(checkpoint, tensor_names, byte_count)
    if buffer is None:
        buffer = np.frombuffer(b"".join(_pack_tensors(checkpoint, tensor_names)), np.uint8)
    return {
        name: IntegerMatrix.from_buffer(buffer[offset:], shape)
        for name, offset, shape in zip(module_names, offsets, shapes, strict=True)
    }


def _load_cache_file(
    checkpoint: Checkpoint, tensor_names: Sequence[str], byte_count: int
) -> NDArray[np.uint8] | None:
    status = checkpoint.path.stat()
    source = str(checkpoint.path.resolve()), status.st_size, status.st_mtime_ns
    key = hashlib.sha256(repr((_FORMAT_VERSION, PANEL_WIDTH, source, tensor_names)).encode())
    path = get_cache_directory() / "weights" / f"{key.hexdigest()[:16]}.int16"
    if (buffer := _map_valid_file(path, byte_count)) is not None:
        return buffer
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock"), timeout=_LOCK_TIMEOUT_SECONDS):
        if (buffer := _map_valid_file(path, byte_count)) is not None:  # another process wrote it
            return buffer
        with write_atomically(path, overwrite=True) as temporary, temporary.open("wb") as file:
            checksum = 0
            for content in _pack_tensors(checkpoint, tensor_names):
                file.write(content)
                checksum = deflate.crc32(content, checksum)
            file.write(checksum.to_bytes(_CHECKSUM_BYTES))
    return _map_valid_file(path, byte_count)


def _map_valid_file(path: Path, byte_count: int) -> NDArray[np.uint8] | None:
    """Map the file at `path`, if it holds `byte_count` bytes followed by their CRC-32."""
    if not path.is_file() or path.stat().st_size != byte_count + _CHECKSUM_BYTES:
        return None
    buffer, checksum = np.split(np.asarray(np.memmap(path, np.uint8, "r")), [byte_count])
    return buffer if deflate.crc32(buffer.data) == int.from_bytes(checksum.tobytes()) else None


def _pack_tensors(checkpoint: Checkpoint, tensor_names: Sequence[str]) -> Iterator[bytes]:
    # A separate mapping, so that the float weights do not stay resident afterwards.
    source = Checkpoint(checkpoint.path.parent)
    return (pack_matrix(source.read_tensor(name)) for name in tensor_names)
