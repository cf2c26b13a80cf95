from itertools import pairwise

import pytest

from tests.mock_services import (
    MockResponse,
    make_jpeg,
    make_met_object,
    make_painter_entity,
    serve_met,
    serve_wikimedia,
)
from tests.museums import make_entity, make_statement, make_time_value
from vasari.commands.fetch import fetch
from vasari.errors import VasariError
from vasari.ingest.catalogue.scan import scan_directory


def read_entries(directory):
    """Scan `directory` as an ingest would, and return its entries by filename."""
    scan = scan_directory(directory)
    assert not scan.rows_without_image
    assert not scan.other_files
    assert not any(entry.problems for _, entry in scan.works)
    return {path.name: entry for path, entry in scan.works}


def list_outcomes(result):
    return list(result.rows["reason"].fillna(result.rows["outcome"]))


def test_fetch_met(mock_server, tmp_path, monkeypatch):
    monkeypatch.setattr("vasari.ingest.remote.met.PAGE_SIZE", 3)
    objects = [
        make_met_object(mock_server, 1),
        make_met_object(
            mock_server, 2, isPublicDomain=False, rightsAndReproduction="public domain"
        ),
        make_met_object(mock_server, 3, primaryImage="", primaryImageSmall=""),
        make_met_object(mock_server, 4),
        make_met_object(mock_server, 5, artistPrefix="Follower of"),
        make_met_object(mock_server, 6, primaryImageSmall=mock_server.add_image(6, 100)),
        make_met_object(mock_server, 1),
    ]
    serve_met(mock_server, objects)
    mock_server.add_route("/v1/objects/4", MockResponse({"message": "ObjectID not found"}, 404))
    mock_server.add_route("/v1/objects/5", [MockResponse("<html>Blocked</html>", 403), objects[4]])

    result = fetch("met", "harbour", into=tmp_path, root=mock_server.url)

    skip_reasons = ["not open access", "no image", "no longer published"]
    assert list_outcomes(result) == ["fetched", *skip_reasons, "fetched", "fetched"]
    assert (result.total, result.more, result.problem) == (7, False, None)
    assert not mock_server.get_requests("/images/2")
    assert (tmp_path / "met-6.jpg").read_bytes() == make_jpeg(6, 400)
    assert [request.query["offset"] for request in mock_server.get_requests("/v1.1/search")] == [
        "0",
        "3",
        "6",
    ]
    blocked, retry = mock_server.get_requests("/v1/objects/5")
    assert retry.timestamp - blocked.timestamp > 30
    entries = read_entries(tmp_path)
    first = entries["met-1.jpg"]
    assert (first.title, first.year, first.collection) == (
        "Harbour 1",
        1641,
        "Metropolitan Museum of Art",
    )
    assert (first.extra["rights"], first.extra["accession_number"]) == ("public domain", "29.1")
    assert [(credit.name, credit.autograph) for credit in entries["met-5.jpg"].credits] == [
        ("Aleida Brink", False)
    ]


def test_fetch_met_handles_empty_and_truncated_searches(mock_server, tmp_path, monkeypatch):
    serve_met(mock_server, [])
    assert fetch("met", into=tmp_path, root=mock_server.url).rows.empty
    monkeypatch.setattr("vasari.ingest.remote.met.MAX_SEARCH_RESULTS", 2)
    serve_met(mock_server, [make_met_object(mock_server, number) for number in range(3)])
    assert "only the first 2 of its 3" in fetch("met", into=tmp_path, root=mock_server.url).problem


def test_fetch_applies_artist_and_year_filters_locally(mock_server, tmp_path):
    other = make_met_object(
        mock_server, 2, artistDisplayName="Joris Veen", title="Aleida Brink's House"
    )
    serve_met(
        mock_server, [make_met_object(mock_server, 1), other, make_met_object(mock_server, 30)]
    )
    result = fetch("met", artist="brink", years="1640s", into=tmp_path, root=mock_server.url)
    assert list_outcomes(result) == ["fetched", "by another artist", "of other years"]
    parameters = mock_server.requests[0].query
    assert (parameters["q"], parameters["dateBegin"], parameters["dateEnd"]) == (
        "brink",
        "1640",
        "1649",
    )


def test_fetch_aic(mock_server, tmp_path, monkeypatch):
    monkeypatch.setattr("vasari.ingest.remote.aic.PAGE_SIZE", 2)

    def make_artwork(number, fields):
        mock_server.add_route(f"/iiif/2/im-{number}/full/843,/0/default.jpg", make_jpeg(number))
        record = {
            "id": number,
            "title": f"Quay {number}",
            "artist_display": "Émile Roux\nFrench, 1840–1920",
            "date_display": "1888-90",
            "date_start": 1893,
            "date_end": 1893,
            "style_title": "Impressionism",
            "is_public_domain": number != 1,
            "image_id": None if number == 2 else f"im-{number}",
        }
        return {name: record.get(name) for name in fields.split(",")}

    def handle_search(query):
        page, limit = int(query["page"]), int(query["limit"])
        if page * limit > 4:
            return MockResponse({"status": 403, "error": "Invalid number of results"}, 403)
        return {
            "pagination": {"total": 9},
            "data": [make_artwork(number, query["fields"]) for number in range(9)][
                (page - 1) * limit :
            ][:limit],
            "config": {"iiif_url": f"{mock_server.url}/iiif/2"},
        }

    mock_server.add_route("/artworks/search", handle_search)
    result = fetch("aic", into=tmp_path, root=mock_server.url)

    assert list_outcomes(result) == ["fetched", "not open access", "no image", "fetched"]
    assert "only the first 4 of its 9" in result.problem
    assert all(
        later.timestamp - earlier.timestamp >= 1
        for earlier, later in pairwise(mock_server.requests)
    )
    assert all(
        request.headers["AIC-User-Agent"].startswith("vasari/") for request in mock_server.requests
    )
    entry = read_entries(tmp_path)["aic-3.jpg"]
    assert (entry.credits[0].name, entry.year, entry.style) == ("Émile Roux", 1889, "Impressionism")


