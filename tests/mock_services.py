"""Loopback HTTP servers that imitate the museum and Wikimedia APIs, and a fake clock."""

import io
import json
import os
import socket
import threading
import time
from dataclasses import dataclass, field
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from PIL import Image

from tests.museums import make_entity

CONTENT_TYPES = {bytes: "image/jpeg", str: "text/html"}


@cache
def make_jpeg(seed, side=320):
    blocks = np.random.default_rng(seed).integers(0, 256, (4, 4, 3), dtype=np.uint8)
    file = io.BytesIO()
    Image.fromarray(blocks).resize((side, side), Image.Resampling.NEAREST).save(file, "JPEG")
    return file.getvalue()


@dataclass
class MockResponse:
    """A `body` of bytes is sent as JPEG, a string as HTML, and any other value as JSON."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class RecordedRequest:
    path: str
    query: dict
    headers: dict
    timestamp: float


class FakeClock:
    """A replacement for the `time` module whose `sleep` advances the clock without waiting."""

    def __init__(self):
        self.now, self.sleep_durations = 0.0, []

    def sleep(self, seconds):
        self.now += seconds
        self.sleep_durations.append(seconds)

    def monotonic(self):
        return self.now

    time = staticmethod(time.time)


class MockServer:
    """An HTTP server on loopback that records its `requests`.

    `routes` maps a path to a response, to a function of the query parameters, or to a list of
    these that is consumed in order and repeats its last element.
    """

    def __init__(self, clock):
        self.routes, self.requests = {}, []
        server = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                query = dict(parse_qsl(url.query, keep_blank_values=True))
                server.requests.append(
                    RecordedRequest(url.path, query, dict(self.headers), clock.now)
                )
                _send_response(self, server._resolve_response(url.path, query))

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        # The client disconnects from responses that it rejects.
        self._server.handle_error = lambda *_: None
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()

    def _resolve_response(self, path, query):
        response = self.routes.get(path, MockResponse({"message": "Not found"}, 404))
        if isinstance(response, list):
            response = response.pop(0) if len(response) > 1 else response[0]
        response = response(query) if callable(response) else response
        return response if isinstance(response, MockResponse) else MockResponse(response)

    def add_route(self, path, response):
        self.routes[path] = response
        return self.url + path

    def add_image(self, seed, side=320):
        return self.add_route(f"/images/{seed}-{side}.jpg", make_jpeg(seed, side))

    def get_requests(self, path_prefix):
        return [request for request in self.requests if request.path.startswith(path_prefix)]

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def _send_response(handler, response):
    content_type = CONTENT_TYPES.get(type(response.body), "application/json")
    body = response.body if isinstance(response.body, bytes | str) else json.dumps(response.body)
    body = body.encode() if isinstance(body, str) else body
    handler.send_response(response.status)
    headers = {"Content-Type": content_type, "Content-Length": len(body)} | response.headers
    for name, value in headers.items():
        if value is not None:
            handler.send_header(name, value)
    handler.end_headers()
    handler.wfile.write(body)


@pytest.fixture
def fake_clock(monkeypatch):
    clock = FakeClock()
    monkeypatch.setattr("vasari.ingest.remote.client.time", clock)
    return clock


@pytest.fixture
def create_mock_server(fake_clock, monkeypatch):
    """Yield a server factory. Only loopback resolves, so no test can reach a live service."""
    getaddrinfo = socket.getaddrinfo

    def resolve_loopback_only(host, *args, **kwargs):
        assert host in ("127.0.0.1", b"127.0.0.1", "localhost"), f"a test looked up {host}"
        return getaddrinfo(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_loopback_only)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "*")
    servers = []

    def create_server():
        servers.append(MockServer(fake_clock))
        return servers[-1]

    yield create_server
    for server in servers:
        server.close()


@pytest.fixture
def mock_server(create_mock_server):
    return create_mock_server()


def make_met_object(server, number, **overrides):
    return {
        "objectID": number,
        "accessionNumber": f"29.{number}",
        "isPublicDomain": True,
        "primaryImage": server.add_image(number, 400),
        "primaryImageSmall": server.add_image(number),
        "title": f"Harbour {number}",
        "artistDisplayName": "Aleida Brink",
        "artistDisplayBio": "Dutch, Leiden 1610–1672 Delft",
        "artistPrefix": "",
        "objectDate": f"ca. {1640 + number}",
        "objectBeginDate": 1635 + number,
        "objectEndDate": 1645 + number,
        "creditLine": "Gift of a friend",
    } | overrides


def serve_met(server, objects):
    def handle_search(query):
        object_ids = [item["objectID"] for item in objects]
        offset, page_size = int(query["offset"]), int(query["limit"])
        return {
            "total": len(object_ids),
            "objectIDs": object_ids[offset : offset + page_size] or None,
        }

    server.add_route("/v1/search", MockResponse({"message": "Gone"}, 410))
    server.add_route("/v1.1/search", handle_search)
    for item in objects:
        server.add_route(f"/v1/objects/{item['objectID']}", item)


def serve_wikimedia(server, entities, search, files={}):  # noqa: B006
    """Serve the MediaWiki API, and return its URL.

    `search` maps search text to entity ids. `files` maps a filename to (URL, licence).
    """
    entities_by_id = {item["id"]: item for item in entities}

    def build_page(title):
        if (name := title.removeprefix("File:").replace("_", " ")) not in files:
            return {"title": title, "missing": True}
        url, licence = files[name]
        metadata = {"LicenseShortName": {"value": licence}, "Artist": {"value": "<a>A. Lens</a>"}}
        return {"title": f"File:{name}", "imageinfo": [{"thumburl": url, "extmetadata": metadata}]}

    def handle_api_request(query):
        names = query.get("ids", query.get("titles", "")).split("|")
        if len(names) > 50:
            return {"error": {"code": "toomanyvalues", "info": "The limit is 50."}}
        if query["action"] == "wbgetentities":
            return {
                "entities": {
                    entity_id: entities_by_id.get(entity_id, {"id": entity_id, "missing": ""})
                    for entity_id in names
                }
            }
        if "titles" in query:
            normalized_titles = [
                {"from": name, "to": name.replace("_", " ")} for name in names if "_" in name
            ]
            return {
                "query": {"normalized": normalized_titles, "pages": list(map(build_page, names))}
            }
        matching_ids, offset = search(query["srsearch"]), int(query["sroffset"])
        hits = [
            {"title": entity_id}
            for entity_id in matching_ids[offset : offset + int(query["srlimit"])]
        ]
        return {"query": {"searchinfo": {"totalhits": len(matching_ids)}, "search": hits}}

    return server.add_route("/w/api.php", handle_api_request)


def make_painter_entity(number, name, birth, death, **claims):
    life = [{"time": f"+{year}-00-00T00:00:00Z", "precision": 9} for year in (birth, death)]
    return make_entity(number, name, P31="Q5", P569=life[0], P570=life[1], **claims)
