"""`vasari path`: find paths of influence between artists, works or styles, and draw them."""

from pathlib import Path
from typing import Annotated

import typer

import vasari
from vasari.cli.formatting import print_links
from vasari.cli.options import (
    FormatOption,
    OutputFormat,
    OverwriteOption,
    SelectionOption,
    UriOption,
    WhereOption,
    WorkspaceOption,
)
from vasari.cli.output import print_message

app = typer.Typer()

_END_HELP = "An artist, a work or a style: an id, a file, or words of the name."


@app.command("path")
def find_paths(
    source: Annotated[str, typer.Argument(metavar="FROM", help=_END_HELP)],
    target: Annotated[str, typer.Argument(metavar="TO", help=_END_HELP)],
    k: Annotated[int, typer.Option("--top", "--k", "-k", min=1, help="Paths to list.")] = 3,
    layers: Annotated[
        list[str] | None, typer.Option("--layer", help="Stay within this layer. May be repeated.")
    ] = None,
    documented: Annotated[
        bool, typer.Option("--documented", help="Follow documented links only.")
    ] = False,
    via: Annotated[
        list[str] | None,
        typer.Option(metavar="ARTIST", help="Pass through this artist. May be repeated, in order."),
    ] = None,
    avoid: Annotated[
        list[str] | None,
        typer.Option(metavar="ARTIST", help="Leave out this artist. May be repeated."),
    ] = None,
    years: Annotated[
        str | None, typer.Option(help="At a style's end, only its works of these years: 1900-1955.")
    ] = None,
    selection: SelectionOption = None,
    where: WhereOption = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="Draw the paths with their pictures: .pdf, .svg or .png."),
    ] = None,
    overwrite: OverwriteOption = False,
    output_format: FormatOption = OutputFormat.TABLE,
    workspace_directory: WorkspaceOption = None,
    uri: UriOption = None,
) -> None:
    """Find the strongest paths of influence that never go back in time.

    With --selection or --where, a path passes only through those works, or their artists.

    Example: vasari path "Paul Cezanne" "Mark Rothko" --via matisse --out lineage.pdf
    """
    with vasari.open(workspace_directory, uri=uri) as workspace:
        rows = workspace.path(
            source,
            target,
            k=k,
            layers=layers,
            documented=documented,
            via=via,
            avoid=avoid,
            years=years,
            selection=selection,
            where=where,
            out=out,
            overwrite=overwrite,
        )
    print_links(rows, output_format, hidden_prefixes=("step", "score"))
    if out and not rows.empty:
        print_message(f"Drew the paths in {out}.")
