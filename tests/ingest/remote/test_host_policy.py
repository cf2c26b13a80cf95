"""These tests open no connection: addresses are only parsed."""

import httpx
import pytest

from vasari.errors import VasariError
from vasari.ingest.remote.errors import FetchError
from vasari.ingest.remote.host_policy import HostPolicy, is_public_ip, parse_http_url


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"),
        *("0.0.0.0", "224.0.0.1", "::", "::1", "fe80::1", "fd00::1", "fec0::1"),
        *("::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
    ],
)
def test_is_public_ip_rejects_private_addresses(address):
    assert not is_public_ip(address)


def test_is_public_ip_accepts_global_addresses():
    assert all(map(is_public_ip, ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"]))


@pytest.mark.parametrize(
    "text",
    ["file:///a.jpg", "ftp://a.example/b", "/b", "http://", "http://[::z]", "http://a:99999"],
)
def test_parse_http_url_rejects_other_schemes_and_malformed_urls(text):
    with pytest.raises(FetchError, match="not a web address"):
        parse_http_url(text)


def test_host_policy_allows_one_port_for_url_and_all_for_bare_host():
    policy = HostPolicy(["http://one.test/iiif", "two.test:8080", "Three.test"])

    def is_allowed(address):
        try:
            policy.check_peer(httpx.URL(address), "10.0.0.1")
        except FetchError:
            return False
        return True

    assert all(
        map(is_allowed, ["https://one.test/a", "http://two.test:8080", "http://three.test:9"])
    )
    assert not any(
        map(is_allowed, ["http://one.test:7687", "http://two.test", "http://a.one.test"])
    )
    with pytest.raises(VasariError, match="neither a host"):
        HostPolicy(["ftp://one.test"])
