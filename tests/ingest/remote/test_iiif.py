import pytest

from tests.mock_services import make_jpeg
from vasari.commands.fetch import fetch
from vasari.errors import VasariError
from vasari.ingest.catalogue.scan import scan_directory
from vasari.ingest.remote.iiif import build_image_request

CC0 = "http://creativecommons.org/publicdomain/zero/1.0/"
IN_COPYRIGHT = "http://rightsstatements.org/vocab/InC/1.0/"


def serve_manifest_v3(server, name, body, rights=CC0, **canvas):
    metadata = {"Artist": "Aleida Brink", "Date": "1650"}
    document = {
        "id": f"{server.url}/{name}",
        "type": "Manifest",
        "label": {"en": [name]},
        "metadata": [
            {"label": {"en": [label]}, "value": {"none": [value]}}
            for label, value in metadata.items()
        ],
        "rights": rights,
        "requiredStatement": {"value": {"en": ["Courtesy of <b>Museum Zuid</b>"]}},
        "items": [{"type": "Canvas", "items": [{"items": [{"body": body}]}], **canvas}],
    }
    return {"id": server.add_route(f"/{name}", document), "type": "Manifest"}


def test_fetch_iiif_v3_collection(mock_server, create_mock_server, tmp_path):
    private_server = create_mock_server()
    mock_server.add_route("/scan/info.json", {"width": 8000, "height": 8000, "profile": "level1"})
    mock_server.add_route("/scan/full/1000,/0/default.jpg", make_jpeg(1))
    scan = {
        "id": f"{mock_server.url}/scan/full/max/0/default.jpg",
        "service": [{"@id": f"{mock_server.url}/scan"}],
    }
    choice = {
        "type": "Choice",
        "items": [{"id": mock_server.add_image(2)}, {"id": mock_server.add_image(3)}],
    }
    inner = {
        "type": "Collection",
        "items": [
            serve_manifest_v3(mock_server, "choice", choice),
            {"id": f"{mock_server.url}/top"},
        ],
    }
    items = [
        serve_manifest_v3(mock_server, "scan", scan),
        {"id": mock_server.add_route("/inner", inner), "type": "Collection"},
        serve_manifest_v3(
            mock_server, "closed", {"id": mock_server.add_image(4)}, rights=IN_COPYRIGHT
        ),
        serve_manifest_v3(
            mock_server, "closed-canvas", {"id": mock_server.add_image(5), "rights": IN_COPYRIGHT}
        ),
        serve_manifest_v3(mock_server, "no-rights", {"id": mock_server.add_image(6)}, rights=None),
        serve_manifest_v3(mock_server, "private-image", {"id": private_server.add_image(7)}),
        serve_manifest_v3(private_server, "private-manifest", {"id": private_server.add_image(8)}),
    ]
    start_url = mock_server.add_route("/top", {"type": "Collection", "items": items})

    result = fetch("iiif", start_url, into=tmp_path)

    assert list(result.rows["outcome"]) == [*["fetched"] * 2, *["left out"] * 3, *["failed"] * 2]
    assert list(result.rows["reason"][2:5]) == [*["not open access"] * 2, "no rights stated"]
    assert result.problem == "2 of the works could not be fetched"
    assert not private_server.requests
    works = {
        entry.title: (path.read_bytes(), entry) for path, entry in scan_directory(tmp_path).works
    }
    assert {title: image for title, (image, _) in works.items()} == {
        "scan": make_jpeg(1),
        "choice": make_jpeg(2),
    }
    assert works["scan"][1].extra["credit"] == "Courtesy of Museum Zuid"

    allowed = fetch(
        "iiif", start_url, into=tmp_path, any_rights=True, allow_hosts=[private_server.url]
    )
    assert list(allowed.rows["outcome"]) == [*["kept"] * 2, *["fetched"] * 5]
    assert len(scan_directory(tmp_path).works) == 7


def test_fetch_iiif_v2_pages_with_one_work_per_canvas(mock_server, tmp_path):
    def serve_page(number, **links):
        canvases = [
            {
                "@id": f"{mock_server.url}/canvas/{index}",
                "label": f"Plate {index}",
                "metadata": [{"label": "Date", "value": str(1700 + index)}],
                "images": [
                    {
                        "resource": {
                            "@id": mock_server.add_image(index),
                            "service": {"@id": f"{mock_server.url}/no"},
                        }
                    }
                ],
            }
            for index in (number, number + 1)
        ]
        manifest = {"@type": "sc:Manifest", "license": CC0, "sequences": [{"canvases": canvases}]}
        manifests = [{"@id": mock_server.add_route(f"/manifest/{number}", manifest)}]
        return mock_server.add_route(
            f"/page/{number}", {"@type": "sc:Collection", "manifests": manifests, **links}
        )

    start_url = mock_server.add_route(
        "/top", {"@type": "sc:Collection", "first": serve_page(0, next=serve_page(2))}
    )
    result = fetch("iiif", start_url, into=tmp_path)
    assert list(result.rows["date"]) == ["1700", "1701", "1702", "1703"]
    assert set(result.rows["outcome"]) == {"fetched"}
    with pytest.raises(VasariError, match="not a IIIF"):
        fetch("iiif", mock_server.add_route("/other", {"a": 1}), into=tmp_path)


def test_fetch_iiif_stops_after_consecutive_works_without_rights(
    mock_server, tmp_path, monkeypatch
):
    monkeypatch.setattr("vasari.ingest.remote.download.MAX_CONSECUTIVE_WITHOUT_RIGHTS", 2)
    items = [
        serve_manifest_v3(
            mock_server, f"work-{index}", {"id": mock_server.add_image(index)}, rights=None
        )
        for index in range(4)
    ]
    result = fetch(
        "iiif", mock_server.add_route("/top", {"type": "Collection", "items": items}), into=tmp_path
    )
    assert "state no rights" in result.problem
    assert len(mock_server.requests) == 3


@pytest.mark.parametrize(
    ("info", "expected"),
    [
        ({"width": 600, "height": 400}, "full/600,/0/default.jpg"),
        ({"profile": ["level2", {"maxArea": 250_000}]}, "full/500,/0/default.jpg"),
        ({"maxWidth": 900, "maxHeight": 700}, "full/700,/0/default.jpg"),
        ({"profile": "http://a.example/image-api/1.1/x#level1"}, "full/1000,/0/native.jpg"),
        (
            {
                "profile": "level0",
                "sizes": [{"width": index, "height": index} for index in (2000, 100, 800)],
            },
            "full/800,/0/default.jpg",
        ),
        ({"profile": "level0"}, None),
        ({"width": "wide"}, None),
    ],
)
def test_build_image_request_respects_size_limits(info, expected):
    assert build_image_request({"width": 4000, "height": 4000} | info) == expected
