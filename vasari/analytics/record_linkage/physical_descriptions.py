"""Compare the free-text media and sizes of two works."""

import math
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from itertools import product

SIZE_TOLERANCE = 0.1
"""Maximum relative difference between two measurements of one side of a work."""

_PRINT_PATTERNS = {
    "intaglio": r"etch|engrav|aquatint|drypoint|mezzotint|intaglio|gravure|eau.forte|radierung"
    r"|kupferstich|ets\b|acquaforte|aguafuerte|burin",
    "lithograph": r"(?:chromo|photo)?litho|litograf",
    "relief": r"woodcut|woodblock|wood engrav|linocut|linoleum|holzschnitt|houtsnede|[xs]ilograf",
    "screenprint": r"screen.?print|silk.?screen|serigra|siebdruck|pochoir",
    "monotype": r"monotyp|monoprint",
}
_PRINTS = frozenset(_PRINT_PATTERNS)
_TECHNIQUES = {
    name: re.compile(rf"\b(?:{pattern})")
    for name, pattern in {
        **_PRINT_PATTERNS,
        "painting": r"oils?\b|huile|ol\b|olfarbe|oleo\b|olio\b|olieverf|olja|tempera|acryl|enamel"
        r"|encaustic|fresco|alkyd|polymer paint",
        "drawing": r"water.?colou?r|aquarel|gouache|bodycolou?r|pastel|chalk|charcoal|graphite"
        r"|pencil|crayon|pen\b|ink\b|wash\b|drawing|dessin|fusain|encre|bleistift|kreide|tusche",
        "photograph": r"photograph|gelatin|albumen|daguerreotype|chromogenic|salted paper",
        "sculpture": r"bronze\b|marble|plaster|terra.?cotta|sculpture|alabaster",
        "textile": r"tapestry|embroider",
    }.items()
}
_SUPPORTS = {
    name: re.compile(rf"\b(?:{pattern})")
    for name, pattern in {
        "canvas": r"canvas|linen|fabric|burlap|toile|leinwand|doek|tela\b|lienzo|duk\b",
        "wood": r"panel|wood\b|oak|poplar|limewood|mahogany|plywood|board|bois|panneau|holz\b"
        r"|paneel|tavola|tabla",
        "paper": r"paper|papier|cardboard|board|card\b|carton|karton|carta\b|papel",
        "metal": r"copper|cuivre|kupfer\b|koper",
    }.items()
}
_UNSPECIFIED_PRINT = re.compile(r"\b(?:prints?|estampe|druckgra\w+|prent|stampa|grabado)\b")
_SUPPORT_PREPOSITION = re.compile(r"\b(?:on|sur|auf|op|su|sobre|pa)\b")

_CENTIMETRES_PER_UNIT = {"mm": 0.1, "cm": 1.0, "m": 100.0, "in": 2.54, '"': 2.54}
_NUMBER = r"\d{1,5}/[1-9]\d?|\d{1,5}(?:[.,]\d+)?(?:[ -]\d{1,2}/[1-9]\d?)?"
_UNIT = r'mm\b|cm\b|m\b|in(?=\b|ch)|"'
_DIMENSIONS = re.compile(
    rf"(?<![\d/.,])({_NUMBER})\s*({_UNIT})?[a-z.]{{0,4}}?\s*[x×]\s*({_NUMBER})"
    rf"(?:\s*[x×]\s*(?:{_NUMBER}))?\s*({_UNIT})?"
)
_VULGAR_FRACTION = re.compile(r"\s?([¼-¾⅐-⅞])")


def is_print(medium: str | None) -> bool:
    """Check whether `medium` names a printmaking technique and no other.

    >>> [is_print(text) for text in ("Lithograph on paper", "Gelatin silver print", "Oil", None)]
    [True, False, False, False]
    """
    techniques, _ = _classify_medium(medium or "")
    return bool(techniques) and techniques <= _PRINTS


def is_known_medium(medium: str | None) -> bool:
    """Check whether `medium` names a technique that can be compared."""
    return bool(_classify_medium(medium or "")[0])


def has_medium_conflict(first: str | None, second: str | None) -> bool:
    """Check whether two media name different kinds of technique, or different supports.

    >>> has_medium_conflict("Oil paint on canvas", "huile sur toile")
    False
    >>> has_medium_conflict("Oil", "Lithograph"), has_medium_conflict("Oil on oak", "oil on canvas")
    (True, True)
    """
    pairs = zip(_classify_medium(first or ""), _classify_medium(second or ""), strict=True)
    return any(all(pair) and frozenset.isdisjoint(*pair) for pair in pairs)


def has_size_conflict(first: str | None, second: str | None) -> bool:
    """Check whether both texts give a height and a width, and no such pair is in both.

    Orientation is ignored, and a pair with no unit may be in centimetres, millimetres or inches.

    >>> has_size_conflict("80.3 x 63.3 cm", "support: 803 x 633 x 24 mm; frame: 1188 x 1015 mm")
    False
    >>> has_size_conflict("127 x 196 cm", "16 1/8 × 20 in.")
    True
    """
    pairs = list(product(_parse_sizes(first or ""), _parse_sizes(second or "")))
    return bool(pairs) and not any(
        all(math.isclose(*sides, rel_tol=SIZE_TOLERANCE) for sides in zip(*pair, strict=True))
        for pair in pairs
    )


def _find_classes(patterns: Mapping[str, re.Pattern[str]], text: str) -> frozenset[str]:
    return frozenset(name for name, pattern in patterns.items() if pattern.search(text))


@lru_cache(maxsize=4096)
def _classify_medium(medium: str) -> tuple[frozenset[str], frozenset[str]]:
    """Return the kinds of technique and the kinds of support that `medium` names."""
    text = unicodedata.normalize("NFKD", medium.lower()).encode("ascii", "ignore").decode()
    technique_text = _SUPPORT_PREPOSITION.split(text)[0]  # oil on marble is no sculpture
    techniques = _find_classes(_TECHNIQUES, technique_text)
    is_unspecified = _UNSPECIFIED_PRINT.search(technique_text) and not techniques & _PRINTS
    if is_unspecified and "photograph" not in techniques:
        techniques |= _PRINTS
    if techniques & _PRINTS:  # its ink, or colour added by hand, does not make a print a drawing
        return techniques - {"drawing"}, frozenset()
    return techniques, _find_classes(_SUPPORTS, text)


def _parse_number(text: str) -> float:
    """Parse a decimal number or a mixed fraction, such as "73,5" or "16 1/8"."""
    parts = (part.partition("/") for part in re.split("[ -]", text.replace(",", ".")))
    return sum(float(numerator) / float(denominator or 1) for numerator, _, denominator in parts)


def _parse_sizes(size: str) -> list[list[float]]:
    """Return the shorter and the longer side in centimetres of each pair in `size`."""
    text = _VULGAR_FRACTION.sub(
        lambda match: " " + unicodedata.normalize("NFKD", match[1]).replace("⁄", "/"), size.lower()
    )
    sizes = []
    for height, height_unit, width, width_unit in _DIMENSIONS.findall(text):
        unit = width_unit or height_unit
        for name in [unit] if unit else ["cm", "mm", "in"]:
            scale = _CENTIMETRES_PER_UNIT[name]
            sizes.append(sorted(_parse_number(side) * scale for side in (height, width)))
    return sizes
