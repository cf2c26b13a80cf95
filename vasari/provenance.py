"""The command and the analysis that an output file comes from, without directories or passwords.

The command line and the Python API each announce the running call, and a writer asks for it with
`get_provenance`. A result that is saved later keeps the provenance of the call that computed it.
"""

import os
import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from numbers import Number
from pathlib import PurePath, PureWindowsPath

from vasari._version import __version__

_MAX_COMMAND_LENGTH = 2000
_LOCATION_FLAGS = ("--workspace", "-w", "--uri")
_URL_PATTERN = re.compile(r"(\w+://)(?:.*@)?([^?#]*).*", re.DOTALL)
_PATH_START_PATTERN = re.compile(r"[/\\~]|\.{1,2}[/\\]|[A-Za-z]:[/\\]")
_FLAG_PATTERN = re.compile(r"--[\w-]+=|-[A-Za-z]")


@dataclass(frozen=True)
class Provenance:
    """The `command` that made a file, and the id of the analysis that was current, if any."""

    command: str
    analysis_id: str | None = None

    @property
    def software(self) -> str:
        """The name and the version of this program."""
        return f"Vasari {__version__}"

    def format_text(self) -> str:
        """Format the provenance as one line."""
        analysis = f", analysis {self.analysis_id}" if self.analysis_id else ""
        return f"{self.software}{analysis}: {self.command}"

    def to_properties(self) -> dict[str, str]:
        """Return the keys and values for a file format that stores any."""
        properties = {"vasari:command": self.command, "vasari:software": self.software}
        return properties | ({"vasari:analysis": self.analysis_id} if self.analysis_id else {})


_command_line = ContextVar[Sequence[str] | None]("command_line", default=None)
_api_call = ContextVar[Callable[[], Provenance] | None]("api_call", default=None)


@contextmanager
def announce_command_line(arguments: Sequence[str]) -> Iterator[None]:
    """Make the command with `arguments` the provenance of the files written in the block."""
    with _command_line.set(arguments):
        yield


@contextmanager
def announce_call(build_provenance: Callable[[], Provenance]) -> Iterator[None]:
    """Make `build_provenance` describe the files written in the block, unless a caller does."""
    with _api_call.set(_api_call.get() or build_provenance):
        yield


def get_provenance() -> Provenance | None:
    """Return the provenance of the running call, or None outside the command line and the API."""
    build_provenance, arguments = _api_call.get(), _command_line.get()
    provenance = build_provenance() if build_provenance else None
    if arguments is None:
        return provenance
    return Provenance(
        format_command_line(arguments), provenance.analysis_id if provenance else None
    )


def format_command_line(arguments: Sequence[str]) -> str:
    """Format `arguments` without the workspace, the server's address and any directory.

    >>> format_command_line(["why", "The Mill", "-w", "/data/ws", "--out=/data/why.png"])
    "vasari why 'The Mill' --out=why.png"
    """
    words, remaining = ["vasari"], iter(arguments)
    for argument in remaining:
        flag = match[0] if (match := _FLAG_PATTERN.match(argument)) else ""
        if argument in _LOCATION_FLAGS:
            next(remaining, None)
        elif flag.removesuffix("=") not in _LOCATION_FLAGS:
            words.append(flag + _redact_text(argument.removeprefix(flag)))
    return _clean_command(shlex.join(words))


def format_call(name: str, arguments: Sequence[object], keywords: Mapping[str, object]) -> str:
    """Format a Python call without any directory, and with ``...`` for a table or an array.

    >>> format_call("workspace.path", ["Monet", "Rothko"], {"out": PurePath("/data/path.svg")})
    "workspace.path('Monet', 'Rothko', out='path.svg')"
    """
    texts = [*map(_format_value, arguments)]
    texts += [f"{key}={_format_value(value)}" for key, value in keywords.items()]
    return _clean_command(f"{name}({', '.join(texts)})")


def _format_value(value: object) -> str:
    match value:
        case PurePath():
            return repr(value.name)
        case str():
            return repr(_redact_text(str(value)))
        case None | Number():
            return str(value)
        case list():
            return f"[{', '.join(map(_format_value, value))}]"
        case tuple():
            return f"({', '.join(map(_format_value, value))}{',' if len(value) == 1 else ''})"
        case Mapping():
            items = (f"{_format_value(key)}: {_format_value(item)}" for key, item in value.items())
            return f"{{{', '.join(items)}}}"
    return "..."


def _redact_text(text: str) -> str:
    """Reduce a path to its last component, and a URL to its scheme, host and path."""
    if match := _URL_PATTERN.fullmatch(text):
        return match[1] + match[2]
    key, separator, value = text.partition("=")
    if key.isidentifier() and _PATH_START_PATTERN.match(value):  # As in `--where scan=/data/1.tif`.
        return key + separator + _redact_text(value)
    # Text such as "oil/canvas" is no path, since there is no such directory.
    if _PATH_START_PATTERN.match(text) or os.path.isdir(os.path.dirname(text)):  # noqa: PTH112, PTH120
        return PureWindowsPath(text).name  # It splits at either separator.
    return text


def _clean_command(command: str) -> str:
    """Limit the length of `command`, and replace the characters that a file format may refuse."""
    ending = "..." if len(command) > _MAX_COMMAND_LENGTH else ""
    characters = command[:_MAX_COMMAND_LENGTH]
    return "".join(each if each.isprintable() else " " for each in characters) + ending
