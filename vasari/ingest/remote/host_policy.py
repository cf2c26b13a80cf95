"""Restrict requests to public hosts and to those that the user has explicitly allowed."""

import ipaddress
import socket
from collections.abc import Iterable

import httpx

from vasari.errors import VasariError
from vasari.ingest.remote.errors import FetchError

_DEFAULT_PORTS = (80, 443)
_IPV4_EMBEDDING_NETWORKS = tuple(
    map(ipaddress.IPv6Network, ("::ffff:0:0/96", "64:ff9b::/96", "::/96"))
)


def is_public_ip(address: str) -> bool:
    """Return whether `address` is globally routable. IPv4 embedded in IPv6 is checked as IPv4.

    >>> [is_public_ip(ip) for ip in ("192.168.0.7", "::ffff:127.0.0.1", "2001:4860::1")]
    [False, False, True]
    """
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        if any(ip in network for network in _IPV4_EMBEDDING_NETWORKS):
            ip = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF)
        elif ip.is_site_local:
            return False
        else:
            ip = ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast


def parse_http_url(text: str) -> httpx.URL:
    """Parse `text` as an HTTP or HTTPS URL, or raise `FetchError`."""
    try:
        url = httpx.URL(text.strip())
        if url.scheme in ("http", "https") and url.host and 0 < (url.port or 80) < 2**16:
            return url
    except httpx.InvalidURL, UnicodeError:
        pass
    raise FetchError(f"{text[:100]!r} is not a web address")


class HostPolicy:
    """Reject private hosts that are not in `allowed_hosts`.

    A URL or "host:port" allows one port, and a bare host name allows all of its ports.
    """

    def __init__(self, allowed_hosts: Iterable[str]) -> None:
        self._allowed = set[tuple[str, int | None]]()
        for host in allowed_hosts:
            try:
                url = parse_http_url(host if "://" in host else f"http://{host}")
            except FetchError as error:
                raise VasariError(f"{host!r} is neither a host nor a web address.") from error
            is_bare_host = "://" not in host and not host.endswith(f":{url.port or 80}")
            self._allowed.add((url.host, None if is_bare_host else _normalize_port(url)))

    def check_url(self, url: httpx.URL) -> None:
        """Resolve the host of `url` without connecting, and apply `check_peer` to each address."""
        if self._is_allowed(url):
            return
        try:
            address_infos = socket.getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM)
        except OSError:
            return  # the connection will fail too, unless a proxy can resolve the name
        for *_, address in address_infos:
            self.check_peer(url, str(address[0]))

    def check_peer(self, url: httpx.URL, address: str) -> None:
        """Raise `FetchError` if the IP `address` is private and `url` is not allowed."""
        if not (self._is_allowed(url) or is_public_ip(address)):
            host = url.netloc.decode()
            raise FetchError(
                f"{host} is a private host that is not allowed; if it is yours, "
                f"add `allow_hosts=[{host!r}]`"
            )

    def _is_allowed(self, url: httpx.URL) -> bool:
        return not self._allowed.isdisjoint({(url.host, None), (url.host, _normalize_port(url))})


def _normalize_port(url: httpx.URL) -> int:
    """Return the port of `url`, treating 443 as 80 because sites redirect between the two."""
    return url.port if url.port and url.port not in _DEFAULT_PORTS else _DEFAULT_PORTS[0]
