"""`vasari show`: print one work and its regions, or one artist and their works."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import vasari
from vasari.cli.options import (
    ENDPOINT_HELP,
    FormatOption,
    OutputFormat,
    OverwriteOption,
    UriOption,
    WorkspaceOption,
)
from vasari.cli.output import print_message, print_rows
from vasari.errors import VasariError
from vasari.registry.scores import HEADLINE_SCORES

if TYPE_CHECKING:
    import pandas as pd

app = typer.Typer()

_MAX_TABLE_WORKS = 20
_REGION_TABLE_COLUMNS = (
    *("region", "area", "colour", "colour_group"),
    *("centre_x", "centre_y", "aspect_ratio", "shape_class"),
)


@app.command("show")
def show_work(
    work: Annotated[str, typer.Argument(metavar="WORK|ARTIST", help=ENDPOINT_HELP)],
    transforms: Annotated[
        bool, typer.Option("--transforms", help="Draw what each compression transform does to it.")
    ] = False,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", help="The figure's file.", show_default="ID-transforms.png"),
    ] = None,
    overwrite: OverwriteOption = False,
    output_format: FormatOption = OutputFormat.TABLE,
    workspace_directory: WorkspaceOption = None,
    uri: UriOption = None,
) -> None:
    """Show one work: its catalogue data, its scores and its regions.

    For an artist, show their life, ranks, sources, heirs and works.

    Example: vasari show "rothko orange 1956"
    """
    import pandas as pd

    with vasari.open(workspace_directory, uri=uri) as workspace:
        rows = workspace.show(work)
        is_artist = "region" not in rows
        if transforms and is_artist:
            raise VasariError(f"--transforms needs a work, but {work!r} names an artist.")
        if transforms:
            from vasari.figures.output import check_figure_path, save_figure
            from vasari.file_output import OutputPolicy

            out = out or Path(f"{rows['id'].iloc[0]}-transforms.png")
            policy = OutputPolicy("show", overwrite, inputs=[Path(work)])
            check_figure_path(out, policy)
            save_figure(workspace.transforms(work), out, policy)
            print_message(f"Drew the transforms in {out}.")
        elif out:
            print_message(f"{out} was not written: --out names the figure of --transforms.")
    if output_format is not OutputFormat.TABLE:
        print_rows(rows, output_format)
        return
    if is_artist:
        _print_artist(rows)
        return
    region_column_index = list(rows.columns).index("region")
    properties = rows.iloc[0, :region_column_index].dropna()
    print_rows(
        pd.DataFrame({"property": properties.index, "value": properties.to_numpy()}), output_format
    )
    print()
    regions = rows.iloc[:, region_column_index:].rename(
        columns=lambda name: name.removeprefix("region_")
    )
    print_rows(regions, output_format, _REGION_TABLE_COLUMNS)


def _print_artist(rows: pd.DataFrame) -> None:
    """Print the ``artist_`` columns of `rows` once, and then the most creative of the works."""
    import pandas as pd

    properties = rows.iloc[0].filter(regex="^artist_").dropna()
    values = {str(name).removeprefix("artist_"): value for name, value in properties.items()}
    for score in values.keys() & set(HEADLINE_SCORES):
        rank, count, first_year, last_year = (
            values.pop(f"{score}_{key}") for key in ("rank", "ranked", "best_from", "best_to")
        )
        years = f"{first_year}–{last_year}" if last_year > first_year else first_year
        values[score] = f"{values[score]:.2f}, rank {rank:,} of {count:,}, best in {years}"
    table = [
        (name.replace("_", " "), value)
        for name, value in values.items()
        if not isinstance(value, list) or value
    ]
    print_rows(pd.DataFrame(table, columns=["property", "value"]), OutputFormat.TABLE)
    works = rows.dropna(subset="id")
    if len(works) > _MAX_TABLE_WORKS and "creativity" in works:
        works = works.nlargest(_MAX_TABLE_WORKS, "creativity").sort_index()
    print()
    name_column = "title" if works["title"].notna().all() else "file"
    columns = ["id", name_column, "year", "style", *HEADLINE_SCORES, "flags"]
    print_rows(works.head(_MAX_TABLE_WORKS), OutputFormat.TABLE, columns)
    if len(rows) > _MAX_TABLE_WORKS:
        selection = "most creative" if "creativity" in works else "earliest"
        print_message(
            f"These are the {_MAX_TABLE_WORKS} {selection} of {len(rows):,} works. "
            "--format csv lists all."
        )
