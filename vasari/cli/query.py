"""`vasari query`: run Cypher, or a query of the cookbook."""

import json
import sys
from typing import Annotated

import typer

import vasari
from vasari.cli.options import FormatOption, OutputFormat, UriOption, WorkspaceOption
from vasari.cli.output import print_message, print_rows
from vasari.errors import VasariError

app = typer.Typer()


@app.command("query")
def run_query(
    cypher: Annotated[
        str | None, typer.Argument(help="The query, or - to read it from stdin.")
    ] = None,
    named: Annotated[
        str | None, typer.Option(metavar="NAME", help="Run this query of the cookbook instead.")
    ] = None,
    list_cookbook: Annotated[
        bool, typer.Option("--list", help="List the cookbook's queries.")
    ] = False,
    parameters: Annotated[
        list[str] | None,
        typer.Option("--param", "-p", metavar="NAME=VALUE", help="A $parameter. May be repeated."),
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Let it change the graph.")] = False,
    output_format: FormatOption = OutputFormat.TABLE,
    workspace_directory: WorkspaceOption = None,
    uri: UriOption = None,
) -> None:
    """Run Cypher on the graph. It is read-only without --write.

    Example: vasari query "MATCH (a:Artist) RETURN a.name LIMIT 5"

    Example: vasari query --named ancestors -p artist=rothko
    """
    if list_cookbook:
        _print_cookbook(output_format)
        return
    query_text = _read_stdin() if cypher == "-" else cypher
    parameter_values = dict(map(_parse_parameter, parameters or []))
    with vasari.open(workspace_directory, uri=uri) as workspace:
        rows = workspace.query(query_text, parameter_values, named=named, write=write)
    print_rows(rows, output_format)
    if changes := rows.attrs.get("changes"):
        print_message(
            ", ".join(f"{name.replace('_', ' ')}: {count:,}" for name, count in changes.items())
        )
    elif rows.empty:
        print_message("No rows: nothing in the graph matches.")


def _print_cookbook(output_format: OutputFormat) -> None:
    """Print the cookbook's queries. Only JSON has the details of their parameters."""
    from vasari.commands.query import list_cookbook_queries

    recipes = list_cookbook_queries()
    if output_format is not OutputFormat.JSON:
        recipes["parameters"] = [
            [parameter["name"] for parameter in parameters] for parameters in recipes["parameters"]
        ]
    print_rows(recipes, output_format, ("name", "question", "parameters"))


def _read_stdin() -> str:
    """Read stdin as UTF-8, whatever the locale's encoding is."""
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise VasariError("The query on stdin is not UTF-8. Save it as UTF-8.") from error


def _parse_parameter(assignment: str) -> tuple[str, object]:
    """Split `assignment`, NAME=VALUE. VALUE is parsed as JSON if valid, and else is text."""
    name, separator, value = assignment.partition("=")
    if not separator:
        raise typer.BadParameter(f"{assignment!r} is not NAME=VALUE.", param_hint="--param")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
