"""`vasari db`: the workspace's own Neo4j server."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import vasari
from vasari.cli.options import FormatOption, OutputFormat, UriOption, WorkspaceOption
from vasari.cli.output import print_message, print_rows

if TYPE_CHECKING:
    import pandas as pd

app = typer.Typer(
    help="Manage the workspace's Neo4j server. It also starts and stops by itself.",
    no_args_is_help=True,
)

PasswordOption = Annotated[
    bool, typer.Option("--show-password", help="Print the password, to connect another program.")
]


@app.command("start")
def start_server(
    show_password: PasswordOption = False,
    output_format: FormatOption = OutputFormat.TABLE,
    workspace_directory: WorkspaceOption = None,
    uri: UriOption = None,
) -> None:
    """Start the server, downloading it the first time, and say how to connect.

    Example: vasari db start --show-password
    """
    with vasari.open(workspace_directory, uri=uri) as workspace:
        workspace.db.start()
        _print_status_row(workspace.db.status(show_password), output_format)


@app.command("stop")
def stop_server(
    force: Annotated[
        bool, typer.Option("--force", help="Even while another command or notebook uses it.")
    ] = False,
    workspace_directory: WorkspaceOption = None,
    uri: UriOption = None,
) -> None:
    """Stop the server now, rather than when it has been idle for a while.

    Example: vasari db stop
    """
    with vasari.open(workspace_directory, uri=uri) as workspace:
        print_message(
            "Neo4j has stopped." if workspace.db.stop(force=force) else "Neo4j was not running."
        )


@app.command("status")
def print_status(
    show_password: PasswordOption = False,
    output_format: FormatOption = OutputFormat.TABLE,
    workspace_directory: WorkspaceOption = None,
    uri: UriOption = None,
) -> None:
    """Say whether the server runs, how to connect, and how much memory and disk it uses.

    Example: vasari db status --format json
    """
    with vasari.open(workspace_directory, uri=uri) as workspace:
        _print_status_row(workspace.db.status(show_password), output_format)


@app.command("backup")
def create_backup(
    file: Annotated[Path, typer.Argument(help="The ZIP file to write.")],
    overwrite: Annotated[
        bool,
        typer.Option("--overwrite", help="Replace the file if it exists."),
    ] = False,
    workspace_directory: WorkspaceOption = None,
    uri: UriOption = None,
) -> None:
    """Save the whole graph, your own additions included, and the thumbnails in one file.

    A backup is a private copy. To share the collection, use `vasari export`.

    Example: vasari db backup paintings.zip
    """
    with vasari.open(workspace_directory, uri=uri) as workspace:
        workspace.db.backup(file, overwrite)
    print_message(f"Saved the workspace in {file}.")


@app.command("restore")
def restore_backup(
    file: Annotated[Path, typer.Argument(help="A file that `vasari db backup` wrote.")],
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace the workspace if it exists.")
    ] = False,
    workspace_directory: WorkspaceOption = None,
    uri: UriOption = None,
) -> None:
    """Make a workspace from a backup.

    Example: vasari db restore paintings.zip --workspace restored
    """
    with vasari.open(workspace_directory, uri=uri) as workspace:
        workspace.db.restore(file, overwrite)
    print_message(f"Restored the workspace from {file}.")


def _print_status_row(row: pd.DataFrame, output_format: OutputFormat) -> None:
    """Print `row`. A table is transposed, so that no address or password is wrapped."""
    if output_format is OutputFormat.TABLE:
        row = row.melt(var_name="server", value_name=" ")
    print_rows(row, output_format)
