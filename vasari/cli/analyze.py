"""`vasari analyze`: build the layers and compute the scores."""

from typing import Annotated, Literal

import typer

import vasari
from vasari.cli.options import FormatOption, ModelOption, OutputFormat, UriOption, WorkspaceOption
from vasari.cli.output import print_rows

app = typer.Typer()


@app.command("analyze")
def analyze_collection(
    update: Annotated[
        bool, typer.Option("--update", help="Keep what was fitted: quick after a few new works.")
    ] = False,
    reset: Annotated[
        bool, typer.Option("--reset", help="Start from the default settings, not the stored ones.")
    ] = False,
    layers_only: Annotated[
        bool, typer.Option("--layers-only", help="Compute no scores, and delete the stored ones.")
    ] = False,
    model: ModelOption = None,
    neighbours: Annotated[
        int | None,
        typer.Option(
            "--neighbours",
            "-k",
            help="Earlier works that each work keeps in each layer.",
            show_default="20",
        ),
    ] = None,
    alpha: Annotated[
        float | None, typer.Option(help="Share of credit that follows edges.", show_default="0.5")
    ] = None,
    balance: Annotated[
        Literal["top-k", "ghsom"] | None,
        typer.Option(help="Elgammal and Saleh's rule, or GHSOM clusters.", show_default="top-k"),
    ] = None,
    temporal_prior: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Compare each work only with the N just before it; 0 for all."
        ),
    ] = None,
    others_only: Annotated[
        bool | None,
        typer.Option(
            "--others-only/--no-others-only", help="Leave out an artist's own earlier works."
        ),
    ] = None,
    palette: Annotated[
        Literal["fixed", "fitted"] | None,
        typer.Option(help="Itten's swatches, or some fitted to these works.", show_default="fixed"),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(help="The random seed for fitting.", show_default="0")
    ] = None,
    output_format: FormatOption = OutputFormat.TABLE,
    workspace_directory: WorkspaceOption = None,
    uri: UriOption = None,
) -> None:
    """Build the layers, score the works and artists, and write the results to the graph.

    The workspace remembers each setting. The exit status is 1 if the works cannot be scored.

    Example: vasari analyze --others-only
    """
    with vasari.open(workspace_directory, uri=uri) as workspace:
        layers = workspace.analyze(
            update=update,
            reset=reset,
            layers_only=layers_only,
            model=model,
            neighbours=neighbours,
            alpha=alpha,
            balance=balance,
            temporal_prior=temporal_prior,
            others_only=others_only,
            palette=palette,
            seed=seed,
        )
    has_scores = layers["weight"].notna().any()
    if has_scores or output_format is not OutputFormat.TABLE:
        print_rows(layers, output_format)
    if not (has_scores or layers_only):
        raise typer.Exit(1)
