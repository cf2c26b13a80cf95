"""`vasari why`: break a work's score down by layer."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import vasari
from vasari.cli.formatting import print_score_meaning
from vasari.cli.options import (
    FormatOption,
    OutputFormat,
    OverwriteOption,
    UriOption,
    WorkArgument,
    WorkspaceOption,
    format_choices,
)
from vasari.cli.output import print_message, print_rows
from vasari.registry.scores import (
    RELATED_WORK_HEADINGS,
    list_related_groups,
    list_scores_accepting_layer,
)

if TYPE_CHECKING:
    import pandas as pd

app = typer.Typer()


@app.command("why")
def explain_score(
    work: WorkArgument,
    by: Annotated[
        str, typer.Option(help=f"{format_choices(list_scores_accepting_layer())}.")
    ] = "originality",
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="Draw the work and those works: .png, .svg or .pdf."),
    ] = None,
    overwrite: OverwriteOption = False,
    output_format: FormatOption = OutputFormat.TABLE,
    workspace_directory: WorkspaceOption = None,
    uri: UriOption = None,
) -> None:
    """Show in which layers a work stands out, and the works that its scores rest on.

    Example: vasari why "mondrian grille 1918" --out why.png
    """
    with vasari.open(workspace_directory, uri=uri) as workspace:
        rows = workspace.why(work, by=by, out=out, overwrite=overwrite)
    score_name = by.lower()
    link_columns = ("departs_from", "echoes", "echoed_by", "nearest_earlier")
    is_precocity = score_name == "precocity"
    print_rows(rows, output_format, ("layer", score_name, *(() if is_precocity else link_columns)))
    if output_format is OutputFormat.TABLE:
        _print_related_works(rows.iloc[0], score_name)
        print_score_meaning(score_name)
        print_message("`vasari explain EARLIER WORK` sets two works side by side.")
    if out:
        print_message(f"Drew the works in {out}.")


def _print_related_works(combined: pd.Series, score: str) -> None:
    """Print a table for each group of works that `score` rests on in the `combined` layer."""
    import pandas as pd

    for group in list_related_groups(score):
        works = {
            "id": combined[f"{group}_ids"],
            RELATED_WORK_HEADINGS[group]: combined[f"{group}_works"],
        }
        if works["id"]:
            print()
            print_rows(pd.DataFrame(works), OutputFormat.TABLE)
