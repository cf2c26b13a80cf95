"""HTTP client with per-host rate limiting and retries on 408, 429 and transient 5xx responses."""

import json
import logging
import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import partial
from typing import Any
from urllib.parse import quote

import httpx

from vasari._version import __version__
from vasari.ingest.museums.json_values import JsonObject, get_text
from vasari.ingest.remote.errors import BrowserChallengeError, FetchError, RateLimitError
from vasari.ingest.remote.host_policy import HostPolicy, parse_http_url

logger = logging.getLogger(__name__)

MAX_RESPONSE_BYTES = 100_000_000
"""The maximum size of a response body after decompression."""
RESPONSE_TIMEOUT_SECONDS = 300
"""The maximum time for reading one response body."""
MAX_RETRY_AFTER_SECONDS = 300
"""The longest Retry-After delay that is honoured. A longer one raises `RateLimitError`."""

_MAX_REDIRECTS = 10
_RETRY_DELAYS_SECONDS = (1, 3, 10)
_RATE_LIMIT_DELAYS_SECONDS = (35, 70, 140)
_RETRYABLE_STATUS_CODES = (408, 500, 502, 503, 504)
_IMAGE_CONTENT_TYPES = ("image/", "application/octet-stream", "binary/octet-stream")
_QUOTA_WINDOW_SECONDS = 61  # a minute, and a margin for the latency of the first request


@dataclass(frozen=True)
class AnonymousQuota:
    """A stricter limit on the API requests of a client whose user agent has no contact address.

    Attributes
    ----------
    requests_per_minute
        The maximum number of JSON requests in any minute, to all hosts together.
    advice
        The message that tells the user how to lift the limit.
    """

    requests_per_minute: int
    advice: str


@dataclass(frozen=True)
class RateLimitPolicy:
    """The request rate and conventions that a service expects.

    Attributes
    ----------
    min_interval_seconds
        The minimum time between two requests to one host.
    throttles_with_403
        Whether an HTML response with status 403 signals rate limiting.
    user_agent_header
        A header that repeats the user agent, for services that require their own.
    anonymous_quota
        The limit that applies unless ``VASARI_CONTACT`` is an e-mail address or a URL.
    """

    min_interval_seconds: float
    throttles_with_403: bool = False
    user_agent_header: str = "User-Agent"
    anonymous_quota: AnonymousQuota | None = None


class _RetryableError(FetchError):
    """A transient failure. `retry_after_seconds` is 0 if the service specified no delay."""

    def __init__(
        self, message: str, *, is_rate_limited: bool = False, retry_after_seconds: float = 0
    ) -> None:
        super().__init__(message)
        self.is_rate_limited, self.retry_after_seconds = is_rate_limited, retry_after_seconds


