"""`vasari remove`: remove works from a workspace, bring them back, or purge them."""

from typing import Annotated

import typer

import vasari
from vasari.cli.options import (
    FormatOption,
    OutputFormat,
    UriOption,
    WorkspaceOption,
)
from vasari.cli.output import print_message, print_rows

app = typer.Typer()


@app.command("remove")
def remove_works(
    works: Annotated[
        list[str] | None, typer.Argument(help="Exact ids, files or full titles.")
    ] = None,
    artist: Annotated[
        list[str] | None, typer.Option(help="Works by the artist with this id or full name.")
    ] = None,
    collection: Annotated[
        list[str] | None, typer.Option(help="Works in the collection with this full name.")
    ] = None,
    missing: Annotated[
        bool, typer.Option("--missing", help="Works whose image files no longer exist.")
    ] = False,
    undo: Annotated[
        bool, typer.Option("--undo", help="Bring back the last removal, or the works named.")
    ] = False,
    purge: Annotated[
        bool,
        typer.Option("--purge", help="Permanently delete all removed works, or the works named."),
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list them.")] = False,
    output_format: FormatOption = OutputFormat.TABLE,
    workspace_directory: WorkspaceOption = None,
    uri: UriOption = None,
) -> None:
    """Remove works from the workspace, reversibly. Image files are never touched.

    Example: vasari remove --artist "Juan Gris" --dry-run
    """
    with vasari.open(workspace_directory, uri=uri) as workspace:
        removed_works = workspace.remove(
            works or (),
            artist=artist,
            collection=collection,
            missing=missing,
            undo=undo,
            purge=purge,
            dry_run=dry_run,
        )
    print_rows(removed_works, output_format)
    if removed_works.empty:
        print_message("No work matches, so nothing was changed.")
