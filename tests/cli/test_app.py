import inspect
import io
import json
import subprocess
import sys

import pandas as pd
import pytest
from typer.main import get_command

import vasari
from tests.assertions import edit_catalogue
from vasari.cli.app import app
from vasari.records.works import WORK_COLUMNS


def test_help_imports_no_heavy_library():
    script = (
        "import sys; from vasari.cli.app import app; app(['--help'], standalone_mode=False);"
        "sys.exit(' '.join({'numpy', 'pandas', 'numba', 'cv2', 'neo4j'} & set(sys.modules)) or 0)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
    assert "demo" in result.stdout


def test_workspace_import_defers_heavy_libraries():
    libraries = {"numba", "cv2", "scipy", "sklearn", "matplotlib", "rdflib", "torch", "fastapi"}
    script = f"import sys, vasari.workspace; print(*{libraries} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []


def test_quick_commands_import_only_their_own_modules(demo_workspace):
    commands = [
        ["rank", "works"],
        ["rank", "artists"],
        ["show", "shards 1926"],
        ["status"],
        ["path", "Grids", "Veils"],
        ["query", "RETURN 1"],
    ]
    script = (
        "import sys; from vasari.cli.app import app\n"
        f"for command in {commands}:\n"
        "    app([*command, '-w', sys.argv[1]], standalone_mode=False)\n"
        "print(*sys.modules)"
    )
    command_line = [sys.executable, "-c", script, demo_workspace.folder]
    output = subprocess.check_output(command_line, encoding="utf-8", errors="replace")
    modules = set(output.splitlines()[-1].split())
    assert not modules & {
        *("numba", "cv2", "scipy", "sklearn", "matplotlib", "PIL", "rdflib", "torch", "fastapi"),
        *("httpx", "loky", "tqdm", "vasari.ingest.catalogue.table_reader"),
    }
    loaded_names = {name for name in get_command(app).commands if f"vasari.cli.{name}" in modules}
    assert loaded_names == {name for name, *_ in commands}


@pytest.mark.parametrize(("argument", "exit_code"), [("--version", 0), ("--unknown", 2)])
def test_main_runs_exit_handlers_and_flushes_output(argument, exit_code):
    script = (
        "import atexit; from vasari.cli import app; run = app.run_command_line;"
        "app.run_command_line = lambda: (atexit.register(print, 'handled', end=''), run());"
        "app.main()"
    )
    result = subprocess.run([sys.executable, "-c", script, argument], capture_output=True)
    assert result.returncode == exit_code
    assert result.stdout.endswith(b"handled")


def test_command_parameters_are_named_after_python_keywords():
    """Library messages are translated to flags by these names."""
    python_only = {"self", "seconds", "limit"}
    for name, command in get_command(app).commands.items():
        function = getattr(vasari.Workspace, name, None) or getattr(vasari, name, None)
        if inspect.isfunction(function):
            keywords = inspect.signature(function).parameters.keys() - python_only
            assert keywords <= {parameter.name for parameter in command.params}, name


@pytest.mark.parametrize("template", [["rank", "works"], ["show", "{id}"], ["similar", "{id}"]])
def test_work_rows_agree_across_formats(demo_workspace, run_cli, template):
    work_id = demo_workspace.rank(top=1)["id"][0]
    arguments = [*(word.format(id=work_id) for word in template), "-w", demo_workspace.folder]
    results = [run_cli(*arguments, "--format", name) for name in ("table", "csv", "json")]
    assert [exit_code for exit_code, _, _ in results] == [0, 0, 0]
    table_text, csv_text, json_text = (stdout for _, stdout, _ in results)
    rows = pd.read_csv(io.StringIO(csv_text))
    assert set(WORK_COLUMNS) <= set(rows)
    assert [row["id"] for row in json.loads(json_text)] == rows["id"].tolist()
    assert rows["title"][0] in table_text


def test_workspace_option_may_precede_command(demo_workspace, run_cli):
    directory = demo_workspace.folder
    assert run_cli("--workspace", directory, "status") == run_cli("status", "-w", directory)


def test_output_escapes_markup_and_formulas(empty_workspace, image_directory, run_cli):
    def set_title(rows):
        rows.loc[0, "title"] = '=HYPERLINK("x") [bold]loud[/bold]'

    file = edit_catalogue(image_directory, set_title)["file"][0]
    empty_workspace.ingest(image_directory)
    arguments = "show", file, "-w", empty_workspace.folder
    assert "[bold]loud[/bold]" in run_cli(*arguments)[1]
    csv_text = run_cli(*arguments, "--format", "csv")[1]
    assert pd.read_csv(io.StringIO(csv_text))["title"][0].startswith("'=")


def test_redirected_messages_are_utf8(run_cli, monkeypatch, tmp_path):
    stderr = io.TextIOWrapper(io.BytesIO(), "cp1252", "backslashreplace", write_through=True)
    monkeypatch.setattr("sys.stderr", stderr)
    assert run_cli("rank", "-w", tmp_path / "Tarō")[0] == 1
    assert "Tarō".encode() in stderr.buffer.getvalue()
