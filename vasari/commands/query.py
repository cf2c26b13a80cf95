"""The `query` command: a user's Cypher, or a named query from the cookbook."""

import logging
from collections.abc import Mapping

import pandas as pd

from vasari.errors import NotFound, VasariError
from vasari.graph.analysis import read_state
from vasari.graph.cookbook import Recipe, RecipeParameter, load_recipes
from vasari.graph.influence import read_oeuvre
from vasari.graph.user_queries import run_user_query
from vasari.registry.layers import RELATION_LAYERS
from vasari.session.analysis_state import (
    get_stale_reason,
    require_current_state,
    revalidate_analysis,
)
from vasari.session.cache import ArrayCache
from vasari.session.layer_names import resolve_base_layers
from vasari.session.lookup import find_artist, find_group_names, find_work
from vasari.session.session import Session
from vasari.session.stored_analysis import StoredAnalysis
from vasari.text import normalize_search_text

# A cookbook query that mentions one of these needs a current analysis.
_COMPUTED_RELATIONSHIP_PREFIXES = ("MAY_HAVE_INFLUENCED", "SIMILAR_", "IN_LAYER")
_MAX_ROWS = 2**31 - 1

logger = logging.getLogger(__name__)


def execute_query(
    session: Session,
    cypher: str | None = None,
    parameters: Mapping[str, object] | None = None,
    *,
    named: str | None = None,
    write: bool = False,
    seconds: float | None = None,
    limit: int | None = None,
) -> pd.DataFrame:
    """Run `cypher`, or the cookbook query `named`. See `vasari.Workspace.query`.

    The server refuses any change unless `write` is true. After a write, the cache is deleted and
    the analysis is checked against the graph.
    """
    parameters = parameters or {}
    if named is not None and cypher is None:
        recipe = _find_recipe(named)
        values = resolve_query_parameters(session, recipe, parameters)
        return run_user_query(
            session.graph, recipe.cypher, values, timeout_seconds=seconds, max_rows=limit
        )
    if cypher is None or named is not None:
        raise VasariError(
            f"Give either a query or `named` with one of these names: {', '.join(load_recipes())}."
        )
    if not write:
        state = read_state(session.graph)
        if state.run_id and (stale_reason := get_stale_reason(state)):
            logger.warning("Scores and computed links are not current. %s", stale_reason)
        return run_user_query(
            session.graph, cypher, parameters, timeout_seconds=seconds, max_rows=limit
        )
    with session.lock_for_writing() as graph:
        try:
            return run_user_query(
                graph, cypher, parameters, write=True, timeout_seconds=seconds, max_rows=limit
            )
        finally:
            ArrayCache(session.cache_directory, None).delete_other_runs()
            revalidate_analysis(graph)


def list_cookbook_queries() -> pd.DataFrame:
    """List the cookbook's queries. See `vasari.Workspace.cookbook`.

    The columns are `name`, `question`, `parameters`, `example` and `cypher`. `parameters` has a
    dictionary for each parameter, whose `default` is None if it is required. `example` is a
    command that runs on the demo collection.
    """
    return pd.DataFrame(
        {
            "name": recipe.name,
            "question": recipe.question,
            "parameters": [describe_parameter(parameter) for parameter in recipe.parameters],
            "example": _format_example_command(recipe),
            "cypher": recipe.cypher,
        }
        for recipe in load_recipes().values()
    )


def resolve_query_parameters(
    session: Session, recipe: Recipe, arguments: Mapping[str, object]
) -> dict[str, object]:
    """Convert the user's `arguments` to the Cypher parameters of `recipe`, with its defaults.

    Approximate names of artists, works, styles and layers become ids or stored names.

    Raises
    ------
    VasariError
        If an argument is unknown, missing or invalid, or `recipe` needs a current analysis and
        there is none.
    """
    values = {
        parameter.name: arguments.get(parameter.name, parameter.default)
        for parameter in recipe.parameters
    }
    errors = [f"has no parameter {name!r}" for name in arguments if name not in values]
    errors += [f"needs the parameter {name!r}" for name, value in values.items() if value is None]
    if errors:
        raise VasariError(
            f"The query {recipe.name} {errors[0]}. It takes {', '.join(values)}, as in "
            f"`query(named={recipe.name!r}, parameters={_get_example_arguments(recipe)!r})`."
        )
    if any(prefix in recipe.cypher for prefix in _COMPUTED_RELATIONSHIP_PREFIXES):
        require_current_state(session.graph)
    return {
        parameter.name: _resolve_argument(session, parameter, values[parameter.name])
        for parameter in recipe.parameters
    }


def _find_recipe(name: str) -> Recipe:
    """Return the cookbook query `name`, ignoring case and punctuation."""
    if recipe := load_recipes().get("-".join(normalize_search_text(name).split())):
        return recipe
    raise NotFound(f"The cookbook has no query {name!r}. It has {', '.join(load_recipes())}.")


def describe_parameter(parameter: RecipeParameter) -> dict[str, str | None]:
    """Return the `name`, `kind`, `example` and `default` of `parameter`."""
    return {
        "name": parameter.name,
        "kind": parameter.kind,
        "example": parameter.example,
        "default": parameter.default,
    }


def _get_example_arguments(recipe: Recipe) -> dict[str, str]:
    """Return an example value for each parameter of `recipe` except its row count."""
    return {
        parameter.name: parameter.example
        for parameter in recipe.parameters
        if parameter.kind != "count"
    }


def _format_example_command(recipe: Recipe) -> str:
    """Format the shell command in the `example` column of the cookbook."""
    assignments = [f"{name}={value}" for name, value in _get_example_arguments(recipe).items()]
    options = [f' -p "{text}"' if " " in text else f" -p {text}" for text in assignments]
    return f"vasari query --named {recipe.name}{''.join(options)}"


def _resolve_argument(session: Session, parameter: RecipeParameter, value: object) -> object:
    """Convert the user's `value` to what a query expects for the kind of `parameter`."""
    graph, text = session.graph, str(value)
    match parameter.kind:
        case "artist":
            return find_artist(graph, text)["id"]
        case "work":
            return read_oeuvre(graph, find_work(graph, text)["id"])["id"].iloc[0]
        case "style":
            return find_group_names(graph, "Style", text)
        case "layer":
            return StoredAnalysis(session).resolve_layer_name(text)
        case "layers":
            names = list(map(str, value)) if isinstance(value, list | tuple) else text
            return resolve_base_layers(StoredAnalysis(session), names)
        case "relation":
            if (relation := "_".join(normalize_search_text(text).split())) in RELATION_LAYERS:
                return relation
            raise NotFound(
                f"There is no relation {text!r}. Choose from {', '.join(RELATION_LAYERS)}."
            )
        case "count":
            if text.isdecimal() and len(text) < 10:
                return int(text) or _MAX_ROWS
            raise VasariError(
                f"The parameter {parameter.name} must be a number of rows, or 0 for all, "
                f"got {text!r}."
            )
