"""Commands for the studies of Gutiérrez and Pinto (2021)."""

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
    ColourOption,
    FigurePathOption,
    LayerOption,
    OverwriteOption,
    RawOption,
    SeedOption,
    resolve_figure_path,
    save_and_print_study,
)
from vasari.registry.layers import COMBINED_LAYER
from vasari.registry.scores import BETAS, list_scores_accepting_layer

_HELP_PANEL = "After Gutiérrez and Pinto"
_DEFAULT_BETA = 0.5

ScoreOption = Annotated[str, typer.Option(help=f"{format_choices(BETAS)}.")]

app = typer.Typer()


@app.command("microstyles", rich_help_panel=_HELP_PANEL)
@add_filter_options
def study_microstyles(
    layer: LayerOption = COMBINED_LAYER,
    within: Annotated[
        str | None, typer.Option(metavar="NAME", help="Draw the parts of this one, such as 3.")
    ] = None,
    tau1: Annotated[float, typer.Option(help="Lower gives larger maps.")] = 0.6,
    tau2: Annotated[
        float | None,
        typer.Option(help="Lower divides more units.", show_default="half of the first level"),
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
    """Cluster works by GHSOM, draw contact sheets, and store the clusters as nodes.

    Example: vasari study microstyles --layer palette
    """
    path = resolve_figure_path("microstyles", path, overwrite=overwrite)
    with vasari.open(workspace_directory, uri=uri) as workspace:
        study = workspace.study.microstyles(
            layer=layer,
            within=within,
            tau1=tau1,
            tau2=tau2,
            seed=seed,
            **filters,
        )
    save_and_print_study(study, path, output_format, overwrite=overwrite)


@app.command("network", rich_help_panel=_HELP_PANEL)
@add_filter_options
def study_network(
    layer: LayerOption = COMBINED_LAYER,
    beta: Annotated[
        list[float] | None,
        typer.Option(
            help="From 0 (influence) to 1 (originality). Repeat it for more panels.",
            show_default=str(_DEFAULT_BETA),
        ),
    ] = None,
    raw: RawOption = False,
    colour: ColourOption = None,
    seed: SeedOption = 0,
    *,
    filters: FilterKeywords,
    path: FigurePathOption = None,
    overwrite: OverwriteOption = False,
    output_format: FormatOption = OutputFormat.TABLE,
    workspace_directory: WorkspaceOption = None,
    uri: UriOption = None,
) -> None:
    """Draw a layer's implication network by year, with works sized by score.

    Example: vasari study network --layer colour --beta 0.1 --beta 0.9
    """
    path = resolve_figure_path("network", path, overwrite=overwrite)
    with vasari.open(workspace_directory, uri=uri) as workspace:
        study = workspace.study.network(
            layer=layer,
            beta=beta or _DEFAULT_BETA,
            raw=raw,
            colour=colour,
            seed=seed,
            **filters,
        )
    save_and_print_study(study, path, output_format, overwrite=overwrite)


@app.command("context", rich_help_panel=_HELP_PANEL)
@add_filter_options
def study_context(
    name: Annotated[str, typer.Argument(metavar="ARTIST", help="An id, or words of the name.")],
    layer: LayerOption = COMBINED_LAYER,
    by: ScoreOption = "creativity",
    *,
    filters: FilterKeywords,
    path: FigurePathOption = None,
    overwrite: OverwriteOption = False,
    output_format: FormatOption = OutputFormat.TABLE,
    workspace_directory: WorkspaceOption = None,
    uri: UriOption = None,
) -> None:
    """Score one artist's works alone, and among the others.

    Example: vasari study context rothko
    """
    path = resolve_figure_path("context", path, overwrite=overwrite)
    with vasari.open(workspace_directory, uri=uri) as workspace:
        study = workspace.study.context(name, layer=layer, by=by, **filters)
    save_and_print_study(study, path, output_format, overwrite=overwrite)


@app.command("evolution", rich_help_panel=_HELP_PANEL)
@add_filter_options
def study_evolution(
    layer: LayerOption = COMBINED_LAYER,
    by: Annotated[
        str, typer.Option(help=f"{format_choices(list_scores_accepting_layer())}.")
    ] = "creativity",
    step: Annotated[
        int | None, typer.Option(help="Years between slices.", show_default="to suit the span")
    ] = None,
    raw: RawOption = False,
    seed: SeedOption = 0,
    *,
    filters: FilterKeywords,
    path: FigurePathOption = None,
    overwrite: OverwriteOption = False,
    output_format: FormatOption = OutputFormat.TABLE,
    workspace_directory: WorkspaceOption = None,
    uri: UriOption = None,
) -> None:
    """Follow scores over growing slices of time.

    Example: vasari study evolution --artist mondrian --step 6
    """
    path = resolve_figure_path("evolution", path, overwrite=overwrite)
    with vasari.open(workspace_directory, uri=uri) as workspace:
        study = workspace.study.evolution(
            layer=layer,
            by=by,
            step=step,
            raw=raw,
            seed=seed,
            **filters,
        )
    save_and_print_study(study, path, output_format, overwrite=overwrite)


@app.command("multirank", rich_help_panel=_HELP_PANEL)
@add_filter_options
def study_multirank(
    until: Annotated[
        int | None, typer.Option(metavar="YEAR", help="As if no later work existed.")
    ] = None,
    raw: RawOption = False,
    *,
    filters: FilterKeywords,
    path: FigurePathOption = None,
    overwrite: OverwriteOption = False,
    output_format: FormatOption = OutputFormat.TABLE,
    workspace_directory: WorkspaceOption = None,
    uri: UriOption = None,
) -> None:
    """Rank layers and works against gamma, for the four settings of s and a.

    Example: vasari study multirank --until 1952
    """
    path = resolve_figure_path("multirank", path, overwrite=overwrite)
    with vasari.open(workspace_directory, uri=uri) as workspace:
        study = workspace.study.multirank(until=until, raw=raw, **filters)
    save_and_print_study(study, path, output_format, overwrite=overwrite)


@app.command("palette", rich_help_panel=_HELP_PANEL)
@add_filter_options
def study_palette(
    *,
    filters: FilterKeywords,
    path: FigurePathOption = None,
    overwrite: OverwriteOption = False,
    output_format: FormatOption = OutputFormat.TABLE,
    workspace_directory: WorkspaceOption = None,
    uri: UriOption = None,
) -> None:
    """Draw the swatches by the area that they cover, and over time.

    Example: vasari study palette --style impressionism
    """
    path = resolve_figure_path("palette", path, overwrite=overwrite)
    with vasari.open(workspace_directory, uri=uri) as workspace:
        study = workspace.study.palette(**filters)
    save_and_print_study(study, path, output_format, overwrite=overwrite)


@app.command("shapes", rich_help_panel=_HELP_PANEL)
@add_filter_options
def study_shapes(
    *,
    filters: FilterKeywords,
    path: FigurePathOption = None,
    overwrite: OverwriteOption = False,
    output_format: FormatOption = OutputFormat.TABLE,
    workspace_directory: WorkspaceOption = None,
    uri: UriOption = None,
) -> None:
    """Draw the tree of shape classes.

    Example: vasari study shapes --out shapes.svg
    """
    path = resolve_figure_path("shapes", path, overwrite=overwrite)
    with vasari.open(workspace_directory, uri=uri) as workspace:
        study = workspace.study.shapes(**filters)
    save_and_print_study(study, path, output_format, overwrite=overwrite)
