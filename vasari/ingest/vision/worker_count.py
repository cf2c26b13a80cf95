"""Choose how many worker processes fit in memory with the model."""

import loky
import psutil

from vasari.records.vision import VisionModel

_WORKER_BYTES = 400_000_000  # the interpreter, the libraries and one image
# A block has 12 * width**2 weights of at most 4 bytes, which all workers share.
_BLOCK_BYTES_PER_SQUARED_WIDTH = 12 * 4


def choose_worker_count(model: VisionModel | None, requested: int | None) -> int | None:
    """Return `requested`, or else one worker per core as far as the available memory allows.

    This also downloads `model` if it is not cached, so that the workers do not each wait for it.
    """
    if model is None:
        return requested
    from vasari.ingest.vision.model_files import locate_model, read_architecture

    architecture = read_architecture(locate_model(model))
    if requested is not None:
        return requested
    block_bytes = _BLOCK_BYTES_PER_SQUARED_WIDTH * architecture.width**2
    free_bytes = psutil.virtual_memory().available - architecture.block_count * block_bytes
    return max(min(loky.cpu_count(), free_bytes // _WORKER_BYTES), 1)
