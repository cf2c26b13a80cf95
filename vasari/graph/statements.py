"""Loading of the queries in `cypher/` as parameterised statements."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from vasari.errors import VasariError

_PLACEHOLDER_PATTERN = re.compile(r"__([A-Z]+)__")


@dataclass(frozen=True)
class Statement:
    """The text of a Cypher query and the values of its parameters."""

    text: str
    parameters: Mapping[str, Any]


def load_statement(query_name: str, /, **parameters: Any) -> Statement:
    """Load the query `cypher/<query_name>.cypher` and bind its parameters.

    Parameters
    ----------
    query_name
        Path of the file below `cypher/`, without the extension.
    **parameters
        Values of the query's ``$parameters``. An upper-case name such as `TYPE` instead replaces
        the placeholder ``__TYPE__`` with a quoted identifier, because Neo4j plans poorly when a
        label, relationship type or property key is a parameter.

    Raises
    ------
    VasariError
        If the value for a placeholder is not a valid identifier.
    """
    source = _read_query_text(query_name)
    text = _PLACEHOLDER_PATTERN.sub(lambda match: _quote_identifier(parameters[match[1]]), source)
    values = {name: value for name, value in parameters.items() if not name.isupper()}
    return Statement(text, values)


def get_similarity_type(layer: str) -> str:
    """Return the relationship type of the similarity edges of `layer`."""
    return f"SIMILAR_{layer.upper()}"


@cache
def _read_query_text(query_name: str) -> str:
    """Read a query without its comment lines, so that no placeholder is filled inside a comment."""
    file = files("vasari.graph").joinpath(f"cypher/{query_name}.cypher")
    lines = file.read_text(encoding="utf-8").splitlines()
    return "\n".join(line for line in lines if not line.startswith("//"))


def _quote_identifier(name: str) -> str:
    if not name or not name.isprintable() or "`" in name or "\\" in name:
        raise VasariError(f"{name!r} cannot be the name of a label, relationship or property.")
    return f"`{name}`"
