"""Extract a work's metadata from its file path, for directories without a catalogue."""

import re
from pathlib import PurePath

from vasari.ingest.catalogue.cells import clean_text
from vasari.ingest.catalogue.entries import build_entry
from vasari.ingest.dates.spans import MAX_YEAR
from vasari.ingest.names.normalization import PARTICLES
from vasari.records.catalogue import Entry

_TRAILING_YEAR = re.compile(
    r"(?:^|[-_ ,(\[]+)(?P<date>(?:ca?[-_. ]+)?(?P<year>1\d{3}|20\d\d))[)\]]?"
    r"(?:[-_]\d\d?| ?\(\d\d?\))?$"  # WikiArt numbers works that share a title and year
)
_GENERIC_PREFIX = re.compile(
    r"(?:img|dsc[fn]?|dji|pxl|image|picture|pic|photo|foto|scan|bild|file|screenshot|untitled|page"
    r"|plate|fig|figure|inv|obj|object|work|painting|artwork)(?![a-z])",
    re.IGNORECASE,
)
_STYLE_NAME = re.compile(
    r"ism(?:us|e|o)?\b|renaissance|baroque|rococo|gothic|byzantine|ukiyo|\w art\b|^art \w"
    r"|\w painting$|de stijl|dada",
    re.IGNORECASE,
)


def parse_path_metadata(path: PurePath) -> Entry:
    """Parse the style, artist, title and date from `path`.

    The recognized patterns are ``Style/artist-name_title-1916``, ``artist_title_1916`` and
    ``Artist - Title (1916)``. Ambiguous fields stay empty: ``IMG_1916.jpg`` has no artist and no
    year.

    Examples
    --------
    >>> entry = parse_path_metadata(PurePath("Impressionism/claude-monet_water-lilies-6.jpg"))
    >>> entry.style, entry.credits[0].name, entry.title, entry.year
    ('Impressionism', 'Claude Monet', 'Water lilies 6', None)
    """
    stem = re.sub(r"(?i)(?:\.jpe?g|\.png)?!\w+$", "", clean_text(path.stem))
    directories = [part.replace("_", " ") for part in reversed(path.parent.parts)]
    style = next(filter(_STYLE_NAME.search, directories), None)
    date = None
    if (match := _TRAILING_YEAR.search(stem)) and int(match["year"]) <= MAX_YEAR:
        prefix = stem[: match.start()]
        is_generic = _GENERIC_PREFIX.fullmatch(prefix.strip("0123456789-_ "))
        if re.search(r"[^\W\d_]{3}", prefix) and not is_generic:
            stem, date = prefix, re.sub(r"[-_. ]+", ". ", match["date"])
    artist, title = _split_artist_and_title(stem, expect_artist=bool(date or style))
    fields = {"file": path.as_posix(), "artist": artist, "title": title, "date": date}
    return build_entry({**fields, "style": style})


def _split_artist_and_title(stem: str, *, expect_artist: bool) -> tuple[str | None, str]:
    """Split `stem`. With `expect_artist`, a single word before "_" also counts as the artist."""
    parts = re.split(r"[ _]-[ _]|__", stem, maxsplit=1)
    if len(parts) == 1:
        parts = stem.split("_")
        expect_artist = expect_artist or bool(re.search(r"\w[- ]\w", parts[0]))
    else:
        expect_artist = True
    if (
        len(parts) != 2
        or not expect_artist
        or re.search(r"\d", parts[0])
        or _GENERIC_PREFIX.match(parts[0])
    ):
        return None, _format_title(stem)
    return _format_artist_name(parts[0]), _format_title(parts[1])


def _format_artist_name(slug: str) -> str:
    """Convert `slug` to a capitalized name, leaving inner particles such as "van" in lower case."""
    if " " in slug or not slug.islower():
        return slug.replace("_", " ") if " " in slug or "_" in slug else slug.replace("-", " ")
    words = re.split(r"[-_]+", slug)
    is_particle = [
        0 < index < len(words) - 1 and word in PARTICLES and len(words[index - 1]) > 1
        for index, word in enumerate(words)
    ]
    return " ".join(
        word if keep_case else word.upper() if word in {"ii", "iii"} else word.title()
        for word, keep_case in zip(words, is_particle, strict=True)
    )


def _format_title(slug: str) -> str:
    title = slug if " " in slug else re.sub(r"[-_]+", " ", slug).strip()
    return title[:1].upper() + title[1:]
