"""Printing rows to stdout and messages to stderr."""

import re
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from vasari.cli.options import OutputFormat

if TYPE_CHECKING:
    import pandas as pd

_CONTROL_CHARACTER = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def print_message(message: str) -> None:
    """Print `message` to stderr, with control characters replaced."""
    print(_CONTROL_CHARACTER.sub(" ", message), file=sys.stderr, flush=True)


def print_rows(
    rows: pd.DataFrame, output_format: OutputFormat, table_columns: Sequence[str] = ()
) -> None:
    """Print `rows`. A table shows only the non-blank `table_columns`, if any are given."""
    from vasari.table_output import format_csv, format_json

    if output_format is OutputFormat.CSV:
        sys.stdout.write(format_csv(rows))
    elif output_format is OutputFormat.JSON:
        print(format_json(rows))
    elif not rows.empty:
        visible_columns = [
            name for name in table_columns if name in rows and not _is_blank(rows[name])
        ]
        _print_table(rows[visible_columns] if table_columns else rows)


def _is_blank(column: pd.Series) -> bool:
    return not any(map(_format_cell, column.dropna()))


def _print_table(rows: pd.DataFrame) -> None:
    import pandas as pd
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name, column in rows.items():
        is_numeric = pd.api.types.is_numeric_dtype(column)
        table.add_column(
            Text(_format_cell(name)),
            justify="right" if is_numeric else "left",
            no_wrap=is_numeric or name == "id",
            overflow="fold",
        )
    cells = rows.apply(_format_decimals).astype(object).where(rows.notna(), None)
    for row in cells.itertuples(index=False):
        table.add_row(*(Text(_format_cell(value)) for value in row))
    Console(width=None if sys.stdout.isatty() else 240).print(table)


def _format_decimals(column: pd.Series) -> pd.Series:
    """Format a float `column` with a common number of decimals, unless all are under 0.01."""
    if column.dtype.kind != "f" or not (max_magnitude := column.abs().max()) >= 0.01:
        return column.astype(object)
    return column.map(("{:.2f}" if max_magnitude >= 1 else "{:.3f}").format)


def _format_cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.3g}" if 0 < abs(value) < 0.1 else f"{value:.2f}"
    if isinstance(value, list | tuple):
        return ", ".join(map(_format_cell, value))
    return _CONTROL_CHARACTER.sub(" ", str(value))
