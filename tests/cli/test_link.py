import json

from tests.mock_services import (  # noqa: F401
    MockResponse,
    create_mock_server,
    fake_clock,
    make_painter_entity,
    mock_server,
    serve_wikimedia,
)
from tests.museums import format_met_csv, ingest_collection, make_met_row, write_file

# ruff: noqa: F811


def test_link_reports_results_and_continues_after_invalid_file(empty_workspace, run_cli, tmp_path):
    ingest_collection(empty_workspace, tmp_path / "pictures")
    rows = [
        make_met_row(1, "Skaters", 1645, Object_Number="12.7", Medium="=1+1"),
        make_met_row(2, "The Blind Fiddler", 1650),
    ]
    met_path = write_file(tmp_path / "met.csv", format_met_csv(rows))
    invalid_path = write_file(tmp_path / "bad.json", '{"a')
    options = ("--workspace", empty_workspace.folder, "--format", "json")

    exit_code, stdout, stderr = run_cli("link", invalid_path, met_path, *options)
    assert exit_code == 1
    assert [(row["source"], row["works"]) for row in json.loads(stdout)] == [("met", 1)]
    for expected in ("bad.json", "kept oil on oak (your catalogue)", "Doubtful matches (1)"):
        assert expected in stderr
    assert f'review.csv" --workspace "{empty_workspace.folder}"' in stderr
    assert "'=1+1" in (empty_workspace.folder / "conflicts.csv").read_text(encoding="utf-8")

    _, stdout, _ = run_cli("link", "--show", "links", *options)
    assert {row["method"] for row in json.loads(stdout)} == {"accession number", "name and dates"}
    assert run_cli("unlink", "met", *options)[:2] == (0, "[]\n")
    assert not (empty_workspace.folder / "review.csv").exists()
    assert run_cli("link", "--label", "Painting", *options)[0] == 2


def test_link_online_links_unambiguous_artists_and_resumes(
    mock_server, run_cli, empty_workspace, tmp_path
):
    ingest_collection(empty_workspace, tmp_path / "pictures")
    entities = [
        make_painter_entity("Q1", "Aleida Brink", 1610, 1672),
        make_painter_entity("Q2", "Aleida Brink", 1890, 1950),
        make_painter_entity("Q3", "Joris Veen", 1630, 1690, P1066="Q1", P245="500900003"),
        make_painter_entity("Q4", "Émile Roux", 1900, 1970),
        make_painter_entity("Q5", "Émile Roux", 1910, 1980),
    ]

    def search_entities(query):
        return [
            entity["id"] for entity in entities if f'"{entity["labels"]["mul"]["value"]}"' in query
        ]

    root_url = serve_wikimedia(mock_server, entities, search_entities)
    api_handler = mock_server.routes["/w/api.php"]
    rate_limited = MockResponse(status=429, headers={"Retry-After": "900"})
    mock_server.add_route("/w/api.php", [api_handler, api_handler, rate_limited])
    arguments = (
        "link",
        "--online",
        "--root",
        root_url,
        "-w",
        empty_workspace.folder,
        "--format",
        "json",
    )

    exit_code, stdout, stderr = run_cli(*arguments)
    assert (exit_code, json.loads(stdout)[0]["artists"]) == (1, 1)
    assert "incomplete" in stderr

    mock_server.add_route("/w/api.php", api_handler)
    mock_server.requests.clear()
    exit_code, stdout, _ = run_cli(*arguments)
    [row] = json.loads(stdout)
    assert (exit_code, row["artists"], row["documented"], row["doubts"]) == (0, 2, 1, 2)
    assert not any("Brink" in request.query.get("srsearch", "") for request in mock_server.requests)
    taught_links = empty_workspace.query(
        "MATCH (a)-[:TAUGHT]->(b) RETURN a.wikidata_id, a.birth, b.ulan_id"
    )
    assert taught_links.to_numpy().tolist() == [["Q1", 1610, "500900003"]]
