"""`vasari check`: preview how a catalogue and its images would be read."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import vasari
from vasari.cli.messages import translate_message
from vasari.cli.options import (
    ArtistTableOption,
    ColumnsOption,
    EncodingOption,
    FormatOption,
    OutputFormat,
    WorkersOption,
    parse_columns_option,
)
from vasari.cli.output import print_message, print_rows

if TYPE_CHECKING:
    import pandas as pd

app = typer.Typer()

_TABLE_COLUMNS = (
    *("row", "file", "artist", "qualifier", "title"),
    *("date", "year", "image", "flags", "problem"),
)
_DETAIL_COLUMNS = ("artist_id", "year_from", "year_to", "width", "height")
_MAX_FURTHER_COLUMNS = 5
_MAX_FURTHER_CELL_LENGTH = 40
# A long table is shortened to its first rows and its first rows with a problem or a flag.
_MAX_LEADING_ROWS = 10
_MAX_PROBLEM_ROWS = 20


@app.command("check")
def check_catalogue(
    source: Annotated[
        Path | None,
        typer.Argument(
            metavar="TABLE", help="A catalogue, or a directory of images.", show_default=False
        ),
    ] = None,
    images: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER", help="Pair the rows with these images, and decode each image."
        ),
    ] = None,
    columns: ColumnsOption = None,
    artists: ArtistTableOption = None,
    encoding: EncodingOption = None,
    list_merges: Annotated[
        bool,
        typer.Option("--merges", help="List the spellings that were merged, instead of the rows."),
    ] = False,
    problems_only: Annotated[
        bool, typer.Option("--problems", help="List only the rows with a problem or a flag.")
    ] = False,
    workers: WorkersOption = None,
    output_format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Show how a catalogue and its images would be read. Needs no database.

    Example: vasari check catalogue.xlsx --images scans --column artist=Urheber
    """
    if source is None:
        source, images = images, None
    if source is None:
        raise typer.BadParameter("give a catalogue, or a directory of images.", param_hint="TABLE")
    column_mapping = parse_columns_option(columns) or {}
    result = vasari.check(
        source, images, columns=column_mapping, artists=artists, encoding=encoding, workers=workers
    )
    rows, problem_rows = result.rows, result.problems
    if list_merges:
        print_rows(result.merges, output_format)
    elif problems_only:
        _print_checked_rows(problem_rows, output_format)
    elif output_format is OutputFormat.TABLE and len(rows) > _MAX_LEADING_ROWS + _MAX_PROBLEM_ROWS:
        # Rows with a problem come before rows that only have a flag.
        problem_rows = problem_rows.sort_values(
            "problem", key=lambda cells: cells.isna(), kind="stable"
        )
        visible_index = rows.index[:_MAX_LEADING_ROWS].union(problem_rows.index[:_MAX_PROBLEM_ROWS])
        _print_checked_rows(rows.loc[visible_index], output_format)
        print_message(
            f"Shown: {len(visible_index)} of {len(rows):,} rows. --format csv gives them all."
        )
    else:
        _print_checked_rows(rows, output_format)
    print_message(translate_message(result.summary))


def _print_checked_rows(rows: pd.DataFrame, output_format: OutputFormat) -> None:
    """Print `rows`. A table has only the first further columns, with long cells shortened."""
    if output_format is not OutputFormat.TABLE:
        print_rows(rows, output_format)
        return
    names = [name for name in rows if name not in (*_TABLE_COLUMNS, *_DETAIL_COLUMNS)]
    names = [name for name in names if rows[name].notna().any()]
    shortened = (
        rows[names[:_MAX_FURTHER_COLUMNS]].astype("str").map(_shorten_cell, na_action="ignore")
    )
    rows = rows.drop(columns=shortened.columns).join(shortened)
    print_rows(rows, output_format, (*_TABLE_COLUMNS[:-2], *shortened, *_TABLE_COLUMNS[-2:]))
    if len(names) > _MAX_FURTHER_COLUMNS:
        hidden_count = len(names) - _MAX_FURTHER_COLUMNS
        print_message(f"Columns not shown: {hidden_count:,}. --format csv gives them all.")


def _shorten_cell(text: str) -> str:
    is_long = len(text) > _MAX_FURTHER_CELL_LENGTH
    return f"{text[: _MAX_FURTHER_CELL_LENGTH - 1]}…" if is_long else text
