"""`vasari unlink`: remove one source's links."""

from typing import Annotated

import typer

import vasari
from vasari.cli.options import FormatOption, OutputFormat, UriOption, WorkspaceOption
from vasari.cli.output import print_message, print_rows

app = typer.Typer()


@app.command("unlink")
def unlink_source(
    source: Annotated[str, typer.Argument(help="A source, as `vasari link` lists it.")],
    output_format: FormatOption = OutputFormat.TABLE,
    workspace_directory: WorkspaceOption = None,
    uri: UriOption = None,
) -> None:
    """Remove a source's links and everything that they added.

    Example: vasari unlink met
    """
    with vasari.open(workspace_directory, uri=uri) as workspace:
        print_rows(workspace.unlink(source).sources, output_format)
    print_message(f"Unlinked {source}.")
