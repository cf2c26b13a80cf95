import re
import shlex
from importlib import import_module
from pkgutil import iter_modules

from typer.main import get_command

from vasari import cli
from vasari.cli.app import app
from vasari.cli.command_group import COMMAND_NAMES_BY_PANEL


def iterate_leaf_commands(command, names=("vasari",)):
    if not hasattr(command, "commands"):
        yield list(names), command
        return
    for name, subcommand in command.commands.items():
        yield from iterate_leaf_commands(subcommand, (*names, name))


def test_help_lists_every_command_once_under_its_task(run_cli):
    names = [name for names in COMMAND_NAMES_BY_PANEL.values() for name in names]
    modules = [import_module(f"vasari.cli.{each.name}") for each in iter_modules(cli.__path__)]
    command_modules = [each for each in modules if getattr(each, "app", app) is not app]
    assert sorted(names) == sorted(each.__name__.rpartition(".")[2] for each in command_modules)
    exit_code, output, _ = run_cli("--help")
    assert exit_code == 0
    output = re.sub(r"\x1b\[[\d;]*m", "", output)  # Typer forces colour in some CI systems
    for panel, names in COMMAND_NAMES_BY_PANEL.items():
        _, _, output = output.partition(f" {panel} ")
        for name in names:
            _, match, output = output.partition(f"│ {name} ")
            assert match, (panel, name)


def test_every_command_has_an_example_with_its_own_flags():
    for names, command in iterate_leaf_commands(get_command(app)):
        examples = command.help.split("Example:")[1:]
        assert examples, names
        flags = {flag for p in command.params for flag in (*p.opts, *p.secondary_opts)}
        for words in map(shlex.split, examples):
            assert words[: len(names)] == names
            assert {word for word in words if word.startswith("-")} <= flags, names
