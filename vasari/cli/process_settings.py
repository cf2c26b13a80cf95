"""Interpreter settings that shorten the start and exit of a command, but not of a Python script."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_GC_INITIAL_ALLOCATION_THRESHOLD = 1_000_000
_GC_ALLOCATION_THRESHOLD = 100_000
_BLAS_SPIN_CYCLES_LOG2 = "20"


@contextmanager
def configure_process() -> Iterator[None]:
    """Apply the settings to a block that ends the process. Enter it before importing NumPy.

    If the block raises `SystemExit`, threads are joined and exit handlers run as usual, but the
    interpreter does not then free each module's objects.
    """
    # Imports allocate several hundred thousand objects that stay alive, which the garbage collector
    # would traverse repeatedly. After its first run, a lower threshold limits the uncollected ones.
    gc.set_threshold(_GC_INITIAL_ALLOCATION_THRESHOLD)
    gc.callbacks.append(lambda *_: gc.set_threshold(_GC_ALLOCATION_THRESHOLD))
    # By default, each idle OpenBLAS thread spins for 2**26 cycles before it sleeps.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", _BLAS_SPIN_CYCLES_LOG2)
    exit_code: object = None

    @atexit.register  # It runs after the handlers that libraries register later.
    def exit_without_teardown() -> None:
        if isinstance(exit_code, int):
            with suppress(OSError, ValueError):  # The usual exit reports a failed flush.
                for stream in filter(None, (sys.stdout, sys.stderr)):
                    stream.flush()
                os._exit(exit_code)

    try:
        yield
    except SystemExit as exit_request:
        exit_code = exit_request.code
        raise
