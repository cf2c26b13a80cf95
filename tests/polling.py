"""Waiting for a condition that another process or thread brings about."""

import time


def wait_until(condition, *, timeout_seconds=60, process=None):
    """Return the first true result of `condition()`. Fail on timeout, or if `process` exits."""
    deadline = time.monotonic() + timeout_seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"the condition is false after {timeout_seconds} s"
        assert not process or process.poll() is None, process.stderr.read()
        time.sleep(0.05)
    return result
