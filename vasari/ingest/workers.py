"""A process pool that isolates crashes and timeouts, so that no image can abort a run."""

import faulthandler
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, Future
from itertools import islice
from pathlib import Path

import loky
import psutil

from vasari.errors import ImageError, ModelError

TASK_TIMEOUT_SECONDS = 600
_MAX_TASKS_PER_WORKER = 8  # keeps the workers busy while the caller stores a batch

_WORKER_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "NUMBA_NUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
    "VIPS_CONCURRENCY": "1",
    # By default glibc unmaps each temporary image, and the next one page-faults the memory back in.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(256 << 20),
}


def map_in_workers[Task, Result](
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    *,
    workers: int | None = None,
    timeout_seconds: float = TASK_TIMEOUT_SECONDS,
) -> Generator[Result | ImageError]:
    """Apply `function` to each of `tasks` in a temporary `WorkerPool`.

    Parameters
    ----------
    function : callable
        Takes one task.
    tasks : iterable
        Consumed lazily, a few tasks per worker ahead of the results.
    workers : int, optional
        The number of processes, by default one per core.
    timeout_seconds : float
        The time limit for one task.

    Yields
    ------
    object or ImageError
        The result of each task in order, or the reason that it failed.
    """
    pool = WorkerPool(workers or loky.cpu_count(), timeout_seconds)
    try:
        yield from pool.map_tasks(function, tasks)
    finally:
        pool.stop_workers(kill=False)


def run_task[Task, Result](function: Callable[[Task], Result], task: Task) -> Result | ImageError:
    """Return `function(task)`, or an `ImageError` that describes the exception it raised."""
    try:
        return function(task)
    except ImageError as error:
        return error
    except ImportError, ModelError:  # indicates a broken installation or model, not a bad file
        raise
    except Exception as error:  # noqa: BLE001
        return ImageError(f"could not be measured ({type(error).__name__}: {error})")


class WorkerPool:
    """A pool of single-threaded processes, started on first use.

    It uses loky, which needs no `__main__` guard in the user's script.

    Parameters
    ----------
    worker_count : int
        The number of processes.
    timeout_seconds : float
        The time limit for one task.
    """

    def __init__(self, worker_count: int, timeout_seconds: float) -> None:
        self._worker_count = worker_count
        self._timeout_seconds = timeout_seconds
        self._executor: loky.ProcessPoolExecutor | None = None

    def map_tasks[Task, Result](
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Generator[Result | ImageError]:
        """Yield the result of `function` for each of `tasks` in order, or an `ImageError`.

        If a worker dies or times out, the pool restarts. The tasks that were in flight are then
        retried one at a time, so that only the one that caused the failure is reported.
        """
        pending_tasks = iter(tasks)
        max_in_flight = self._worker_count * _MAX_TASKS_PER_WORKER
        in_flight: deque[tuple[Task, Future[Result | ImageError]]] = deque()
        try:
            while True:
                next_tasks = islice(pending_tasks, max_in_flight - len(in_flight))
                in_flight.extend((task, self._submit_task(function, task)) for task in next_tasks)
                if not in_flight:
                    break
                if isinstance(in_flight[0][1].exception(), BrokenExecutor):
                    self.stop_workers(kill=True)
                    while in_flight:
                        yield self._run_isolated(function, in_flight[0][0])
                        in_flight.popleft()
                else:
                    yield in_flight.popleft()[1].result()
        finally:
            if in_flight:
                self.stop_workers(kill=True)

    def stop_workers(self, *, kill: bool) -> None:
        """Shut down the processes, without waiting for their tasks if `kill` is true."""
        if self._executor is not None:
            self._executor.shutdown(kill_workers=kill)
            self._executor = None

    def _submit_task[Task, Result](
        self, function: Callable[[Task], Result], task: Task
    ) -> Future[Result | ImageError]:
        if self._executor is None:
            self._executor = loky.ProcessPoolExecutor(
                self._worker_count,
                env=_WORKER_ENVIRONMENT,
                initializer=_initialize_worker,
                initargs=(os.getpid(),),
            )
        try:
            return self._executor.submit(_run_with_timeout, function, task, self._timeout_seconds)
        except BrokenExecutor as error:
            failed_future: Future[Result | ImageError] = Future()
            failed_future.set_exception(error)
            return failed_future

    def _run_isolated[Task, Result](
        self, function: Callable[[Task], Result], task: Task
    ) -> Result | ImageError:
        """Run `task` with nothing else in flight, and report a crash or timeout as its failure."""
        self._submit_task(bool, 0).exception()  # excludes process start-up from the elapsed time
        start_time = time.monotonic()
        try:
            return self._submit_task(function, task).result()
        except BrokenExecutor:
            self.stop_workers(kill=True)
        if time.monotonic() - start_time >= self._timeout_seconds:
            return ImageError(
                f"timed out, and was given up after {self._timeout_seconds:g} seconds"
            )
        return ImageError("crashed the decoder, or exhausted the available memory")


def _run_with_timeout[Task, Result](
    function: Callable[[Task], Result], task: Task, timeout_seconds: float
) -> Result | ImageError:
    """Call `run_task`, and exit the process if it takes longer than `timeout_seconds`."""
    # faulthandler's watchdog does not need the GIL, so it also stops a decoder that hangs in C.
    with Path(os.devnull).open("w") as null_file:
        faulthandler.dump_traceback_later(timeout_seconds, exit=True, file=null_file)
        try:
            return run_task(function, task)
        finally:
            faulthandler.cancel_dump_traceback_later()


def _initialize_worker(parent_pid: int) -> None:
    """Ignore SIGINT and disable crash reports, which the parent handles, and exit when it does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    faulthandler.disable()
    threading.Thread(target=_poll_parent, args=(psutil.Process(parent_pid),), daemon=True).start()


def _poll_parent(parent: psutil.Process) -> None:
    """Exit this process as soon as `parent` has terminated."""
    try:
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    finally:
        os._exit(1)
