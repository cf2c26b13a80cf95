"""The endpoints of the Cypher console."""

import json
from pathlib import PurePosixPath
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Response

from vasari.commands.explorer.console import Console
from vasari.errors import VasariError
from vasari.web.console_tables import encode_exact_table, flatten_table
from vasari.web.responses import build_view_response

_FileNameQuery = Annotated[str, Query(pattern=r"^\w+\.(csv|json)$", max_length=100)]
_QueryId = Annotated[str, Body(embed=True, max_length=100)]


def create_console_router(console: Console) -> APIRouter:
    """Create the endpoints of `console`."""
    router = APIRouter(prefix="/api")

    @router.get("/cookbook")
    def get_cookbook(download: str | None = None) -> Response:
        return build_view_response(console.get_cookbook(), download)

    @router.post("/query")
    def run_query(
        cypher: Annotated[str, Body()],
        parameters: Annotated[dict[str, str] | None, Body()] = None,
        query_id: _QueryId = "",
    ) -> Response:
        view = console.run_query(cypher, parameters, query_id)
        return build_view_response(view | {"rows": encode_exact_table(view["rows"])}, None)

    @router.post("/cancel-query")
    def cancel_query(query_id: _QueryId) -> Response:
        console.cancel_query(query_id)
        return build_view_response({}, None)

    @router.post("/table")
    def download_table(
        columns: Annotated[list[str], Body()],
        data: Annotated[list[list[Any]], Body()],
        download: _FileNameQuery,
    ) -> Response:
        """Return the rows that a page shows as a file."""
        if any(len(row) != len(columns) for row in data):
            raise VasariError(f"Each row of `data` must have {len(columns)} values.")
        path = PurePosixPath(download)
        if path.suffix == ".csv":
            return build_view_response({path.stem: flatten_table(columns, data)}, download)
        text = json.dumps(
            [dict(zip(columns, row, strict=True)) for row in data], ensure_ascii=False
        )
        return Response(text.encode(errors="replace"), media_type="application/json")

    return router
