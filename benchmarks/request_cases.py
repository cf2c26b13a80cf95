"""The explorer's requests that commands.py times."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from command_fixtures import (
    FIXTURE_NAME,
    RECORD_SOURCE_NAME,
    Placeholders,
    WorkspaceCall,
    confirm_link,
    delete_selection,
    save_selection,
    undo_decisions,
)

from vasari.workspace import Workspace

type RequestBody = dict[str, Any] | bytes | None


@dataclass(frozen=True)
class RequestCase:
    """One row of the table of endpoints.

    Attributes
    ----------
    label
        The row's label.
    path
        The path below /api, with placeholders in braces. The case is skipped if one is None.
    body
        The body of a POST: JSON or the content of a file.
    setup
        Called before each request, and not timed. A result other than None is the body.
    cleanup, reads_links
        As for a command's `Case`.
    """

    label: str
    path: str
    body: RequestBody = None
    setup: WorkspaceCall | None = None
    cleanup: WorkspaceCall | None = None
    reads_links: bool = False


def build_read_requests(placeholders: Placeholders) -> list[RequestCase]:
    """Return the requests that need no change to the graph."""
    work_ids = placeholders["WORK_IDS"]
    table = {"columns": ["id"], "data": [[work_id] for work_id in work_ids]}
    return [
        RequestCase("query `RETURN 1`", "query", {"cypher": "RETURN 1"}),
        RequestCase("cancel-query", "cancel-query", {"query_id": FIXTURE_NAME}),
        RequestCase("table", "table?download=rows.csv", table),
        *(
            RequestCase(path.partition("?")[0].partition("/{")[0], path)
            for path in (
                *("state", "collection", "atlas/{SHEET}?side=32", "picture/{WORK}"),
                *("attached-picture?work={ATTACHED}&index=0", "name?name={ARTIST}&kinds=artist"),
                *("leaders?first_year={YEAR}", "selections", "scores?layer=colour"),
                *("work?name={WORK}", "artists", "artist?name={ARTIST}"),
                *("movements?by=precocity", "movement?name={STYLE}", "links"),
                *("lineage?source={FROM}&target={TO}", "evidence?source={FROM}&target={ARTIST}"),
                *("layers?beta=0.3", "weights", "cookbook", "decisions", "duplicates"),
                *("compare/group?name={PROLIFIC}", "compare?a={PROLIFIC}&b={OTHER_ARTIST}"),
                *("model?details=true", "catalogue?text={TITLE}", "search?text={WORDS}"),
                "detail?work={WORK}&box={BOX}",
            )
        ),
        RequestCase("detail, uploaded", "detail", placeholders["DETAIL"].read_bytes()),
        RequestCase("identify", "identify", placeholders["IMAGE"].read_bytes()),
        RequestCase("lineage, figure", "lineage?source={FROM}&target={TO}&download=computed.png"),
        RequestCase("evidence, figure", "evidence?source={FROM}&target={ARTIST}&download=a.png"),
        RequestCase(
            "selection", "selection?download=works.csv", {"ids": work_ids, "layer": "colour"}
        ),
        RequestCase(
            "holdings", "holdings", {"artists": [placeholders["PROLIFIC"]]}, reads_links=True
        ),
        RequestCase("matches", "matches?status=automatic", reads_links=True),
    ]


def build_write_requests(placeholders: Placeholders) -> list[RequestCase]:
    """Return the requests that change the graph, or whose setup does."""
    artist_ids = [placeholders["FROM"], placeholders["ARTIST"]]

    def choose_match(workspace: Workspace) -> RequestBody:
        undo_decisions(workspace)
        links = workspace.links()
        link = links[links["source"] == RECORD_SOURCE_NAME].iloc[0]
        return {**link[["id", "source", "uri"]], "value": "yes", "reason": FIXTURE_NAME}

    selection_case = partial(RequestCase, cleanup=delete_selection)
    decision_case = partial(RequestCase, cleanup=undo_decisions)
    return [
        selection_case(
            "selections/works",
            f"selections/works?name={FIXTURE_NAME}",
            setup=partial(save_selection, placeholders=placeholders),
        ),
        selection_case(
            "edit/selection",
            "edit/selection",
            {"name": FIXTURE_NAME, "ids": placeholders["WORK_IDS"]},
            setup=delete_selection,
        ),
        decision_case(
            "edit/decision",
            "edit/decision",
            {"kind": "link", "ids": artist_ids, "value": True, "reason": FIXTURE_NAME},
            setup=undo_decisions,
        ),
        decision_case(
            "edit/undo", "edit/undo", setup=lambda w: {"id": confirm_link(w, placeholders)}
        ),
        decision_case("edit/match", "edit/match", setup=choose_match, reads_links=True),
    ]


def build_layout_requests(placeholders: Placeholders) -> list[RequestCase]:
    """Return the requests that compute a layout. They come last, as they outlive a timeout."""
    return [
        RequestCase("layout", "layout?layer=colour"),
        RequestCase("map", "map", {"ids": placeholders["WORK_IDS"], "layer": "colour"}),
    ]
