"""Temporary suppression of log messages that would be misleading or duplicated."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def suppress_log_messages(logger_name: str = "vasari.ingest") -> Iterator[None]:
    """Raise the level of the logger `logger_name` to ERROR within the context."""
    logger = logging.getLogger(logger_name)
    previous_level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(previous_level)