class HttpClient:
    """Download JSON and images, one request at a time.

    Requests raise `RateLimitError` if rate limiting outlasts the retries,
    `BrowserChallengeError` if the host admits only browsers, and `FetchError` otherwise.

    Parameters
    ----------
    policy
        The rate limit of the service.
    allowed_hosts
        Hosts or URLs that may be contacted even if they resolve to a private IP address.
    """

    def __init__(self, policy: RateLimitPolicy, allowed_hosts: Iterable[str]) -> None:
        self._policy, self._host_policy = policy, HostPolicy(allowed_hosts)
        self._next_request_times: dict[str, float] = {}
        contact = os.environ.get("VASARI_CONTACT", "").strip()
        has_contact = "@" in contact or "://" in contact
        self._quota = None if has_contact else policy.anonymous_quota
        self._api_request_times = deque[float]()
        contact = quote(contact or "research on artworks", safe="@:/+ ")
        user_agent = f"vasari/{__version__} ({contact})"
        self._http = httpx.Client(
            headers={"User-Agent": user_agent, policy.user_agent_header: user_agent},
            timeout=httpx.Timeout(60, connect=15),
        )

    def close(self) -> None:
        """Close the connection pool."""
        self._http.close()

    def get_json(
        self,
        url: str,
        query: Mapping[str, str | int] = {},
        is_throttled: Callable[[JsonObject], bool] = lambda _: False,
    ) -> JsonObject:
        """Request `url` with the parameters in `query`, and parse the response as a JSON object.

        A document for which `is_throttled` is true is retried like a response with status 429.
        """
        parsed_url = parse_http_url(url)
        request_url = parsed_url.copy_merge_params(query) if query else parsed_url

        def send_request() -> JsonObject:
            self._wait_for_quota()
            return self._get_with_redirects(request_url, partial(_read_json, is_throttled))

        return self._send_with_retries(send_request, parsed_url.host)

    def get_image(self, url: str) -> bytes:
        """Download `url`, rejecting a content type that is neither an image nor generic binary."""
        parsed_url = parse_http_url(url)
        send_request = partial(self._get_with_redirects, parsed_url, _read_image)
        return self._send_with_retries(send_request, parsed_url.host)

    def _send_with_retries[Body](self, send_request: Callable[[], Body], host: str) -> Body:
        for retry_delay, rate_limit_delay in zip(
            _RETRY_DELAYS_SECONDS, _RATE_LIMIT_DELAYS_SECONDS, strict=True
        ):
            try:
                return send_request()
            except _RetryableError as error:
                delay = error.retry_after_seconds or (
                    rate_limit_delay if error.is_rate_limited else retry_delay
                )
                if delay > MAX_RETRY_AFTER_SECONDS:
                    message = f"{host} requires a wait of {delay / 60:.0f} minutes"
                    raise RateLimitError(message) from error
                if delay > 5:
                    logger.info("%s. Retrying in %d s.", error, delay)
                if error.is_rate_limited and self._quota:
                    logger.warning("%s", self._quota.advice)
                time.sleep(delay)
        try:
            return send_request()
        except _RetryableError as error:
            raise (RateLimitError if error.is_rate_limited else FetchError)(str(error)) from error

    def _get_with_redirects[Body](
        self, url: httpx.URL, read_response: Callable[[httpx.Response], Body]
    ) -> Body:
        """Follow redirects manually, so that the host policy and rate limit apply to every hop."""
        for _ in range(_MAX_REDIRECTS + 1):
            self._host_policy.check_url(url)
            self._wait_for_rate_limit(url.host)
            try:
                extensions = {"trace": self._create_peer_check(url)}
                with self._http.stream("GET", url, extensions=extensions) as response:
                    if response.next_request is None:
                        self._check_status(response)
                        return read_response(response)
                    url = parse_http_url(str(response.next_request.url))
            except httpx.RequestError as error:
                reason = str(error) or type(error).__name__
                raise _RetryableError(f"no complete response from {url.host} ({reason})") from error
            except (httpx.InvalidURL, UnicodeError) as error:
                raise FetchError(f"the request to {url.host} led to an invalid URL") from error
        raise FetchError(f"{url.host} redirects more than {_MAX_REDIRECTS} times")

    def _wait_for_rate_limit(self, host: str) -> None:
        time.sleep(max(0, self._next_request_times.get(host, 0) - time.monotonic()))
        self._next_request_times[host] = time.monotonic() + self._policy.min_interval_seconds

    def _wait_for_quota(self) -> None:
        """Wait until the last minute has fewer API requests than the anonymous quota, if any."""
        if not self._quota:
            return
        request_times = self._api_request_times
        if not request_times:
            logger.warning("%s", self._quota.advice)
        elif len(request_times) == self._quota.requests_per_minute:
            time.sleep(max(0, request_times.popleft() + _QUOTA_WINDOW_SECONDS - time.monotonic()))
        request_times.append(time.monotonic())

    def _create_peer_check(self, url: httpx.URL) -> Callable[[str, Mapping[str, Any]], None]:
        """Create an httpx trace callback that checks the peer's IP address before sending data.

        This guards against DNS rebinding, in which the second lookup returns a private address.
        """
        is_direct = False

        def check_connection(event: str, details: Mapping[str, Any]) -> None:
            nonlocal is_direct
            if event == "connection.connect_tcp.started":
                is_direct = details["host"] == url.raw_host.decode()  # false for the user's proxy
            elif event == "connection.connect_tcp.complete" and is_direct:
                stream = details["return_value"]
                try:
                    self._host_policy.check_peer(url, stream.get_extra_info("server_addr")[0])
                except FetchError:
                    stream.close()
                    raise

        return check_connection

    def _check_status(self, response: httpx.Response) -> None:
        """Raise the error that the status and headers of `response` signal, if any."""
        status, host = response.status_code, response.url.host
        content_type = _get_content_type(response)
        if response.headers.get("cf-mitigated", "").lower() == "challenge":
            raise BrowserChallengeError(
                f"{host} admits only web browsers: it answered with a Cloudflare challenge, which "
                "a program cannot pass. Use another source, or ask the publisher for access",
                status,
            )
        if status == 429 or (
            status == 403 and self._policy.throttles_with_403 and "html" in content_type
        ):
            raise _build_throttling_error(response)
        if status in _RETRYABLE_STATUS_CODES:
            raise _RetryableError(
                f"{host} returned HTTP {status}", retry_after_seconds=_parse_retry_after(response)
            )
        if status != 200:
            message = (
                _extract_error_message(_read_body(response)) if "json" in content_type else None
            )
            raise FetchError(
                f"{host} returned HTTP {status} ({message or response.reason_phrase})", status
            )


