"""Authentication, request validation and security headers."""

import secrets
from collections.abc import Mapping
from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 16 * 2**20

_LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "[::1]")


class AccessConfig:
    """The host and the secrets against which requests are checked.

    Attributes
    ----------
    host : str
        The host that the server listens on.
    token : str
        The secret that authorises every request. It is random by default.
    ticket : str or None
        A single-use secret that redirects to the token, or None once it is used. It goes on a
        browser's command line, which other users of the machine can read.
    """

    def __init__(self, host: str = "127.0.0.1", token: str | None = None) -> None:
        self.host = host
        self.token = token or secrets.token_urlsafe(24)
        self.ticket: str | None = secrets.token_urlsafe(24)


class SecurityMiddleware:
    """Check a request's Host, Origin, token and size, in that order, and add security headers."""

    def __init__(
        self,
        app: ASGIApp,
        access: AccessConfig,
        content_security_policy: str,
        unauthorized_page: str,
    ) -> None:
        self._app = app
        self._access = access
        self._unauthorized_page = unauthorized_page
        self._headers: Mapping[str, str] = {
            "Content-Security-Policy": content_security_policy,
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "no-referrer",
            "Cross-Origin-Resource-Policy": "same-origin",
            "Cache-Control": "no-store",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in self._headers.items():
                    headers.setdefault(name, value)
            await send(message)

        response = self._check_request(Request(scope)) if scope["type"] == "http" else None
        await (response or self._app)(scope, receive, send_with_headers)

    def _check_request(self, request: Request) -> Response | None:
        """Return the response that rejects or redirects `request`, or None if it may proceed."""
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        if _strip_port(host) not in self._get_allowed_hosts(request):
            return _reject_request(403, "The Host header must match the URL that Vasari printed.")
        if origin is not None and origin not in (f"http://{host}", f"https://{host}"):
            return _reject_request(403, "The explorer does not accept cross-origin requests.")
        path = request.scope["path"]
        is_public = path == "/health" or path.startswith("/static/")
        if not is_public and not self._has_valid_token(request):
            if path == "/":
                return self._redeem_ticket(request)
            return _reject_request(
                401, "The token is missing or invalid. Open the whole URL that Vasari printed."
            )
        content_length = request.headers.get("content-length", "0")
        if "transfer-encoding" in request.headers or int(content_length) > MAX_BODY_BYTES:
            return _reject_request(
                413,
                f"A request body must have a Content-Length of at most {MAX_BODY_BYTES >> 20} MB.",
            )
        return None

    def _get_allowed_hosts(self, request: Request) -> set[str]:
        """Return the loopback hosts, the configured host, and the address `request` arrived at."""
        local_address = (request.scope.get("server") or ("localhost",))[0]
        server_hosts = (self._access.host, local_address)
        return {*_LOOPBACK_HOSTS, *(format_url_host(host).lower() for host in server_hosts)}

    def _has_valid_token(self, request: Request) -> bool:
        bearer_token = request.headers.get("authorization", "").removeprefix("Bearer ")
        token = bearer_token or request.query_params.get("token", "")
        return _is_same_secret(token, self._access.token)

    def _redeem_ticket(self, request: Request) -> Response:
        """Redirect to the token's URL if `request` has the unused ticket, and else return 401."""
        access = self._access
        if access.ticket and _is_same_secret(request.query_params.get("ticket", ""), access.ticket):
            access.ticket = None
            return RedirectResponse(f"/?{urlencode({'token': access.token})}")
        return HTMLResponse(self._unauthorized_page, 401)


def format_url_host(host: str) -> str:
    """Return `host` as a URL spells it, with an IPv6 address in brackets."""
    return f"[{host}]" if ":" in host else host


def _strip_port(host_header: str) -> str:
    host, _, port = host_header.rpartition(":")
    return host if host and port.isdecimal() else host_header


def _is_same_secret(candidate: str, secret: str) -> bool:
    """Compare `candidate` with `secret` in constant time."""
    return secrets.compare_digest(candidate.encode(), secret.encode())


def _reject_request(status_code: int, message: str) -> Response:
    return JSONResponse({"message": message}, status_code)
