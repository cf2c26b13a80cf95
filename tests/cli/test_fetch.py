import json

import pytest

from tests.mock_services import (  # noqa: F401
    MockResponse,
    create_mock_server,
    fake_clock,
    make_met_object,
    mock_server,
    serve_met,
)

# ruff: noqa: F811


def test_fetch_reports_outcomes_and_writes_ingestible_directory(
    mock_server, run_cli, empty_workspace, tmp_path
):
    objects = [make_met_object(mock_server, index, isPublicDomain=index != 1) for index in range(5)]
    serve_met(mock_server, objects)
    arguments = ("fetch", "met", "--root", mock_server.url, "--into", tmp_path)

    exit_code, stdout, stderr = run_cli(*arguments, "--limit", 2)
    assert (exit_code, stdout) == (0, "")
    for expected in ("Fetched 2 works", "not open access (1)", "has 5 results", "vasari run"):
        assert expected in stderr

    mock_server.add_route("/v1/objects/3", MockResponse(status=500))
    exit_code, stdout, stderr = run_cli(*arguments, "--format", "json")
    assert exit_code == 1
    assert [row["outcome"] for row in json.loads(stdout)][-2:] == ["failed", "fetched"]
    assert "Incomplete: 1 of the works" in stderr

    assert run_cli("run", tmp_path, "--workspace", empty_workspace.folder)[0] == 0
    rows = empty_workspace.query(
        "MATCH (a:Artist)-[:CREATED]->(w) RETURN a.birth, w.year ORDER BY w.year"
    )
    assert rows.to_numpy().tolist() == [[1610, 1640], [1610, 1642], [1610, 1644]]


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [(["iiif"], "Give the address"), (["iiif", "file:///manifest.json"], "not a web address")],
)
def test_fetch_validates_arguments_before_creating_directory(
    mock_server, run_cli, tmp_path, arguments, expected_message
):
    exit_code, _, stderr = run_cli("fetch", *arguments, "--into", tmp_path / "new")
    assert exit_code == 1
    assert expected_message in stderr
    assert list(tmp_path.iterdir()) == []
