"""The lifecycle of a real server. The tests share one workspace, to limit restarts."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from dataclasses import replace

import psutil
import pytest

from tests.polling import wait_until
from vasari.errors import DatabaseError
from vasari.graph.connection import Graph
from vasari.graph.server import launch
from vasari.graph.server.leases import Lease
from vasari.graph.server.local import LocalServer
from vasari.graph.server.process_state import load_process_state

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and renaming")

LEASE_HOLDER_SCRIPT = """
import pathlib, sys
from vasari.graph.server.local import LocalServer
lease = LocalServer(pathlib.Path(sys.argv[1])).acquire_lease()
print(lease.address.uri, *{"neo4j", "numpy", "jgo", "rattler"} & set(sys.modules), flush=True)
sys.stdin.read()
"""


@contextmanager
def spawn_lease_holder(server, **environment):
    """Start a process, in a new session, that holds a lease until its stdin closes."""
    with subprocess.Popen(
        [sys.executable, "-c", LEASE_HOLDER_SCRIPT, server.paths.root.parent],
        env=os.environ | {"LC_ALL": "C"} | environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        yield process


def run_cypher(address, query):
    with closing(Graph(address)) as graph, graph.open_session(write=True) as session:
        return session.run(query).value()


def read_titles(server):
    return run_cypher(server.acquire_lease().address, "MATCH (n:Note) RETURN n.title")


def track_processes(server):
    """Return a predicate that is true while the current supervisor or Java process exists."""
    state = load_process_state(server.paths)
    return lambda: any(map(state.find_process, (state.supervisor_pid, state.java_pid)))


@pytest.fixture(scope="module")
def first_start(tmp_path_factory):
    server = LocalServer(tmp_path_factory.mktemp("local") / "Musée d'été 美 100%")
    server.paths.create_directories()
    server.paths.store.mkdir(parents=True)  # as a first start leaves it, if killed
    (server.paths.store / "neostore").write_bytes(b"half")
    server.paths.uninitialized_marker.touch()
    with spawn_lease_holder(server) as first, spawn_lease_holder(server) as second:
        uris = [process.stdout.readline().split()[0] for process in (first, second)]
    run_cypher(server.acquire_lease().address, "CREATE (:Note {title: 'kept'})")
    yield server, uris
    server.stop(force=True)


@pytest.fixture
def server(first_start):
    return first_start[0]


def test_status_and_stop_create_no_workspace(tmp_path):
    server = LocalServer(tmp_path / "absent")
    assert (server.exists(), server.get_status().state, server.stop()) == (False, "stopped", False)
    assert not list(tmp_path.iterdir())


def test_concurrent_first_starts_share_one_server(first_start):
    _, (first, second) = first_start
    assert first == second


def test_acquire_lease_imports_no_heavy_library(server):
    uri = server.acquire_lease().address.uri
    with spawn_lease_holder(server) as process:
        assert process.stdout.readline().split() == [uri]


def test_server_listens_on_one_loopback_port_and_requires_password(server):
    address = server.acquire_lease().address
    sockets = psutil.Process(server.get_status().pid).net_connections("inet")
    listening = [connection for connection in sockets if connection.status in ("LISTEN", "NONE")]
    assert [
        f"bolt://{connection.laddr.ip}:{connection.laddr.port}" for connection in listening
    ] == [address.uri]
    assert address.uri.startswith("bolt://127.0.0.1:")
    with pytest.raises(DatabaseError, match="password"):
        Graph(replace(address, password="neo4j"))


@posix_only
def test_password_is_only_in_one_private_file(server):
    password, state = server.acquire_lease().address.password, load_process_state(server.paths)
    files = [file for file in server.paths.root.rglob("*") if file.is_file()]
    assert [file for file in files if password.encode() in file.read_bytes()] == [
        server.paths.password
    ]
    assert server.paths.password.stat().st_mode & 0o077 == 0
    for process in map(state.find_process, (state.supervisor_pid, state.java_pid)):
        assert password not in repr((process.cmdline(), process.environ(), server.get_status()))


def test_acquire_lease_explains_rejected_password(server):
    password, pid = server.acquire_lease().address.password, server.get_status().pid
    server.paths.password.write_text("another")
    with pytest.raises(DatabaseError, match="write the new one there"):
        server.acquire_lease()
    server.paths.password.write_text(f"{password}\n")
    assert (read_titles(server), server.get_status().pid) == (["kept"], pid)


def test_load_csv_reaches_neither_files_nor_addresses(server, tmp_path):
    address = server.acquire_lease().address
    (tmp_path / "rows.csv").write_text("private")
    with pytest.raises(DatabaseError, match="allow_csv_import_from_file_urls"):
        run_cypher(address, f"LOAD CSV FROM '{(tmp_path / 'rows.csv').as_uri()}' AS row RETURN row")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/rows.csv"
        with pytest.raises(DatabaseError, match="blocked"):
            run_cypher(address, f"LOAD CSV FROM '{url}' AS row RETURN row")


def test_stop_refuses_while_another_process_holds_lease(server):
    with spawn_lease_holder(server) as process:
        process.stdout.readline()
        with pytest.raises(DatabaseError, match=r"is using this workspace \(process \d+\)"):
            server.stop()
    assert server.get_status().state == "running"


@posix_only
def test_server_follows_copied_moved_and_deleted_workspace(server, tmp_path):
    original = server.acquire_lease().address
    copy = LocalServer(shutil.copytree(server.paths.root.parent, tmp_path / "copy"))
    assert not copy.stop()
    run_cypher(copy.acquire_lease().address, "MATCH (n:Note) SET n.title = 'copied'")
    assert run_cypher(original, "MATCH (n:Note) RETURN n.title") == ["kept"]

    is_copy_alive = track_processes(copy)
    moved = LocalServer((tmp_path / "copy").rename(tmp_path / "moved"))
    moved.paths.password.unlink()  # a lost password costs no start of its own here
    assert read_titles(moved) == ["copied"]
    assert not is_copy_alive()

    is_moved_alive = track_processes(moved)
    shutil.rmtree(tmp_path / "moved")
    wait_until(lambda: not is_moved_alive())
    assert not list(tmp_path.iterdir())


def test_killed_server_restarts_when_pids_and_port_are_reused(server, monkeypatch):
    server.acquire_lease()
    state, is_any_alive = load_process_state(server.paths), track_processes(server)
    psutil.Process(state.java_pid).kill()
    wait_until(lambda: not is_any_alive() and not psutil.pid_exists(state.java_pid))
    replace(state, java_pid=os.getpid(), supervisor_pid=os.getpid()).save(server.paths)
    assert server.get_status().state == "stopped"

    find_free_port, occupied_ports = (
        launch._find_free_port,
        [state.port],
    )  # taken after the check, the first time
    monkeypatch.setattr(
        launch,
        "_find_free_port",
        lambda port: occupied_ports.pop() if occupied_ports else find_free_port(port),
    )
    with socket.create_server(("127.0.0.1", state.port)):
        assert read_titles(server) == ["kept"]
    assert server.get_status().address.uri != state.uri


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files")
def test_server_restarts_without_partial_data_after_write_failure(server):
    address, java = server.acquire_lease().address, psutil.Process(server.get_status().pid)
    unlimited = java.rlimit(psutil.RLIMIT_FSIZE)
    java.rlimit(psutil.RLIMIT_FSIZE, (1_000_000, unlimited[1]))
    with pytest.raises(DatabaseError):
        run_cypher(address, "UNWIND range(1, 30000) AS n CREATE (:Note {title: toString(n)})")
    java.rlimit(psutil.RLIMIT_FSIZE, unlimited)
    server.stop()
    assert read_titles(server) == ["kept"]
    assert server.get_status().pid != java.pid
    assert "Fail to recover" not in server.paths.debug_log.read_text("utf-8")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the next command ends it")
def test_java_exits_when_supervisor_is_killed(server):
    server.acquire_lease()
    is_any_alive = track_processes(server)
    psutil.Process(load_process_state(server.paths).supervisor_pid).kill()
    wait_until(lambda: not is_any_alive())


@posix_only
def test_server_survives_ctrl_c_and_stops_only_when_idle(server):
    server.stop()
    temporary_lease = Lease(server.paths, address=None)  # the idle time is shorter than a hand-over
    with spawn_lease_holder(server, VASARI_NEO4J_IDLE_MINUTES="0.01") as starter:
        wait_until(lambda: server.get_status().state == "starting")
        pid, is_any_alive = server.get_status().pid, track_processes(server)
        with spawn_lease_holder(server) as joiner:
            time.sleep(0.2)
            os.killpg(starter.pid, signal.SIGINT)
            joiner.stdout.readline()
            temporary_lease.release()
            time.sleep(1.5)
            assert server.get_status().pid == pid

            with closing(Graph(server.get_status().address)):  # a client with no lease
                joiner.kill()
                time.sleep(1.5)
                assert server.get_status().pid == pid
    wait_until(lambda: not is_any_alive())
    assert "Stopped." in server.paths.neo4j_log.read_text("utf-8")


def test_failed_start_reports_cause(server, monkeypatch):
    server.stop()
    monkeypatch.setenv("VASARI_NEO4J_HEAP", "1m")
    with pytest.raises(DatabaseError, match=r"(?s)did not start.*heap.*logs"):
        server.acquire_lease()
    assert server.get_status().state == "stopped"
