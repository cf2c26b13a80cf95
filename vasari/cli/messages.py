"""Translation of library messages from Python spelling to command-line spelling.

The library writes parameters and calls in backticks, as a Python user would type them. The command
line shows the flag or the command that does the same.
"""

import ast
import re
import shlex
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Any

_CODE_SPAN = re.compile(r"`([^`\n]{1,1000})`")
_SERVER_MESSAGE_PREFIX = "Neo4j says:"

_root_command: Any = None
_active_command: Any = None


def register_commands(root_command: Any, arguments: list[str]) -> None:
    """Set the command tree, and find in `arguments` the command whose flags take precedence."""
    global _root_command, _active_command
    _root_command = _active_command = root_command
    value_flags = {flag for each in root_command.params if not each.is_flag for flag in each.opts}
    for previous, argument in pairwise(["", *arguments]):
        if previous not in value_flags:  # A workspace may be named like a command.
            subcommands = getattr(_active_command, "commands", {})
            _active_command = subcommands.get(argument, _active_command)


def translate_message(message: str) -> str:
    """Replace each parameter or call in backticks with its flag or command.

    Text in backticks that names no parameter and no command stays unchanged, and so does text
    quoted from Neo4j, which writes a query's variables in backticks.
    """
    if _root_command is None:
        return message
    text, prefix, quotation = message.partition(_SERVER_MESSAGE_PREFIX)
    text = _CODE_SPAN.sub(lambda match: _translate_code(match[1]) or match[0], text)
    return text + prefix + quotation


def _translate_code(code: str) -> str | None:
    try:
        statements = ast.parse(code).body
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return None
    commands = chain([_active_command], _iter_commands(_root_command))  # Imported on demand.
    match statements:
        case [ast.Expr(ast.Call() as call)]:
            return _translate_call(call)
        case [ast.Expr(ast.Name(name))]:
            return _translate_parameter(commands, name, None)
        case [ast.Assign([ast.Name(name)], value)]:
            return _translate_parameter(commands, name, value)
    return None


def _translate_call(call: ast.Call) -> str | None:
    names = ast.unparse(call.func).removeprefix("vasari.").removeprefix("workspace.").split(".")
    command = _root_command
    for name in names:
        command = getattr(command, "commands", {}).get(name)
    if command is None:
        return None
    words = [_format_value(argument) for argument in call.args]
    for keyword in call.keywords:
        option = _translate_parameter([command], keyword.arg or "", keyword.value)
        if option is None:
            return None
        words.append(option)
    return f"`{' '.join(['vasari', *names, *words])}`"


def _translate_parameter(commands: Iterable[Any], name: str, value: ast.expr | None) -> str | None:
    """Return the spelling of parameter `name` in the first of `commands` that has it."""
    flag = f"--{name.replace('_', '-')}"
    parameters = (parameter for command in commands for parameter in command.params)
    parameter = next((each for each in parameters if each.name == name or flag in each.opts), None)
    if parameter is None:
        return None
    if parameter.param_type_name == "argument":
        return name.upper() if value is None else _format_value(value)
    if parameter.name == name:
        flag = parameter.opts[0]
    match value:
        case None | ast.Constant(True):
            return flag
        case ast.Constant(False):
            return parameter.secondary_opts[0] if parameter.secondary_opts else f"no {flag}"
        case ast.Dict(keys, values):
            pairs = (
                f"{_get_text(key)}={_get_text(item)}"
                for key, item in zip(keys, values, strict=True)
                if key
            )
            return " ".join(f"{flag} {shlex.quote(pair)}" for pair in pairs)
        case ast.List(items):
            return " ".join(f"{flag} {_format_value(item)}" for item in items)
    return f"{flag} {_format_value(value)}"


def _iter_commands(command: Any) -> Iterator[Any]:
    yield command
    for subcommand in getattr(command, "commands", {}).values():
        yield from _iter_commands(subcommand)


def _format_value(value: ast.expr) -> str:
    return shlex.quote(_get_text(value))


def _get_text(value: ast.expr) -> str:
    return str(value.value) if isinstance(value, ast.Constant) else ast.unparse(value)
