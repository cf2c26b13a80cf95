"""The explorer as an ASGI application."""

import base64
import hashlib
import mimetypes
import re
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from vasari.commands.explorer import Explorer
from vasari.errors import VasariError
from vasari.web.collection_routes import create_collection_router
from vasari.web.compare_routes import create_compare_router
from vasari.web.console_routes import create_console_router
from vasari.web.edit_routes import create_edit_router
from vasari.web.evidence_routes import create_evidence_router
from vasari.web.responses import MessageFormatter, build_error_response
from vasari.web.review_routes import create_review_router
from vasari.web.routes import create_image_router, create_view_router
from vasari.web.search_routes import create_search_router
from vasari.web.security import AccessConfig, SecurityMiddleware

_PACKAGE_DIRECTORY = Path(__file__).parent

# The Windows registry may map these suffixes to other types.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/javascript", ".mjs")
mimetypes.add_type("text/css", ".css")


def create_app(
    explorer: Explorer,
    access: AccessConfig,
    format_message: MessageFormatter,
    *,
    edit: bool = False,
) -> SecurityMiddleware:
    """Create the application that serves `explorer` to the requests that `access` allows.

    `format_message` rewrites each library message before it is sent to the browser. No request
    changes the workspace unless `edit` is true.
    """
    index_page, unauthorized_page = (
        (_PACKAGE_DIRECTORY / name).read_text("utf-8")
        for name in ("index.html", "unauthorized.html")
    )

    async def handle_error(_: Request, error: Exception) -> Response:
        return build_error_response(error, format_message)

    app = FastAPI(
        openapi_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers=dict.fromkeys(
            (VasariError, RequestValidationError, Exception), handle_error
        ),
    )
    app.include_router(create_view_router(explorer, format_message, is_editable=edit))
    app.include_router(create_edit_router(explorer.editor, is_editable=edit))
    app.include_router(create_search_router(explorer.search, format_message))
    app.include_router(create_review_router(explorer.review))
    app.include_router(create_compare_router(explorer.session, format_message))
    app.include_router(create_evidence_router(explorer, format_message))
    app.include_router(create_console_router(explorer.console))
    app.include_router(create_collection_router(explorer.session))
    app.include_router(create_image_router(explorer))
    app.mount("/static", StaticFiles(directory=_PACKAGE_DIRECTORY / "static"))

    @app.get("/")
    async def get_index_page() -> Response:
        return HTMLResponse(index_page)

    @app.get("/health")
    async def check_health() -> Response:
        return Response("ok", media_type="text/plain")

    policy = _build_content_security_policy(index_page, allow_remote_images=edit)
    return SecurityMiddleware(app, access, policy, unauthorized_page)


def _build_content_security_policy(index_page: str, *, allow_remote_images: bool) -> str:
    """Return a policy that allows only same-origin resources and the import map of `index_page`.

    `allow_remote_images` is for the review of museum matches, which shows an image on a click.
    """
    [import_map] = re.findall(r'<script type="importmap">(.*?)</script>', index_page, re.DOTALL)
    digest = base64.b64encode(hashlib.sha256(import_map.encode()).digest()).decode()
    image_sources = "'self' https:" if allow_remote_images else "'self'"
    return (
        f"default-src 'none'; script-src 'self' 'sha256-{digest}'; style-src 'self'; "
        f"img-src {image_sources}; connect-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'"
    )
