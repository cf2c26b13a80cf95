import subprocess
import sys

import httpx

from vasari.graph.server.leases import find_lease_holders
from vasari.graph.server.local import LocalServer


def test_explore_prints_url_holds_lease_and_translates_messages(demo_workspace):
    arguments = ["explore", "--port", "0", "--no-browser", "-w", demo_workspace.folder]
    command = [sys.executable, "-m", "vasari", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            url = process.stdout.readline().decode().strip()
            assert url.startswith("http://127.0.0.1:")
            assert "<title>Vasari" in httpx.get(url, trust_env=False, timeout=60).text
            assert process.pid in find_lease_holders(LocalServer(demo_workspace.folder).paths)
            thumbnail_url = url.replace("/?", "/api/picture/w00000000000?")
            response = httpx.get(thumbnail_url, trust_env=False, timeout=60)
            assert "`vasari ingest`" in response.json()["message"]
        finally:
            process.terminate()
        assert b"Traceback" not in process.communicate(timeout=60)[1]


def test_explore_reports_missing_workspace(run_cli, tmp_path):
    exit_code, stdout, stderr = run_cli("explore", "--no-browser", "-w", tmp_path / "none")
    assert (exit_code, stdout) == (1, "")
    assert "There is no workspace" in stderr
