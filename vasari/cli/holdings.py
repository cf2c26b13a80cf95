"""`vasari holdings`: list what the linked museums hold by given artists."""

from typing import Annotated

import typer

import vasari
from vasari.cli.options import (
    FormatOption,
    OutputFormat,
    SelectionOption,
    UriOption,
    WhereOption,
    WorkspaceOption,
)
from vasari.cli.output import print_message, print_rows

app = typer.Typer()

_TABLE_COLUMNS = ("institution", "artist", "qualifier", "title", "date", "medium", "url")
_COUNT_COLUMNS = ("institution", "artist", "works", "associated", "source")
_MAX_TABLE_ROWS = 200
_PATH_PANEL = "The artists on a path of influence"


@app.command("holdings")
def list_holdings(
    artists: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ARTIST]...", help="Words of a name.", show_default="all artists"),
    ] = None,
    path: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="FROM TO", help="Its two ends.", rich_help_panel=_PATH_PANEL),
    ] = None,
    k: Annotated[
        int, typer.Option("--k", "-k", min=1, help="Paths to follow.", rich_help_panel=_PATH_PANEL)
    ] = 1,
    documented: Annotated[
        bool,
        typer.Option(
            "--documented", help="Follow documented links only.", rich_help_panel=_PATH_PANEL
        ),
    ] = False,
    subject: Annotated[
        str | None, typer.Option(help="Only works that the museum tags with this term.")
    ] = None,
    associated: Annotated[
        bool, typer.Option("--associated", help='Also list "after", "follower of" and the like.')
    ] = False,
    counts: Annotated[
        bool, typer.Option("--counts", help="Count the works by institution and artist.")
    ] = False,
    selection: SelectionOption = None,
    where: WhereOption = None,
    output_format: FormatOption = OutputFormat.TABLE,
    workspace_directory: WorkspaceOption = None,
    uri: UriOption = None,
) -> None:
    """List the works that the linked museums hold by these artists, by institution.

    --selection and --where keep only the artists of those works of yours.

    Example: vasari holdings --path "Paul Cezanne" "Mark Rothko" --counts
    """
    with vasari.open(workspace_directory, uri=uri) as workspace:
        rows = workspace.holdings(
            *artists or (),
            path=path,
            k=k,
            documented=documented,
            subject=subject,
            associated=associated,
            counts=counts,
            selection=selection,
            where=where,
        )
    if counts or output_format is not OutputFormat.TABLE:
        print_rows(rows, output_format, _COUNT_COLUMNS)
        return
    print_rows(rows.head(_MAX_TABLE_ROWS), output_format, _TABLE_COLUMNS)
    if len(rows) > _MAX_TABLE_ROWS:
        print_message(
            f"These are the first {_MAX_TABLE_ROWS} of {len(rows):,} rows. Add --counts for "
            "totals, or --format csv for all of them."
        )
    elif not rows.empty:
        totals = rows["institution"].fillna("No institution recorded").value_counts(sort=False)
        print_message("; ".join(f"{name}: {total}" for name, total in totals.items()) + ".")
