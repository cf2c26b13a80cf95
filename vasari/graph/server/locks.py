"""File locks, which the operating system releases if their process is killed."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import BaseFileLock, Timeout

logger = logging.getLogger(__name__)


@contextmanager
def acquire_file_lock(lock: BaseFileLock, message: str) -> Iterator[None]:
    """Hold `lock` during the block. Log `message` if acquiring it takes over 2 seconds."""
    try:
        lock.acquire(timeout=2, poll_interval=0.01)
    except Timeout:
        logger.info(message)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
