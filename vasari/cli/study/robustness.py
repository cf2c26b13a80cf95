"""Commands for the studies that test the robustness of the scores."""

from typing import Annotated

import typer

import vasari
from vasari.cli.options import (
    FilterKeywords,
    FormatOption,
    OutputFormat,
    UriOption,
    WorkspaceOption,
    add_filter_options,
    format_choices,
)
from vasari.cli.study.common import (
    FigurePathOption,
    LayerOption,
    OverwriteOption,
    SeedOption,
    resolve_figure_path,
    save_and_print_study,
)
from vasari.registry.layers import COMBINED_LAYER
from vasari.registry.scores import SCORES

_HELP_PANEL = "Tests of the scores"

app = typer.Typer()


@app.command("timemachine", rich_help_panel=_HELP_PANEL)
@add_filter_options
def study_timemachine(
    to: Annotated[int, typer.Option(metavar="YEAR", help="The year to move them to.")],
    works: Annotated[
        list[str] | None, typer.Argument(help="Works to move, if the filters do not choose them.")
    ] = None,
    layer: LayerOption = COMBINED_LAYER,
    batch: Annotated[
        int | None,
        typer.Option(help="Works moved at a time; 0 moves all at once.", show_default="up to 10"),
    ] = None,
    seed: SeedOption = 0,
    *,
    filters: FilterKeywords,
    path: FigurePathOption = None,
    overwrite: OverwriteOption = False,
    output_format: FormatOption = OutputFormat.TABLE,
    workspace_directory: WorkspaceOption = None,
    uri: UriOption = None,
) -> None:
    """Move works to another year, and see how their scores change.

    Example: vasari study timemachine --style cubism --to 1700
    """
    path = resolve_figure_path("timemachine", path, overwrite=overwrite)
    with vasari.open(workspace_directory, uri=uri) as workspace:
        study = workspace.study.timemachine(
            works or (),
            to=to,
            layer=layer,
            batch=batch,
            seed=seed,
            **filters,
        )
    save_and_print_study(study, path, output_format, overwrite=overwrite)


@app.command("stability", rich_help_panel=_HELP_PANEL)
@add_filter_options
def study_stability(
    by: Annotated[str, typer.Option(help=f"{format_choices(SCORES)}.")] = "creativity",
    draws: Annotated[int, typer.Option(help="Times to resample the collection.")] = 50,
    seed: SeedOption = 0,
    *,
    filters: FilterKeywords,
    path: FigurePathOption = None,
    overwrite: OverwriteOption = False,
    output_format: FormatOption = OutputFormat.TABLE,
    workspace_directory: WorkspaceOption = None,
    uri: UriOption = None,
) -> None:
    """Give each work's and artist's rank an interval, which `rank` then shows.

    Example: vasari study stability --by originality
    """
    path = resolve_figure_path("stability", path, overwrite=overwrite)
    with vasari.open(workspace_directory, uri=uri) as workspace:
        study = workspace.study.stability(
            by=by,
            draws=draws,
            seed=seed,
            **filters,
        )
    save_and_print_study(study, path, output_format, overwrite=overwrite)
