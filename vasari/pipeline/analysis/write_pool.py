"""A thread pool that writes to the graph while the next result is computed."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

from vasari.graph.connection import Graph

WRITE_THREAD_COUNT = 2  # Neo4j serves two writers almost twice as fast as one.
_MAX_PENDING_WRITES = 4


class WritePool:
    """A context manager that runs writes on background threads, and waits for them on exit.

    An exception in a write is raised on exit or by the next `submit`. After any exception,
    including KeyboardInterrupt, each thread stops once its current transaction ends.
    """

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._executor = ThreadPoolExecutor(WRITE_THREAD_COUNT, thread_name_prefix="vasari-writer")
        self._futures: deque[Future[object]] = deque()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, exception_type: type[BaseException] | None, *_: object) -> None:
        try:
            if exception_type is None:
                self._wait_for_writes(max_pending=0)
        finally:
            with self._graph.block_writes():
                self._executor.shutdown(cancel_futures=True)

    def submit[**P](self, write: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> None:
        """Queue ``write(*args, **kwargs)``. Blocks while too many writes are pending."""
        self._wait_for_writes(max_pending=_MAX_PENDING_WRITES)
        self._futures.append(self._executor.submit(write, *args, **kwargs))

    def _wait_for_writes(self, max_pending: int) -> None:
        """Collect the finished writes, and wait until at most `max_pending` remain."""
        while len(self._futures) > max_pending or (self._futures and self._futures[0].done()):
            self._futures.popleft().result()