def test_fetch_cleveland(mock_server, tmp_path, monkeypatch):
    monkeypatch.setattr("vasari.ingest.remote.cleveland.PAGE_SIZE", 2)
    works = [
        {
            "id": number,
            "accession_number": f"1942.{number}0",
            "share_license_status": "Copyrighted" if number == 1 else "CC0",
            "title": f"Mill {number}",
            "creation_date": "c. 1665",
            "creators": [{"description": "Joris Veen (Dutch, 1630–1690)", "qualifier": None}],
            "images": {
                "web": {"url": mock_server.add_image(number)},
                "print": {"url": mock_server.add_image(number, 400)},
                "full": {"url": f"{mock_server.url}/full.tif"},
            },
        }
        for number in range(5)
    ]

    def build_page(query):
        return {"info": {"total": 5}, "data": works[int(query["skip"]) :][: int(query["limit"])]}

    mock_server.add_route("/artworks/", build_page)
    result = fetch("cleveland", into=tmp_path, root=mock_server.url, limit=3)

    assert list_outcomes(result) == ["fetched", "not open access", "fetched", "fetched"]
    assert (result.more, result.problem, len(mock_server.requests)) == (True, None, 5)
    assert read_entries(tmp_path)["cleveland-2.jpg"].extra["accession_number"] == "1942.20"

    mock_server.add_route("/artworks/", build_page({"skip": 0, "limit": 2}))
    repeated = fetch("cleveland", into=tmp_path, root=mock_server.url)
    assert "only the first 2 of its 5" in repeated.problem


def test_fetch_wikidata(mock_server, tmp_path, monkeypatch):
    monkeypatch.setattr("vasari.ingest.remote.wikimedia.REQUEST_BATCH_SIZE", 2)
    workshop = make_statement(
        {"id": "Q4233718"}, qualifiers={"P1774": [{"datavalue": {"value": {"id": "Q9001"}}}]}
    )

    def make_painting(number, file, creator="Q9001"):
        return make_entity(
            number, f"Ice {number}", P170=creator, P18=file, P571=make_time_value(1650), P195="Q70"
        )

    paintings = [
        make_painting("Q1", "Ice_1.jpg"),
        make_painting("Q2", "Ice 2.jpg"),
        make_painting("Q3", "Deleted.jpg"),
        make_painting("Q4", "Ice 4.jpg", workshop),
    ]
    files = {
        "Ice 1.jpg": (mock_server.add_image(1), "Public domain"),
        "Ice 2.jpg": (mock_server.add_image(2), "GFDL 1.2"),
        "Ice 4.jpg": (mock_server.add_image(4), "CC BY-SA 4.0"),
    }
    referenced_entities = [
        make_painter_entity("Q9001", "Aleida Brink", 1610, 1672),
        make_entity("Q4233718", "anonymous"),
        make_entity("Q70", "Museum Zuid"),
    ]
    root = serve_wikimedia(
        mock_server, paintings + referenced_entities, lambda _: ["Q1", "Q2", "Q3", "Q4"], files
    )

    result = fetch("wikidata", artist="q9001", into=tmp_path, root=root)

    assert list_outcomes(result) == ["fetched", "not open access", "no image", "fetched"]
    assert "haswbstatement:P170=Q9001" in mock_server.requests[0].query["srsearch"]
    autograph_entry, workshop_entry = read_entries(tmp_path).values()
    assert (autograph_entry.title, autograph_entry.year, autograph_entry.collection) == (
        "Ice Q1",
        1650,
        "Museum Zuid",
    )
    assert [
        (credit.name, credit.autograph)
        for credit in autograph_entry.credits + workshop_entry.credits
    ] == [
        ("Aleida Brink", True),
        ("Aleida Brink", False),
    ]
    assert (workshop_entry.extra["rights"], workshop_entry.extra["credit"]) == (
        "CC BY-SA 4.0",
        "A. Lens",
    )


def test_fetch_raises_if_search_fails(mock_server, tmp_path):
    root = mock_server.add_route(
        "/w/api.php", {"error": {"code": "bad", "info": "Search is too busy."}}
    )
    with pytest.raises(VasariError, match=r"Cannot fetch from wikidata.*too busy"):
        fetch("wikidata", into=tmp_path, root=root)
    mock_server.add_route("/artworks/", {"unrelated": []})
    with pytest.raises(VasariError, match="not from this service"):
        fetch("cleveland", into=tmp_path / "new", root=mock_server.url)
    assert not (tmp_path / "new").exists()