def _get_content_type(response: httpx.Response) -> str:
    content_type: str = response.headers.get("Content-Type", "")
    return content_type.partition(";")[0].strip().lower()


def _build_throttling_error(response: httpx.Response) -> _RetryableError:
    return _RetryableError(
        f"{response.url.host} is rate limiting requests",
        is_rate_limited=True,
        retry_after_seconds=_parse_retry_after(response),
    )


def _read_json(is_throttled: Callable[[JsonObject], bool], response: httpx.Response) -> JsonObject:
    """Parse the body of `response` as a JSON object for which `is_throttled` is false."""
    body, document = _read_body(response), None
    with suppress(ValueError, RecursionError):
        document = json.loads(body)
    if not isinstance(document, dict):
        raise FetchError(f"the response from {response.url.host} is not a JSON object")
    if is_throttled(document):
        raise _build_throttling_error(response)
    return document


def _read_image(response: httpx.Response) -> bytes:
    """Return the body of `response`, unless its content type rules out an image."""
    content_type = _get_content_type(response)
    if content_type and not content_type.startswith(_IMAGE_CONTENT_TYPES):
        raise FetchError(f"{response.url.host} returned {content_type[:50]}, not an image")
    return _read_body(response)


def _read_body(response: httpx.Response) -> bytes:
    """Read the body of `response` within `MAX_RESPONSE_BYTES` and `RESPONSE_TIMEOUT_SECONDS`."""
    host = response.url.host
    size_error = FetchError(f"{host} returned more than {MAX_RESPONSE_BYTES // 10**6} MB")
    content_length = response.headers.get("Content-Length", "")
    if content_length.isdigit() and int(content_length) > MAX_RESPONSE_BYTES:
        raise size_error
    body, deadline = bytearray(), time.monotonic() + RESPONSE_TIMEOUT_SECONDS
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > MAX_RESPONSE_BYTES:
            raise size_error
        if time.monotonic() > deadline:
            raise FetchError(f"the response from {host} took over {RESPONSE_TIMEOUT_SECONDS} s")
    return bytes(body)


def _extract_error_message(body: bytes) -> str | None:
    """Return up to 200 characters of the error message in a JSON `body`, if it has one."""
    with suppress(ValueError, RecursionError):
        document = json.loads(body)
        message = (
            get_text(document, "error")
            or get_text(document, "message")
            or get_text(document, "detail")
        )
        return message and message[:200]
    return None


def _parse_retry_after(response: httpx.Response) -> float:
    """Parse the Retry-After header, a number or a date, as seconds. Return 0 if it is unusable."""
    header = response.headers.get("Retry-After", "").strip()
    try:
        if header.isdecimal():
            return max(1, float(header))
        return max(1, parsedate_to_datetime(header).timestamp() - time.time())
    except ValueError, OverflowError:
        return 0
