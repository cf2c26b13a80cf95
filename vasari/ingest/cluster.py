"""Feature extraction on a Dask cluster, whose workers need no access to the image files."""

import logging
import multiprocessing
import socket
import threading
import uuid
from collections import deque
from collections.abc import Generator, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from vasari.errors import ImageError, MissingExtra, ModelError, VasariError
from vasari.ingest.extraction import ExtractionJob, extract_image_features, get_extractor_version
from vasari.ingest.workers import TASK_TIMEOUT_SECONDS, WorkerPool
from vasari.records.image_features import ImageFeatures
from vasari.records.vision import VisionModel

try:
    import distributed
except ImportError as error:
    raise MissingExtra("cluster") from error

_MAX_TASKS_PER_THREAD = 4
_MAX_BYTES_IN_FLIGHT = 512 << 20
_CONNECT_TIMEOUT_SECONDS = 10
_POLL_INTERVAL_SECONDS = 15

logger = logging.getLogger(__name__)


def extract_on_cluster(
    jobs: Iterable[ExtractionJob], scheduler: str, *, timeout_seconds: float = TASK_TIMEOUT_SECONDS
) -> Generator[ImageFeatures | ImageError]:
    """Run `extract_image_features` on a Dask cluster. Dask reassigns a dead worker's tasks.

    Parameters
    ----------
    jobs : iterable of ExtractionJob
        Files are read in this process, and their content is sent to the workers.
    scheduler : str
        The address of the Dask scheduler.
    timeout_seconds : float
        The time limit for one image.

    Yields
    ------
    ImageFeatures or ImageError
        The result of each job, in order.

    Raises
    ------
    VasariError
        If the scheduler is unreachable, or a worker has a different extractor version.
    """
    with _connect_to_scheduler(scheduler) as client:
        in_flight: deque[tuple[Any, int]] = deque()
        for job in jobs:
            in_flight.append(_submit_job(client, job, timeout_seconds))
            max_tasks = _MAX_TASKS_PER_THREAD * max(sum(client.nthreads().values()), 1)
            while (
                len(in_flight) >= max_tasks
                or sum(byte_count for _, byte_count in in_flight) > _MAX_BYTES_IN_FLIGHT
            ):
                yield _wait_for_result(client, in_flight.popleft()[0])
        while in_flight:
            yield _wait_for_result(client, in_flight.popleft()[0])


def _connect_to_scheduler(scheduler: str) -> distributed.Client:
    try:
        return distributed.Client(scheduler, timeout=_CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise VasariError(
            f"Cannot connect to a Dask scheduler at {scheduler}. Start one with 'dask scheduler', "
            "or omit `scheduler`."
        ) from error


def _submit_job(
    client: distributed.Client, job: ExtractionJob, timeout_seconds: float
) -> tuple[Any, int]:
    """Return the future of `job`, or an `ImageError` if it is unreadable, and the bytes sent."""
    try:
        content = job.source.read_bytes() if isinstance(job.source, Path) else job.source
    except OSError as error:
        return ImageError(f"cannot be opened: {error.strerror}"), 0
    future = client.submit(
        _run_job,
        replace(job, source=content),
        get_extractor_version(job.ensemble),
        timeout_seconds,
        key=f"vasari-{uuid.uuid4().hex}",
    )
    return future, len(content)


def _run_job(
    job: ExtractionJob, client_version: str, timeout_seconds: float
) -> ImageFeatures | ImageError:
    """Run `job` on a Dask worker, after checking its extractor against `client_version`."""
    if (worker_version := get_extractor_version(job.ensemble)) != client_version:
        raise VasariError(
            f"A Dask worker has extractor version {worker_version}, but this machine has "
            f"{client_version}. Install the same version of Vasari on both."
        )
    if job.model:
        _fetch_model(job.model)
    pool = _get_worker_pool(threading.get_ident(), timeout_seconds)
    [result] = pool.map_tasks(extract_image_features, [job])
    return result


@cache
def _fetch_model(model: VisionModel) -> None:
    """Download or check `model` on a Dask worker, outside the time limit for one image."""
    from vasari.ingest.vision.model_files import locate_model

    try:
        locate_model(model)
    except ModelError as error:
        raise ModelError(f"On the Dask worker {socket.gethostname()}: {error}") from error


@cache
def _get_worker_pool(thread_id: int, timeout_seconds: float) -> WorkerPool:
    """Return a one-process pool per Dask thread, so that a decoder crash spares the Dask worker."""
    # multiprocessing forbids a daemon to have children, which could outlive it. Pool processes
    # exit with their parent.
    multiprocessing.current_process().daemon = False
    return WorkerPool(1, timeout_seconds)


def _wait_for_result(client: distributed.Client, future: Any) -> ImageFeatures | ImageError:
    if isinstance(future, ImageError):
        return future
    has_warned = False
    while True:
        try:
            return future.result(timeout=_POLL_INTERVAL_SECONDS)
        except TimeoutError:
            if not (has_warned or client.nthreads()):
                logger.warning("The Dask scheduler has no workers. Waiting for one to connect.")
                has_warned = True
        except distributed.KilledWorker:
            return ImageError("crashed every worker that processed it")
        except (distributed.CancelledError, OSError) as error:
            raise VasariError(
                "The connection to the Dask scheduler was lost. The works stored so far are "
                "intact: run the command again."
            ) from error
