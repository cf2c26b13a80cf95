import pandas as pd
import pytest

from tests.graph.exports.edge_case_collection import create_edge_case_collection
from vasari.errors import NotAnalysed, VasariError
from vasari.graph.analysis import update_state

TEXT_EXPORTS = {"a.jsonld": None, "a.ttl": None, "a.graphml": None, "tables": "csv"}


def export_all_text(workspace, output_directory):
    """Export every text format, and return the concatenated content of the files."""
    output_directory.mkdir()
    for name, export_format in TEXT_EXPORTS.items():
        workspace.export(output_directory / name, export_format)
    paths = (path for path in output_directory.rglob("*") if path.is_file())
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


def test_export_omits_internal_and_foreign_data(empty_workspace, tmp_path):
    workspace = create_edge_case_collection(empty_workspace, tmp_path)
    text = export_all_text(workspace, tmp_path / "output")
    assert "Skaters at Dusk" in text
    internal_keys = "given", ",linked", '"linked"', "fingerprint", "digest"
    for unexpected in (str(tmp_path), "FOREIGN", *internal_keys):
        assert unexpected not in text


def test_export_omits_stale_analysis(ingested_workspace, tmp_path, caplog):
    ingested_workspace.analyze()
    ingested_workspace.export(tmp_path / "before.csv")
    assert pd.read_csv(tmp_path / "before.csv")["creativity"].notna().any()
    edit_year = "MATCH (work:Artwork) WITH work LIMIT 1 SET work.year = 1000"
    ingested_workspace.query(edit_year, write=True)

    text = export_all_text(ingested_workspace, tmp_path / "output")
    assert "has changed since it was analysed" in caplog.text
    for unexpected in ("multirank", "may have", "MAY_HAVE", "SIMILAR_", "shape_class", "combined"):
        assert unexpected not in text
    for name, export_format in (("network", "multiplex"), ("layers.csv", None)):
        with pytest.raises(NotAnalysed):
            ingested_workspace.export(tmp_path / name, export_format)
        assert not (tmp_path / name).exists()


def test_export_replaces_files_atomically_and_only_with_overwrite(
    empty_workspace, tmp_path, monkeypatch
):
    works_path, notes_path = tmp_path / "works.csv", tmp_path / "notes.txt"
    for path in (works_path, notes_path):
        path.write_text("original")
    for path in (works_path, tmp_path):
        with pytest.raises(VasariError, match=r"works\.csv exists"):
            empty_workspace.export(path, "csv")

    def simulate_concurrent_analysis(*_):
        update_state(empty_workspace._session.graph, run="another")

    with monkeypatch.context() as patch:
        patch.setattr("vasari.graph.exports.tabular.write_csv", simulate_concurrent_analysis)
        with pytest.raises(VasariError, match="changed during the export"):
            empty_workspace.export(tmp_path, "csv", overwrite=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["original", "original"]

    empty_workspace.export(tmp_path, "csv", overwrite=True)
    assert pd.read_csv(works_path).columns[0] == "id"
    assert notes_path.read_text() == "original"


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [
        ("a.txt", "Cannot infer the format"),
        ("a.xlsx --format csv", "a.csv, which Excel opens"),
        ("a --format gexf", "no format 'gexf'"),
        ("a.csv --format turtle", "extension of csv, but --format is turtle"),
        ("a.csv --table work", "no table 'work'"),
        ("a.csv --table works --table artists", "one table. Name a directory, with --format csv"),
        ("a.graphml --table works", "--table applies only to Parquet and CSV"),
        ("a.graphml --layer taste", "no layer 'taste'"),
        ("a.ttl --layer shape", "--layer applies only to GraphML"),
        ("a.ttl --base <a>", "--base must be an IRI"),
        ("no/such/a.ttl", "there is no directory"),
    ],
)
def test_export_rejects_invalid_arguments_without_writing(
    demo_workspace, run_cli, tmp_path, arguments, expected_message
):
    name, *options = arguments.split()
    exit_code, _, stderr = run_cli("export", tmp_path / name, *options, "-w", demo_workspace.folder)
    assert exit_code == 1
    assert expected_message in stderr
    assert list(tmp_path.iterdir()) == []


def test_export_command_reports_row_counts(demo_workspace, run_cli, tmp_path):
    exit_code, stdout, stderr = run_cli(
        "export", tmp_path / "a.csv", "--table", "Artists", "-w", demo_workspace.folder
    )
    assert (exit_code, stdout) == (0, "")
    assert f"artists {len(pd.read_csv(tmp_path / 'a.csv'))}." in stderr
