import httpx
import pytest

from vasari.commands.explorer import Explorer
from vasari.web.security import MAX_BODY_BYTES
from vasari.web.server import ExplorerServer


def fetch_url(url, **options):
    """Send a GET request that has no token unless `url` or `options` holds one."""
    return httpx.get(url, trust_env=False, timeout=60, **options)


def test_collection_endpoints_require_token(server, client):
    view = client.get("/api/collection").json()
    work_id, sheet_name = view["works"]["data"][0][0], view["atlas"]["sheets"][0]
    image_paths = f"/api/picture/{work_id}?side=64", f"/api/atlas/{sheet_name}?side=8"
    for path in ("/", "/api/state", *image_paths):
        url = server.origin + path
        assert client.get(path).status_code == 200
        assert fetch_url(url).status_code == 401
        assert fetch_url(url, headers={"Authorization": "Bearer x"}).status_code == 401
    assert fetch_url(server.origin, params={"token": "é"}).status_code == 401
    assert fetch_url(server.url).status_code == 200
    assert fetch_url(f"{server.origin}/health").status_code == 200


def test_ticket_is_single_use(server):
    assert str(fetch_url(server.ticket_url, follow_redirects=True).url) == server.url
    assert fetch_url(server.ticket_url).status_code == 401


@pytest.mark.parametrize(
    ("headers", "status_code"),
    [
        ({"Host": "localhost:9000"}, 200),  # through a tunnel or a published port
        ({"Host": "[::1]:9000", "Origin": "http://[::1]:9000"}, 200),
        ({"Host": "museum.example"}, 403),
        ({"Host": "localhost.example:80"}, 403),
        ({"Origin": "http://museum.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_middleware_checks_host_and_origin(client, headers, status_code):
    assert client.get("/api/state", headers=headers).status_code == status_code


def test_middleware_applies_on_wildcard_host(demo_workspace):
    with ExplorerServer(Explorer(demo_workspace._session), "0.0.0.0", 0) as server:
        assert server.origin.startswith("http://127.0.0.1:")
        assert fetch_url(server.url).status_code == 200
        assert fetch_url(server.origin).status_code == 401
        for headers in ({"Host": "museum.example"}, {"Origin": "http://museum.example"}):
            assert fetch_url(server.url, headers=headers).status_code == 403


def test_middleware_adds_security_headers_to_every_response(server, client):
    for response in (client.get("/"), client.get("/api/nothing"), fetch_url(server.origin)):
        policy = response.headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
        assert response.headers["referrer-policy"] == "no-referrer"


def test_middleware_rejects_oversized_and_chunked_bodies(client):
    assert client.post("/api/query", content=b" " * (MAX_BODY_BYTES + 1)).status_code == 413
    assert client.post("/api/query", content=iter([b"{}"])).status_code == 413


@pytest.mark.parametrize(
    "path",
    [
        "/api/picture/w00000000000",
        "/api/picture/..%5C..%5Cpaintings%5Cgenerated-hills-01",
        "/api/picture/..%2F..%2Fpaintings%2Fgenerated-hills-01",
        "/api/atlas/ids?side=8",
        "/static/..%2Fapp.py",
        "/docs",
    ],
)
def test_app_serves_no_other_files(client, path):
    assert client.get(path).status_code == 404
