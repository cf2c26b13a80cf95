import inspect
import json

import pandas as pd
import pytest
import typer

from vasari.api.studies import Studies
from vasari.cli.study import app

STUDY_NAMES = [name for name in vars(Studies) if not name.startswith("_")]
OUTPUT_PARAMETERS = {"path", "overwrite", "output_format", "workspace_directory", "uri"}


def test_study_commands_match_api_methods():
    assert set(typer.main.get_command(app).commands) == set(STUDY_NAMES)


@pytest.mark.parametrize("name", STUDY_NAMES)
def test_study_command_has_api_parameters_and_defaults(name):
    command = typer.main.get_command(app).commands[name]
    assert f"Example: vasari study {name}" in command.help
    defaults = {option.name: option.default for option in command.params}
    parameters = dict(inspect.signature(getattr(Studies, name)).parameters)
    del parameters["self"]
    assert set(defaults) == set(parameters) | OUTPUT_PARAMETERS
    for key, parameter in parameters.items():
        assert defaults[key] in (None, parameter.default)


def test_study_command_writes_files_and_prints_rows(demo_workspace, run_cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = "study", "palette", "--style", "orbits", "-w", demo_workspace.folder
    exit_code, stdout, stderr = run_cli(*arguments)
    assert (exit_code, stdout.split()[:2]) == (0, ["swatch", "colour"])
    assert "Wrote palette.png, palette.csv, palette-periods.csv." in stderr
    exit_code, stdout, _ = run_cli(*arguments, "--out", "palette.svg", "--format", "json")
    assert (exit_code, len(json.loads(stdout)), len(pd.read_csv("palette.csv"))) == (0, 180, 180)


def test_study_command_passes_arguments(demo_workspace, run_cli, tmp_path):
    work_id = demo_workspace.rank(top=1)["id"][0]
    arguments = work_id, "--to", 1850, "--format", "json", "-o", tmp_path / "moved.pdf"
    [row] = json.loads(run_cli("study", "timemachine", *arguments, "-w", demo_workspace.folder)[1])
    assert (row["id"], row["moved_to"]) == (work_id, 1850)


def test_study_command_error_names_flag(demo_workspace, run_cli, tmp_path):
    arguments = "--min-works", 2, "-o", tmp_path / "careers.png", "-w", demo_workspace.folder
    exit_code, _, stderr = run_cli("study", "careers", *arguments)
    assert exit_code == 1
    assert "--min-works must be at least 8, got 2." in stderr


def test_study_command_refuses_existing_file_before_opening_workspace(run_cli, tmp_path):
    (tmp_path / "catalogue.csv").write_text("user data")
    arguments = "-o", tmp_path / "catalogue.png", "-w", tmp_path / "missing"
    exit_code, _, stderr = run_cli("study", "map", *arguments)
    assert exit_code == 1
    assert "catalogue.csv exists" in stderr
    assert "or add --overwrite" in stderr
    assert (tmp_path / "catalogue.csv").read_text() == "user data"
