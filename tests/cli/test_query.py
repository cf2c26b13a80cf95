import io
import json

import pytest


def test_query_parses_parameters(demo_workspace, run_cli):
    options = "-p", "n=1", "-p", "s=é", "--format", "json", "-w", demo_workspace.folder
    _, stdout, _ = run_cli("query", "RETURN $n + 1 AS n, $s AS s", *options)
    assert json.loads(stdout) == [{"n": 2, "s": "é"}]


def test_query_reports_syntax_error(demo_workspace, run_cli):
    exit_code, stdout, stderr = run_cli("query", "MATCH (", "-w", demo_workspace.folder)
    assert (exit_code, stdout) == (1, "")
    assert stderr.startswith("Error: Neo4j says: Invalid input")


@pytest.mark.parametrize(
    ("encoding", "expected_code", "expected_text"),
    [("utf-8-sig", 0, "Cézanne"), ("cp1252", 1, "not UTF-8")],
)
def test_query_reads_stdin_as_utf8(
    demo_workspace, run_cli, monkeypatch, encoding, expected_code, expected_text
):
    stdin_bytes = io.BytesIO("RETURN 'Cézanne' AS name".encode(encoding))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(stdin_bytes, "cp1252"))
    exit_code, stdout, stderr = run_cli("query", "-", "-w", demo_workspace.folder)
    assert exit_code == expected_code
    assert expected_text in stdout + stderr
