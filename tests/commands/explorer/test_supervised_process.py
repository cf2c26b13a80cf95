import time

import pytest

from vasari.commands.explorer.supervised_process import SupervisedProcess
from vasari.errors import VasariError


def test_call_function_kills_process_on_timeout():
    supervised_process = SupervisedProcess(time.sleep)
    process, _ = supervised_process.start()
    with pytest.raises(VasariError, match="too long"):
        supervised_process.call_function((600,), timeout_seconds=0.1, max_memory_bytes=2**30)
    assert not process.is_alive()
