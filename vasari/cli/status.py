"""`vasari status`: summarise what a workspace holds."""

import typer

import vasari
from vasari.cli.messages import translate_message
from vasari.cli.options import FormatOption, OutputFormat, UriOption, WorkspaceOption
from vasari.cli.output import print_rows

app = typer.Typer()


@app.command("status")
def show_status(
    output_format: FormatOption = OutputFormat.TABLE,
    workspace_directory: WorkspaceOption = None,
    uri: UriOption = None,
) -> None:
    """Count what is stored, show whether the analysis is current, and list skipped files.

    Example: vasari status
    """
    with vasari.open(workspace_directory, uri=uri) as workspace:
        rows = workspace.status()
    rows["detail"] = rows["detail"].map(translate_message, na_action="ignore")
    print_rows(rows, output_format)
