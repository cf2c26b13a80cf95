"""The endpoints under /api. A `download` parameter selects one table of a view as a file."""

from typing import Annotated

from fastapi import APIRouter, Body, Query, Response

from vasari.commands.explorer import Explorer
from vasari.commands.explorer.common import View
from vasari.registry.layers import COMBINED_LAYER
from vasari.web.responses import MessageFormatter, create_response_builder

NameQuery = Annotated[str, Query(min_length=1, max_length=500)]
TopQuery = Annotated[int, Query(ge=1, le=100_000)]

_IMAGE_HEADERS = {"Cache-Control": "private, max-age=600"}


def create_view_router(
    explorer: Explorer, format_message: MessageFormatter, *, is_editable: bool
) -> APIRouter:
    """Create the endpoints for the views of `explorer`.

    `format_message` is applied to a view's `problem`, which is a library message. `is_editable` is
    added to the state.
    """
    router = APIRouter(prefix="/api")
    encoded_collection: tuple[View, bytes] | None = None
    build_response = create_response_builder(format_message)

    @router.get("/state")
    def get_state() -> Response:
        return build_response(explorer.get_state() | {"is_editable": is_editable}, None)

    @router.get("/collection")
    def get_collection(download: str | None = None) -> Response:
        nonlocal encoded_collection
        view, cached = explorer.get_collection(), encoded_collection
        if download is not None:
            return build_response(view, download)
        if cached is None or cached[0] is not view:
            cached = encoded_collection = (view, bytes(build_response(view, None).body))
        return Response(cached[1], media_type="application/json")

    @router.post("/selection")
    def get_selection(
        ids: Annotated[list[str], Body()],
        layer: Annotated[str | None, Body()] = None,
        download: str | None = None,
    ) -> Response:
        return build_response(explorer.get_selection(ids, layer), download)

    @router.get("/scores")
    def get_scores(layer: NameQuery, download: str | None = None) -> Response:
        return build_response(explorer.get_scores(layer), download)

    @router.get("/layout")
    def get_layout(layer: NameQuery, download: str | None = None) -> Response:
        return build_response(explorer.get_layout(layer), download)

    @router.get("/layers")
    def get_layers(
        layer: NameQuery = COMBINED_LAYER, beta: float = 0.5, download: str | None = None
    ) -> Response:
        return build_response(explorer.get_layers(layer, beta), download)

    @router.get("/work")
    def get_work(
        name: NameQuery, layer: NameQuery = COMBINED_LAYER, download: str | None = None
    ) -> Response:
        return build_response(explorer.get_work(name, layer), download)

    @router.get("/artists")
    def get_artists(download: str | None = None) -> Response:
        return build_response(explorer.get_artists(), download)

    @router.get("/artist")
    def get_artist(name: NameQuery, download: str | None = None) -> Response:
        return build_response(explorer.get_artist(name), download)

    @router.get("/links")
    def get_links(download: str | None = None) -> Response:
        return build_response(explorer.get_links(), download)

    return router


def create_image_router(explorer: Explorer) -> APIRouter:
    """Create the endpoints for the thumbnails and atlas sheets of `explorer`."""
    router = APIRouter(prefix="/api")

    @router.get("/picture/{work_id}")
    def get_thumbnail(work_id: str, side: Annotated[int, Query(ge=16, le=640)] = 640) -> Response:
        jpeg_bytes = explorer.get_thumbnail(work_id, side)
        return Response(jpeg_bytes, media_type="image/jpeg", headers=_IMAGE_HEADERS)

    @router.get("/atlas/{sheet_name}")
    def get_atlas_sheet(sheet_name: str, side: int) -> Response:
        jpeg_bytes = explorer.atlases.get_sheet(sheet_name, side)
        return Response(jpeg_bytes, media_type="image/jpeg", headers=_IMAGE_HEADERS)

    return router
