"""Predefined queries. The first line of each file in `cypher/cookbook/` is its question."""

import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

from vasari.registry.layers import COMBINED_LAYER


@dataclass(frozen=True)
class RecipeParameter:
    """A Cypher parameter, which has the same meaning in every recipe that uses it.

    Attributes
    ----------
    name
        Name of the parameter, without the ``$``.
    kind
        How the user's text is resolved to the parameter's value.
    example
        A value that is valid for the demo collection.
    default
        Value used if the user gives none, or None if the parameter is required.
    """

    name: str
    kind: Literal["artist", "work", "style", "layer", "layers", "relation", "count"]
    example: str
    default: str | None = None


@dataclass(frozen=True)
class Recipe:
    """A named Cypher query, with the question that it answers and the parameters that it uses."""

    name: str
    question: str
    parameters: tuple[RecipeParameter, ...]
    cypher: str


RECIPE_PARAMETERS = (
    RecipeParameter("artist", "artist", "Tiles"),
    RecipeParameter("one", "artist", "Dunes"),
    RecipeParameter("other", "artist", "Salon"),
    RecipeParameter("from", "artist", "Grids"),
    RecipeParameter("to", "artist", "Windows"),
    RecipeParameter("work", "work", "Quarter No 12"),
    RecipeParameter("style", "style", "Flight"),
    RecipeParameter("layer", "layer", "colour", COMBINED_LAYER),
    RecipeParameter("layers", "layers", "compression"),
    RecipeParameter("relation", "relation", "hue_contrast", "lightness_contrast"),
    RecipeParameter("top", "count", "10", "25"),
)


@cache
def load_recipes() -> dict[str, Recipe]:
    """Load every recipe, keyed and sorted by name."""
    recipes = {}
    for file in files("vasari.graph").joinpath("cypher/cookbook").iterdir():
        if file.name.endswith(".cypher"):
            name = file.name.removesuffix(".cypher")
            recipes[name] = _parse_recipe(name, file.read_text(encoding="utf-8"))
    return dict(sorted(recipes.items()))


def _parse_recipe(name: str, text: str) -> Recipe:
    header, _, cypher = text.strip().partition("\n")
    used_names = re.findall(r"\$(\w+)", cypher)
    parameters = tuple(parameter for parameter in RECIPE_PARAMETERS if parameter.name in used_names)
    return Recipe(name, header.removeprefix("// "), parameters, cypher)
