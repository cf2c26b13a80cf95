"""Write docs/commands.md from the command line's own help."""

import inspect
from collections.abc import Iterator
from enum import EnumType
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from typer.main import get_command

from vasari.cli.app import app
from vasari.cli.options import OutputFormat

PAGE_PATH = Path(__file__).resolve().parents[1] / "docs" / "commands.md"
COMMON_FLAGS = {"--workspace", "--uri"}
INTRODUCTION = """# Commands

<!-- Written by scripts/cli_reference.py. -->

Rows go to stdout, and progress and messages to stderr. A work or an artist can be named by id, by
file or by a loose part of its name; an ambiguous name lists the candidates. These options are left
out below:

| Option | Meaning |
|---|---|
| `--format table\\|csv\\|json` | How to print rows. CSV and JSON have every column. |
| `--workspace`, `-w` | The directory: else `VASARI_WORKSPACE`, else `./vasari-workspace`. |
| `--uri` | [Another Neo4j server](database.md): else `VASARI_NEO4J_URI`. |
"""


def render_reference() -> str:
    return "\n".join([INTRODUCTION, *_render_sections(get_command(app), "vasari")])


def _render_sections(command: Any, name: str) -> Iterator[str]:
    if hasattr(command, "commands"):
        for subcommand_name, subcommand in command.commands.items():
            yield from _render_sections(subcommand, f"{name} {subcommand_name}")
        return
    text, _, example = inspect.cleandoc(command.help).partition("Example:")
    yield f"## {name}\n\n{text.strip()}\n"
    if example:
        yield f"```text\n{inspect.cleandoc(example)}\n```\n"
    if rows := [
        _render_parameter(parameter) for parameter in command.params if not _is_common(parameter)
    ]:
        yield "\n".join(["| Parameter | Meaning |", "|---|---|", *rows, ""])


def _is_common(parameter: Any) -> bool:
    is_row_format = parameter.type_descriptor.annotation is OutputFormat
    return is_row_format or not COMMON_FLAGS.isdisjoint(parameter.opts)


def _render_parameter(parameter: Any) -> str:
    is_option = parameter.param_type_name == "option"
    names = parameter.opts if is_option else [parameter.metavar or parameter.name.upper()]
    notes = [parameter.help or ""]
    annotation = parameter.type_descriptor.annotation
    if (
        choices := get_args(annotation)
        if get_origin(annotation) is Literal
        else isinstance(annotation, EnumType) and annotation
    ):
        notes.append(f"One of {', '.join(map(str, choices))}.")
    displayed_default = (
        parameter.show_default if isinstance(parameter.show_default, str) else parameter.default
    )
    if displayed_default is not None and displayed_default is not False and displayed_default != "":
        notes.append(f"Default: {displayed_default}.")
    cells = ", ".join(f"`{name}`" for name in names), " ".join(notes).strip()
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


if __name__ == "__main__":
    PAGE_PATH.write_text(render_reference(), encoding="utf-8")
