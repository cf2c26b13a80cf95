import gzip
import socket
import time
from contextlib import closing
from email.utils import formatdate

import pytest

from tests.mock_services import MockResponse, make_jpeg
from vasari.ingest.remote.client import HttpClient, RateLimitPolicy
from vasari.ingest.remote.errors import FetchError, RateLimitError

OK = {"ok": True}
NO_RATE_LIMIT = RateLimitPolicy(min_interval_seconds=0)


@pytest.fixture
def client(mock_server):
    with closing(HttpClient(NO_RATE_LIMIT, [mock_server.url])) as http_client:
        yield http_client


def get_delays(clock):
    return [round(seconds) for seconds in clock.sleep_durations if seconds]


def test_client_retries_transient_failures(client, mock_server, fake_clock):
    truncated = MockResponse(OK, headers={"Content-Length": 999})
    assert (
        client.get_json(mock_server.add_route("/a", [MockResponse(status=503), truncated, OK]))
        == OK
    )
    assert get_delays(fake_clock) == [1, 3]
    with pytest.raises(FetchError, match="HTTP 500"):
        client.get_json(mock_server.add_route("/b", MockResponse(status=500)))
    assert len(mock_server.get_requests("/b")) == 4


def test_client_does_not_retry_permanent_failures(client, mock_server):
    with pytest.raises(FetchError, match=r"404 \(Not found\)"):
        client.get_json(f"{mock_server.url}/nothing")
    with pytest.raises(FetchError, match="403"):
        client.get_image(mock_server.add_route("/challenge", MockResponse("<html>", 403)))
    with pytest.raises(FetchError, match="JSON"):
        client.get_json(mock_server.add_route("/page", "<html>"))
    with pytest.raises(FetchError, match="text/html, not an image"):
        client.get_image(f"{mock_server.url}/page")
    assert len(mock_server.requests) == 4


def test_client_honours_retry_after_up_to_limit(client, mock_server, fake_clock):
    def make_rate_limit_response(retry_after):
        return MockResponse(status=429, headers={"Retry-After": retry_after})

    retry_date = formatdate(time.time() + 100, usegmt=True)
    assert (
        client.get_json(
            mock_server.add_route(
                "/a",
                [
                    make_rate_limit_response("7"),
                    make_rate_limit_response(retry_date),
                    make_rate_limit_response("soon"),
                    OK,
                ],
            )
        )
        == OK
    )
    assert get_delays(fake_clock) == [7, pytest.approx(95, abs=6), 140]
    with pytest.raises(RateLimitError, match="60 minutes"):
        client.get_json(mock_server.add_route("/b", make_rate_limit_response("3600")))
    with pytest.raises(RateLimitError, match="rate limiting"):
        client.get_json(mock_server.add_route("/c", make_rate_limit_response("1")))


@pytest.mark.parametrize(
    "response",
    [
        MockResponse(b"", headers={"Content-Length": 10**12}),
        MockResponse(bytes(3_000_000), headers={"Content-Length": None}),
        MockResponse(gzip.compress(bytes(3_000_000)), headers={"Content-Encoding": "gzip"}),
    ],
    ids=["content_length", "no_content_length", "compressed"],
)
def test_client_rejects_oversized_response(client, mock_server, monkeypatch, response):
    monkeypatch.setattr("vasari.ingest.remote.client.MAX_RESPONSE_BYTES", 2_000_000)
    with pytest.raises(FetchError, match="more than 2 MB"):
        client.get_image(mock_server.add_route("/large", response))


def test_client_follows_limited_redirects(client, mock_server):
    def make_redirect(location):
        return MockResponse(status=302, headers={"Location": location})

    mock_server.add_route("/image", make_jpeg(1))
    url = "image"
    for hop in range(10):
        url = mock_server.add_route(f"/moved-{hop}", make_redirect(url))
    assert client.get_image(url) == make_jpeg(1)
    with pytest.raises(FetchError, match="redirects more than"):
        client.get_image(mock_server.add_route("/loop", make_redirect("/loop")))
    with pytest.raises(FetchError, match="not a web address"):
        client.get_image(mock_server.add_route("/disk", make_redirect("file:///nothing.jpg")))


def test_client_contacts_private_host_only_if_allowed(client, mock_server, create_mock_server):
    private_server = create_mock_server()
    private_host = f"127.0.0.1:{private_server.port}"
    image_url = private_server.add_image(1)
    redirect = MockResponse(status=301, headers={"Location": image_url})
    redirect_url = mock_server.add_route("/moved", redirect)
    for url in (image_url, redirect_url):
        with pytest.raises(FetchError, match=rf"`allow_hosts=\['{private_host}'\]`"):
            client.get_image(url)
    assert not private_server.requests
    with closing(HttpClient(NO_RATE_LIMIT, [mock_server.url, private_host])) as allowed_client:
        assert allowed_client.get_image(redirect_url) == make_jpeg(1)


def test_client_sends_no_request_after_dns_rebinding(client, create_mock_server, monkeypatch):
    private_server, getaddrinfo = create_mock_server(), socket.getaddrinfo
    private_server.add_route("/image", make_jpeg(1))

    def resolve_only_when_connecting(_, port, *args, **kwargs):
        """Return no address for the initial check, which has no port, and loopback afterwards."""
        return (
            getaddrinfo("127.0.0.1", port, *args, **kwargs) if port == private_server.port else []
        )

    monkeypatch.setattr(socket, "getaddrinfo", resolve_only_when_connecting)
    with pytest.raises(FetchError, match="private host"):
        client.get_image(f"http://images.test:{private_server.port}/image")
    assert not private_server.requests
