"""The options that study commands share, and the output steps that each of them runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vasari.cli.messages import translate_message
from vasari.cli.options import OutputFormat
from vasari.cli.output import print_message, print_rows

if TYPE_CHECKING:
    from vasari.api.studies import Study

LayerOption = Annotated[str, typer.Option(help="The layer to study.")]
RawOption = Annotated[
    bool, typer.Option("--raw", help="Use the papers' own scores, not adjusted for date.")
]
ColourOption = Annotated[
    str | None,
    typer.Option("--colour", metavar="COLUMN", help="Colour by this.", show_default="style"),
]
SeedOption = Annotated[int, typer.Option(help="The same seed gives the same result.")]
FigurePathOption = Annotated[
    Path | None,
    typer.Option(
        "--out",
        "-o",
        help="The figure's file: .png, .svg or .pdf. Tables go beside it as .csv.",
        show_default="NAME.png",
        rich_help_panel="Output",
    ),
]
OverwriteOption = Annotated[
    bool,
    typer.Option(
        "--overwrite",
        help="Replace any file, not only an unchanged output of this study.",
        rich_help_panel="Output",
    ),
]


def resolve_figure_path(study_name: str, path: Path | None, *, overwrite: bool) -> Path:
    """Return `path` or its default, after checking that the study could write its files there."""
    from vasari.studies.output_files import check_study_paths

    path = (path or Path(f"{study_name}.png")).expanduser()
    check_study_paths(study_name, path, overwrite=overwrite)
    return path


def save_and_print_study(
    study: Study, path: Path, output_format: OutputFormat, *, overwrite: bool
) -> None:
    """Save `study`, then print its highlights as a table or its main table as CSV or JSON."""
    written_paths = study.save(path, overwrite=overwrite)
    if output_format is OutputFormat.TABLE:
        print_rows(study.highlights, output_format, study.highlights.columns.tolist())
    else:
        print_rows(study.table, output_format)
    print_message(translate_message(study.summary))
    print_message(f"Wrote {', '.join(map(str, written_paths))}.")
