"""The `vasari` command, and the one place where a failure becomes a message."""

import errno
import io
import logging
import os
import sys
from typing import Annotated

import typer
from typer.main import get_command

from vasari import __version__
from vasari.cli.command_group import LazyCommandGroup
from vasari.cli.messages import register_commands, translate_message
from vasari.cli.options import UriOption, WorkspaceOption
from vasari.cli.output import print_message
from vasari.cli.process_settings import configure_process
from vasari.errors import VasariError
from vasari.provenance import announce_command_line

app = typer.Typer(
    name="vasari",
    cls=LazyCommandGroup,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    add_completion=False,
)


def _print_version(is_requested: bool) -> None:
    if is_requested:
        print(f"vasari {__version__}")
        raise typer.Exit


@app.callback()
def set_global_options(
    workspace: WorkspaceOption = None,
    uri: UriOption = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Originality and influence in a collection of dated artworks.

    Start with `vasari demo`, or with `vasari run FOLDER` on your own images.
    `vasari COMMAND --help` has an example of each command.
    """
    for variable, value in (("VASARI_WORKSPACE", workspace), ("VASARI_NEO4J_URI", uri)):
        if value:  # given before the command's name, these mean the same as after it
            os.environ[variable] = str(value)


class _MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print_message(translate_message(record.getMessage()))


def main() -> None:
    """Run the command in `sys.argv` as the only task of this process."""
    with configure_process():
        run_command_line()


def run_command_line() -> None:
    """Run the command in `sys.argv`, print any error as a message, and raise `SystemExit`."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows would use its code page for a pipe.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    logger = logging.getLogger("vasari")
    logger.setLevel(logging.INFO)
    logger.addHandler(_MessageHandler())
    command = get_command(app)
    register_commands(command, sys.argv[1:])
    try:
        with announce_command_line(sys.argv[1:]):
            command()
    except VasariError as error:
        print_message(f"Error: {translate_message(str(error))}")
        sys.exit(1)
    except OSError as error:
        print_message(
            f"Error: {error.strerror or error}{f': {error.filename}' if error.filename else ''}"
        )
        if error.errno == errno.ENOSPC:
            print_message("The stored data is intact: free some space, and run the command again.")
        sys.exit(1)
    except SystemExit as exit_request:
        if exit_request.code == 130:
            print_message(
                "Interrupted. The stored data is intact: run the command again to continue."
            )
        raise
