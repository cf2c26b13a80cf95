"""The commands of `vasari`, which are imported on demand, and their panels in `--help`."""

from collections.abc import MutableMapping
from functools import cache
from importlib import import_module
from typing import Any, cast

from typer.core import TyperCommand, TyperGroup
from typer.main import get_group

from vasari.lazy_mapping import LazyMapping

COMMAND_NAMES_BY_PANEL = {
    "Get started": ("demo", "run", "explore"),
    "Build a collection": ("fetch", "check", "ingest", "analyze", "status", "duplicates", "remove"),
    "Find and rank works": ("rank", "why", "show", "similar", "search", "identify", "select"),
    "Trace influence": ("influences", "path", "explain"),
    "Record your decisions": ("decide", "decisions"),
    "Link museum records": ("link", "holdings", "unlink"),
    "Publish results": ("study", "report", "cite", "export"),
    "Work with the data": ("query", "features", "layer", "learn", "db"),
}
"""Each command is defined by the `app` of the module of its name in `vasari.cli`."""

_PANEL_BY_COMMAND_NAME = {
    name: panel for panel, names in COMMAND_NAMES_BY_PANEL.items() for name in names
}


class LazyCommandGroup(TyperGroup):
    """The root group. A command's module is imported when that command is first looked up."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        commands = LazyMapping(_PANEL_BY_COMMAND_NAME, cache(_load_command))
        self.commands = cast(MutableMapping[str, Any], commands)


def _load_command(name: str) -> TyperCommand | TyperGroup:
    """Build the command `name`, or the group of that name if its module has subcommands."""
    group = get_group(import_module(f"vasari.cli.{name}").app)
    command = group.commands.get(name, group)
    assert isinstance(command, TyperCommand | TyperGroup)
    command.name, command.rich_help_panel = name, _PANEL_BY_COMMAND_NAME[name]
    return command
