"""Recovery by a rerun after a real command, worker, server or disk fails midway.

No test races a command: either a lock blocks the command, or the fault is injected inside it.
"""

import itertools
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import psutil
import pytest

import vasari
from tests.assertions import (
    assert_snapshots_equal,
    get_analysis_status,
    get_ids_by_file,
    query_scalar,
    take_graph_snapshot,
)
from tests.polling import wait_until
from vasari.errors import DatabaseError, NotAnalysed
from vasari.graph.connection import Graph
from vasari.graph.server import settings
from vasari.graph.server.local import LocalServer
from vasari.ingest.extraction import ExtractionJob

pytestmark = pytest.mark.skipif(os.name == "nt", reason="uses POSIX signals")

INGEST_BATCH_SIZE = 16  # works per transaction
COMMAND_TIMEOUT_SECONDS = 300
FAULT_MESSAGES = {"ctrl-c": "Interrupted", "kill": "", "server": "does not answer"}

COUNT_WORKS = "MATCH (w:Artwork) RETURN count(w)"
COUNT_INCOMPLETE_WORKS = """
MATCH (w:Artwork)
WHERE NOT EXISTS { (:Artist)-->(w)-[:HAS_REGION]->(), (:Collection)<--(w)-[:IN_LAYER]->() }
RETURN count(w)
"""
COUNT_BLOCKED_TRANSACTIONS = (
    "SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked' RETURN count(*)"
)
# MERGE locks the id even if the node does not exist yet.
LOCK_NODE = "MERGE (node:Vasari {id: $id}) SET node.locked = true RETURN 1"
# An analysis writes to the images last.
LOCK_IMAGES = "MATCH (image:Image) SET image.locked = true"


@contextmanager
def start_command(workspace, *arguments):
    """Start a command in a new process group, as a terminal does."""
    command = [sys.executable, "-m", "vasari", *map(str, arguments), "-w", str(workspace.folder)]
    # If the test run is a background job, it ignores SIGINT and the command would inherit that.
    previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        process = psutil.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, process_group=0
        )
    finally:
        signal.signal(signal.SIGINT, previous_handler)
    with process:
        try:
            yield process
        finally:
            if process.poll() is None:
                process.kill()


@contextmanager
def hold_locks(workspace, cypher, **parameters):
    """Run `cypher` in a transaction that never commits. Yield a function that rolls it back."""

    def release_locks():
        with suppress(DatabaseError):  # the server may have been killed
            exit_stack.close()

    with ExitStack() as exit_stack:
        session = exit_stack.enter_context(workspace._session.graph.open_session(write=True))
        session.begin_transaction().run(cypher, parameters).consume()
        yield release_locks


@contextmanager
def inject_before_transaction(cause_fault, cypher_fragment, skip_count):
    """Call `cause_fault` once, before transaction `skip_count + 1` that has `cypher_fragment`."""
    original_method, counter = Graph.run_transaction, itertools.count()

    def run_transaction(graph, *statements):
        is_match = any(cypher_fragment in statement.text for statement in statements)
        if is_match and next(counter) == skip_count:
            cause_fault()
        return original_method(graph, *statements)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Graph, "run_transaction", run_transaction)
        yield


def find_workers(process):
    workers = []
    for child in process.children():
        with suppress(psutil.Error):  # the child exited after it was listed
            if "LokyProcess" in " ".join(child.cmdline()):
                workers.append(child)
    return workers


