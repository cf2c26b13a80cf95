import httpx
import pytest

from vasari.commands.explorer import Explorer
from vasari.errors import VasariError
from vasari.web.server import ExplorerServer


def test_server_rejects_port_in_use(demo_workspace, server):
    with pytest.raises(VasariError, match="Choose another `port`"):
        ExplorerServer(Explorer(demo_workspace._session), port=httpx.URL(server.origin).port)


def test_server_rejects_short_token(demo_workspace, monkeypatch):
    monkeypatch.setenv("VASARI_EXPLORER_TOKEN", "short")
    with pytest.raises(VasariError, match="16 or more"):
        ExplorerServer(Explorer(demo_workspace._session), port=0)


def test_server_formats_errors_and_problems(empty_workspace):
    explorer = Explorer(empty_workspace._session)
    with ExplorerServer(explorer, port=0, format_message=str.upper) as server:
        state, error = (
            httpx.get(server.url.replace("/?", path), trust_env=False, timeout=60).json()
            for path in ("/api/state?", "/api/layers?")
        )
    assert state["problem"] == explorer.get_state()["problem"].upper()
    assert error["message"].isupper()
