"""The facts about an artist that computed influence uses, and their spellings in tables."""

import re

ARTIST_FACTS = ("birth", "death", "nationality", "places")
"""The properties of an `Artist` node that the computed links depend on."""

NATIONALITY_COLUMNS = "nationality nationalities artistnationality citizenship"
"""The normalized headers of a column of nationalities, separated by spaces."""

PLACE_COLUMNS = (
    "place places placeofactivity placesofactivity artistplace artistplaces worklocation "
    "worklocations activein"
)
"""The normalized headers of a column of places of activity, separated by spaces."""

_PLACEHOLDER = re.compile(r"(nationality |place )?(unknown|unidentified)|none|n/?a|\W*", re.I)


def split_places(text: str) -> list[str]:
    """Split the cell `text` into places. A comma is part of a place's name.

    >>> split_places("Paris; Washington, D.C. | unknown")
    ['Paris', 'Washington, D.C.']
    """
    return _clean_names(re.split(r"[;|\n]", text))


def split_nationalities(text: str) -> list[str]:
    """Split the cell `text` into nationalities, without notes on birthplaces or dates.

    >>> split_nationalities("American, born Russia"), split_nationalities("(French-Swiss)")
    (['American'], ['French', 'Swiss'])
    >>> split_nationalities("Dutch, French, 1872-1944"), split_nationalities("Nationality unknown")
    (['Dutch', 'French'], [])
    """
    text = re.split(r"\b(?:born|died|active)\b|\b[bd]\.|\d", text, flags=re.I)[0]
    return _clean_names(re.split(r"[,;|/()\-–]| and ", text))


def _clean_names(parts: list[str]) -> list[str]:
    """Collapse whitespace in `parts`, and remove repetitions and placeholders."""
    names = dict.fromkeys(" ".join(part.split()) for part in parts)
    return [name for name in names if not _PLACEHOLDER.fullmatch(name)]
