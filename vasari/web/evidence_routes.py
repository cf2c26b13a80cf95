"""The endpoints for paths, evidence, movements and holdings."""

import mimetypes
from typing import Annotated

from fastapi import APIRouter, Body, Response

from vasari.commands.explorer import Explorer
from vasari.figures.output import FIGURE_FORMATS
from vasari.web.responses import MessageFormatter, create_response_builder
from vasari.web.routes import NameQuery


def create_evidence_router(explorer: Explorer, format_message: MessageFormatter) -> APIRouter:
    """Create these endpoints for `explorer`. `format_message` is applied to a view's `problem`.

    A `download` parameter that ends in .png, .svg or .pdf selects the figure of a view.
    """
    router = APIRouter(prefix="/api")
    build_response = create_response_builder(format_message)

    @router.get("/lineage")
    def get_lineage(
        source: NameQuery, target: NameQuery, layer: str | None = None, download: str | None = None
    ) -> Response:
        if download and _is_figure_name(download):
            content = explorer.render_lineage_figure(source, target, layer, download)
            return _build_figure_response(content, download)
        return build_response(explorer.get_lineage(source, target, layer), download)

    @router.get("/evidence")
    def get_evidence(
        source: NameQuery,
        target: NameQuery,
        layer: str | None = None,
        works: str | None = None,
        download: str | None = None,
    ) -> Response:
        work_ids = works.split(".") if works else []
        if download and _is_figure_name(download):
            content = explorer.render_evidence_figure(source, target, layer, work_ids, download)
            return _build_figure_response(content, download)
        return build_response(explorer.get_evidence(source, target, layer, work_ids), download)

    @router.get("/weights")
    def get_weights(download: str | None = None) -> Response:
        return build_response(explorer.get_weights(), download)

    @router.get("/movements")
    def get_movements(by: NameQuery = "creativity", download: str | None = None) -> Response:
        return build_response(explorer.get_movements(by), download)

    @router.get("/movement")
    def get_movement(name: NameQuery, download: str | None = None) -> Response:
        return build_response(explorer.get_movement(name), download)

    @router.post("/holdings")
    def get_holdings(
        artists: Annotated[list[str], Body(max_length=1000)],
        counts: Annotated[bool, Body()] = False,
        download: str | None = None,
    ) -> Response:
        return build_response(explorer.get_holdings(artists, counts=counts), download)

    @router.get("/name")
    def check_name(name: NameQuery, kinds: NameQuery) -> Response:
        return build_response(explorer.check_name(name, kinds.split(".")), None)

    @router.get("/attached-picture")
    def get_attached_image(work: NameQuery, index: int) -> Response:
        return Response(explorer.get_attached_image(work, index), media_type="image/jpeg")

    return router


def _is_figure_name(file_name: str) -> bool:
    return file_name.rpartition(".")[2] in FIGURE_FORMATS


def _build_figure_response(content: bytes, file_name: str) -> Response:
    media_type, _ = mimetypes.guess_file_type(file_name)
    return Response(content, media_type=media_type, headers={"Content-Disposition": "attachment"})
