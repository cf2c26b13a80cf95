import json
import subprocess
import sys
from dataclasses import replace

from vasari.graph.server.paths import ServerPaths
from vasari.graph.server.process_state import ProcessState, load_process_state

FORMAT_1_STATE = {
    "token": "vasari-0123456789abcdef",
    "home": "/art/neo4j",
    "inode": 12,
    "version": "5.26.30",
    "port": 40001,
    "idle_seconds": 900.0,
    "keeper_pid": 34,
    "java_pid": 56,
    "ready": True,
}


def test_process_state_round_trips_format_1_keys(tmp_path):
    paths = ServerPaths(tmp_path / "neo4j")
    paths.create_directories()
    paths.process_state.write_text(json.dumps(FORMAT_1_STATE))
    state = load_process_state(paths)
    assert state == ProcessState(
        "vasari-0123456789abcdef", "/art/neo4j", 12, "5.26.30", 40001, 900.0, 34, 56, True
    )
    state.save(paths)
    assert json.loads(paths.process_state.read_text()) == FORMAT_1_STATE


def test_stop_waits_for_supervisor_to_exit():
    state = ProcessState.from_json(FORMAT_1_STATE)

    def start_script(script, **options):
        command = [sys.executable, "-c", f"import sys, time; {script}", state.token]
        return subprocess.Popen(command, **options)

    with (
        start_script("time.sleep(60)", stdout=subprocess.PIPE) as java,
        start_script("sys.stdin.read(); time.sleep(0.3)", stdin=java.stdout) as supervisor,
    ):
        replace(state, java_pid=java.pid, supervisor_pid=supervisor.pid).stop(cleanly=False)
        assert java.poll() is not None
        assert supervisor.poll() == 0
