import pandas as pd
import pytest

from tests.mock_services import MockResponse, make_jpeg, make_met_object, serve_met
from vasari.commands.fetch import fetch
from vasari.errors import VasariError
from vasari.ingest.catalogue.scan import scan_directory
from vasari.ingest.remote.download_directory import (
    CATALOGUE_FILENAME,
    JOURNAL_FILENAME,
    open_download_directory,
)


@pytest.fixture
def fetch_met(mock_server, tmp_path):
    serve_met(mock_server, [make_met_object(mock_server, number) for number in range(4)])
    return lambda **options: fetch("met", into=tmp_path / "met", root=mock_server.url, **options)


def read_catalogue_files(tmp_path):
    return list(pd.read_csv(tmp_path / "met" / CATALOGUE_FILENAME)["file"])


def test_fetch_writes_catalogue_and_resumes_after_interrupt(
    fetch_met, mock_server, fake_clock, tmp_path, monkeypatch
):
    def raise_interrupt(_):
        if mock_server.get_requests("/v1/objects/2"):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(fake_clock, "sleep", raise_interrupt)
        with pytest.raises(KeyboardInterrupt):
            fetch_met()
    assert read_catalogue_files(tmp_path) == ["met-0.jpg", "met-1.jpg"]

    mock_server.requests.clear()
    assert list(fetch_met().rows["outcome"]) == ["kept", "kept", "fetched", "fetched"]
    assert [request.path for request in mock_server.get_requests("/v1/")] == [
        "/v1/objects/2",
        "/v1/objects/3",
    ]
    assert len(read_catalogue_files(tmp_path)) == 4


def test_fetch_resumes_from_truncated_journal(fetch_met, tmp_path):
    fetch_met(limit=2)
    directory = tmp_path / "met"
    (directory / CATALOGUE_FILENAME).unlink()
    (directory / "met-1.jpg").unlink()
    with (directory / JOURNAL_FILENAME).open("a") as journal:
        journal.write('\n{"title": "Harb')
    assert list(fetch_met().rows["outcome"]) == ["kept", "fetched", "fetched", "fetched"]
    assert set(fetch_met().rows["outcome"]) == {"kept"}
    assert read_catalogue_files(tmp_path) == [f"met-{number}.jpg" for number in range(4)]


def test_fetch_preserves_catalogue_edits(fetch_met, tmp_path):
    fetch_met(limit=2)
    path = tmp_path / "met" / CATALOGUE_FILENAME
    edited = pd.read_csv(path, dtype=str).assign(title=["Café", "=Quay"], exclude=["", "yes"])
    edited.to_csv(path, sep=";", index=False, encoding="cp1252")
    fetch_met()
    titles_and_exclusions = [
        (entry.title, entry.exclude) for _, entry in scan_directory(path.parent).works
    ]
    assert titles_and_exclusions == [
        ("Café", False),
        ("=Quay", True),
        ("Harbour 2", False),
        ("Harbour 3", False),
    ]
    assert "'=Quay" in path.read_text(encoding="utf-8")


def test_fetch_ignores_paths_in_records(mock_server, tmp_path):
    image = mock_server.add_route("/images/..%2F..%2Fa.exe", make_jpeg(1))
    work = {
        "id": "../../up",
        "accession_number": "../a",
        "title": "../../title\ud800",
        "file": "../file.jpg",
        "exclude": "yes",
        "share_license_status": "CC0",
        "images": {"web": {"url": image, "filename": "../name.jpg"}},
    }
    mock_server.add_route("/artworks/", {"info": {"total": 1}, "data": [work]})
    directory = tmp_path / "deep" / "er"
    fetch("cleveland", into=directory, root=mock_server.url)
    assert {path.parent for path in tmp_path.rglob("*") if path.is_file()} == {directory}
    [(path, entry)] = scan_directory(directory).works
    assert path.match("cleveland-????????????????.jpg")
    assert (entry.file, entry.exclude) == (path.name, False)


def test_fetch_reports_and_discards_invalid_downloads(mock_server, tmp_path):
    invalid_responses = [
        MockResponse(b"<html>Sign in</html>"),
        make_jpeg(1)[:900],
        MockResponse(status=500),
    ]
    image_urls = [
        mock_server.add_route(f"/bad/{number}", response)
        for number, response in enumerate(invalid_responses)
    ] + [mock_server.add_image(3)]
    serve_met(
        mock_server,
        [
            make_met_object(mock_server, number, primaryImage=url, primaryImageSmall="")
            for number, url in enumerate(image_urls)
        ],
    )
    result = fetch("met", into=tmp_path / "met", root=mock_server.url)
    for reason, expected in zip(
        result.rows["reason"], ["web page", "cut short", "500"], strict=False
    ):
        assert expected in reason
    assert result.problem == "3 of the works could not be fetched"
    assert (
        [path.name for path in tmp_path.rglob("*.jpg")]
        == read_catalogue_files(tmp_path)
        == ["met-3.jpg"]
    )


def test_fetch_stops_after_repeated_failures_or_rate_limiting(mock_server, tmp_path):
    failing_images = {
        "primaryImage": mock_server.add_route("/challenge", MockResponse("<html>", 401)),
        "primaryImageSmall": "",
    }
    serve_met(
        mock_server,
        [make_met_object(mock_server, number, **failing_images) for number in range(12)],
    )
    assert "10 works failed in a row" in fetch("met", into=tmp_path, root=mock_server.url).problem
    mock_server.add_route("/v1/objects/1", MockResponse("<html>", 403))
    blocked = fetch("met", into=tmp_path, root=mock_server.url)
    assert (len(blocked.rows), blocked.problem) == (1, "127.0.0.1 is rate limiting requests")


def test_fetch_rejects_non_empty_or_locked_directory(fetch_met, tmp_path):
    directory = tmp_path / "met"
    directory.mkdir()
    (directory / CATALOGUE_FILENAME).write_text("mine")
    with pytest.raises(VasariError, match="no fetch downloaded"):
        fetch_met()
    assert [path.read_text() for path in directory.iterdir()] == ["mine"]
    (directory / CATALOGUE_FILENAME).unlink()
    with open_download_directory(directory), pytest.raises(VasariError, match="Another fetch"):
        fetch_met()


def test_fetch_keeps_user_file_with_name_of_download(fetch_met, tmp_path):
    fetch_met(limit=1)
    (tmp_path / "met" / "met-1.jpg").write_text("user data")
    assert list(fetch_met().rows["outcome"]) == ["kept", "failed", "fetched", "fetched"]
    assert (tmp_path / "met" / "met-1.jpg").read_text() == "user data"
