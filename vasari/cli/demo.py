"""`vasari demo`: generate and analyse a synthetic collection."""

from pathlib import Path
from typing import Annotated

import typer

import vasari
from vasari.cli.options import FormatOption, ModelOption, OutputFormat, UriOption, WorkersOption
from vasari.cli.summary import print_summary

app = typer.Typer()


@app.command("demo")
def run_demo(
    seed: Annotated[int, typer.Option(min=0, help="Another seed paints another collection.")] = 0,
    model: ModelOption = None,
    workers: WorkersOption = None,
    output_format: FormatOption = OutputFormat.TABLE,
    workspace_directory: Annotated[
        Path,
        typer.Option(
            "--workspace", "-w", envvar="VASARI_WORKSPACE", help="The workspace's directory."
        ),
    ] = Path("vasari-demo"),
    uri: UriOption = None,
) -> None:
    """Run on about 150 generated paintings with planted lineages. Needs no files.

    Example: vasari demo
    """
    from vasari.demo.ground_truth import LINEAGE

    with vasari.open(workspace_directory, uri=uri) as workspace:
        workspace.demo(seed=seed, model=model, workers=workers)
        print_summary(workspace, output_format, path_artists=(str(LINEAGE[0]), str(LINEAGE[-1])))
