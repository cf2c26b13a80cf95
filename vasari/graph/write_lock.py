"""Database-level write lock, for processes that share a server but no directory for a lock file.

The lock is an open, empty transaction with a token in its metadata, so it is released when its
connection closes.
"""

import logging
import random
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from vasari.errors import DatabaseError
from vasari.graph.connection import Graph, prepare_query_text
from vasari.graph.statements import load_statement

logger = logging.getLogger(__name__)

# The delay is random so that two waiting processes do not collide repeatedly.
_RETRY_DELAY_RANGE_SECONDS = (0.2, 1)


@contextmanager
def acquire_write_lock(graph: Graph, waiting_message: str) -> Iterator[None]:
    """Hold the database's write lock. Log `waiting_message` once if another process holds it."""
    if not (lock := _try_acquire_lock(graph)):
        logger.info(waiting_message)
    while not lock:
        time.sleep(random.uniform(*_RETRY_DELAY_RANGE_SECONDS))
        lock = _try_acquire_lock(graph)
    try:
        yield
    finally:
        with suppress(DatabaseError):  # the server may have timed out the transaction
            lock.close()


def _try_acquire_lock(graph: Graph) -> ExitStack | None:
    """Return a stack that releases the lock, or None if another lock transaction is open."""
    token = uuid.uuid4().hex
    with ExitStack() as exit_stack:
        session = exit_stack.enter_context(graph.open_session(write=True))
        transaction = session.begin_transaction(metadata={"vasari_writer": token})
        query = prepare_query_text(load_statement("schema/read_lock_tokens").text)
        tokens_per_database = transaction.run(query).value("tokens")
        is_contended = any(token in tokens and len(tokens) > 1 for tokens in tokens_per_database)
        return None if is_contended else exit_stack.pop_all()
