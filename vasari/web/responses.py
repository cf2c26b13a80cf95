"""Conversion of views and errors to HTTP responses."""

import json
from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
from fastapi import Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from vasari.errors import NotAnalysed, NotFound, TooLittleData, VasariError
from vasari.table_output import format_csv, format_json

type MessageFormatter = Callable[[str], str]
"""A function that rewrites a library message for display."""

type ResponseBuilder = Callable[[Mapping[str, Any], str | None], Response]


class ReadOnlyError(VasariError):
    """A change was requested of an explorer that was started without `edit`."""


_STATUS_CODES = {ReadOnlyError: 403, NotFound: 404, NotAnalysed: 409, TooLittleData: 409}
_BYTE_ORDER_MARK = "\ufeff"  # Excel needs it to read a CSV file as UTF-8.


def build_view_response(view: Mapping[str, Any], download: str | None) -> Response:
    """Return `view` as JSON, with each DataFrame as ``{columns, data}``.

    If `download` is a file name such as "works.csv", return that one table as an attachment.
    """
    if download is not None:
        return _build_download_response(view, download)
    fields = (f"{json.dumps(name)}:{_encode_json(value)}" for name, value in view.items())
    return Response(_encode_utf8(f"{{{','.join(fields)}}}"), media_type="application/json")


def create_response_builder(format_message: MessageFormatter) -> ResponseBuilder:
    """Return `build_view_response`, with `format_message` applied to a view's `problem`."""

    def build_response(view: Mapping[str, Any], download: str | None) -> Response:
        if problem := view.get("problem"):
            view = {**view, "problem": format_message(problem)}
        return build_view_response(view, download)

    return build_response


def build_error_response(error: Exception, format_message: MessageFormatter) -> Response:
    """Return `error` as a JSON `message`. An unexpected error's details are withheld."""
    if isinstance(error, RequestValidationError):
        details = "; ".join(f"{detail['loc'][-1]}: {detail['msg']}" for detail in error.errors())
        return JSONResponse({"message": f"The request is invalid ({details})."}, 400)
    if isinstance(error, VasariError):
        status_code = next(
            (code for error_type, code in _STATUS_CODES.items() if isinstance(error, error_type)),
            400,
        )
        return JSONResponse({"message": format_message(str(error))}, status_code)
    return JSONResponse({"message": "Internal error. Vasari's terminal has the details."}, 500)


def _build_download_response(view: Mapping[str, Any], file_name: str) -> Response:
    table_name, _, extension = file_name.rpartition(".")
    table = view.get(table_name)
    if not isinstance(table, pd.DataFrame) or extension not in ("csv", "json"):
        raise NotFound(f"This view has no table {file_name!r} to download.")
    text = _BYTE_ORDER_MARK + format_csv(table) if extension == "csv" else format_json(table)
    return Response(
        _encode_utf8(text),
        media_type="text/csv" if extension == "csv" else "application/json",
        headers={"Content-Disposition": f'attachment; filename="{file_name}"'},
    )


def _encode_json(value: Any) -> str:
    if isinstance(value, pd.DataFrame):
        return value.to_json(orient="split", index=False, date_format="iso", default_handler=str)
    return json.dumps(value)


def _encode_utf8(text: str) -> bytes:
    """Encode `text`, replacing any lone surrogates."""
    return text.encode(errors="replace")
