"""Every command that lists, studies, reports or exports works takes --selection and --where."""

import inspect

import pytest
from typer.main import get_command

from scripts.api_reference import iter_public_callables
from vasari.cli.app import app
from vasari.errors import VasariError

FILTER_NAMES = {"selection", "where"}
# A new command either takes the filters, or is added here. A group's name covers its commands.
UNFILTERED_NAMES = {
    # These read files, or change or describe the whole workspace.
    *("run", "demo", "ingest", "analyze", "status", "check", "features", "fetch", "unlink"),
    *("layer", "db", "learn influence", "link_records", "link_nodes", "link_online"),
    *("link_sources", "selections", "open", "exists", "close"),
    # These are about the one or two works or artists that they are given.
    *("show", "why", "transforms", "explain", "plot_path", "identify"),
    # These record or describe the user's decisions and the analysis.
    *("decide", "decisions", "cite"),
    # This takes only exact names, because it changes data.
    "remove",
    # These have their own way to choose works.
    *("query", "cookbook", "explore", "py2neo"),
}
REQUIRED_ARGUMENTS = {
    "select": ["new"],
    "similar": ["shards 1926"],
    "search": ["red"],
    "path": ["grids", "veils"],
    "export": ["works.csv"],
    "link": ["--show", "links"],
    "study context": ["grids"],
    "study predict": ["style"],
    "study compare": ["grids", "veils"],
    "study timemachine": ["--to", "1900"],
}


def iter_commands(command, words=()):
    if not hasattr(command, "commands"):
        yield " ".join(words), command
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from iter_commands(subcommand, (*words, name))


def is_filtered(name):
    return UNFILTERED_NAMES.isdisjoint({name, name.split()[0]})


COMMANDS = {name: each for name, each in iter_commands(get_command(app)) if is_filtered(name)}


def test_commands_have_filter_options():
    parameters = {name: {each.name for each in COMMANDS[name].params} for name in COMMANDS}
    assert [name for name in COMMANDS if not parameters[name] >= FILTER_NAMES] == []


def test_python_methods_have_filter_parameters():
    methods = {" ".join(name.split(".")[1:]): each for name, each in iter_public_callables()}
    del methods["link"]  # The tables of its command are separate methods.
    parameters = {name: set(inspect.signature(methods[name]).parameters) for name in methods}
    assert [x for x in methods if is_filtered(x) and not parameters[x] >= FILTER_NAMES] == []


# `learn` checks for its extra first, and tests/commands/test_learn.py covers it.
@pytest.mark.parametrize("name", [name for name in COMMANDS if not name.startswith("learn")])
def test_commands_pass_filters_to_library(demo_workspace, run_cli, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    arguments = [*name.split(), *REQUIRED_ARGUMENTS.get(name, ()), "-w", demo_workspace.folder]
    assert "no selection 'absent'" in run_cli(*arguments, "--selection", "absent")[2]
    assert "a column 'absent'" in run_cli(*arguments, "--where", "absent=1")[2]
    assert list(tmp_path.iterdir()) == []


def test_filters_accept_column_of_ids(demo_workspace):
    artist_ids = demo_workspace.rank("artists", top=2)["id"]
    expected = demo_workspace.rank(artist=artist_ids.tolist())
    assert demo_workspace.rank(artist=artist_ids).equals(expected)
    with pytest.raises(VasariError, match="leave out `artist`"):
        demo_workspace.rank("layers", artist=artist_ids)


@pytest.mark.parametrize("name", ["rank", "similar", "search", "influences"])
def test_listings_reject_negative_top(demo_workspace, name):
    with pytest.raises(VasariError, match="`top` must be at least 0, got -1"):
        getattr(demo_workspace, name)(*REQUIRED_ARGUMENTS.get(name, ()), top=-1)
