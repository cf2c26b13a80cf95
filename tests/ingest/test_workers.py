import os
import signal
import time

from vasari.errors import ImageError
from vasari.ingest.workers import map_in_workers


def test_map_in_workers_isolates_failures():
    def process_task(task):
        if task == "crash":
            os.kill(os.getpid(), signal.SIGSEGV)
        if task == "hang":
            time.sleep(60)
        if task == "unreadable":
            raise ImageError("is not an image")
        return 1 / 0 if task == "bug" else task * 2

    tasks = [1, "crash", 2, "unreadable", "bug", *range(3, 30), "hang", 30]
    results = dict(
        zip(tasks, map_in_workers(process_task, tasks, workers=2, timeout_seconds=2), strict=True)
    )
    assert [results[task] for task in range(1, 31)] == list(range(2, 62, 2))
    assert "crashed" in str(results["crash"])
    assert "given up after 2 seconds" in str(results["hang"])
    assert str(results["unreadable"]) == "is not an image"
    assert "ZeroDivisionError" in str(results["bug"])


def test_map_in_workers_limits_threads_and_tasks_in_flight(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "4")

    def get_thread_counts(_):
        import cv2
        from threadpoolctl import threadpool_info

        return {cv2.getNumThreads(), *(pool["num_threads"] for pool in threadpool_info())}

    tasks = iter(range(1000))
    results = map_in_workers(get_thread_counts, tasks, workers=1)
    assert next(results) == {1}
    results.close()
    assert next(tasks) < 20