def has_exited(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def get_server_process(workspace):
    return psutil.Process(LocalServer(workspace.folder).get_status().pid)


def inject_fault(fault, workspace, process, release_locks=lambda: None):
    """Inject `fault`, and assert that the command reports it and leaves no child process."""
    children = process.children(recursive=True)
    if fault == "ctrl-c":
        os.killpg(process.pid, signal.SIGINT)
    else:
        (process if fault == "kill" else get_server_process(workspace)).kill()
    release_locks()
    _, stderr = process.communicate(timeout=COMMAND_TIMEOUT_SECONDS)
    wait_until(lambda: all(map(has_exited, children)))
    if fault == "server":
        workspace.close()
    assert process.returncode != 0
    assert "Traceback" not in stderr
    assert FAULT_MESSAGES[fault] in stderr


def remove_all_works(workspace):
    """Remove the works. Return the prior snapshot, and the id of a work in the second batch."""
    snapshot, ids_by_file = take_graph_snapshot(workspace), get_ids_by_file(workspace)
    workspace.remove(collection="paintings", purge=True)
    return snapshot, ids_by_file[sorted(ids_by_file)[INGEST_BATCH_SIZE]]


def assert_only_first_batch_stored(workspace):
    assert query_scalar(workspace, COUNT_WORKS) == INGEST_BATCH_SIZE
    assert query_scalar(workspace, COUNT_INCOMPLETE_WORKS) == 0


def test_ingest_recovers_after_interrupt_kill_and_worker_crash(ingested_workspace, image_directory):
    workspace = ingested_workspace
    expected, blocked_id = remove_all_works(workspace)
    for fault in ("ctrl-c", "kill"):
        with (
            hold_locks(workspace, LOCK_NODE, id=blocked_id) as release_locks,
            start_command(workspace, "ingest", image_directory, "--workers", 1) as process,
        ):
            wait_until(
                lambda: query_scalar(workspace, COUNT_WORKS) and find_workers(process),
                timeout_seconds=COMMAND_TIMEOUT_SECONDS,
                process=process,
            )
            inject_fault(fault, workspace, process, release_locks)
        assert_only_first_batch_stored(workspace)

    with (
        hold_locks(workspace, LOCK_NODE, id=blocked_id) as release_locks,
        start_command(workspace, "ingest", image_directory, "--workers", 2) as process,
    ):
        workers = wait_until(
            lambda: find_workers(process), timeout_seconds=COMMAND_TIMEOUT_SECONDS, process=process
        )
        workers[0].kill()
        release_locks()
        _, stderr = process.communicate(timeout=COMMAND_TIMEOUT_SECONDS)
    assert "skipped" not in stderr
    assert process.returncode == 0
    assert_snapshots_equal(take_graph_snapshot(workspace), expected)


def test_analyze_recovers_after_interruption(ingested_workspace):
    workspace = ingested_workspace
    workspace.analyze(neighbours=5)
    expected = take_graph_snapshot(workspace)
    count_edges = "MATCH ()-[r:SIMILAR_AREA]->() RETURN count(r)"
    for neighbours, fault in enumerate(("ctrl-c", "kill", "server"), start=2):
        edge_count = query_scalar(workspace, count_edges)
        with (
            hold_locks(workspace, LOCK_IMAGES) as release_locks,
            start_command(workspace, "analyze", "--neighbours", neighbours) as process,
        ):
            wait_until(
                lambda: query_scalar(workspace, count_edges) != edge_count,  # noqa: B023
                timeout_seconds=COMMAND_TIMEOUT_SECONDS,
                process=process,
            )
            inject_fault(fault, workspace, process, release_locks)
        assert get_analysis_status(workspace) == "incomplete"
        with pytest.raises(NotAnalysed, match="was interrupted"):
            workspace.rank()
    workspace.analyze(neighbours=5)
    assert_snapshots_equal(take_graph_snapshot(workspace), expected)


def test_query_is_cancelled_and_rolled_back_on_interrupt(empty_workspace):
    with (
        hold_locks(empty_workspace, LOCK_NODE, id="target"),
        start_command(empty_workspace, "query", LOCK_NODE, "-p", "id=target", "--write") as process,
    ):
        wait_until(
            lambda: query_scalar(empty_workspace, COUNT_BLOCKED_TRANSACTIONS),
            timeout_seconds=COMMAND_TIMEOUT_SECONDS,
            process=process,
        )
        inject_fault("ctrl-c", empty_workspace, process)
    assert query_scalar(empty_workspace, "MATCH (node {id: 'target'}) RETURN count(node)") == 0


def test_connection_fails_on_killed_or_frozen_server_but_not_on_slow_query(
    ingested_workspace, image_directory, run_cli, monkeypatch
):
    workspace = ingested_workspace

    def assert_ingest_fails(cause_fault, skip_count):
        with (
            monkeypatch.context() as patch,
            inject_before_transaction(cause_fault, "CONTRASTS_WITH", skip_count),
        ):
            patch.setattr("vasari.graph.connection._MAX_RETRY_SECONDS", 0)
            exit_code, _, stderr = run_cli("ingest", image_directory, "-w", workspace.folder)
        assert exit_code == 1, stderr
        assert "does not answer" in stderr
        workspace.close()

    def kill_server():
        server = get_server_process(workspace)
        server.kill()
        wait_until(lambda: has_exited(server))

    expected, blocked_id = remove_all_works(workspace)
    assert_ingest_fails(kill_server, skip_count=1)

    keep_alive_timeout_seconds = 5  # instead of two minutes
    with monkeypatch.context() as patch:  # the next query restarts the server with these settings
        patch.setitem(settings._START_STOP_SETTINGS, "server.bolt.connection_keep_alive", "1s")
        patch.setitem(
            settings._START_STOP_SETTINGS,
            "server.bolt.connection_keep_alive_probes",
            keep_alive_timeout_seconds,
        )
        assert_only_first_batch_stored(workspace)
    server = get_server_process(workspace)
    try:
        with ThreadPoolExecutor() as pool, hold_locks(workspace, LOCK_NODE, id=blocked_id):
            slow_query = pool.submit(workspace.query, LOCK_NODE, {"id": blocked_id}, write=True)
            wait_until(
                lambda: query_scalar(workspace, COUNT_BLOCKED_TRANSACTIONS),
                timeout_seconds=COMMAND_TIMEOUT_SECONDS,
            )
            time.sleep(keep_alive_timeout_seconds + 1)
        slow_query.result()
        workspace.query("MATCH (node {locked: true}) DELETE node", write=True)

        assert_ingest_fails(server.suspend, skip_count=0)
        with monkeypatch.context() as patch:
            patch.setattr("vasari.graph.server.local.HANDSHAKE_TIMEOUT_SECONDS", 0.2)
            assert_only_first_batch_stored(workspace)
        assert has_exited(server)
    finally:
        with suppress(psutil.NoSuchProcess):
            server.kill()
        workspace.close()
    workspace.ingest(image_directory)
    assert_snapshots_equal(take_graph_snapshot(workspace), expected)


@pytest.fixture
def small_disk(tmp_path):
    """The mount point of a 200 MB in-memory file system."""
    mount_point = tmp_path / "disk"
    mount_point.mkdir()
    try:
        subprocess.run(
            ["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", mount_point], check=True
        )
    except OSError, subprocess.CalledProcessError:
        pytest.skip("needs permission to mount a tmpfs")
    yield mount_point
    subprocess.run(["umount", "--lazy", mount_point], check=True)


def test_ingest_and_analyze_recover_after_full_disk(
    ingested_workspace, image_directory, small_disk, run_cli
):
    filler_path = small_disk / "filler"

    def fill_disk():
        with filler_path.open("wb", buffering=0) as file, suppress(OSError):
            while True:
                file.write(bytes(1 << 20))

    def assert_ingest_fails():
        exit_code, _, stderr = run_cli("ingest", image_directory, "-w", workspace.folder)
        assert exit_code == 1, stderr
        assert "free some space" in stderr.lower()

    ingested_workspace.analyze(neighbours=3)
    with vasari.open(small_disk / "workspace") as workspace:
        try:
            with inject_before_transaction(fill_disk, "CONTRASTS_WITH", skip_count=1):
                assert_ingest_fails()
            assert_ingest_fails()  # the disk is still full
            filler_path.unlink()
            assert_only_first_batch_stored(workspace)
            workspace.ingest(image_directory)

            with (
                inject_before_transaction(fill_disk, "CREATE (earlier)", skip_count=3),
                pytest.raises(DatabaseError, match="Free some space"),
            ):
                workspace.analyze(neighbours=3)
            filler_path.unlink()
            assert get_analysis_status(workspace) == "incomplete"  # the open workspace reconnects
            workspace.analyze(neighbours=3)
            assert_snapshots_equal(
                take_graph_snapshot(workspace), take_graph_snapshot(ingested_workspace)
            )
        finally:
            workspace.db.stop()


def test_lock_for_writing_blocks_another_process(ingested_workspace):
    with ExitStack() as write_lock:
        write_lock.enter_context(ingested_workspace._session.lock_for_writing())
        with start_command(ingested_workspace, "remove", "--collection", "paintings") as process:
            assert "Waiting" in process.stderr.readline()
            assert query_scalar(ingested_workspace, COUNT_WORKS) > 0
            write_lock.close()
            process.communicate(timeout=COMMAND_TIMEOUT_SECONDS)
    assert query_scalar(ingested_workspace, COUNT_WORKS) == 0


def test_cluster_ingest_matches_local_ingest_after_worker_crash(
    ingested_workspace, image_directory, tmp_path
):
    distributed = pytest.importorskip("distributed", reason="needs the cluster extra")
    from vasari.ingest.cluster import extract_on_cluster

    workspace = ingested_workspace
    expected, blocked_id = remove_all_works(workspace)
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        local_directory=tmp_path,
    ) as cluster:
        address, dask_worker = cluster.scheduler_address, psutil.Process(cluster.workers[0].pid)
        with (
            hold_locks(workspace, LOCK_NODE, id=blocked_id) as release_locks,
            start_command(workspace, "ingest", image_directory, "--scheduler", address) as process,
        ):
            wait_until(
                lambda: query_scalar(workspace, COUNT_WORKS) and find_workers(dask_worker),
                timeout_seconds=COMMAND_TIMEOUT_SECONDS,
                process=process,
            )
            assert not find_workers(process)
            children = dask_worker.children()
            dask_worker.kill()
            release_locks()
            process.communicate(timeout=COMMAND_TIMEOUT_SECONDS)
        assert process.returncode == 0
        assert_snapshots_equal(take_graph_snapshot(workspace), expected)
        wait_until(lambda: all(map(has_exited, children)))

        jobs = [ExtractionJob(min(image_directory.glob("*.jpg")))]
        # The timeout is shorter than the worker's imports take.
        [error] = extract_on_cluster(jobs, address, timeout_seconds=0.2)
        assert "given up after" in str(error)
