import threading

import pytest

from vasari.graph.analysis import update_state
from vasari.pipeline.analysis.write_pool import WritePool

TRANSACTION_COUNT = 20_000


def test_write_pool_stops_long_write_on_keyboard_interrupt(empty_workspace):
    graph = empty_workspace._session.graph
    started, written_seeds = threading.Event(), []

    def write_repeatedly():
        for seed in range(TRANSACTION_COUNT):
            update_state(graph, seed=seed)
            written_seeds.append(seed)
            started.set()

    def interrupt_write():
        with WritePool(graph) as pool:
            pool.submit(write_repeatedly)
            started.wait(60)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupt_write()
    assert 0 < len(written_seeds) < TRANSACTION_COUNT
    update_state(graph, seed=0)  # Writes are no longer blocked.
