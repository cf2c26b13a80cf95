import ast
import re
from pathlib import Path

import pytest
from typer.main import get_command

import vasari
from vasari.cli.app import app
from vasari.cli.messages import register_commands, translate_message


@pytest.mark.parametrize(
    ("command", "message", "expected"),
    [
        ("rank", "`beta` needs `by='creativity'`.", "--beta needs --by creativity."),
        ("analyze", "`temporal_prior` is 0", "--temporal-prior is 0"),
        ("export", "add `overwrite=True`", "add --overwrite"),
        ("why", "`work` is empty", "WORK is empty"),
        ("-w search show", "`work` is empty", "WORK is empty"),
        ("status", "give `out`", "give --out"),
        ("rank", "Run `analyze()`.", "Run `vasari analyze`."),
        ("ingest", "`remove(missing=True)`", "`vasari remove --missing`"),
        ("ingest", "`columns={'artist': 'By whom'}`", "--column 'artist=By whom'"),
        ("rank", "`layer.add('x', vectors=FILE)`", "`vasari layer add x --vectors FILE`"),
        ("query", "Neo4j says: Variable `artist`", "Neo4j says: Variable `artist`"),
        ("query", "near `MATCH (n` or `unknown_name`", "near `MATCH (n` or `unknown_name`"),
    ],
)
def test_translate_message_uses_command_line_spelling(command, message, expected):
    register_commands(get_command(app), command.split())
    assert translate_message(message) == expected


def test_library_error_names_parameter_and_cli_shows_flag(demo_workspace, run_cli):
    with pytest.raises(vasari.VasariError, match=r"`beta`.*1\.5"):
        demo_workspace.rank(beta=1.5)
    code, _, messages = run_cli("rank", "--beta", 1.5, "-w", demo_workspace.folder)
    assert code == 1
    assert re.search(r"--beta .*1\.5", messages)


def iter_library_strings():
    """Yield each string literal below the CLI, other than docstrings, with fields as VALUE."""
    package = Path(vasari.__file__).parent
    for path in set(package.rglob("*.py")) - set(package.glob("cli/**/*.py")):
        nodes = [ast.parse(path.read_bytes())]
        while nodes:
            match node := nodes.pop():
                case ast.Expr(ast.Constant()):
                    pass
                case ast.JoinedStr(parts):
                    texts = (p.value if isinstance(p, ast.Constant) else "VALUE" for p in parts)
                    yield "".join(texts)
                case ast.Constant(str(text)):
                    yield text
                case _:
                    nodes.extend(ast.iter_child_nodes(node))


def test_library_messages_name_no_flags_or_shell_commands():
    pattern = re.compile(r"\w,? --[a-z]{2}|`vasari [a-z]")
    matches = [text for text in iter_library_strings() if pattern.search(text)]
    # The cookbook's `example` column is a shell command, and a browser shows the other message.
    shell_texts = ("vasari query --named", "This explorer is read-only")
    assert [text for text in matches if not text.startswith(shell_texts)] == []


def test_calls_in_library_messages_all_have_commands():
    register_commands(get_command(app), [])
    calls = {
        call
        for text in iter_library_strings()
        for call in re.findall(r"`[a-z_.]+\([^`]*\)`", re.sub("%[sdr]", "VALUE", text))
    }
    assert calls
    assert [call for call in calls if translate_message(call) == call] == []
